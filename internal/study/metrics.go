package study

import (
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/parallel"
	"github.com/tracesched/tracesched/internal/graph/pathcover"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
)

// A function is one function of the measured run, under one layout.
type function struct {
	index int
	image *cost.Image
	cost.Branches
	interp.Stack
	fetches, unmoved, takenBound int64
}

// counts are the metrics that need no simulator, and add up over functions.
var counts = []struct {
	column *result.Column
	needs  setting.Traits
	of     func(*function) int64
}{
	{result.Transfers, 0, func(f *function) int64 { return f.Transfers() }},
	{result.Fallthroughs, 0, func(f *function) int64 { return f.Fallthroughs }},
	{result.Taken, 0, func(f *function) int64 { return f.Taken() }},
	{result.CondTaken, 0, func(f *function) int64 { return f.CondTaken }},
	{result.Jumps, 0, func(f *function) int64 { return f.Jumps }},
	{result.Indirect, 0, func(f *function) int64 { return f.Indirect }},
	{result.Traces, 0, func(f *function) int64 { return f.image.Traces(f.index) }},
	{result.TraceExits, 0, func(f *function) int64 { return f.TraceExits }},
	{result.Mispredicts, 0, func(f *function) int64 { return f.Mispredicts }},
	{result.CodeBytes, 0, func(f *function) int64 { return f.image.CodeBytes(f.index) }},
	{result.TakenBound, 0, func(f *function) int64 { return f.takenBound }},
	{result.Instructions, setting.Runs, func(f *function) int64 { return f.fetches + f.WindowInstructions }},
	{result.ICacheAccesses, setting.Runs, func(f *function) int64 { return f.fetches }},
	{result.Calls, setting.Runs, func(f *function) int64 { return f.Calls }},
	{result.StackLoads, setting.Compiled, func(f *function) int64 { return f.Loads }},
	{result.StackStores, setting.Compiled, func(f *function) int64 { return f.Stores }},
	{result.Unmoved, setting.Recorded, func(f *function) int64 { return f.unmoved }},
}

// A measurement is a subject with its measured run.
type measurement struct {
	*source.Subject
	run    *source.Measured
	bounds []int64 // on taken transfers, by function
}

func newMeasurement(s *source.Subject, run *source.Measured) *measurement {
	bounds := make([]int64, len(s.Graphs.Funcs))
	parallel.Each(len(bounds), func(f int) { bounds[f] = pathcover.TakenBound(s.Graphs.Funcs[f], run.Profile[f]) })
	return &measurement{s, run, bounds}
}

func (m *measurement) functions(p *placed) []function {
	image, functions := p.image, make([]function, len(m.Graphs.Funcs))
	for f := range functions {
		functions[f] = function{index: f, image: image, Branches: image.Branches(f, p.profile[f]), takenBound: m.bounds[f]}
	}
	for f, stack := range m.run.Stack {
		functions[f].Stack = stack
	}
	for f, calls := range p.calls {
		functions[f].Calls = calls
	}
	for f, fixed := range p.fixed {
		fn := &functions[f]
		fn.Branches, fn.takenBound, fn.unmoved = fn.Plus(fixed), fn.takenBound+m.run.Fixed[f].Taken(), m.run.Unmoved[f]
	}
	for i, step := range p.steps {
		functions[step.Func].fetches += p.runs[i] * int64(image.Instructions(step))
	}
	return functions
}

// tally writes into a row the metrics of some functions that are the same on every machine.
func (m *measurement) tally(row *result.Row, traits setting.Traits, functions []function, p *placed) {
	for _, metric := range counts {
		if traits.Has(metric.needs) {
			var sum int64
			for i := range functions {
				sum += metric.of(&functions[i])
			}
			row.SetCount(metric.column, sum)
		}
	}
	score, copied, hasCopies := 0.0, int64(0), false
	for _, f := range functions {
		g := p.image.Program.Funcs[f.index]
		score += cost.LLVMExtTSP().Score(g, p.profile[f.index], p.orders[f.index])
		copied, hasCopies = copied+g.CopiedBytes(), hasCopies || g.HasCopies()
	}
	if hasCopies {
		row.SetCount(result.CopiedBytes, copied)
	}
	row.SetReal(result.ExtTSP, score)
}

// addCycles works from a row's other metrics, if it has them.
func addCycles(row *result.Row, penalties cost.Penalties) {
	count := func(c *result.Column) int64 {
		n, _ := row.Count(c)
		return n
	}
	if row.Has(result.ICacheMisses) {
		branches := cost.Branches{Jumps: count(result.Taken), Mispredicts: count(result.Mispredicts)}
		row.SetCount(result.Cycles, penalties.Cycles(count(result.Instructions), branches, count(result.ICacheMisses)))
	}
}
