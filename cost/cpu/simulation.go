package cpu

import (
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// A Simulation follows one run under one layout, on several processors at once.
// Each counts what it would alone, but a structure that some have alike is simulated once.
//
// It takes the run in batches, one structure at a time. That is exact because no
// wrong path is fetched: the caches and TLBs see the same code whatever is predicted,
// and the BTBs the same taken branches. A [frontEnd] then puts their misses together.
type Simulation struct {
	code      *code
	branches  *branches
	frontEnds []*frontEnd
	waiting   []uint32
}

const batchSteps = 1 << 15

// NewSimulation returns empty processors, which will be fed indexes into steps.
func NewSimulation(im *cost.Image, steps []cfg.Step, processors ...*Processor) (*Simulation, error) {
	s := &Simulation{code: newCode(im, steps), branches: newBranches(im, steps)}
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
	for len(steps) > 0 {
		n := min(len(steps), batchSteps+1-len(s.waiting))
		if s.waiting, steps = append(s.waiting, steps[:n]...), steps[n:]; len(s.waiting) > batchSteps {
			s.run(s.waiting[:batchSteps], s.waiting[1:])
			s.waiting = append(s.waiting[:0], s.waiting[batchSteps])
		}
	}
}

// Finish ends the run.
func (s *Simulation) Finish() {
	if len(s.waiting) > 0 {
		s.run(s.waiting, s.waiting[1:])
		s.waiting = nil
	}
}

// run takes a batch, with the step that follows each of its steps.
func (s *Simulation) run(steps, next []uint32) {
	var group sync.WaitGroup
	group.Go(func() { s.code.feed(steps) })
	s.branches.feed(steps, next)
	group.Wait()
	for _, f := range s.frontEnds[min(1, len(s.frontEnds)):] {
		group.Go(func() { f.feed(steps) })
	}
	for _, f := range s.frontEnds[:min(1, len(s.frontEnds))] {
		f.feed(steps)
	}
	group.Wait()
}

// Count writes the nth processor's counts of a finished run over those given, which are by [Metrics] and step.
func (s *Simulation) Count(nth int, counts [][]int64) {
	f := s.frontEnds[nth]
	for _, byStep := range counts {
		clear(byStep)
	}
	var byEvent [eventCount][]int64
	copy(byEvent[:instructions], counts[1:])
	byEvent[instructions] = make([]int64, len(s.code.steps))
	f.count(byEvent)
	f.price(byEvent, counts[0], counts[1+instructions:])
}

// shared returns the part that has a key, which is made when it is first asked for.
func shared[K comparable, V any](parts map[K]V, key K, create func() V) V {
	if _, exists := parts[key]; !exists {
		parts[key] = create()
	}
	return parts[key]
}
