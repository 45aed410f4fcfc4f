package study

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/source"
)

// A placed is one layout with what its models counted. Candidates with equal layouts share one.
type placed struct {
	image  *cost.Image
	orders [][]int // by function
	steps  []cfg.Step
	copies *copies.Table // nil unless the program runs, and has copies

	// The measured run, through the copies if there are any.
	profile cfg.Profile
	runs    []int64 // by step

	counts [][][]int64 // by model, metric and row: one for each function, or one in all
	misses [][]int64   // by model and step; only for caches, and if it is described
	err    error
}

func place(s *source.Subject, laid source.LaidOut) *placed {
	p := &placed{image: cost.Place(laid.Graphs, laid.Layout, laid.Profile), orders: laid.Orders(laid.Graphs), steps: s.Steps}
	if s.Steps != nil && laid.Graphs.HasCopies() {
		p.copies = copies.NewTable(laid.Graphs, s.Steps)
		p.steps = p.copies.Steps
	}
	return p
}

// translated wraps next, so that its steps go through the copies. Exactly one reader of a layout sets tallies, and fills p.runs.
func (p *placed) translated(next func() []uint32, tallies bool) func() []uint32 {
	if p.copies == nil {
		return next
	} else if tallies {
		p.runs = make([]int64, len(p.steps))
	}
	translator := p.copies.Translator()
	var own []uint32
	return func() []uint32 {
		chunk := next()
		if chunk == nil {
			return nil
		}
		own = translator.Translate(own[:0], chunk)
		for i := 0; tallies && i < len(own); i++ {
			p.runs[own[i]]++
		}
		return own
	}
}

// count takes the counts of a finished run. With no steps to follow, those of copies are estimates.
func (p *placed) count(run *source.Measured) {
	if p.copies != nil {
		p.profile = copies.Split(p.image.Program, run.Profile, p.copies.Crossings(p.runs))
	} else {
		p.profile, p.runs = copies.Split(p.image.Program, run.Profile, nil), run.Steps
	}
}

func (p *placed) missesByBlock(cache int) (misses [][]int64) {
	for _, blocks := range p.image.Blocks {
		misses = append(misses, make([]int64, len(blocks)))
	}
	for i, step := range p.steps {
		misses[step.Func][step.Block] += p.misses[cache][i]
	}
	return misses
}
