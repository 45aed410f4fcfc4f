package exttsp

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// Short distances, so that most jumps of a small graph are out of reach.
var nearSighted = cost.ExtTSP{FallCond: 1, FallUncond: 1.2, ForwardWeight: 0.3, BackwardWeight: 0.2, Forward: 100, Backward: 60}

func walked(seed uint64, blocks int) graphgen.Func {
	r := graphgen.Rand(seed)
	f := graphgen.RandomShape(r, "f", blocks)
	for b := range f.Graph.Blocks {
		f.Graph.Blocks[b].Size = r.IntN(40)
	}
	f.Walk(r, 2000)
	return f
}

func singles(blocks int) (paths [][]int) {
	for b := range blocks {
		paths = append(paths, []int{b})
	}
	return paths
}

func TestGainOfASwapEqualsScoringBothOrders(t *testing.T) {
	tried := 0
	for seed := range uint64(100) {
		f, r := walked(seed, 60), graphgen.Rand(seed)
		p := newProblem(f.Graph, f.Counts, singles(60), nearSighted)
		tour := newTour(p, mergeChains(p))
		score := func() float64 {
			var order []int
			for _, node := range tour.order {
				order = append(order, p.path[node])
			}
			return nearSighted.Score(f.Graph, f.Counts, append(order, p.idle...))
		}
		for range 50 {
			n := len(tour.order) + 1
			if move, ok := swapAt(r.IntN(n), r.IntN(n), r.IntN(n)); ok {
				before, gain := score(), tour.gain(move)
				tour.apply(move)
				require.InDelta(t, score()-before, gain, 1e-6)
				require.Equal(t, newTour(p, slices.Clone(tour.order)).bond, tour.bond)
				tried++
			}
		}
	}
	assert.Greater(t, tried, 1000)
}

func bestScore(f graphgen.Func, order []int, fixed int) float64 {
	best := cost.LLVMExtTSP().Score(f.Graph, f.Counts, order)
	for i := fixed; i < len(order); i++ {
		order[fixed], order[i] = order[i], order[fixed]
		best = max(best, bestScore(f, order, fixed+1))
		order[fixed], order[i] = order[i], order[fixed]
	}
	return best
}

func TestCloseToBruteForceAndSearchNeverLoses(t *testing.T) {
	x := cost.LLVMExtTSP()
	var got, best float64
	for seed := range uint64(300) {
		f := walked(seed, 7)
		merged, searched := Order(f.Graph, f.Counts, x, 0), Order(f.Graph, f.Counts, x, 1)
		require.NoError(t, f.Graph.CheckOrder(searched))
		score := x.Score(f.Graph, f.Counts, searched)
		require.GreaterOrEqual(t, score+1e-6, x.Score(f.Graph, f.Counts, merged))
		got, best = got+score, best+bestScore(f, searched, 1)
	}
	assert.InEpsilon(t, best, got, 0.001)
}

func TestArrangeKeepsPathsWhole(t *testing.T) {
	f := graphgen.New("f", 7, graphgen.Edge{0, 1, 1}, graphgen.Edge{0, 5, 90}, graphgen.Edge{1, 2, 1}, graphgen.Edge{5, 4, 90})
	assert.Equal(t, []int{0, 5, 4, 2, 1, 3, 6}, Arrange(f.Graph, f.Counts, [][]int{{6}, {2, 1}, {0}, {3}, {5, 4}}))
}
