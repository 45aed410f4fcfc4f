package tiger_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/tiger"
	"github.com/tracesched/tracesched/sched"
)

var modes = []frame.Nonlocal{frame.StaticLink, frame.Display, frame.LambdaLift}

func translated(t *testing.T, source string, mode frame.Nonlocal) *ir.Program {
	trees, err := tiger.Translate("p.tig", strings.NewReader(source), frame.Options{Nonlocal: mode})
	require.NoError(t, err)
	require.NoError(t, ir.Verify(trees))
	return trees
}

// rejection returns the message for a faulty program, which must have a place.
func rejection(t *testing.T, source string) string {
	_, err := tiger.Translate("p.tig", strings.NewReader(source), frame.Default())
	require.Error(t, err)
	require.Regexp(t, `^p\.tig:\d+:\d+: `, err.Error())
	return err.Error()
}

type outcome struct {
	output, errors, trap string
	exitCode             int64
}

// runEveryWay requires one outcome under every mode, at every stage, and from the dumped trees.
func runEveryWay(t *testing.T, source, input string) outcome {
	var all []outcome
	watch := func(run func(interp.Config) (int64, error)) {
		var output, stderr strings.Builder
		code, err := run(interp.Config{Stdin: strings.NewReader(input), Stdout: &output, Stderr: &stderr})
		got := outcome{output: output.String(), errors: stderr.String(), exitCode: code}
		if trap, ok := errors.AsType[*interp.Trap](err); ok {
			got.trap, err = trap.Cause, nil
		}
		require.NoError(t, err)
		all = append(all, got)
		require.Equal(t, all[0], got, "way %d of running\n%s", len(all), source)
	}
	runFast := func(trees *ir.Program, commute canon.Commute, options frame.Options) *interp.Program {
		p, err := interp.Compile(trees, commute, options)
		require.NoError(t, err)
		watch(func(config interp.Config) (int64, error) {
			result, err := p.Run(t.Context(), config)
			return result.ExitCode, err
		})
		return p
	}
	greedy, err := sched.Greedy().With()
	require.NoError(t, err)
	for _, mode := range modes {
		trees := translated(t, source, mode)
		p := runFast(trees, canon.Precise, frame.Default())
		layout, err := greedy.Layout(sched.ProgramInput{Program: p.CFG()})
		require.NoError(t, err)
		for _, stage := range []*ir.Program{trees, p.Linear(), p.TracesOf(p.CFG(), layout, nil)} {
			watch(func(config interp.Config) (int64, error) { return p.Evaluate(t.Context(), stage, config) })
			var text bytes.Buffer
			require.NoError(t, ir.Print(&text, stage))
			dumped, err := ir.Parse("p.ir", &text)
			require.NoError(t, err)
			runFast(dumped, canon.Book, frame.Options{ArgRegs: 1, Regs: 2})
		}
	}
	return all[0]
}
