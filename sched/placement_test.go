package sched_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
	"github.com/tracesched/tracesched/sched/schedtest"
)

func placed(t *testing.T, s sched.Scheduler, settings []string, funcs ...graphgen.Func) cfg.Layout {
	t.Helper()
	spec, err := s.With(settings...)
	require.NoError(t, err)
	p, counts := graphgen.Program(funcs...)
	got, err := spec.Layout(sched.ProgramInput{Program: p, Profile: counts})
	require.NoError(t, err)
	require.NoError(t, got.Check(p))
	return got
}

func namedFunc(name string, f graphgen.Func) graphgen.Func {
	f.Graph.Name = name
	return f
}

func TestPlacementConforms(t *testing.T) {
	schedtest.Run(t, sched.Greedy(), "split", "funcs=ph", "align=16")
	schedtest.Run(t, sched.Hot(), "split", "funcs=cdsort", "align=64")
}

func TestSplitKeepsWhatHasAnyCount(t *testing.T) {
	f := graph(edges{{0, 1, 0}, {0, 2, 0}, {1, 4, 0}, {2, 3, 5}, {3, 4, 0}})
	clear(f.Counts.Blocks)
	f.Counts.Blocks[4] = 1
	idle := graphgen.New("idle", 1)
	clear(idle.Counts.Blocks)
	blind := observing(func(in *sched.FuncInput) { assert.Nil(t, in.Counts) })
	blind.NoProfile = true
	var got [][3]int
	for _, s := range placed(t, blind, []string{"split"}, idle, f) {
		got = append(got, [3]int{s.Section, s.Func, s.Block})
	}
	assert.Equal(t, [][3]int{{0, 1, 0}, {0, 1, 2}, {0, 1, 3}, {0, 1, 4}, {1, 0, 0}, {1, 1, 1}}, got)
}

func TestFunctionsAreWeighedByAllTheyRunInTheirHotBytes(t *testing.T) {
	often := namedFunc("often", graph(edges{{0, 1, 50}}))
	looping := namedFunc("looping", graph(edges{{0, 1, 1}, {0, 2, 0}, {1, 1, 1000}, {1, 3, 1}, {2, 3, 0}}))
	looping.Graph.Blocks[2].Size = 100_000
	looping.Counts.Calls = []cfg.Call{{Block: 1, Callee: "elsewhere", Count: 1000}}
	for _, funcs := range []string{"funcs=ph", "funcs=cdsort"} {
		assert.Equal(t, 0, placed(t, sched.Source(), []string{funcs}, often, looping)[0].Func)
		assert.Equal(t, 1, placed(t, sched.Source(), []string{funcs, "split"}, often, looping)[0].Func)
	}
}

func TestCDSortPutsACalleeNearItsCallSite(t *testing.T) {
	for site, first := range map[int]int{0: 1, 3: 0} {
		caller := namedFunc("caller", graph(edges{{0, 1, 9}, {1, 2, 9}, {2, 3, 9}}))
		caller.Counts.Calls = []cfg.Call{{Block: site, Callee: "leaf", Count: 9}}
		got := placed(t, sched.Source(), []string{"funcs=cdsort"}, caller, graphgen.New("leaf", 1))
		assert.Equal(t, first, got[0].Func, "a call in block %d", site)
	}
}

func TestAlignPicksTheTopOfHotLoops(t *testing.T) {
	aligned := func(order []int, turns int64) (blocks []int) {
		f := graph(edges{{0, 1, 10}, {1, 2, 1}, {1, 3, 10}, {2, 1, 1}})
		f.Counts.Edges[1], f.Counts.Edges[3] = turns, turns
		fixed := sched.Scheduler{Name: "fixed", Func: func(*sched.FuncInput) ([]cfg.Trace, error) { return []cfg.Trace{order}, nil }}
		for _, s := range placed(t, fixed, []string{"align=32"}, f) {
			if s.Align == 32 {
				blocks = append(blocks, s.Block)
			}
		}
		return blocks
	}
	assert.Equal(t, []int{1}, aligned([]int{0, 1, 2, 3}, 100))
	assert.Equal(t, []int{2}, aligned([]int{0, 2, 1, 3}, 100), "rotated")
	assert.Empty(t, aligned([]int{0, 1, 2, 3}, 9), "more often entered than repeated")
	assert.Empty(t, aligned([]int{0, 2, 1, 3}, 0))
}

func TestPlacementRefusals(t *testing.T) {
	for _, setting := range []string{"align", "align=24", "align=-8", "align=131072", "funcs=best"} {
		_, err := sched.Source().With(setting)
		assert.ErrorContains(t, err, "want", setting)
	}

	_, err := sched.Scheduler{Name: "whole", Program: func(*sched.ProgramInput) (cfg.Layout, error) { return nil, nil }}.With("split")
	assert.ErrorContains(t, err, `unknown parameter "split"`)

	spec, err := sched.Source().With("split")
	require.NoError(t, err)
	p, _ := graphgen.Program(diamond())
	_, err = spec.Layout(sched.ProgramInput{Program: p})
	assert.ErrorContains(t, err, "+split needs a training profile")
}

func TestEntryHeatIgnoresLoops(t *testing.T) {
	often := namedFunc("often", graph(edges{{0, 1, 50}}))
	looping := namedFunc("looping", graph(edges{{0, 0, 1000}, {0, 1, 1}}))
	for _, funcs := range []string{"funcs=ph", "funcs=c3", "funcs=cdsort"} {
		assert.Equal(t, 1, placed(t, sched.Source(), []string{funcs, "heat=total"}, often, looping)[0].Func)
		assert.Equal(t, 0, placed(t, sched.Source(), []string{funcs, "heat=entry"}, often, looping)[0].Func)
	}
}

func TestCDSortUsesTheTrueOffsetOfACall(t *testing.T) {
	for offset, first := range map[int]int{0: 1, 996: 0} {
		for _, callee := range []string{"leaf", ""} {
			caller := graphgen.New("caller", 1)
			caller.Graph.Blocks[0].Size = 1000
			caller.Graph.Sites = []cfg.CallSite{{Offset: 500, Callee: "other"}, {Offset: offset, Callee: callee}}
			caller.Counts.Calls = []cfg.Call{{Callee: "leaf", Count: 9}}
			got := placed(t, sched.Source(), []string{"funcs=cdsort"}, caller, graphgen.New("leaf", 1))
			assert.Equal(t, first, got[0].Func, "a call of %q at %d", callee, offset)
		}
	}
}

func TestAPassesParameterNamesAreTaken(t *testing.T) {
	for _, name := range []string{"split", "funcs", "heat", "align", "dup", "dup-by"} {
		assert.ErrorContains(t, observing(nil, sched.Param{Name: name}).Check(), `"`+name+`" is already taken: rename it`)
	}
}

func TestASpecNeedsWhatItsPassesNeed(t *testing.T) {
	for setting, want := range map[string][2]bool{
		"heat=entry": {}, "align=1": {}, "dup=0.0": {}, "split": {true}, "funcs=c3": {true}, "align=2": {true}, "dup=1": {true, true},
	} {
		spec, err := sched.Source().With(setting)
		require.NoError(t, err)
		assert.Equal(t, want, [2]bool{spec.NeedsTraining(), spec.NeedsTimeline()}, setting)
	}
}
