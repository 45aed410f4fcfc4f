package stale_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile/stale"
)

func randomCode(r *rand.Rand, funcs int) (code []stale.Instruction) {
	for range 1 + r.IntN(6) {
		code = append(code, stale.Instruction{Operation: uint16(r.IntN(12)), Constants: uint32(r.IntN(3)), Callee: cfg.None})
	}
	if r.IntN(4) == 0 {
		code[0] = stale.Instruction{Operation: 99, Callee: int32(r.IntN(funcs))}
	}
	return code
}

// edited shuffles the functions and their blocks, and changes one block in ten. It returns where each went.
func edited(r *rand.Rand, old []stale.Func) (new []stale.Func, funcAt []int, blockAt [][]int) {
	new, funcAt = make([]stale.Func, len(old)), r.Perm(len(old))
	for f, fn := range old {
		at := []int{0}
		for _, b := range r.Perm(len(fn.Code) - 1) {
			at = append(at, b+1)
		}
		var edges []cfg.Edge
		for _, e := range fn.Graph.Edges {
			edges = append(edges, cfg.Edge{From: at[e.From], To: at[e.To]})
		}
		own := stale.Func{Code: make([][]stale.Instruction, len(at))}
		own.Graph, _ = cfg.NewGraph("new", make([]cfg.Block, len(at)), edges)
		for b, code := range fn.Code {
			if code = slices.Clone(code); r.IntN(10) == 0 {
				code = append(code, randomCode(r, 1)[0])
			}
			for i := range code {
				if code[i].Callee != cfg.None {
					code[i].Callee = int32(funcAt[code[i].Callee])
				}
			}
			own.Code[at[b]] = code
		}
		new[funcAt[f]], blockAt = own, append(blockAt, at)
	}
	return new, funcAt, blockAt
}

func TestContentsFindsShuffledAndEditedCode(t *testing.T) {
	const funcs = 200
	r, old := graphgen.Rand(1), make([]stale.Func, funcs)
	for f := range old {
		old[f].Graph = graphgen.RandomShape(r, "old", 8+r.IntN(30)).Graph
		for range old[f].Graph.Blocks {
			old[f].Code = append(old[f].Code, randomCode(r, funcs))
		}
	}
	new, funcAt, blockAt := edited(r, old)
	matches, err := stale.Contents().Apply(old, new)
	require.NoError(t, err)
	assert.Len(t, matches, funcs)
	right, all := 0, 0
	for _, m := range matches {
		require.Equal(t, funcAt[m.Old], m.New)
		for before, b := range blockAt[m.Old] {
			if all++; m.Blocks[b] == before {
				right++
			}
		}
	}
	assert.Greater(t, right, all*97/100)
}

func TestAWrongMatchIsAnError(t *testing.T) {
	build := []stale.Func{{Graph: graphgen.New("f", 2).Graph}, {}}
	for want, matches := range map[string][]stale.Match{
		"has no graph":                    {{Old: 1}},
		"has 2 blocks, and its match":     {{}},
		"block 1 is matched with block 2": {{Blocks: []int{0, 2}}},
		"matched twice":                   {{Blocks: []int{0, 1}}, {Blocks: []int{0, 1}}},
	} {
		_, err := stale.Matcher{Name: "mine", Match: func(_, _ []stale.Func) ([]stale.Match, error) { return matches, nil }}.Apply(build, build)
		assert.ErrorContains(t, err, want)
	}
}
