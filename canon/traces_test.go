package canon_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
)

func blocks(t *testing.T, text string) *canon.Func {
	return canon.BasicBlocks(linear(t, text, canon.Precise))
}

// shape lists each block's label and successors; a star marks an indirect block.
func shape(g *cfg.Graph) string {
	var all []string
	for b, block := range g.Blocks {
		text := block.Label
		if block.Indirect {
			text += "*"
		}
		for _, e := range g.Out(b) {
			text += fmt.Sprint(">", g.Edges[e].To)
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func TestBasicBlocks(t *testing.T) {
	for name, test := range map[string][2]string{
		"an empty body":            {"SEQ()", "entry>1 exit"},
		"a first label is block 0": {"LABEL a MOVE(x, 1)", "a>1 exit"},
		"unless it is a target":    {"LABEL a JUMP a", "entry>1 a>1 exit"},
		"empty blocks stay":        {"JUMP a LABEL a LABEL b JUMP c LABEL c", "entry>1 a>2 b>3 c>4 exit"},
		"unreachable code":         {"RETURN MOVE(x, 1) RETURN RETURN", "entry>3 L1>3 L2>3 exit"},
		"the false edge is first":  {"CJUMP(LT, x, 0, t, f) LABEL t LABEL f", "entry>2>1 t>2 f>3 exit"},
		"equal targets":            {"CJUMP(LT, x, 0, a, a) LABEL a", "entry>1 a>2 exit"},
		"a switch":                 {"SWITCH(x, b, a, b, a) LABEL a LABEL b", "entry*>2>1 a>2 b>3 exit"},
		"a computed jump":          {"JUMP(x, a) LABEL a", "entry*>1 a>2 exit"},
		"a trap has no edge":       {`TRAP("no")`, "entry exit"},
		"names that are taken":     {"JUMP exit LABEL entry", "entry2 entry>2 exit1"},
	} {
		assert.Equal(t, test[1], shape(blocks(t, test[0]).Graph), name)
	}
}

func TestStatementsKeepEveryJump(t *testing.T) {
	assert.Equal(t, "LABEL entry MOVE(x, 1) JUMP(NAME a) LABEL a JUMP(NAME exit) LABEL exit", brief(blocks(t, "MOVE(x, 1) LABEL a").Statements()))
}

func oneTrace(order ...int) (layout cfg.Layout) {
	for _, b := range order {
		layout = append(layout, cfg.Slot{Block: b})
	}
	return layout
}

func scheduled(f *canon.Func, layout cfg.Layout, train cfg.Profile) []ir.Stm {
	return canon.Schedule([]*canon.Func{f}, layout, train)[0]
}

func TestBranchFixUps(t *testing.T) {
	f := blocks(t, `CJUMP(FLT, a, b, t, f) LABEL t TRAP("t") LABEL f TRAP("f")`)
	const (
		jumpToFalse = "CJUMP(FLT, a, b, t, L1) LABEL L1 # added: neither target comes next JUMP(NAME f) LABEL exit RETURN"
		jumpToTrue  = "# negated: was FLT CJUMP(FNLT, a, b, f, L1) LABEL L1 # added: neither target comes next JUMP(NAME t) LABEL exit RETURN"
	)
	counts := func(onFalse, onTrue int64) cfg.Profile { return cfg.Profile{{Edges: []int64{onFalse, onTrue}}} }
	for name, test := range map[string]struct {
		layout cfg.Layout
		train  cfg.Profile
		want   string
	}{
		"false comes next":       {oneTrace(0, 2, 1, 3), counts(1, 9), "CJUMP(FLT, a, b, t, f) LABEL f"},
		"true comes next":        {oneTrace(0, 1, 2, 3), counts(9, 1), "# negated: was FLT CJUMP(FNLT, a, b, f, t) LABEL t"},
		"neither, no profile":    {oneTrace(0, 3, 1, 2), nil, jumpToFalse},
		"neither, a tie":         {oneTrace(0, 3, 1, 2), counts(5, 5), jumpToFalse},
		"neither, false is rare": {oneTrace(0, 3, 1, 2), counts(4, 5), jumpToFalse},
		"neither, true is rare":  {oneTrace(0, 3, 1, 2), counts(5, 4), jumpToTrue},
	} {
		assert.Contains(t, brief(scheduled(f, test.layout, test.train)), "LABEL entry "+test.want, name)
	}
}

func TestJumpFixUps(t *testing.T) {
	for name, test := range map[string]struct {
		text   string
		layout cfg.Layout
		want   string
	}{
		"jumps to the next block go, that to the exit too": {"JUMP a LABEL a", oneTrace(0, 1, 2),
			"# trace 0 LABEL entry # dropped: JUMP(NAME a) LABEL a # dropped: JUMP(NAME exit) LABEL exit"},
		"the last block keeps its jump": {"JUMP a LABEL a", oneTrace(0, 2, 1),
			"# trace 0 LABEL entry JUMP(NAME a) LABEL exit RETURN LABEL a JUMP(NAME exit)"},
		"an indirect jump stays": {"SWITCH(x, a) LABEL a", oneTrace(0, 1, 2),
			"# trace 0 LABEL entry SWITCH(x, a) LABEL a # dropped: JUMP(NAME exit) LABEL exit"},
		"code falls into another trace": {"SEQ()", cfg.Layout{{}, {Block: 1, Trace: 1}},
			"# trace 0 LABEL entry # dropped: JUMP(NAME exit) # trace 1 LABEL exit"},
		"but not into another section": {"SEQ()", cfg.Layout{{}, {Block: 1, Trace: 1, Section: 1}},
			"# trace 0 LABEL entry JUMP(NAME exit) # section 1 # trace 1 LABEL exit"},
		"a fragment with only its true label": {"CJUMP(LT, a, b, t, out) LABEL t", oneTrace(0, 1, 2),
			"# trace 0 LABEL entry # negated: was LT CJUMP(GE, a, b, out, t) LABEL t # dropped: JUMP(NAME exit) LABEL exit"},
	} {
		assert.Equal(t, test.want, brief(scheduled(blocks(t, test.text), test.layout, nil)), name)
	}
}

func TestCodeDoesNotFallAcrossAnotherFunction(t *testing.T) {
	f := blocks(t, "SEQ()")
	bodies := canon.Schedule([]*canon.Func{f, f}, cfg.Layout{{}, {Func: 1}, {Func: 1, Block: 1}, {Block: 1}}, nil)
	assert.Equal(t, "# trace 0 LABEL entry JUMP(NAME exit) LABEL exit", brief(bodies[0]))
	assert.Contains(t, brief(bodies[1]), "dropped")
}
