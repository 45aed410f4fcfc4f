package study

import (
	"iter"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/flow"
)

// A placed is one layout with what its models counted. Candidates with equal layouts share one.
type placed struct {
	image  *cost.Image
	orders [][]int // by function
	steps  []cfg.Step
	// These are nil unless the program runs, and has such.
	splices *copies.SpliceTable
	copies  *copies.Table

	// The measured run, through the copies if there are any.
	profile cfg.Profile
	runs    []int64 // by step
	calls   []int64 // by function, as is the next
	fixed   []cost.Branches

	counts [][][]int64 // by model, metric and row: one for each function, or one in all
	misses [][]int64   // by model and step; only for caches, and if it is described
	err    error
}

func place(s *source.Subject, laid source.LaidOut) *placed {
	p := &placed{image: cost.Place(laid.Graphs, laid.Layout, laid.Profile), orders: laid.Orders(laid.Graphs), steps: s.Steps}
	if s.Steps != nil && laid.Graphs.HasCopies() {
		if laid.Graphs.HasSplices() {
			p.splices = copies.NewSpliceTable(s.Graphs, laid.Graphs, s.Steps)
			p.steps = p.splices.Steps
		}
		p.copies = copies.NewTable(laid.Graphs, p.steps)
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
		var splicer *copies.SpliceTranslator
		if p.splices != nil {
			splicer = p.splices.Translator()
		}
		var spliced, own []uint32
		for steps := range chunks {
			if splicer != nil {
				spliced = splicer.Translate(spliced[:0], steps)
				steps = spliced
			}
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
	if p.calls, p.fixed = run.Calls, run.Fixed; p.splices != nil {
		p.profile = copies.Tally(p.image.Program, p.steps, p.runs)
		p.calls, p.fixed = flow.OffGraph(len(p.profile), p.steps, p.runs)
	} else if p.copies != nil {
		p.profile = copies.Split(p.image.Program, run.Profile, p.copies.Crossings(p.runs))
	} else {
		p.profile, p.runs = copies.Split(p.image.Program, run.Profile, nil), run.Steps
	}
}

func (p *placed) pagesTouched() int64 {
	const pageBytes = 4096
	pages := map[int]bool{}
	for i, step := range p.steps {
		if span := p.image.Span(step); p.runs[i] > 0 && span.Size > 0 {
			for page := span.Addr / pageBytes; page*pageBytes < span.Addr+span.Size; page++ {
				pages[page] = true
			}
		}
	}
	return int64(len(pages))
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
