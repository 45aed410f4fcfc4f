package sched_test

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/pathcover"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

func optimalOrder(t testing.TB, f graphgen.Func, work int) []int {
	traces, err := sched.Optimal().Func(&sched.FuncInput{Graph: f.Graph, Counts: f.Counts, Params: sched.Params{"work": strconv.Itoa(work)}})
	require.NoError(t, err)
	require.NoError(t, f.Graph.CheckTraces(traces))
	return cfg.Order(traces)
}

// provenOptima returns the real functions, each with the fewest taken transfers that HiGHS found.
func provenOptima(t testing.TB) (funcs []graphgen.Func, fewest []int64) {
	open := func(name string) *os.File {
		file, err := os.Open("../bench/cfg/" + name)
		require.NoError(t, err)
		t.Cleanup(func() { file.Close() })
		return file
	}
	for _, name := range []string{"bzip2", "duktape", "lua"} {
		program, counts, err := profile.Read(name, open(name+".jsonl"))
		require.NoError(t, err)
		rows, err := csv.NewReader(open(name + ".ref.csv")).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 1+len(program.Funcs))
		index := program.Index()
		for _, row := range rows[1:] {
			taken, err := strconv.ParseInt(row[slices.Index(rows[0], "optimal_taken")], 10, 64)
			require.NoError(t, err)
			f := index[row[0]]
			funcs, fewest = append(funcs, graphgen.Func{Graph: program.Funcs[f], Counts: counts[f]}), append(fewest, taken)
		}
	}
	return funcs, fewest
}

func TestOptimalOnRealGraphs(t *testing.T) {
	funcs, fewest := provenOptima(t)
	for i, f := range funcs {
		require.Equal(t, fewest[i], cost.Taken(f.Graph, f.Counts, optimalOrder(t, f, pathcover.DefaultWork)), f.Graph.Name)
		require.Equal(t, fewest[i], pathcover.TakenBound(f.Graph, f.Counts), f.Graph.Name)
		arcs := pathcover.Arcs(f.Graph, f.Counts)
		_, most := pathcover.Solve(len(f.Graph.Blocks), arcs, pathcover.DefaultWork)
		for work := range 3 {
			_, bound := pathcover.Solve(len(f.Graph.Blocks), arcs, work)
			require.GreaterOrEqual(t, bound, most, f.Graph.Name)
		}
	}
}

// bestOfAllOrders tries every order that starts with order[:fixed].
func bestOfAllOrders(f graphgen.Func, order []int, fixed int) int64 {
	if fixed == len(order) {
		return cost.Taken(f.Graph, f.Counts, order)
	}
	fewest := int64(math.MaxInt64)
	for i := fixed; i < len(order); i++ {
		order[fixed], order[i] = order[i], order[fixed]
		fewest = min(fewest, bestOfAllOrders(f, order, fixed+1))
		order[fixed], order[i] = order[i], order[fixed]
	}
	return fewest
}

func TestOptimalEqualsBruteForce(t *testing.T) {
	for seed := range uint64(3000) {
		r := graphgen.Rand(seed)
		f := graphgen.Random(r, "f", 1+r.IntN(8))
		want := bestOfAllOrders(f, optimalOrder(t, f, 0), 1)
		require.Equal(t, want, cost.Taken(f.Graph, f.Counts, optimalOrder(t, f, pathcover.DefaultWork)), "seed %d", seed)
		require.Equal(t, want, pathcover.TakenBound(f.Graph, f.Counts), "seed %d", seed)
	}
}

func TestOptimalAmongEqualLayouts(t *testing.T) {
	type edges = []graphgen.Edge
	const huge = 1 << 61
	for _, c := range []struct {
		name  string
		edges edges
		want  []int
	}{
		{"a test moves to the bottom", edges{{0, 1, 1}, {1, 2, 9}, {1, 3, 1}, {2, 1, 9}}, []int{0, 2, 1, 3}},
		{"a test stays at the bottom", edges{{0, 1, 1}, {1, 2, 10}, {2, 1, 9}, {2, 3, 1}}, []int{0, 1, 2, 3}},
		{"cold blocks keep their order", edges{{0, 1, 0}, {0, 4, 5}, {1, 3, 0}, {3, 2, 0}}, []int{0, 4, 1, 2, 3}},
		{"one in 2^61 is no tie", edges{{0, 1, huge}, {0, 2, huge + 1}}, []int{0, 2, 1}},
	} {
		require.Equal(t, c.want, optimalOrder(t, graphgen.New("f", len(c.want), c.edges...), pathcover.DefaultWork), c.name)
	}
}

func BenchmarkTakenBound(b *testing.B) {
	funcs, _ := provenOptima(b)
	for b.Loop() {
		for _, f := range funcs {
			pathcover.TakenBound(f.Graph, f.Counts)
		}
	}
}

func TestOptimalProvesTheShapesAtScale(t *testing.T) {
	for _, shape := range graphgen.Shapes() {
		f := shape.Make(2000)
		require.Equal(t, pathcover.TakenBound(f.Graph, f.Counts), cost.Taken(f.Graph, f.Counts, optimalOrder(t, f, pathcover.DefaultWork)), shape.Name)
	}
}
