package locality

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/cost"
)

func TestHugeLinesDoNotSwellTheCode(t *testing.T) {
	p := walked(1)
	p.Cache, p.Pack = cost.Geometry{Size: 1 << 20, Ways: 2, Line: 1 << 16}, true
	p.Start[len(p.Start)-1].Section = 1
	last := p.Start[len(p.Start)-1]
	for _, e := range p.Program.Funcs[last.Func].In(last.Block) {
		p.Profile[last.Func].Edges[e] = 0
	}
	assert.Equal(t, p.Start, Solve(p))
}

func TestHugeBlocksAreNotSimulated(t *testing.T) {
	for size, want := range map[int]bool{100: true, 30_000_000: false} {
		p := walked(1)
		for _, g := range p.Program.Funcs {
			g.Blocks[0].Size = size
		}
		s := &solver{Problem: p, start: cost.Place(p.Program, p.Start, p.Profile), hot: len(p.Start), random: rand.NewPCG(1, 0)}
		s.Timeline = s.syntheticTrace()
		s.steps = len(s.Timeline.Stretches[0])
		assert.Equal(t, want, s.canSimulate(), size)
	}
}
