package sched_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
)

func diamond() graphgen.Func { return graph(edges{{0, 1, 1}, {0, 2, 9}, {1, 3, 1}, {2, 3, 9}}) }

// observing is named "mine", shows its input to see, and keeps the given order.
func observing(see func(*sched.FuncInput), params ...sched.Param) sched.Scheduler {
	return sched.Scheduler{Name: "mine", Params: params, Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		see(in)
		return sched.Source().Func(in)
	}}
}

func layout(t *testing.T, s sched.Scheduler, funcs ...graphgen.Func) (cfg.Layout, error) {
	t.Helper()
	spec, err := s.With()
	require.NoError(t, err)
	p, counts := graphgen.Program(funcs...)
	return spec.Layout(sched.ProgramInput{Program: p, Profile: counts})
}

func TestWrongAnswersNameSchedulerAndFunction(t *testing.T) {
	for want, answer := range map[string][]cfg.Trace{
		"block 0 is not placed":              nil,
		"block 2 is not placed":              {{0, 1}, {3}},
		"block 1 is placed twice":            {{0, 1}, {1, 2, 3}},
		"block 4 does not exist":             {{0, 1, 2, 3, 4}},
		"block -1 does not exist":            {{0, -1}},
		"block 1 is placed before the entry": {{1}, {0, 2, 3}},
		"trace 1 is empty":                   {{0, 1, 2, 3}, {}},
	} {
		_, err := layout(t, sched.Scheduler{Name: "mine", Func: func(*sched.FuncInput) ([]cfg.Trace, error) { return answer, nil }}, diamond())
		assert.ErrorContains(t, err, "scheduler mine: function f: "+want)
	}
	_, err := layout(t, sched.Scheduler{Name: "mine", Program: func(*sched.ProgramInput) (cfg.Layout, error) { return nil, nil }}, diamond())
	assert.EqualError(t, err, "scheduler mine: function f: block 0 is not placed")
}

func TestPanicsAndErrorsComeBack(t *testing.T) {
	_, err := layout(t, observing(func(*sched.FuncInput) { panic("oops") }), diamond())
	assert.ErrorContains(t, err, "scheduler mine: function f: panic: oops")

	_, err = layout(t, sched.Scheduler{Name: "mine", Program: func(*sched.ProgramInput) (cfg.Layout, error) { panic("oops") }}, diamond())
	assert.ErrorContains(t, err, "scheduler mine: panic: oops")

	cause := errors.New("too large")
	_, err = layout(t, sched.Scheduler{Name: "mine", Func: func(*sched.FuncInput) ([]cfg.Trace, error) { return nil, cause }}, diamond())
	assert.ErrorIs(t, err, cause)
}

func TestASchedulerCannotChangeTheCallersInput(t *testing.T) {
	wreck := func(g *cfg.Graph, counts *cfg.Counts) []cfg.Trace {
		clear(g.Out(0))
		clear(g.Edges)
		clear(g.Blocks)
		clear(counts.Edges)
		g.Blocks = g.Blocks[:1]
		return []cfg.Trace{{0}}
	}
	for _, s := range []sched.Scheduler{
		{Name: "func", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) { return wreck(in.Graph, in.Counts), nil }},
		{Name: "program", Program: func(in *sched.ProgramInput) (cfg.Layout, error) {
			return cfg.Layout{}.Append(0, wreck(in.Program.Funcs[0], in.Profile[0])), nil
		}},
	} {
		f := diamond()
		_, err := layout(t, s, f)
		assert.ErrorContains(t, err, "block 1 is not placed", "the answer is checked against the real graph")
		assert.Equal(t, diamond(), f)
	}
}

func TestNoProfileHidesTheCounts(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		s := observing(func(in *sched.FuncInput) { assert.Equal(t, hidden, in.Counts == nil) })
		s.NoProfile = hidden
		traces(t, s, diamond())
		_, err := layout(t, sched.Scheduler{Name: "mine", NoProfile: hidden, Program: func(in *sched.ProgramInput) (cfg.Layout, error) {
			assert.Equal(t, hidden, in.Profile == nil)
			return cfg.Layout{{}}, nil
		}}, graph(nil))
		assert.NoError(t, err)
	}
}

func TestLayoutNumbersFunctionsAndTraces(t *testing.T) {
	got, err := layout(t, sched.Greedy(), graphgen.New("leaf", 1), diamond())
	require.NoError(t, err)
	assert.Equal(t, cfg.Layout{{}, {Func: 1}, {Func: 1, Block: 1}, {Func: 1, Block: 3}, {Func: 1, Block: 2, Trace: 1}}, got)
}

func TestMalformedSchedulersAreRefused(t *testing.T) {
	f := sched.Source().Func
	for _, name := range []string{"", "all", "a b", "a,b", "a+b", "a=b", "a/b"} {
		assert.ErrorContains(t, sched.Scheduler{Name: name, Func: f}.Check(), "a name must not", name)
		assert.ErrorContains(t, sched.Scheduler{Name: "mine", Aliases: []string{name}, Func: f}.Check(), "a name must not", name)
	}
	both := sched.Scheduler{Name: "mine", Func: f, Program: func(*sched.ProgramInput) (cfg.Layout, error) { return nil, nil }}
	assert.ErrorContains(t, both.Check(), "exactly one")
	assert.ErrorContains(t, observing(nil, sched.Param{Name: "p"}, sched.Param{Name: "p"}).Check(), "already taken")
}

func tunable(see func(*sched.FuncInput)) sched.Scheduler {
	return observing(see,
		sched.IntParam("depth", 3, 1, 9, ""), sched.FloatParam("bias", 0.5, 0, 1, ""),
		sched.BoolParam("fast", false, ""), sched.ChoiceParam("mode", []string{"a", "b"}, ""))
}

func TestParametersReachTheScheduler(t *testing.T) {
	type values struct {
		depth int
		bias  float64
		fast  bool
		mode  string
	}
	for want, settings := range map[values][]string{
		{3, 0.5, false, "a"}: nil,
		{9, 0.25, true, "b"}: {"depth=9", "bias=0.25", "fast", "mode=b"},
	} {
		var got values
		spec, err := tunable(func(in *sched.FuncInput) {
			got = values{in.Params.Int("depth"), in.Params.Float("bias"), in.Params.Bool("fast"), in.Params.Text("mode")}
			clear(in.Params)
		}).With(settings...)
		require.NoError(t, err)
		for range 2 {
			_, err = spec.Traces(sched.FuncInput{Graph: diamond().Graph})
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string][]string{
		"mine+depth=10: parameter depth: want a whole number from 1 to 9": {"depth=10"},
		"mine+depth: parameter depth: want a whole number":                {"depth"},
		"want a number from 0 to 1":                                       {"bias=NaN"},
		"want one of false, true":                                         {"fast=yes"},
		"want one of a, b":                                                {"mode=c"},
		"parameter fast is given twice":                                   {"fast", "fast=false"},
		`unknown parameter "deep": it takes depth, bias, fast, mode`:      {"deep"},
	} {
		_, err := tunable(nil).With(settings...)
		assert.ErrorContains(t, err, want)
	}
	_, err := observing(nil, sched.Param{Name: "file", Required: true, Doc: "the order"}).With()
	assert.EqualError(t, err, "scheduler mine needs +file=...: the order")
}

func TestMisreadParametersFailTheCall(t *testing.T) {
	_, err := try(t, tunable(func(in *sched.FuncInput) { in.Params.Int("width") }), diamond())
	assert.ErrorContains(t, err, "parameter width is not declared")
	_, err = try(t, tunable(func(in *sched.FuncInput) { in.Params.Int("mode") }), diamond())
	assert.ErrorContains(t, err, "parameter mode")
}

func TestSpecsAreNamedAsGiven(t *testing.T) {
	with := func(settings ...string) sched.Spec {
		spec, err := tunable(nil).With(settings...)
		require.NoError(t, err)
		return spec
	}
	assert.Equal(t, "mine+depth=3+fast", with("depth=3", "fast").String())
}
