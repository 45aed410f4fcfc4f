package study

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A model is simulated once for each layout, however many machines have it.
type model struct {
	cost.Model
	processor  *cpu.Processor   // if it is the model of one
	index      int              // among the job's models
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
	include := func(m *machine, key string, added model) {
		if _, seen := known[key]; !seen {
			added.index = len(j.models)
			for _, metric := range added.Metrics {
				added.columns = append(added.columns, j.Columns().Find(metric.Name))
			}
			known[key], j.models = added.index, append(j.models, added)
		}
		m.models = append(m.models, known[key])
	}
	for _, v := range j.Sweep.Expand(j.values, setting.Measuring, j.traits) {
		m := machine{Values: v}
		if j.traits.Has(setting.Runs) {
			const buffers = 64 << 10
			lines := int64(v.Cache.Size / v.Cache.Line)
			include(&m, v.Cache.String(), model{Model: v.Cache.Model(), stateBytes: buffers + 12*lines})
			if j.MissKinds {
				include(&m, "kinds "+v.Cache.String(), model{Model: v.Cache.KindsModel(), stateBytes: 2*buffers + 20*lines})
			}
			if v.CPU != nil {
				include(&m, "cpu "+v.CPU.String(), model{Model: v.CPU.Model(), processor: v.CPU, stateBytes: 8 << 20})
			}
			for i, own := range j.own {
				include(&m, fmt.Sprint(i), model{Model: own})
			}
		}
		j.machines = append(j.machines, m)
	}
}

// A group is models that one simulator serves: a single one, or processors, which share much of their work.
type group []model

// maxGroup is the most processors in a group, so that a sweep of many can be split over runs.
const maxGroup = 8

func groupsOf(models []model) (groups []group) {
	var processors group
	for _, m := range models {
		if m.processor == nil {
			groups = append(groups, group{m})
		} else {
			processors = append(processors, m)
		}
	}
	return slices.AppendSeq(groups, slices.Chunk(processors, maxGroup))
}

// bytes is about what the group's simulator needs. Most of it is words for each step.
func (g group) bytes(s *source.Subject, perFunction bool) (bytes int64) {
	const modelWords, sharedWords, processorWords = 2, 16, 3 // for their own tables
	words := len(g[0].Metrics) + modelWords
	if g[0].processor != nil {
		if words = sharedWords + processorWords*len(g); perFunction {
			words += len(g[0].Metrics) + len(cpu.Events())*len(g)
		}
	}
	for _, m := range g {
		bytes += m.stateBytes
	}
	return bytes + 8*int64(words)*int64(len(s.Steps))
}
