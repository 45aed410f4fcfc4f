package ir_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/testgen/irgen"
	"github.com/tracesched/tracesched/ir"
)

// withoutPositions clears every position in p.
func withoutPositions(p *ir.Program) *ir.Program {
	forget := func(n ir.Node) { reflect.ValueOf(n).Elem().FieldByName("Pos").SetZero() }
	for _, d := range p.Data {
		forget(d)
	}
	for _, m := range p.Memories {
		forget(m)
	}
	for _, proc := range p.Procs {
		forget(proc)
		ir.Walk(&ir.Seq{Stms: proc.Body}, forget)
	}
	return p
}

func requireRoundTrip(t *testing.T, p *ir.Program) {
	again := parse(t, printed(t, p))
	require.Equal(t, ir.Verify(p) == nil, ir.Verify(again) == nil)
	require.Equal(t, withoutPositions(p), withoutPositions(again))
}

func TestRandomProgramsSurvivePrinting(t *testing.T) {
	for seed := range uint64(50) {
		requireRoundTrip(t, parse(t, irgen.Source(seed)))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range slices.Sorted(maps.Keys(spellings)) {
		f.Add(text)
		for _, other := range spellings[text] {
			f.Add(other)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ir.Parse("t.ir", strings.NewReader(text))
		if err != nil {
			require.ErrorContains(t, err, "t.ir:")
			return
		}
		requireRoundTrip(t, p)
	})
}

func TestAnEmptyFragmentIsStillMain(t *testing.T) {
	for _, body := range [][]ir.Stm{nil, {&ir.Comment{Text: "nothing"}}} {
		p := &ir.Program{Procs: []*ir.Proc{{Name: ir.Main, Fragment: true, Body: body}}}
		assert.NoError(t, ir.Verify(parse(t, printed(t, p))))
	}
}

func TestDeepTreesPrintInLinearSpace(t *testing.T) {
	const depth = 10_000
	assert.Less(t, len(printed(t, parse(t, strings.Repeat("SEQ(", depth)+strings.Repeat(")", depth)))), 200*depth)
}

func TestWalkVisitsParentsFirstFromLeftToRight(t *testing.T) {
	var seen []string
	ir.Walk(parse(t, "SEQ(SEQ(LABEL a, SEQ()), MOVE(x, ESEQ(SEQ(LABEL b), 1)), SEQ(LABEL c))").Procs[0].Body[0], func(n ir.Node) {
		seen = append(seen, ir.Describe(n))
	})
	assert.Equal(t, "SEQ|SEQ|LABEL a|SEQ|MOVE(·, ·)|TEMP x|ESEQ(·, ·)|SEQ|LABEL b|CONST 1|SEQ|LABEL c", strings.Join(seen, "|"))
}
