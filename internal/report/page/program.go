package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// These bound what one program adds to the page. Its settings share the bytes, but each gets the least.
const (
	maxDrawings                   = 500
	maxDrawingBytes, maxListBytes = 5 << 20, 3 << 20
	leastBytes                    = 64 << 10
)

// A program is one [result.Detail] as the page holds it.
type program struct {
	Name     string
	Settings map[string]string // by column
	Note     string            // the inputs, and what was left out
	Warning  string
	Overview packed
	Drawings []packed // of the overview's first functions
}

// An overview is what the script shows of a whole program.
type overview struct {
	Scheds []string         `json:"scheds"`
	Names  []string         `json:"names"` // of functions that ran; the hottest is first
	Scores map[string]score `json:"scores"`
	Space  space            `json:"space"`
}

// A load is a function's part of a program: in transfers, and in misses under all layouts together.
// Its interest also weighs its part of the differences between layouts, which a cool function may explain.
type load struct {
	f                           int
	transfers, misses, interest float64
}

func (l load) heat() float64 { return max(l.transfers, l.misses) }

// Describe returns all that the page needs of one program, which is far less than its layouts.
func Describe(d result.Detail) []byte {
	tallies := make([][]tally, len(d.Graphs.Funcs))
	for f := range tallies {
		tallies[f] = talliesOf(d, f)
	}
	loads, grid := loadsOf(d, tallies), newGrid(d)
	shareOf := func(bytes int) int { return max(leastBytes, bytes/max(1, d.Views)) }
	hasMisses := d.Layouts[0].Misses != nil

	drawings, inlining := map[int]packed{}, newInlining(d)
	for room := shareOf(maxDrawingBytes); room > 0 && len(drawings) < min(len(loads), maxDrawings); {
		l := loads[len(drawings)]
		drawings[l.f] = pack(newFunction(d, l.f, shares(hasMisses, l), grid, inlining))
		room -= len(drawings[l.f])
	}
	drawn := loads[:len(drawings)]
	slices.SortStableFunc(drawn, func(a, b load) int { return cmp.Compare(b.heat(), a.heat()) })

	p, listed := program{Name: d.Program, Settings: d.Settings}, len(loads)
	p.Drawings = lists.Map(drawn, func(l load) packed { return drawings[l.f] })
	for {
		if p.Overview = pack(newOverview(d, tallies, loads[:listed], grid)); len(p.Overview) <= shareOf(maxListBytes) || listed == len(drawn) {
			break
		}
		listed = max(len(drawn), listed/2)
	}

	p.Note = fmt.Sprintf("Functions that ran: %d of %d.", len(loads), len(d.Graphs.Funcs))
	if listed < len(loads) {
		p.Note += fmt.Sprintf(" This page lists %d.", listed)
	}
	if len(drawn) < len(loads) {
		p.Note += fmt.Sprintf(" The %d that run or change most are drawn, with %s.", len(drawn), shares(hasMisses, drawn...))
	}
	if d.Graphs.IsMachineCode() && !slices.ContainsFunc(d.Graphs.Objects, func(o cfg.Object) bool { return o.Origin != 0 }) {
		p.Note += " In this recording, addresses count from the start of each file's code."
	}
	if p.Note += " " + d.Note; !hasMisses { // a run's counts are true, whatever it leaves unfinished
		p.Warning = imbalance(d.Graphs, d.Measured)
	}
	description, _ := json.Marshal(p) // it holds only text
	return description
}

func newOverview(d result.Detail, tallies [][]tally, loads []load, g grid) overview {
	listed := lists.Map(loads, func(l load) int { return l.f })
	return overview{
		Scheds: lists.Map(d.Layouts, func(l result.DetailedLayout) string { return l.Sched }),
		Names:  lists.Map(listed, func(f int) string { return d.Graphs.Funcs[f].Name }),
		Scores: newScores(d, tallies, listed), Space: newSpace(d, g, indexOf(listed, len(tallies))),
	}
}

// loadsOf returns those of the functions that ran, the most interesting first.
func loadsOf(d result.Detail, tallies [][]tally) (loads []load) {
	type amounts [4]float64 // transfers, misses, and the spreads of taken transfers and of misses
	var each []amounts
	var all amounts
	for f, own := range tallies {
		taken, misses := lists.Map(own, tally.Taken), lists.Map(own, func(t tally) int64 { return t.misses })
		if sum(d.Measured[f].Blocks) == 0 && own[0].Transfers() == 0 && slices.Max(misses) == 0 {
			continue
		}
		a := amounts{float64(own[0].Transfers()), float64(sum(misses)), spreadOf(taken), spreadOf(misses)}
		for i := range a {
			all[i] += a[i]
		}
		loads, each = append(loads, load{f: f}), append(each, a)
	}
	for i, a := range each {
		for j := range a {
			a[j] /= max(all[j], 1)
		}
		loads[i] = load{loads[i].f, a[0], a[1], slices.Max(a[:])}
	}
	slices.SortStableFunc(loads, func(a, b load) int { return cmp.Compare(b.interest, a.interest) })
	return loads
}

func spreadOf(counts []int64) float64 { return float64(slices.Max(counts) - slices.Min(counts)) }

// shares tells what part of the program some functions are.
func shares(hasMisses bool, loads ...load) string {
	var transfers, misses float64
	for _, l := range loads {
		transfers, misses = transfers+l.transfers, misses+l.misses
	}
	text := percent(transfers) + " of transfers"
	if hasMisses {
		text += " and " + percent(misses) + " of misses"
	}
	return text
}

// percent never rounds a part to nothing or to the whole.
func percent(share float64) string {
	switch {
	case 0 < share && share < 0.001:
		return "under 0.1%"
	case 0.999 < share && share < 1:
		return "over 99.9%"
	}
	return fmt.Sprintf("%g%%", math.Round(share*1000)/10)
}
