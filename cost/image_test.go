package cost_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// weighted builds a graph of 16-byte blocks from {from, to, count} triples.
func weighted(t *testing.T, blocks int, triples [][3]int) (*cfg.Graph, *cfg.Counts) {
	t.Helper()
	var edges []cfg.Edge
	counts := &cfg.Counts{Blocks: make([]int64, blocks)}
	for _, e := range triples {
		edges, counts.Edges = append(edges, cfg.Edge{From: e[0], To: e[1]}), append(counts.Edges, int64(e[2]))
	}
	g, err := cfg.NewGraph("f", slices.Repeat([]cfg.Block{{Size: 16}}, blocks), edges)
	require.NoError(t, err)
	return g, counts
}

// whileLoop has an entry, a test (1), a body (2) that runs 100 times, and an exit (3).
func whileLoop(t *testing.T) (*cfg.Program, cfg.Profile) {
	g, counts := weighted(t, 4, [][3]int{{0, 1, 1}, {1, 2, 100}, {1, 3, 1}, {2, 1, 100}})
	return &cfg.Program{Funcs: []*cfg.Graph{g}, JumpSize: 4}, cfg.Profile{counts}
}

func oneTrace(order ...int) cfg.Layout { return cfg.Layout{}.Append(0, []cfg.Trace{order}) }

func spans(im *cost.Image, f int) (spans []cost.Span) {
	for _, b := range im.Blocks[f] {
		spans = append(spans, cost.Span{Addr: b.Addr, Size: b.Size})
	}
	return spans
}

func TestPlaceAWhileLoop(t *testing.T) {
	p, counts := whileLoop(t)
	for _, c := range []struct {
		name     string
		layout   cfg.Layout
		train    cfg.Profile
		blocks   []cost.Span
		size     int
		branches cost.Branches
	}{
		{
			name: "the entry loses its jump, and the forward exit is mispredicted", layout: oneTrace(0, 1, 2, 3),
			blocks: []cost.Span{{0, 12}, {12, 16}, {28, 16}, {44, 16}}, size: 60,
			branches: cost.Branches{Fallthroughs: 101, CondTaken: 1, Jumps: 100, Mispredicts: 1},
		},
		{
			name: "rotated, the test branches backward", layout: oneTrace(0, 2, 1, 3),
			blocks: []cost.Span{{0, 16}, {28, 16}, {16, 12}, {44, 16}}, size: 60,
			branches: cost.Branches{Fallthroughs: 101, CondTaken: 100, Jumps: 1, Mispredicts: 1},
		},
		{
			name: "a hot forward branch is always mispredicted", layout: oneTrace(0, 1, 3, 2),
			blocks: []cost.Span{{0, 12}, {12, 16}, {44, 16}, {28, 16}}, size: 60,
			branches: cost.Branches{Fallthroughs: 2, CondTaken: 100, Jumps: 100, Mispredicts: 100},
		},
		{
			name: "with no successor next, the colder one gets a jump", layout: oneTrace(0, 3, 2, 1), train: counts,
			blocks: []cost.Span{{0, 16}, {44, 20}, {32, 12}, {16, 16}}, size: 64,
			branches: cost.Branches{Fallthroughs: 100, CondTaken: 100, Jumps: 2, Mispredicts: 1},
		},
		{
			name: "and with no profile, the false one", layout: oneTrace(0, 3, 2, 1),
			blocks: []cost.Span{{0, 16}, {44, 20}, {32, 12}, {16, 16}}, size: 64,
			branches: cost.Branches{Fallthroughs: 100, CondTaken: 1, Jumps: 101, Mispredicts: 100},
		},
		{
			name:   "nothing falls into another section",
			layout: cfg.Layout{{Block: 0}, {Block: 1, Section: 1}, {Block: 2, Section: 1}, {Block: 3, Section: 1}},
			blocks: []cost.Span{{0, 16}, {16, 16}, {32, 16}, {48, 16}}, size: 64,
			branches: cost.Branches{Fallthroughs: 100, CondTaken: 1, Jumps: 101, Mispredicts: 1},
		},
		{
			name: "padding does not stop a fall-through", layout: cfg.Layout{{Block: 0, Align: 64}, {Block: 1, Align: 32}, {Block: 2}, {Block: 3, Align: 64}},
			blocks: []cost.Span{{0, 12}, {32, 16}, {48, 16}, {64, 16}}, size: 80,
			branches: cost.Branches{Fallthroughs: 101, CondTaken: 1, Jumps: 100, Mispredicts: 1},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			require.NoError(t, c.layout.Check(p))
			im := cost.Place(p, c.layout, c.train)
			assert.Equal(t, c.blocks, spans(im, 0))
			assert.Equal(t, c.size, im.Size)
			assert.EqualValues(t, c.size, im.CodeBytes(0))
			assert.Equal(t, c.branches, im.Branches(0, counts[0]))
		})
	}
}

func TestGivenSizesStay(t *testing.T) {
	p, _ := whileLoop(t)
	p.JumpSize = 0
	assert.Equal(t, []cost.Span{{0, 16}, {48, 16}, {32, 16}, {16, 16}}, spans(cost.Place(p, oneTrace(0, 3, 2, 1), nil), 0))
}

func TestTraceExits(t *testing.T) {
	p, counts := whileLoop(t)
	im := cost.Place(p, cfg.Layout{}.Append(0, []cfg.Trace{{0}, {1, 2}, {3}}), nil)
	assert.EqualValues(t, 3, im.Traces(0))
	assert.EqualValues(t, 2, im.Branches(0, counts[0]).TraceExits)
}

func TestNothingFallsIntoAnotherFunction(t *testing.T) {
	g, counts := weighted(t, 2, [][3]int{{0, 1, 5}})
	p := &cfg.Program{Funcs: []*cfg.Graph{g, g.Clone()}, JumpSize: 4}
	im := cost.Place(p, cfg.Layout{{Func: 0}, {Func: 1}, {Func: 0, Block: 1}, {Func: 1, Block: 1}}, nil)
	assert.Equal(t, cost.Branches{Jumps: 5}, im.Branches(1, counts))
	assert.Equal(t, []cost.Span{{16, 16}, {48, 16}}, spans(im, 1))
}

func TestIndirectBlocksAndSelfLoops(t *testing.T) {
	g, counts := weighted(t, 3, [][3]int{{0, 1, 2}, {0, 2, 3}, {1, 1, 70}, {1, 2, 2}})
	g.Blocks[0].Indirect = true
	im := cost.Place(&cfg.Program{Funcs: []*cfg.Graph{g}, JumpSize: 4}, oneTrace(0, 1, 2), nil)
	assert.Equal(t, cost.Branches{Indirect: 5, CondTaken: 70, Fallthroughs: 2, Mispredicts: 2}, im.Branches(0, counts))
	assert.EqualValues(t, 75, cost.Taken(g, counts, []int{0, 1, 2}))
	assert.Equal(t, 48, im.Size)
}

func TestSpan(t *testing.T) {
	p, counts := whileLoop(t)
	// Block 2 stands at 32 without its jump, then padding; block 1 at 64, with a jump added for edge 2.
	im := cost.Place(p, cfg.Layout{{Block: 0}, {Block: 3}, {Block: 2}, {Block: 1, Align: 64}}, counts)
	for step, want := range map[cfg.Step]cost.Span{
		{Block: 0, Size: 16, Edge: 0}:            {0, 16},
		{Block: 2, Size: 8, End: cfg.EndCall}:    {32, 8},
		{Block: 2, Offset: 8, Size: 8, Edge: 3}:  {40, 24},
		{Block: 1, Size: 16, Edge: 1}:            {64, 16},
		{Block: 1, Offset: 4, Size: 12, Edge: 2}: {68, 16},
		{Block: 3, Size: 16, End: cfg.EndReturn}: {16, 16},
	} {
		assert.Equal(t, want, im.Span(step), "%+v", step)
	}
}

func TestCycles(t *testing.T) {
	branches := cost.Branches{Fallthroughs: 9, CondTaken: 1, Jumps: 2, Indirect: 3, Mispredicts: 4}
	assert.EqualValues(t, 7+60+400+5000, cost.Penalties{Taken: 10, Mispredict: 100, Miss: 1000}.Cycles(7, branches, 5))
}
