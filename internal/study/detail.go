package study

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// maxDescribed bounds, for each file, the trainings that are described, and the caches of each.
const maxDescribed = 32

// describe sums up each training whose candidates are all finished, on its first candidate.
// It returns those trainings in which none failed.
func (j *job) describe(m *measurement) (complete [][]*candidate) {
	for _, group := range byTraining(j.candidates) {
		if !group[0].described || slices.ContainsFunc(group, func(c *candidate) bool { return c.Rows == nil }) {
			continue
		}
		laidOut := slices.DeleteFunc(slices.Clone(group), func(c *candidate) bool { return c.err != nil })
		caches := j.describedCaches()
		for i := 0; i < len(caches) && len(laidOut) > 0; i++ {
			d := j.detail(m, laidOut, caches[i])
			d.Views = len(caches) * min(j.trainings, maxDescribed)
			group[0].descriptions = append(group[0].descriptions, j.Describe(d))
		}
		for _, c := range group {
			c.described, c.placed = false, nil
		}
		if len(laidOut) == len(group) {
			complete = append(complete, group)
		}
	}
	return complete
}

// describedCaches returns the first machine with each cache.
func (j *job) describedCaches() (machines []machine) {
	for _, m := range j.machines {
		if len(machines) < maxDescribed && !slices.ContainsFunc(machines, func(other machine) bool { return other.Cache == m.Cache }) {
			machines = append(machines, m)
		}
	}
	return machines
}

func (j *job) detail(m *measurement, candidates []*candidate, on machine) result.Detail {
	d := result.Detail{Program: j.file.Name, Graphs: m.Graphs, Measured: m.run.Profile, Fixed: m.run.Fixed, Listings: m.Listings, Settings: map[string]string{}}
	d.Note = fmt.Sprintf("Trained on %s, measured on %s.", candidates[0].train, m.Ref)
	var settings result.Row
	candidates[0].values.Label(&settings, setting.Building, j.traits)
	candidates[0].values.Label(&settings, setting.Learning, j.traits)
	if m.Steps != nil {
		settings.SetText(result.ICache, on.Cache.String())
		d.Note += fmt.Sprintf(" Cache: %s.", on.Cache)
	}
	for _, column := range j.Columns().Where(settings.Has) {
		d.Settings[column.Name] = settings.Text(column)
	}
	for _, c := range candidates {
		layout := result.DetailedLayout{Sched: c.spec.String(), Image: c.placed.image, Measured: c.placed.profile, Fixed: c.placed.fixed}
		if m.Steps != nil {
			layout.Misses = c.placed.missesByBlock(on.models[0])
		}
		d.Layouts = append(d.Layouts, layout)
	}
	return d
}
