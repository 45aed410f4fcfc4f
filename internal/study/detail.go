package study

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// A Detail is one program block by block, under the first value of each setting.
type Detail struct {
	Program, Settings string
	Graphs            *cfg.Program
	Measured          cfg.Profile
	Layouts           []DetailedLayout
}

// A DetailedLayout is one scheduler's part of a [Detail].
type DetailedLayout struct {
	Sched  string
	Image  *cost.Image
	Misses [][]int64 // by function and block; nil for a graph with no program
}

func (j *job) describe(m measurement, candidates []*candidate) *Detail {
	d := &Detail{Program: j.file.Name, Graphs: m.Graphs, Measured: m.result.Profile}
	d.Settings = fmt.Sprintf("trained on %s, measured on %s", candidates[0].source, m.runs.ref.label())
	if m.Program != nil {
		d.Settings = fmt.Sprintf("cache %s, %s", j.Caches[0], d.Settings)
	}
	if len(j.Builds) > 1 || len(j.Trainings) > 1 {
		d.Settings += ", with the first value of each swept flag"
	}
	for _, c := range candidates {
		if c.err == nil {
			d.Layouts = append(d.Layouts, DetailedLayout{c.spec.String(), c.image, m.missesByBlock(c)})
		}
	}
	return d
}

func (m measurement) missesByBlock(c *candidate) (misses [][]int64) {
	if m.Program == nil {
		return nil
	}
	for _, g := range m.Graphs.Funcs {
		misses = append(misses, make([]int64, len(g.Blocks)))
	}
	for i, step := range m.Program.Steps() {
		misses[step.Func][step.Block] += c.replays[0].Misses[i]
	}
	return misses
}
