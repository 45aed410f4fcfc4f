package schedtest

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched"
)

// recorder keeps a failure from failing the real test.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Error(args ...any) { r.failure = fmt.Sprint(args...) }

// spoilFunc returns the given order after spoil has had its way with it.
func spoilFunc(spoil func(in *sched.FuncInput, order []int) []int) sched.Scheduler {
	return sched.Scheduler{Name: "bad", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		traces, err := sched.Source().Func(in)
		return []cfg.Trace{spoil(in, cfg.Order(traces))}, err
	}}
}

func spoilProgram(spoil func(in *sched.ProgramInput, layout cfg.Layout) cfg.Layout) sched.Scheduler {
	return sched.Scheduler{Name: "bad", Program: func(in *sched.ProgramInput) (cfg.Layout, error) {
		var layout cfg.Layout
		for f, g := range slices.Backward(in.Program.Funcs) {
			traces, err := sched.Source().Func(&sched.FuncInput{Graph: g})
			if err != nil {
				return nil, err
			}
			layout = layout.Append(f, traces)
		}
		return spoil(in, layout), nil
	}}
}

func TestGoodSchedulersPass(t *testing.T) {
	Run(t, spoilProgram(func(_ *sched.ProgramInput, l cfg.Layout) cfg.Layout { return l }))

	tuned := spoilFunc(func(in *sched.FuncInput, order []int) []int { return order[in.Params.Int("skip"):] })
	tuned.Params = []sched.Param{sched.IntParam("skip", 1, 0, 1, "")}
	Run(t, tuned, "skip=0")
}

func TestBadSchedulersFail(t *testing.T) {
	type input = *sched.FuncInput
	var running atomic.Int32
	tests := []struct {
		want      string
		scheduler sched.Scheduler
	}{
		{"exactly one of Func and Program", sched.Scheduler{Name: "bad"}},
		{"gave up", sched.Scheduler{Name: "bad", Func: func(input) ([]cfg.Trace, error) { return nil, errors.New("gave up") }}},
		{`"name":"no-edges"`, spoilFunc(func(in input, _ []int) []int { return in.Graph.ReversePostorder() })},
		{"before the entry", spoilFunc(func(_ input, order []int) []int { slices.Reverse(order); return order })},
		{"divide by zero", spoilFunc(func(in input, order []int) []int { return order[0/in.Graph.Blocks[0].Size:] })},
		{"changed its input", spoilFunc(func(in input, order []int) []int { slices.Sort(in.Counts.Edges); return order })},
		{"changed its input", spoilFunc(func(in input, order []int) []int { slices.Reverse(in.Graph.Out(0)); return order })},
		{"on a second call", spoilFunc(func(_ input, order []int) []int {
			rest := map[int]bool{}
			for _, b := range order[1:] {
				rest[b] = true
			}
			order = order[:1]
			for b := range rest {
				order = append(order, b)
			}
			return order
		})},
		{"among concurrent calls", spoilFunc(func(_ input, order []int) []int {
			defer running.Add(-1)
			if running.Add(1) > 1 {
				slices.Reverse(order[1:])
			}
			runtime.Gosched()
			return order
		})},
		{"is not placed", spoilProgram(func(_ *sched.ProgramInput, l cfg.Layout) cfg.Layout {
			return slices.DeleteFunc(l, func(s cfg.Slot) bool { return s.Func > 0 })
		})},
		{"changed its input", spoilProgram(func(in *sched.ProgramInput, l cfg.Layout) cfg.Layout {
			slices.Reverse(in.Profile[0].Calls)
			return l
		})},
	}
	for _, test := range tests {
		r := &recorder{TB: t}
		Run(r, test.scheduler)
		assert.Contains(t, r.failure, test.want)
		assert.Contains(t, r.failure, "scheduler bad")
	}
}

func TestMeterCountsTheCallsAllocations(t *testing.T) {
	var used usage
	allocate := meter(func(n *int) ([]byte, error) { return make([]byte, *n), nil }, &used)
	_, err := allocate(new(1 << 22))
	assert.NoError(t, err)
	assert.InEpsilon(t, 1<<22, used.bytes, 0.05)
}
