package cpu

import (
	"slices"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A Simulation follows one run under one layout, on several processors at once.
// Each counts what it would alone, but a structure that some have alike is simulated once.
//
// It takes the run in batches, one structure at a time. That is exact because no
// wrong path is fetched: the caches and TLBs see the same code whatever is predicted,
// and the BTBs the same taken branches. Each processor then puts their misses together.
type Simulation struct {
	code      *code
	branches  *branches
	frontEnds []*frontEnd
	waiting   []uint32
}

// A Detail is how finely a [Simulation] counts.
type Detail uint8

// The details.
const (
	ByStep  Detail = iota
	InTotal        // quicker, and needs far less memory
)

// maxBatch, in steps, is large, so that a structure is used many times once it is in the real cache. A position must fit 16 bits.
const maxBatch = 1 << 16

// NewSimulation returns empty processors, which will be fed indexes into steps.
func NewSimulation(im *cost.Image, steps []cfg.Step, detail Detail, processors ...*Processor) (*Simulation, error) {
	s := &Simulation{code: newCode(im, steps, detail), branches: newBranches(im, steps)}
	for _, p := range processors {
		if err := p.Check(); err != nil {
			return nil, err
		}
		s.frontEnds = append(s.frontEnds, newFrontEnd(p, s.code, s.branches))
	}
	return s, nil
}

// Feed takes the next steps. The last of them always waits, since only the next tells where its branch went.
func (s *Simulation) Feed(steps []uint32) {
	for batch := s.code.batchSteps; len(steps) > 0; {
		n := min(len(steps), batch+1-len(s.waiting))
		if s.waiting, steps = append(s.waiting, steps[:n]...), steps[n:]; len(s.waiting) > batch {
			s.run(s.waiting[:batch], s.waiting[1:])
			s.waiting = append(s.waiting[:0], s.waiting[batch])
		}
	}
}

// run takes a batch, with the step that follows each of its steps.
func (s *Simulation) run(steps, next []uint32) {
	var group sync.WaitGroup
	for _, root := range s.code.roots {
		group.Go(func() { root.feed(steps) })
	}
	group.Go(func() { s.code.tally(steps) })
	s.branches.feed(steps, next)
	s.eachFrontEnd((*frontEnd).predict, steps)
	group.Wait()
	s.eachFrontEnd((*frontEnd).fetch, steps)
}

// eachFrontEnd keeps the first on this goroutine, since waking another takes as long as a small part of a batch.
func (s *Simulation) eachFrontEnd(do func(*frontEnd, []uint32), steps []uint32) {
	var group sync.WaitGroup
	for i, f := range slices.Backward(s.frontEnds) {
		if i > 0 {
			group.Go(func() { do(f, steps) })
		} else {
			do(f, steps)
		}
	}
	group.Wait()
}

// Counts ends the run, and returns the nth processor's counts, by [Metrics] and then by step. [InTotal], the first step has them all.
func (s *Simulation) Counts(nth int) [][]int64 {
	if len(s.waiting) > 0 {
		s.run(s.waiting, s.waiting[1:])
		s.waiting = nil
	}
	f := s.frontEnds[nth]
	return f.priced(f.counted())
}

// A counter counts one event, by step or else in a single total.
type counter []int64

func (c counter) add(step int, n int64) { c[min(step, len(c)-1)] += n }

// count adds one for each access of a batch.
func (c counter) count(steps []uint32, accesses []lru.Access) {
	if len(c) == 1 {
		c[0] += int64(len(accesses))
		return
	}
	for _, a := range accesses {
		c[steps[a.At()]]++
	}
}

// shared returns the part that has a key, which is made when it is first asked for.
func shared[K comparable, V any](parts map[K]V, key K, create func() V) V {
	part, exists := parts[key]
	if !exists {
		part = create()
		parts[key] = part
	}
	return part
}
