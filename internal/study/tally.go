package study

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/machine"
	"github.com/tracesched/tracesched/internal/pathcover"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/interp"
)

// A measurement is a subject with its measured run.
type measurement struct {
	*Subject
	result *interp.Result
	bounds []int64 // on taken transfers, by function
}

func newMeasurement(s *Subject, result *interp.Result) measurement {
	bounds := make([]int64, len(s.Graphs.Funcs))
	for f, g := range s.Graphs.Funcs {
		bounds[f] = pathcover.TakenBound(g, result.Profile[f])
	}
	return measurement{s, result, bounds}
}

// A tally is the cost of one function under one layout, or a sum of such.
type tally struct {
	cost.Branches
	interp.Stack
	traces, codeBytes, fetches int64
	takenBound                 int64
	misses                     []int64 // by cache
	score                      float64
}

func (m measurement) tally(c *candidate) []tally {
	tallies := make([]tally, len(m.Graphs.Funcs))
	for f, g := range m.Graphs.Funcs {
		counts := m.result.Profile[f]
		tallies[f] = tally{
			Branches: c.image.Branches(f, counts), traces: c.image.Traces(f), codeBytes: c.image.CodeBytes(f),
			misses: make([]int64, len(c.replays)), score: cost.LLVMExtTSP().Score(g, counts, c.orders[f]),
			takenBound: m.bounds[f],
		}
	}
	if m.Program == nil {
		return tallies
	}
	for f := range tallies {
		tallies[f].Stack = m.result.Stack[f]
	}
	for i, step := range m.Program.Steps() {
		t := &tallies[step.Func]
		t.fetches += m.result.Steps[i] * int64(c.image.Span(step).Size/machine.InstructionSize)
		for cache, replay := range c.replays {
			t.misses[cache] += replay.Misses[i]
		}
	}
	return tallies
}

func sum(tallies []tally) tally {
	total := tally{misses: make([]int64, len(tallies[0].misses))}
	for _, t := range tallies {
		total.Fallthroughs += t.Fallthroughs
		total.CondTaken += t.CondTaken
		total.Jumps += t.Jumps
		total.Indirect += t.Indirect
		total.TraceExits += t.TraceExits
		total.Mispredicts += t.Mispredicts
		total.Calls += t.Calls
		total.Loads += t.Loads
		total.Stores += t.Stores
		total.WindowInstructions += t.WindowInstructions
		total.traces += t.traces
		total.codeBytes += t.codeBytes
		total.fetches += t.fetches
		total.takenBound += t.takenBound
		total.score += t.score
		for cache, misses := range t.misses {
			total.misses[cache] += misses
		}
	}
	return total
}

// write fills in the metrics; with no cache, only those that a graph has.
func (t tally) write(row *report.Row, cache int, penalties cost.Penalties) {
	row.SetInt(report.Transfers, t.Transfers())
	row.SetInt(report.Fallthroughs, t.Fallthroughs)
	row.SetInt(report.Taken, t.Taken())
	row.SetInt(report.CondTaken, t.CondTaken)
	row.SetInt(report.Jumps, t.Jumps)
	row.SetInt(report.Indirect, t.Indirect)
	row.SetInt(report.Traces, t.traces)
	row.SetInt(report.TraceExits, t.TraceExits)
	row.SetInt(report.Mispredicts, t.Mispredicts)
	row.SetInt(report.CodeBytes, t.codeBytes)
	row.SetFloat(report.ExtTSP, t.score)
	row.SetInt(report.TakenBound, t.takenBound)
	if cache == cfg.None {
		return
	}
	instructions := t.fetches + t.WindowInstructions
	row.SetInt(report.Instructions, instructions)
	row.SetInt(report.ICacheAccesses, t.fetches)
	row.SetInt(report.ICacheMisses, t.misses[cache])
	row.SetInt(report.Cycles, penalties.Cycles(instructions, t.Branches, t.misses[cache]))
	row.SetInt(report.Calls, t.Calls)
	row.SetInt(report.StackLoads, t.Loads)
	row.SetInt(report.StackStores, t.Stores)
}
