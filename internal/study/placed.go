package study

import (
	"iter"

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

// throughCopies returns a reader that translates the run once, hands it on to the layout's readers, and fills p.runs.
func (p *placed) throughCopies(readers []reader) reader {
	return func(chunks iter.Seq[[]uint32]) {
		translator, translated := p.copies.Translator(), newBroadcast(readers)
		defer translated.close()
		p.runs = make([]int64, len(p.steps))
		var own []uint32
		for steps := range chunks {
			own = translator.Translate(own[:0], steps)
			for _, step := range own {
				p.runs[step]++
			}
			translated.send(own)
		}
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
