package sched

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/profile"
)

// Command returns the scheduler that runs a program, in any language. That reads the graphs,
// counts and timeline as lines of JSON, and prints the whole layout. docs/own-scheduler.md has the format.
func Command() Scheduler {
	return Scheduler{
		Name: "command", Doc: "a program in any language, which reads and prints JSON", Temporal: true,
		Params: []Param{
			{Name: "run", Doc: "the path of the program, which is not looked for on PATH", Required: true},
			{Name: "arg", Doc: "its argument, if it takes one"},
		},
		Program: runCommand,
	}
}

// lingering is how long an answer may go on once the program has ended. A server that it started may hold the pipe for ever.
const lingering = 3 * time.Second

func runCommand(in *ProgramInput) (cfg.Layout, error) {
	name := in.Params.Text("run")
	path, _ := filepath.Abs(name) // never one on PATH: a study notes the file that it ran
	command := exec.Command(path)
	if arg := in.Params.Text("arg"); arg != "" {
		command.Args = append(command.Args, arg)
	}
	answer, printed := io.Pipe()
	command.Stdout, command.Stderr, command.WaitDelay = printed, os.Stderr, lingering
	question, inErr := command.StdinPipe()
	if err := cmp.Or(inErr, command.Start()); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	asked, exited := make(chan error), make(chan error)
	go func() {
		err := writeQuestion(question, in)
		question.Close()
		asked <- err
	}()
	go func() {
		err := command.Wait()
		printed.Close()
		exited <- err
	}()
	layout, readErr := readAnswer(answer, in.Program)
	if answer.Close(); readErr != nil {
		_ = command.Process.Kill() // it may have ended
	}
	exitErr, askErr := <-exited, <-asked
	if errors.Is(exitErr, exec.ErrWaitDelay) {
		exitErr = nil
	}
	if _, isPipe := errors.AsType[*os.PathError](askErr); isPipe { // it need not read everything
		askErr = nil
	}
	if err := cmp.Or(askErr, readErr, exitErr); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if layout == nil {
		return nil, fmt.Errorf("%s printed no layout", name)
	}
	return layout, nil
}

// writeQuestion puts the timeline last, so that a program with no use for it need not wait for it.
func writeQuestion(w io.Writer, in *ProgramInput) error {
	header := struct {
		Format    int    `json:"format"`
		Functions int    `json:"functions"`
		Stretches int    `json:"stretches"`
		Seed      uint64 `json:"seed"`
		Cache     [3]int `json:"cache"`
	}{1, len(in.Program.Funcs), 0, in.Seed, [3]int{in.Cache.Size, in.Cache.Ways, in.Cache.Line}}
	timeline, steps := cmp.Or(in.Timeline, &cfg.Timeline{}), [][2]int{}
	for _, s := range timeline.Steps {
		steps = append(steps, [2]int{s.Func, s.Block})
	}
	header.Stretches = len(timeline.Stretches)
	buffered := bufio.NewWriter(w)
	lines := json.NewEncoder(buffered)
	err := cmp.Or(lines.Encode(header), profile.Write(buffered, in.Program, in.Profile), lines.Encode(steps))
	for i := 0; i < len(timeline.Stretches) && err == nil; i++ {
		err = lines.Encode(timeline.Stretches[i])
	}
	return cmp.Or(err, buffered.Flush())
}

// A placedTrace is one line of the answer.
type placedTrace struct {
	Function       *string
	Blocks         []int
	Section, Align int
}

const (
	traceForm      = `{"function": NAME, "blocks": [NUMBER, ...]}, perhaps with "section" and "align"`
	maxAnswerBytes = 64 << 20 // of a line
)

func readAnswer(r io.Reader, p *cfg.Program) (layout cfg.Layout, _ error) {
	lines, index, blocks := bufio.NewScanner(r), p.Index(), p.Blocks()
	lines.Buffer(nil, maxAnswerBytes)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var t placedTrace
		decoder := json.NewDecoder(bytes.NewReader(lines.Bytes()))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&t) != nil || decoder.More() || t.Function == nil || len(t.Blocks) == 0 || t.Section < 0 {
			return nil, fmt.Errorf("line %d of its answer: want %s, not %.80q", number, traceForm, lines.Bytes())
		}
		f, exists := index[*t.Function]
		if !exists {
			return nil, fmt.Errorf("line %d of its answer: there is no function %.80q", number, *t.Function)
		}
		for _, b := range t.Blocks {
			layout, t.Align = append(layout, cfg.Slot{Func: f, Block: b, Trace: number, Section: t.Section, Align: t.Align}), 0
		}
		if len(layout) > blocks { // so some block is wrong, and the answer may never end
			return nil, layout.Check(p)
		}
	}
	return layout, lines.Err()
}
