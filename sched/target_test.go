package sched_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
)

func TestOnlyTemporalSchedulersGetACacheAndTheirOwnTimeline(t *testing.T) {
	given := cost.Geometry{Size: 1024, Ways: 2, Line: 32}
	for _, c := range []struct {
		temporal    bool
		settings    []string
		given, want cost.Geometry
	}{
		{false, nil, given, cost.Geometry{}},
		{true, nil, given, given},
		{true, nil, cost.Geometry{}, cost.Geometry{Size: 32 << 10, Ways: 8, Line: 64}},
		{true, []string{"cache=96:1:4"}, given, cost.Geometry{Size: 96, Ways: 1, Line: 4}},
	} {
		var seen sched.ProgramInput
		spec, err := sched.Scheduler{Name: "mine", Temporal: c.temporal, Program: func(in *sched.ProgramInput) (cfg.Layout, error) {
			if seen = *in; in.Timeline != nil {
				in.Timeline.Stretches[0][0]++
			}
			return cfg.Layout{{}}, nil
		}}.With(c.settings...)
		require.NoError(t, err)
		in := sched.ProgramInput{Cache: c.given, Timeline: &cfg.Timeline{Steps: []cfg.Step{{}}}}
		in.Program, in.Profile = graphgen.Program(graphgen.New("f", 1))
		in.Timeline.Record([]uint32{0})
		_, err = spec.Layout(in)
		require.NoError(t, err)
		assert.Equal(t, c.want, seen.Cache)
		assert.Equal(t, c.temporal, seen.Timeline != nil)
		assert.Equal(t, [][]uint32{{0}}, in.Timeline.Stretches)
	}
}
