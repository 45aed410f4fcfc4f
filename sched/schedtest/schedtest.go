// Package schedtest tests and benchmarks any scheduler:
//
//	func TestMine(t *testing.T)      { schedtest.Run(t, mine) }
//	func BenchmarkMine(b *testing.B) { schedtest.Benchmark(b, mine) }
//
// Settings, such as "depth=3", bind the scheduler's parameters.
package schedtest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched"
)

// Run fails the test unless s keeps the contract of [sched.Scheduler] on a
// fixed set of edge cases and random programs, with functions of at most 40
// blocks. It must answer with a valid layout, leave its input as it is, and
// answer the same again, also when called concurrently. Run with -race to find
// shared state that happens to give the right answer.
//
// The first failure is reported, with its input in the .jsonl format.
func Run(t testing.TB, s sched.Scheduler, settings ...string) {
	t.Helper()
	if err := conform(s, settings); err != nil {
		t.Error(err)
	}
}

func conform(s sched.Scheduler, settings []string) error {
	spec, err := watched(s).With(settings...)
	if err != nil {
		return err
	}
	cases := testCases()
	first := make([]answer, len(cases))
	for i, c := range cases {
		if first[i], err = answerOf(spec, c.input); err != nil {
			return c.explain(err)
		}
	}
	repeat := func(i int, when string) error {
		again, err := answerOf(spec, cases[i].input)
		if err == nil && !reflect.DeepEqual(again, first[i]) {
			err = fmt.Errorf("scheduler %s: the same input got a different answer", spec)
		}
		if err != nil {
			return cases[i].explain(fmt.Errorf("%s: %w", when, err))
		}
		return nil
	}
	for i := range slices.Backward(cases) {
		if err := repeat(i, "on a second call"); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(8)
	for i := range cases {
		group.Go(func() error { return repeat(i, "among concurrent calls") })
	}
	return group.Wait()
}

// An answer is a layout, with the copies that it places.
type answer struct {
	program *cfg.Program
	layout  cfg.Layout
}

func answerOf(spec sched.Spec, in sched.ProgramInput) (answer, error) {
	in, err := spec.Expand(in)
	if err != nil {
		return answer{}, err
	}
	layout, err := spec.Layout(in)
	return answer{in.Program, layout}, err
}

var errChangedInput = errors.New("it changed its input")

// watched makes s fail when it writes to its input. A [sched.Spec] hands out
// copies, so this can only be seen from inside the call.
func watched(s sched.Scheduler) sched.Scheduler {
	s.Func, s.Program, s.Copy = watch(s.Func, cloneFuncInput), watch(s.Program, cloneInput), watch(s.Copy, cloneInput)
	return s
}

func cloneFuncInput(in sched.FuncInput) sched.FuncInput {
	in.Graph, in.Params = in.Graph.Clone(), maps.Clone(in.Params)
	if in.Counts != nil {
		in.Counts = in.Counts.Clone()
	}
	return in
}

func cloneInput(in sched.ProgramInput) sched.ProgramInput {
	in.Program, in.Profile, in.Timeline, in.Params = in.Program.Clone(), in.Profile.Clone(), in.Timeline.Clone(), maps.Clone(in.Params)
	return in
}

func watch[Input, Answer any](schedule func(*Input) (Answer, error), clone func(Input) Input) func(*Input) (Answer, error) {
	if schedule == nil {
		return nil
	}
	return func(in *Input) (Answer, error) {
		before := clone(*in)
		answer, err := schedule(in)
		if err == nil && !reflect.DeepEqual(before, *in) {
			err = errChangedInput
		}
		return answer, err
	}
}
