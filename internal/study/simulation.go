package study

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A simulation is one group of models on one layout.
type simulation struct {
	models      group
	placed      *placed
	perFunction bool
	keepsMisses bool
	err         error
}

// readersOf returns what must hear the run for some simulations, in which those of a layout are together.
func readersOf(simulations []*simulation) (all []reader) {
	var own []reader
	for i, s := range simulations {
		if own = append(own, s.read); i+1 == len(simulations) || simulations[i+1].placed != s.placed {
			all, own = append(all, s.placed.throughCopies(own)...), nil
		}
	}
	return all
}

// read is a reader. A fault of a model fails the layout's rows, and no others.
func (s *simulation) read(chunks iter.Seq[[]uint32]) {
	defer func() {
		if cause := recover(); cause != nil {
			s.err = fmt.Errorf("model %s: panic: %v", s.models[0].Name, cause)
		}
	}()
	run := &cost.Run{Image: s.placed.image, Steps: s.placed.steps, Counts: make([][]int64, len(s.models[0].Metrics))}
	for metric := range run.Counts {
		run.Counts[metric] = make([]int64, len(run.Steps))
	}
	if s.models[0].processor != nil {
		s.err = s.runProcessors(run, chunks)
	} else {
		s.err = s.runModel(s.models[0], run, chunks)
	}
}

func (s *simulation) runModel(m model, run *cost.Run, chunks iter.Seq[[]uint32]) error {
	simulator, err := m.New(run)
	if err != nil {
		return fmt.Errorf("model %s: %w", m.Name, err)
	}
	for steps := range chunks {
		simulator.Feed(steps)
	}
	if simulator.Finish != nil {
		simulator.Finish()
	}
	if s.keepsMisses {
		s.placed.misses[m.index] = run.Counts[0]
	}
	return s.sum(m, run)
}

func (s *simulation) runProcessors(run *cost.Run, chunks iter.Seq[[]uint32]) error {
	var processors []*cpu.Processor
	for _, m := range s.models {
		processors = append(processors, m.processor)
	}
	together, err := cpu.NewSimulation(run.Image, run.Steps, processors...)
	if err != nil {
		return err
	}
	for steps := range chunks {
		together.Feed(steps)
	}
	together.Finish()
	for nth, m := range s.models {
		together.Count(nth, run.Counts)
		err = cmp.Or(err, s.sum(m, run))
	}
	return err
}

func (s *simulation) sum(m model, run *cost.Run) error {
	for metric, column := range m.columns {
		sums, total := make([]int64, len(run.Image.Blocks)), int64(0)
		for i, n := range run.Counts[metric] {
			if n != 0 {
				sums[run.Steps[i].Func] += n
			}
		}
		for _, n := range sums {
			if total += n; n < 0 || total < 0 {
				return fmt.Errorf("model %s: %s is negative, or over 2^63-1", m.Name, column)
			}
		}
		if !s.perFunction {
			sums = []int64{total}
		}
		s.placed.counts[m.index] = append(s.placed.counts[m.index], sums)
	}
	return nil
}
