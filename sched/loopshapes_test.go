package sched_test

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// A loopShape is a function with one outer loop, built statement by statement
// with counts that balance. Block 0 is the entry, and block 1 the header.
type loopShape struct {
	name     string
	edges    edges
	last     int64    // the block that the next statement goes into
	flow     int64    // its count
	blocks   int64    // so far
	leaving  edges    // to the exit block, which has no number yet
	sides    int      // statements whose side ran
	diamonds [][3]int // even ones: the branch and its arms
}

func (s *loopShape) branchTo(from, count int64) int64 {
	s.edges = append(s.edges, graphgen.Edge{from, s.blocks, count})
	s.blocks++
	return s.blocks - 1
}

// statements add to a loop's body. The side of each runs as often as its argument says.
var statements = map[string]func(s *loopShape, side int64){
	"if": func(s *loopShape, side int64) {
		then := s.branchTo(s.last, side)
		s.last = s.branchTo(s.last, s.flow-side)
		s.edges = append(s.edges, graphgen.Edge{then, s.last, side})
	},
	"if-else": func(s *loopShape, side int64) {
		then, otherwise := s.branchTo(s.last, side), s.branchTo(s.last, s.flow-side)
		if 2*side == s.flow {
			s.diamonds = append(s.diamonds, [3]int{int(s.last), int(then), int(otherwise)})
		}
		s.last = s.branchTo(then, side)
		s.edges = append(s.edges, graphgen.Edge{otherwise, s.last, s.flow - side})
	},
	"break": func(s *loopShape, side int64) {
		s.leaving, s.flow = append(s.leaving, graphgen.Edge{s.last, 0, side / 100}), s.flow-side/100
		s.last = s.branchTo(s.last, s.flow)
	},
	"continue": func(s *loopShape, side int64) {
		s.edges, s.flow = append(s.edges, graphgen.Edge{s.branchTo(s.last, side), 1, side}), s.flow-side
		s.last = s.branchTo(s.last, s.flow)
	},
	"while": func(s *loopShape, side int64) {
		test := s.branchTo(s.last, s.flow)
		s.edges = append(s.edges, graphgen.Edge{s.branchTo(test, 10*side), test, 10 * side})
		s.last = s.branchTo(test, s.flow)
	},
}

type statement struct {
	kind     string
	permille int64
}

func newLoopShape(topTested bool, body ...statement) loopShape {
	const rounds, tested = 1_000_000, 1000
	s := loopShape{name: fmt.Sprint(topTested, body), last: 1, flow: rounds, blocks: 2}
	if topTested {
		s.leaving, s.last = edges{{1, 0, tested}}, s.branchTo(1, rounds)
	}
	for _, st := range body {
		statements[st.kind](&s, s.flow*st.permille/1000)
		s.sides += int(min(st.permille, 1))
	}
	if !topTested {
		s.leaving, s.flow = append(s.leaving, graphgen.Edge{s.last, 0, tested}), s.flow-tested
	}
	s.edges = append(s.edges, graphgen.Edge{s.last, 1, s.flow})
	var entered int64
	for _, e := range s.leaving {
		s.edges, entered = append(s.edges, graphgen.Edge{e[0], s.blocks, e[2]}), entered+e[2]
	}
	s.edges = append(s.edges, graphgen.Edge{0, 1, entered})
	return s
}

// smallLoops gives every loop of one or two statements that has at most 9 blocks.
func smallLoops() (shapes []loopShape) {
	var all []statement
	for _, kind := range []string{"if", "if-else", "break", "continue", "while"} {
		for _, permille := range []int64{0, 10, 300, 500, 900} {
			all = append(all, statement{kind, permille})
		}
	}
	for _, topTested := range []bool{true, false} {
		for _, first := range all {
			shapes = append(shapes, newLoopShape(topTested, first))
			for _, second := range all {
				shapes = append(shapes, newLoopShape(topTested, first, second))
			}
		}
	}
	return slices.DeleteFunc(shapes, func(s loopShape) bool { return s.blocks >= 9 })
}

// allOrders gives each order that starts with the entry, in the same memory.
func allOrders(blocks int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		order := make([]int, blocks)
		for b := range order {
			order[b] = b
		}
		var permute func(fixed int) bool
		permute = func(fixed int) bool {
			for i := fixed; i < blocks; i++ {
				order[fixed], order[i] = order[i], order[fixed]
				more := permute(fixed + 1)
				if order[fixed], order[i] = order[i], order[fixed]; !more {
					return false
				}
			}
			return fixed < blocks || yield(order)
		}
		permute(1)
	}
}

func jumps(f graphgen.Func, order []int) (n int64) {
	for i, b := range order {
		next := cfg.None
		if i+1 < len(order) {
			next = order[i+1]
		}
		if e := f.Graph.Ending(b, next, f.Counts).Jump; e != cfg.None {
			n += f.Counts.Edges[e]
		}
	}
	return n
}

// keepsTheRules reports whether blocks that never ran are last, and no rare latch falls into the header.
func keepsTheRules(f graphgen.Func, order []int) bool {
	var heaviest int64
	for _, e := range f.Graph.In(1) {
		heaviest = max(heaviest, f.Counts.Edges[e])
	}
	for i, b := range order[1:] {
		above := order[i]
		if f.Counts.Blocks[above] == 0 && f.Counts.Blocks[b] > 0 {
			return false
		}
		if e := f.Graph.FindEdge(above, b); b == 1 && above != 0 && e != cfg.None && f.Counts.Edges[e] < heaviest/16 {
			return false
		}
	}
	return true
}

func (s loopShape) armsAreBeside(order []int) bool {
	return !slices.ContainsFunc(s.diamonds, func(d [3]int) bool { return !contiguous(order, d[:]) })
}

// hotBody returns the blocks of the loop that run at least 1/64 as often as its header.
func hotBody(f graphgen.Func) (body []int) {
	for b := 1; b < len(f.Graph.Blocks)-1; b++ {
		if f.Counts.Blocks[b] >= f.Counts.Blocks[1]/64 {
			body = append(body, b)
		}
	}
	return body
}

// The promises are those of the comment on Hot.
func TestSmallLoopsAgainstAllOrders(t *testing.T) {
	for _, shape := range smallLoops() {
		if testing.Short() && shape.blocks > 7 {
			continue
		}
		f := graph(shape.edges)
		best, fewestWithArmsBeside := [2]int64{math.MaxInt64, 0}, int64(math.MaxInt64)
		for o := range allOrders(len(f.Graph.Blocks)) {
			if n := cost.Taken(f.Graph, f.Counts, o); n <= max(best[0], fewestWithArmsBeside) && keepsTheRules(f, o) {
				if j := jumps(f, o); n < best[0] || n == best[0] && j < best[1] {
					best = [2]int64{n, j}
				}
				if shape.armsAreBeside(o) {
					fewestWithArmsBeside = min(fewestWithArmsBeside, n)
				}
			}
		}
		for _, s := range profileGuided() {
			o := order(t, s, f)
			got, place := [2]int64{cost.Taken(f.Graph, f.Counts, o), jumps(f, o)}, fmt.Sprint(s.Name, " on ", shape.name, ": ", o)
			assert.True(t, keepsTheRules(f, o), place)
			assert.InEpsilon(t, best[0], got[0], 0.07, place)
			if shape.sides <= 1 || got[0] == best[0] {
				assert.Equal(t, best, got, "%s: taken, then jumps", place)
			}
			assert.True(t, shape.armsAreBeside(o) || got[0] < fewestWithArmsBeside, "%s: arms apart for nothing", place)
			assert.True(t, s.Name != "loop" || contiguous(o, hotBody(f)), "%s: the body is in pieces", place)
		}
	}
}
