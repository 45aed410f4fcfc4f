package schedtest

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

type testCase struct {
	name  string
	input sched.ProgramInput
}

func (c testCase) explain(cause error) error {
	var text strings.Builder
	err := profile.Write(&text, c.input.Program, c.input.Profile)
	return errors.Join(fmt.Errorf("%w\non %s, with seed %d:\n%s", cause, c.name, c.input.Seed, &text), err)
}

// testCases returns the small ones first, since the first failure is the one reported.
func testCases() []testCase {
	var cases []testCase
	for _, f := range edgeCases() {
		p, counts := graphgen.Program(f)
		cases = append(cases, testCase{f.Graph.Name, sched.ProgramInput{Program: p, Profile: counts}})
	}
	for seed := range uint64(150) {
		p, counts := graphgen.RandomProgram(graphgen.Rand(seed), 1+int(seed%4), 3+int(seed/4))
		p.JumpSize = 4 * int(seed%2)
		for _, g := range p.Funcs {
			for b := range g.Blocks {
				// A block's size includes the jump that it may lose.
				g.Blocks[b].Size += p.JumpSize
			}
		}
		input := sched.ProgramInput{Program: p, Profile: counts, Seed: seed, Cache: cost.Geometry{Size: 128, Ways: 2, Line: 16}}
		if seed%3 > 0 {
			input.Timeline = randomTimeline(p, counts, seed)
		}
		cases = append(cases, testCase{"a random program", input})
	}
	return cases
}

// randomTimeline visits the blocks that ran, in no particular order.
func randomTimeline(p *cfg.Program, counts cfg.Profile, seed uint64) *cfg.Timeline {
	t, r := &cfg.Timeline{}, graphgen.Rand(seed)
	for f, g := range p.Funcs {
		for b, block := range g.Blocks {
			if counts[f].Blocks[b] > 0 {
				t.Steps = append(t.Steps, cfg.Step{Func: f, Block: b, Size: block.Size - p.JumpSize, End: cfg.EndReturn})
			}
		}
	}
	for range 100 * len(t.Steps) {
		t.Record([]uint32{r.Uint32N(uint32(len(t.Steps)))})
	}
	return t
}

func edgeCases() []graphgen.Func {
	type edges = []graphgen.Edge
	build := func(name string, blocks int, list edges) graphgen.Func { return graphgen.New(name, blocks, list...) }
	diamond := func(name string, left, right int64) graphgen.Func {
		return build(name, 4, edges{{0, 1, left}, {0, 2, right}, {1, 3, left}, {2, 3, right}})
	}

	empty := diamond("zero-sizes", 1, 9)
	clear(empty.Graph.Blocks)

	inconsistent := diamond("inconsistent-counts", 7, 0)
	inconsistent.Counts.Blocks = []int64{0, 0, 1000, 1}

	largest := build("largest-count", 2, edges{{0, 1, math.MaxInt64}})
	largest.Counts.Blocks[0] = 0

	indirect := diamond("two-way-indirect", 5, 5)
	indirect.Graph.Blocks[0].Indirect = true

	unwinding := build("landing-pad", 3, edges{{0, 2, 9}, {1, 2, 1}})
	unwinding.Graph.Blocks[1].Pad = true
	unwinding.Graph.Unwinds, unwinding.Counts.Unwinds = []cfg.Edge{{From: 0, To: 1}}, []int64{1}

	funcs := []graphgen.Func{
		build("one-block", 1, nil),
		build("no-edges", 3, nil),
		build("entry-loops-on-itself", 1, edges{{0, 0, 5}}),
		build("self-loop", 3, edges{{0, 1, 1}, {1, 1, 99}, {1, 2, 1}}),
		build("edge-into-entry", 3, edges{{0, 1, 100}, {1, 0, 99}, {1, 2, 1}}),
		build("no-exit", 3, edges{{0, 1, 1}, {1, 2, 50}, {2, 1, 50}}),
		build("unreachable-loop", 4, edges{{0, 3, 1}, {1, 2, 70}, {2, 1, 70}, {2, 3, 0}}),
		build("irreducible-loop", 4, edges{{0, 1, 4}, {0, 2, 6}, {1, 2, 94}, {2, 1, 90}, {2, 3, 10}}),
		diamond("never-ran", 0, 0),
		diamond("huge-counts", 1<<60, 1<<60+1),
		empty, inconsistent, largest, indirect, unwinding,
	}
	for _, shape := range graphgen.Shapes() {
		funcs = append(funcs, shape.Make(40))
	}
	return funcs
}
