package graphgen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Rand returns a generator that gives the same numbers on every machine.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Random returns a function with exactly that many blocks. It may have self
// loops, irreducible loops, edges into the entry, indirect, empty and
// unreachable blocks. Its counts are those of a real run, or all zero, or drawn
// with no regard for flow: tied, moderate or huge.
func Random(r *rand.Rand, name string, blocks int) Func {
	return random(r, name, blocks, math.MaxInt64)
}

// RandomProgram returns functions like those of [Random], of 1 to maxBlocks
// blocks, that call each other, themselves and a function outside the program.
func RandomProgram(r *rand.Rand, funcs, maxBlocks int) (*cfg.Program, cfg.Profile) {
	all := make([]Func, funcs)
	for i := range all {
		f := random(r, fmt.Sprint("f", i), 1+r.IntN(maxBlocks), math.MaxInt64/int64(funcs))
		for b, count := range f.Counts.Blocks {
			if r.IntN(4) == 0 {
				f.Counts.Calls = append(f.Counts.Calls, cfg.Call{Block: b, Callee: fmt.Sprint("f", r.IntN(funcs+1)), Count: count})
			}
		}
		all[i] = f
	}
	return Program(all...)
}

// random keeps the total of each kind of count at or below total.
func random(r *rand.Rand, name string, blocks int, total int64) Func {
	f := RandomShape(r, name, blocks)
	switch r.IntN(8) {
	case 0:
	case 1:
		f.scatter(r, 3)
	case 2:
		f.scatter(r, 1000)
	case 3:
		f.scatter(r, total/int64(max(blocks, len(f.Graph.Edges))))
	default:
		f.Walk(r, 100*blocks)
	}
	return f
}

// RandomShape is [Random] with all counts zero.
func RandomShape(r *rand.Rand, name string, blocks int) Func {
	var edges []Edge
	for b := range blocks {
		var targets []int
		for range []int{0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 5}[r.IntN(12)] {
			to := min(b+1+r.IntN(3), blocks-1)
			if r.IntN(4) == 0 {
				to = r.IntN(blocks)
			}
			if !slices.Contains(targets, to) {
				targets = append(targets, to)
				edges = append(edges, Edge{int64(b), int64(to), 0})
			}
		}
	}
	f := New(name, blocks, edges...)
	for b := range blocks {
		block := &f.Graph.Blocks[b]
		block.Size = 4 * r.IntN(12)
		block.Indirect = block.Indirect || len(f.Graph.Out(b)) > 0 && r.IntN(20) == 0
	}
	return f
}

func (f Func) scatter(r *rand.Rand, limit int64) {
	for _, counts := range [][]int64{f.Counts.Blocks, f.Counts.Edges} {
		for i := range counts {
			counts[i] = r.Int64N(limit)
		}
	}
}

// Walk adds the counts of a random run of that many steps. Each branch has a
// bias of its own, and a return starts the function again.
func (f Func) Walk(r *rand.Rand, steps int) {
	g := f.Graph
	bias := make([]int, len(g.Blocks)) // percent that take the first edge
	for b := range bias {
		bias[b] = []int{1, 10, 30, 50, 70, 90, 99}[r.IntN(7)]
	}
	b := 0
	for range steps {
		f.Counts.Blocks[b]++
		out := g.Out(b)
		if len(out) == 0 {
			b = 0
			continue
		}
		e := out[0]
		if len(out) > 1 && r.IntN(100) >= bias[b] {
			e = out[1+r.IntN(len(out)-1)]
		}
		f.Counts.Edges[e]++
		b = g.Edges[e].To
	}
}
