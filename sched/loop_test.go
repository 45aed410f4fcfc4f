package sched_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
)

func contiguous(order, blocks []int) bool {
	first, last := len(order), 0
	for _, b := range blocks {
		i := slices.Index(order, b)
		first, last = min(first, i), max(last, i)
	}
	return last-first+1 == len(blocks)
}

func TestLoopMovesARareBlockBelowTheBody(t *testing.T) {
	f := graph(edges{{0, 1, 1}, {1, 2, 5}, {1, 3, 995}, {2, 3, 5}, {3, 1, 999}, {3, 4, 1}})
	assert.Equal(t, []int{0, 3, 1, 2, 4}, order(t, sched.Loop(), f))
}

func TestLoopKeepsABlockInTheOuterLoopThatItIsHotIn(t *testing.T) {
	f := graph(edges{
		{0, 1, 1}, {1, 2, 10}, {2, 3, 8}, {2, 4, 9992}, {3, 4, 8}, {4, 2, 9990}, {4, 5, 10}, {5, 1, 9}, {5, 6, 1},
	})
	got := order(t, sched.Loop(), f)
	assert.True(t, contiguous(got, []int{2, 4}), got)
	assert.True(t, contiguous(got, []int{1, 2, 3, 4, 5}), got)
}

func TestLoopKeepsTheArmsOfAWideSwitch(t *testing.T) {
	const latch, exit = 200, 201
	list := edges{{0, 1, 1}, {latch, exit, 1}, {latch, 1, 1979}}
	for arm := int64(2); arm < latch; arm++ {
		list = append(list, graphgen.Edge{1, arm, 10}, graphgen.Edge{arm, latch, 10})
	}
	assert.Equal(t, exit, order(t, sched.Loop(), graph(list))[exit])
}

// In a loop that goes round and has no cold block, the whole body must stand together.
func TestLoopBodiesAreContiguous(t *testing.T) {
	checked := 0
	for seed := range uint64(1000) {
		r := graphgen.Rand(seed)
		f := graphgen.RandomShape(r, "f", 20)
		f.Walk(r, 3000)
		got, forest := order(t, sched.Loop(), f), f.Graph.Loops()
		for l, loop := range forest.Loops {
			var body []int
			coldest, hottest, roundTrips := f.Counts.Blocks[loop.Header], int64(0), int64(0)
			for b, count := range f.Counts.Blocks {
				if forest.Contains(l, b) && count > 0 {
					body, coldest, hottest = append(body, b), min(coldest, count), max(hottest, count)
				}
			}
			for _, e := range f.Graph.In(loop.Header) {
				if forest.Contains(l, f.Graph.Edges[e].From) {
					roundTrips += f.Counts.Edges[e]
				}
			}
			if loop.Header != 0 && len(body) > 2 && hottest < 64*coldest && 2*roundTrips > f.Counts.Blocks[loop.Header] {
				checked++
				require.True(t, contiguous(got, body), "seed %d: %v in %v", seed, body, got)
			}
		}
	}
	assert.Greater(t, checked, 100)
}

func TestLoopsNestAHundredThousandDeep(t *testing.T) {
	shapes := graphgen.Shapes()
	f := shapes[slices.IndexFunc(shapes, func(s graphgen.Shape) bool { return s.Name == "nested-loops" })].Make(200_002)
	got := order(t, sched.Loop(), f)
	position := make([]int, len(got))
	for i, b := range got {
		position[b] = i
	}
	first, last := len(got), 0
	for header := 100_000; header > 0; header-- {
		latch := 200_001 - header
		first, last = min(first, position[header], position[latch]), max(last, position[header], position[latch])
		require.Equal(t, latch-header, last-first, "the loop is not contiguous")
	}
}
