package cfg_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/cfg"
)

func TestCheckTraces(t *testing.T) {
	g := build(t, 3)
	assert.NoError(t, g.CheckTraces([]cfg.Trace{{0, 2}, {1}}))
	for want, traces := range map[string][]cfg.Trace{
		"block 0 is not placed":              nil,
		"block 1 is not placed":              {{0, 2}},
		"trace 1 is empty":                   {{0, 1, 2}, {}},
		"block 1 is placed twice":            {{0, 1}, {1, 2}},
		"block 3 does not exist":             {{0, 1, 2, 3}},
		"block -1 does not exist":            {{-1}},
		"block 2 is placed before the entry": {{2}, {0, 1}},
	} {
		assert.ErrorContains(t, g.CheckTraces(traces), want)
	}
}

func TestLayoutCheck(t *testing.T) {
	p := &cfg.Program{Funcs: []*cfg.Graph{build(t, 2), build(t, 1)}}
	p.Funcs[1].Name = "g"
	mixed := func() cfg.Layout { return cfg.Layout{{}, {Func: 1, Align: cfg.MaxAlign}, {Block: 1, Section: 1}} }
	assert.NoError(t, mixed().Check(p))
	assert.Equal(t, [][]int{{0, 1}, {0}}, mixed().Orders(p))
	assert.ErrorContains(t, mixed()[:2].Check(p), "function f: block 1 is not placed")
	for want, slot := range map[string]cfg.Slot{
		"function 2 does not exist":                            {Func: 2},
		"function -1 does not exist":                           {Func: -1},
		"function f: block 0 is placed twice":                  {},
		"function g: block 1 does not exist":                   {Func: 1, Block: 1},
		"function f: block 1 is in section 1, after section 2": {Func: 1, Section: 2},
		"alignment 12 is not":                                  {Func: 1, Align: 12},
		"alignment -8 is not":                                  {Func: 1, Align: -8},
		"alignment 131072 is not":                              {Func: 1, Align: 2 * cfg.MaxAlign},
	} {
		layout := mixed()
		layout[1] = slot
		assert.ErrorContains(t, layout.Check(p), want)
	}
}

func TestAppendNumbersTraces(t *testing.T) {
	assert.Equal(t, cfg.Layout{{Func: 3}, {Func: 3, Block: 2}, {Func: 3, Block: 1, Trace: 1}}, cfg.Layout{}.Append(3, []cfg.Trace{{0, 2}, {1}}))
}

func TestEnding(t *testing.T) {
	const none, onFalse, onTrue, onward = cfg.None, 0, 1, 2
	g := build(t, 4, 0, 1, 0, 2, 1, 3, 2, 3)
	g.Blocks[2].Indirect = true
	trained := func(onFalse, onTrue int64) *cfg.Counts { return &cfg.Counts{Edges: []int64{onFalse, onTrue, 0, 0}} }
	for _, c := range []struct {
		name               string
		block, next        int
		train              *cfg.Counts
		fall, branch, jump int
	}{
		{"false next", 0, 1, trained(1, 9), onFalse, onTrue, none},
		{"true next", 0, 2, trained(9, 1), onTrue, onFalse, none},
		{"neither, no profile", 0, 3, nil, none, onTrue, onFalse},
		{"neither, a tie", 0, none, trained(5, 5), none, onTrue, onFalse},
		{"neither, false colder", 0, 3, trained(1, 9), none, onTrue, onFalse},
		{"neither, true colder", 0, 3, trained(9, 1), none, onFalse, onTrue},
		{"jump dropped", 1, 3, nil, onward, none, none},
		{"jump kept", 1, 2, nil, none, none, onward},
		{"indirect", 2, 3, nil, none, none, none},
		{"return", 3, 1, nil, none, none, none},
	} {
		assert.Equal(t, cfg.Ending{Fall: c.fall, Branch: c.branch, Jump: c.jump}, g.Ending(c.block, c.next, c.train), c.name)
	}
}
