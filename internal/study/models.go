package study

import (
	"fmt"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A model is simulated once for each layout, however many machines have it.
type model struct {
	cost.Model
	columns    []*result.Column // by metric
	stateBytes int64            // about what a simulator needs, beside its tables by step
}

// A machine is one combination of the settings for measuring.
type machine struct {
	setting.Values
	models []int
}

// planMachines lists the job's machines and models. A machine's first model is its cache.
func (j *job) planMachines() {
	known := map[string]int{}
	include := func(m *machine, key string, simulated cost.Model, stateBytes int) {
		if _, seen := known[key]; !seen {
			added := model{Model: simulated, stateBytes: int64(stateBytes)}
			for _, metric := range simulated.Metrics {
				added.columns = append(added.columns, j.Columns().Find(metric.Name))
			}
			known[key], j.models = len(j.models), append(j.models, added)
		}
		m.models = append(m.models, known[key])
	}
	for _, v := range j.Sweep.Expand(j.values, setting.Measuring, j.traits) {
		m := machine{Values: v}
		if j.traits.Has(setting.Runs) {
			include(&m, v.Cache.String(), v.Cache.Model(), 4*v.Cache.Size/v.Cache.Line)
			if j.MissKinds {
				include(&m, "kinds "+v.Cache.String(), v.Cache.KindsModel(), 12*v.Cache.Size/v.Cache.Line)
			}
			if v.CPU != nil {
				include(&m, "cpu "+v.CPU.String(), v.CPU.Model(), 1<<20)
			}
			for i, own := range j.own {
				include(&m, fmt.Sprint(i), own, 0)
			}
		}
		j.machines = append(j.machines, m)
	}
}

// simulationBytes allows, for each step, a word for each metric and two for the simulator's own tables.
func simulationBytes(s *source.Subject, m model) int64 {
	return m.stateBytes + int64(len(s.Steps))*8*int64(max(len(m.Metrics), 1)+2)
}

// A simulation is one model on one layout.
type simulation struct {
	model       model
	index       int // among the job's models
	placed      *placed
	keepsMisses bool
	err         error
}

// run feeds the simulator until next gives no more. A fault of the model fails the layout's rows, and no others.
func (s *simulation) run(perFunction bool, next func() []uint32) {
	defer func() {
		if cause := recover(); cause != nil {
			s.err = fmt.Errorf("model %s: panic: %v", s.model.Name, cause)
		}
	}()
	run := &cost.Run{Image: s.placed.image, Steps: s.placed.steps, Counts: make([][]int64, len(s.model.Metrics))}
	for metric := range run.Counts {
		run.Counts[metric] = make([]int64, len(run.Steps))
	}
	simulator, err := s.model.New(run)
	if err != nil {
		s.err = fmt.Errorf("model %s: %w", s.model.Name, err)
		return
	}
	for chunk := next(); chunk != nil; chunk = next() {
		simulator.Feed(chunk)
	}
	if simulator.Finish != nil {
		simulator.Finish()
	}
	if s.err = s.sum(run, perFunction); s.keepsMisses {
		s.placed.misses[s.index] = run.Counts[0]
	}
}

func (s *simulation) sum(run *cost.Run, perFunction bool) error {
	for metric, column := range s.model.columns {
		sums, total := make([]int64, len(run.Image.Blocks)), int64(0)
		for i, step := range run.Steps {
			sums[step.Func] += run.Counts[metric][i]
		}
		for _, n := range sums {
			if total += n; n < 0 || total < 0 {
				return fmt.Errorf("model %s: %s is negative, or over 2^63-1", s.model.Name, column)
			}
		}
		if !perFunction {
			sums = []int64{total}
		}
		s.placed.counts[s.index] = append(s.placed.counts[s.index], sums)
	}
	return nil
}
