// Package frontend searches for the layout with the fewest cycles on a modelled processor.
//
// It starts from a layout like BOLT's, and goes through stages. Each stage makes a
// few candidates by a cheap rule, and the processor's model runs them on half of the
// training run. The best is kept only if it also beats the layout so far on the
// other half. Both halves thus choose the layout, and neither is a test of it.
//
// Say a function has a hot loop and a rare error path: splitting offers to move the
// path away at several temperatures, and the model weighs the denser loop against
// the longer jumps.
//
// Prices come from the processor's file. The constants here are empirical, and only
// choose which candidates the model sees. They were tuned on the large suite, without its tcl and vim.
package frontend

import (
	"maps"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/emit"
)

// A Problem is a program, its training run and the processor to aim at.
type Problem struct {
	Program  *cfg.Program
	Profile  cfg.Profile
	Timeline *cfg.Timeline
	CPU      *cpu.Processor
	Effort   int
	Seed     uint64
	// Start lays a program out by its counts: the code that ran, and in a later section the rest.
	Start func(*cfg.Program, cfg.Profile) (cfg.Layout, error)
	// GuessCold orders that later section by estimates, in place.
	GuessCold func(*cfg.Program, cfg.Profile, cfg.Layout) (cfg.Layout, error)
}

// Stages say which are tried, in this order.
type Stages struct{ Rare, Split, Order, Pack, Align bool }

// Solve returns the best layout that it finds.
func Solve(p Problem, stages Stages) (cfg.Layout, error) {
	s, err := p.begin()
	if err != nil {
		return nil, err
	} else if s == nil {
		return p.Start(p.Program, p.Profile)
	}
	start := s.best.layout
	if stages.Rare {
		reordered, err := p.Start(p.Program, s.weighByMisses())
		if err != nil {
			return nil, err
		}
		s.offer(s.laidOut(keepFuncOrder(reordered, start)))
	}
	whole := s.best.layout
	var tiered []cfg.Layout
	if stages.Split {
		tiered = s.splits(whole)
		s.offer(s.laidOut(tiered...))
	}
	if stages.Order {
		s.offer(s.laidOut(s.orders(append(tiered, whole))...))
	}
	if stages.Pack {
		packed, err := s.packings(whole)
		if err != nil {
			return nil, err
		}
		s.offer(s.laidOut(packed...))
	}
	if stages.Align {
		s.offer(s.laidOut(s.alignments(s.best.layout)...))
	}
	return s.best.layout, s.err
}

type search struct {
	Problem
	halves, judged halves // the second are the parts of them that the model runs
	best           *candidate
	err            error
}

// begin returns a search whose best is the start, or nil if there is no run to judge by.
func (p Problem) begin() (*search, error) {
	if p.Timeline == nil || p.Timeline.Length == 0 {
		return nil, nil
	}
	start, err := p.Start(p.Program, p.Profile)
	if err != nil {
		return nil, err
	}
	s := &search{Problem: p, halves: halve(p.Timeline)}
	for i, half := range s.halves {
		s.judged[i] = &cfg.Timeline{Steps: half.Steps, Length: half.Length}
		for j := 0; j < len(half.Stretches); j += max(1, (half.Kept()-1)/(judgedSteps*p.Effort)+1) {
			s.judged[i].Stretches = append(s.judged[i].Stretches, half.Stretches[j])
		}
	}
	s.best = s.laidOut(start)[0]
	return s, nil
}

// A candidate is a layout of the program, perhaps with copies.
type candidate struct {
	program *cfg.Program
	profile cfg.Profile
	halves  halves
	layout  cfg.Layout
	cycles  map[int]int64 // by half, once it is judged
}

func (s *search) laidOut(layouts ...cfg.Layout) (all []*candidate) {
	for _, layout := range layouts {
		all = append(all, &candidate{s.Program, s.Profile, s.judged, layout, nil})
	}
	return all
}

// offer keeps the best candidate on the searched half, if it is better on the confirming one too.
func (s *search) offer(candidates []*candidate) {
	chosen := s.best
	for _, c := range candidates {
		if s.judge(c, searched) < s.judge(chosen, searched) {
			chosen = c
		}
	}
	if chosen != s.best && s.judge(chosen, confirming) < s.judge(s.best, confirming) {
		s.best = chosen
	}
}

// The halves of the training run.
const searched, confirming = 0, 1

type halves [2]*cfg.Timeline

// The run is cut into parts, which go to the halves in turn, so that both halves see each of its phases.
const parts = 64

func halve(t *cfg.Timeline) (h halves) {
	kept := t.Kept()
	var all [][]uint32
	for _, stretch := range t.Stretches {
		all = slices.AppendSeq(all, slices.Chunk(stretch, kept/parts+1))
	}
	for i := range h {
		h[i] = &cfg.Timeline{Steps: t.Steps, Length: t.Length}
	}
	for i, stretch := range all {
		own := h[i*min(parts, len(all))/len(all)%2]
		own.Stretches = append(own.Stretches, stretch)
	}
	return h
}

// judgedSteps bounds the work of one judgement, for each unit of effort.
const judgedSteps = 1 << 23

// judge returns a candidate's cycles on one half.
func (s *search) judge(c *candidate, half int) int64 {
	if cycles, known := c.cycles[half]; known {
		return cycles
	}
	t := c.halves[half]
	// A page is first touched once in the whole run, of which this is a part.
	processor := *s.CPU
	if processor.Cycles = maps.Clone(processor.Cycles); processor.Cycles["pages"] > 0 {
		processor.Cycles["pages"] *= float64(t.Kept()) / float64(t.Length)
	}
	image := cost.Place(c.program, emit.For(c.program.Funcs...).Arrange(c.program, c.layout), c.profile)
	simulation, err := cpu.NewSimulation(image, t.Steps, cpu.InTotal, &processor)
	if err != nil {
		s.err = err
		return 0
	}
	for _, stretch := range t.Stretches {
		simulation.Feed(stretch)
	}
	if c.cycles == nil {
		c.cycles = map[int]int64{}
	}
	for _, n := range simulation.Counts(0)[0] {
		c.cycles[half] += n
	}
	return c.cycles[half]
}
