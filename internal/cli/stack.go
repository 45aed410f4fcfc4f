package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/tracesched/tracesched/internal/cli/dump"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/ir"
)

// A breakpoint is an entry to a procedure, counted from 1. The zero one is none.
type breakpoint struct {
	proc  string
	entry int64
}

func defineStackAt(flags *flag.FlagSet) *breakpoint {
	at := &breakpoint{}
	flags.Func("stack-at", "stop at `PROC[:N]`, the Nth entry to a procedure (default the first), and draw the stack", func(text string) (err error) {
		*at = breakpoint{text, 1}
		if i := strings.LastIndex(text, ":"); i >= 0 {
			at.proc = text[:i]
			at.entry, err = setting.Between[int64](1, math.MaxInt64)(text[i+1:])
		}
		if err != nil || at.proc == "" {
			return errors.New("want PROC or PROC:N, where N counts entries from 1")
		}
		return nil
	})
	return at
}

func (s *single) drawStack(ctx context.Context, at breakpoint) error {
	trees, err := s.file.Trees(s.Build)
	if err != nil {
		return err
	}
	loaded, err := source.Compile(s.file, trees, s.Build, s.inputs)
	if err != nil {
		return err
	}
	program := machine.Build(loaded.Program.Linear(), s.Build.Frame)
	if _, defined := program.Index[at.proc]; !defined {
		return usage(fmt.Sprintf("-stack-at: %s has no procedure %s; it has %s", s.file.Name, ir.Quote(at.proc), someNames(procNames(trees), at.proc)))
	}
	config, out := s.config(), &lineWriter{Writer: s.app.Stdout}
	config.Stdout = out
	snapshot, err := loaded.Program.StackAt(ctx, config, at.proc, at.entry)
	if err != nil {
		return err
	}
	if out.midLine {
		fmt.Fprintln(out)
	}
	return dump.WriteStack(out, program, snapshot, at.entry)
}

func procNames(p *ir.Program) (names []string) {
	for _, proc := range p.Procs {
		names = append(names, proc.Name)
	}
	return names
}

// someNames lists the first few, and first those that hold the wanted one.
func someNames(all []string, wanted string) string {
	const most = 20
	var similar, others []string
	for _, name := range all {
		if strings.Contains(strings.ToLower(name), strings.ToLower(wanted)) {
			similar = append(similar, ir.Quote(name))
		} else {
			others = append(others, ir.Quote(name))
		}
	}
	names := append(similar, others...)
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// A lineWriter knows whether what was written ends in an unfinished line.
type lineWriter struct {
	io.Writer
	midLine bool
}

func (w *lineWriter) Write(text []byte) (int, error) {
	if len(text) > 0 {
		w.midLine = text[len(text)-1] != '\n'
	}
	return w.Writer.Write(text)
}
