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

// readersOf returns what must hear the run, for some simulations to hear it in the steps of their layouts.
func readersOf(simulations []*simulation) (all []reader) {
	withCopies := map[*placed][]reader{}
	for _, s := range simulations {
		if s.placed.copies == nil {
			all = append(all, s.read)
		} else {
			withCopies[s.placed] = append(withCopies[s.placed], s.read)
		}
	}
	for p, readers := range withCopies {
		all = append(all, p.throughCopies(readers))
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
	if s.models[0].processor != nil {
		s.err = s.runProcessors(chunks)
	} else {
		s.err = s.runModel(s.models[0], chunks)
	}
}

func (s *simulation) runModel(m model, chunks iter.Seq[[]uint32]) error {
	run := &cost.Run{Image: s.placed.image, Steps: s.placed.steps, Counts: make([][]int64, len(m.Metrics))}
	for metric := range run.Counts {
		run.Counts[metric] = make([]int64, len(run.Steps))
	}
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
	return s.sum(m, run.Counts)
}

func (s *simulation) runProcessors(chunks iter.Seq[[]uint32]) error {
	var processors []*cpu.Processor
	for _, m := range s.models {
		processors = append(processors, m.processor)
	}
	detail := cpu.InTotal
	if s.perFunction {
		detail = cpu.ByStep
	}
	together, err := cpu.NewSimulation(s.placed.image, s.placed.steps, detail, processors...)
	if err != nil {
		return err
	}
	for steps := range chunks {
		together.Feed(steps)
	}
	for nth, m := range s.models {
		err = cmp.Or(err, s.sum(m, together.Counts(nth)))
	}
	return err
}

func (s *simulation) sum(m model, counts [][]int64) error {
	for metric, column := range m.columns {
		sums, total := make([]int64, len(s.placed.image.Blocks)), int64(0)
		for i, n := range counts[metric] {
			if n != 0 {
				sums[s.placed.steps[i].Func] += n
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
