package locality

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched/internal/window"
)

func TestGaugeEqualsSimulatingEachChoice(t *testing.T) {
	const lines, sets = 40, 4
	for seed := range uint64(60) {
		r := graphgen.Rand(seed)
		g := gauge{ways: 1 + r.IntN(maxWays/2), state: make([]setState, sets), costs: make([][]int32, lines), lastUse: make([]int32, lines)}
		for range lines {
			g.setOf = append(g.setOf, r.Int32N(sets))
		}
		for range 600 {
			g.trace = append(g.trace, r.Int32N(1+r.Int32N(lines)))
		}
		misses := func() int64 {
			cache, err := cost.NewCache(cost.Geometry{Size: sets * g.ways * 64, Ways: g.ways, Line: 64})
			require.NoError(t, err)
			for _, line := range g.trace {
				if set := g.setOf[line]; set != absent {
					cache.Fetch(uint64(line*sets+set)*64, 4)
				}
			}
			return cache.Misses
		}
		lifted := r.Perm(lines)[:3]
		for _, line := range lifted {
			g.setOf[line], g.costs[line] = absent, make([]int32, sets)
		}
		g.fragile = make([]bool, len(g.trace))
		g.measure()
		without := misses()
		for _, line := range lifted {
			for set := range int32(sets) {
				g.setOf[line] = set
				require.EqualValues(t, misses()-without, g.costs[line][set], "seed %d", seed)
			}
			g.setOf[line] = absent
		}
	}
}

// walked is a problem of random functions, of which every block counts as run.
func walked(seed uint64) Problem {
	r := graphgen.Rand(seed)
	var funcs []graphgen.Func
	var start cfg.Layout
	for i := range 6 {
		f := graphgen.RandomShape(r, string(rune('a'+i)), 30)
		f.Walk(r, 3000)
		for b := range f.Graph.Blocks {
			f.Graph.Blocks[b].Size = 4 * (1 + r.IntN(20))
			start = append(start, cfg.Slot{Func: i, Block: b})
		}
		funcs = append(funcs, f)
	}
	p, profile := graphgen.Program(funcs...)
	p.JumpSize = 4
	return Problem{Program: p, Profile: profile, Start: start, Cache: cost.Geometry{Size: 512, Ways: 2, Line: 32}, Seed: seed, Effort: 1}
}

func TestPackedCostEqualsCountingTheLinesOfTheImage(t *testing.T) {
	for seed := range uint64(10) {
		p := walked(seed)
		s := &solver{Problem: p, start: cost.Place(p.Program, p.Start, p.Profile), hot: len(p.Start), random: rand.NewPCG(seed, 0)}
		s.Timeline = s.syntheticTrace()
		s.steps = len(s.Timeline.Stretches[0])
		s.formAtoms(s.blockWindows())
		s.formGroups()
		s.pack()

		layout := s.layoutOf(s.lineUp(nil), nil)
		require.NoError(t, layout.Check(p.Program))
		require.NotEqual(t, p.Start.Orders(p.Program), layout.Orders(p.Program))
		image := cost.Place(p.Program, layout, p.Profile)
		unions := make(window.Set, s.linesOf(image.Size)*len(s.noWindows))
		for a, atom := range s.atoms {
			for _, slot := range p.Start[atom.first:atom.end] {
				b := image.Blocks[slot.Func][slot.Block]
				for addr := b.Addr; addr < b.Addr+b.Size; addr++ {
					unions[addr/p.Cache.Line*len(s.noWindows):].Add(s.sets[a])
				}
			}
		}
		var kept int64
		for _, g := range s.groups {
			kept += g.cost
		}
		assert.EqualValues(t, unions.Len()*lineInWindow+s.linesOf(image.Size)*perLine, kept, "seed %d", seed)
	}
}

// Two phases take turns, each with every other small function. Either fits the
// cache only if its functions share lines with none of the other's.
func TestPhasesGetLinesOfTheirOwn(t *testing.T) {
	p := Problem{Timeline: &cfg.Timeline{}, Cache: cost.Geometry{Size: 1024, Ways: 4, Line: 64}, Effort: 1, Pack: true, Reorder: true}
	var funcs []graphgen.Func
	var phases [2][]uint32
	for i := range 96 {
		f := graphgen.New(string(rune('A'+i)), 1)
		f.Counts.Blocks[0] = 2000
		funcs, p.Start, phases[i%2] = append(funcs, f), append(p.Start, cfg.Slot{Func: i}), append(phases[i%2], uint32(i))
		p.Timeline.Steps = append(p.Timeline.Steps, cfg.Step{Func: i, Size: graphgen.BlockSize, End: cfg.EndReturn})
	}
	p.Program, p.Profile = graphgen.Program(funcs...)
	run := slices.Repeat(slices.Concat(slices.Repeat(phases[0], 20), slices.Repeat(phases[1], 20)), 100)
	p.Timeline.Record(run)
	misses := func(layout cfg.Layout) (n int64) {
		replay, err := cost.NewReplay(cost.Place(p.Program, layout, nil), p.Timeline.Steps, p.Cache)
		require.NoError(t, err)
		replay.Feed(run)
		for _, m := range replay.Misses {
			n += m
		}
		return n
	}
	assert.Less(t, 10*misses(Solve(p)), misses(p.Start))
}
