package page

import (
	"slices"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/pathcover"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A tally is what one function comes to under one layout.
type tally struct {
	cost.Branches
	bound, misses, traces, bytes, copies, copiedBytes int64
}

type scorer struct {
	column *result.Column
	of     func(tally) int64
}

func isScored(column *result.Column) bool {
	return slices.ContainsFunc(scorers, func(s scorer) bool { return s.column == column })
}

// scorers give the numbers that the page has for each function. They add up to the program's.
var scorers = []scorer{
	{result.Taken, tally.Taken},
	{result.ICacheMisses, func(t tally) int64 { return t.misses }},
	{result.Gap, func(t tally) int64 { return t.Taken() - t.bound }}, // as a count, since ratios do not add up
	{result.Fallthroughs, func(t tally) int64 { return t.Fallthroughs }},
	{result.CondTaken, func(t tally) int64 { return t.CondTaken }},
	{result.Jumps, func(t tally) int64 { return t.Jumps }},
	{result.Indirect, func(t tally) int64 { return t.Indirect }},
	{result.Mispredicts, func(t tally) int64 { return t.Mispredicts }},
	{result.Transfers, tally.Transfers},
	{result.Traces, func(t tally) int64 { return t.traces }},
	{result.TraceExits, func(t tally) int64 { return t.TraceExits }},
	{result.CodeBytes, func(t tally) int64 { return t.bytes }},
	{result.Copies, func(t tally) int64 { return t.copies }},
	{result.CopiedBytes, func(t tally) int64 { return t.copiedBytes }},
}

// talliesOf returns a function's, by layout.
func talliesOf(d result.Detail, f int) (tallies []tally) {
	bound := pathcover.TakenBound(d.Graphs.Funcs[f], d.Measured[f])
	if d.Fixed != nil {
		bound += d.Fixed[f].Taken()
	}
	for _, layout := range d.Layouts {
		g := layout.Image.Program.Funcs[f]
		t := tally{
			Branches: layout.Branches(f), bound: bound, traces: layout.Image.Traces(f), bytes: layout.Image.CodeBytes(f),
			copies: int64(len(g.Origins)), copiedBytes: g.CopiedBytes(),
		}
		if layout.Misses != nil {
			t.misses = sum(layout.Misses[f])
		}
		tallies = append(tallies, t)
	}
	return tallies
}

// A score is one metric by layout: of each listed function, and of the whole program.
type score struct {
	Functions [][]count `json:"functions"`
	All       []count   `json:"all"`
}

// newScores returns those that apply, by the CSV's column. Tallies are by function and layout.
func newScores(d result.Detail, tallies [][]tally, listed []int) map[string]score {
	hasCopies := slices.ContainsFunc(d.Layouts, func(l result.DetailedLayout) bool { return l.Image.Program.HasCopies() })
	all := map[string]score{}
	for _, metric := range scorers {
		if c := metric.column; c == result.ICacheMisses && d.Layouts[0].Misses == nil || (c == result.Copies || c == result.CopiedBytes) && !hasCopies {
			continue
		}
		s := score{make([][]count, len(d.Layouts)), make([]count, len(d.Layouts))}
		for l := range d.Layouts {
			s.Functions[l] = lists.Map(listed, func(f int) count { return count(metric.of(tallies[f][l])) })
			for _, own := range tallies {
				s.All[l] += count(metric.of(own[l]))
			}
		}
		all[metric.column.Name] = s
	}
	return all
}

func sum(counts []int64) (n int64) {
	for _, c := range counts {
		n += c
	}
	return n
}
