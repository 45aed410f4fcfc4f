package sched_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

func profileGuided() []sched.Scheduler { return []sched.Scheduler{sched.Hot(), sched.Loop()} }

func TestProfileGuidedOrders(t *testing.T) {
	const huge = 1 << 60
	for name, test := range map[string]struct {
		edges edges
		want  []int
	}{
		"the heavier arm falls through": {
			edges{{0, 1, 10}, {0, 2, 90}, {1, 3, 10}, {2, 3, 90}}, []int{0, 2, 3, 1}},
		"counts past 32 bits": {
			edges{{0, 1, 7}, {0, 2, 1 << 32}, {1, 3, 7}, {2, 3, 1 << 32}}, []int{0, 2, 3, 1}},
		"counts that a float cannot tell apart": {
			edges{{0, 1, huge}, {0, 2, huge + 1}, {1, 3, huge}, {2, 3, huge + 1}}, []int{0, 2, 3, 1}},
		"equal weights keep the given order": {
			edges{{0, 2, 333}, {0, 1, 333}, {1, 3, 333}, {2, 3, 333}}, []int{0, 1, 2, 3}},
		"cold blocks come last, in the given order": {
			edges{{0, 4, 0}, {0, 3, 5}, {3, 5, 5}, {4, 2, 0}, {2, 1, 0}, {1, 5, 0}}, []int{0, 3, 5, 1, 2, 4}},
		"both arms of a nearly even diamond stay in line": {
			edges{{0, 1, 501}, {0, 2, 499}, {1, 3, 501}, {2, 3, 499}, {3, 4, 1000}}, []int{0, 1, 2, 3, 4}},
		"a triangle's side stays in line when that takes fewer": {
			edges{{0, 1, 40}, {0, 2, 60}, {1, 2, 40}}, []int{0, 1, 2}},
		"a triangle's side moves out when that takes fewer": {
			edges{{0, 1, 30}, {0, 2, 70}, {1, 2, 30}}, []int{0, 2, 1}},
		"a loop is opened at its frequent exit, not at its lightest edge": {
			edges{{0, 1, 10}, {1, 2, 110}, {2, 3, 101}, {2, 4, 50}, {3, 1, 100}, {3, 5, 1}, {4, 2, 41}, {4, 5, 9}}, []int{0, 3, 1, 2, 4, 5}},
		"a while loop is tested at the bottom": {
			edges{{0, 1, 1}, {1, 2, 100}, {1, 3, 1}, {2, 1, 100}}, []int{0, 2, 1, 3}},
		"a while loop that is mostly skipped is entered at its test": {
			edges{{0, 1, 100}, {1, 2, 5}, {1, 3, 100}, {2, 1, 5}}, []int{0, 1, 3, 2}},
		"a bottom-tested loop stays as it is": {
			edges{{0, 1, 1}, {1, 2, 100}, {2, 1, 99}, {2, 3, 1}}, []int{0, 1, 2, 3}},
		"the likelier side exit is nearer": {
			edges{{0, 1, 95}, {0, 3, 5}, {1, 2, 75}, {1, 4, 20}}, []int{0, 1, 2, 4, 3}},
	} {
		for _, s := range profileGuided() {
			assert.Equal(t, test.want, order(t, s, graph(test.edges)), "%s: %s", s.Name, name)
		}
	}
}

func TestRareLatchIsNotPutOnTop(t *testing.T) {
	for _, rare := range []int64{2, 10, 40} {
		f := graph(edges{{0, 1, 1}, {1, 2, 1000}, {2, 3, 1000 - rare}, {2, 4, rare}, {3, 1, 999 - rare}, {3, 5, 1}, {4, 1, rare}})
		for _, s := range profileGuided() {
			assert.ElementsMatch(t, []int{0, 1, 2, 3}, order(t, s, f)[:4], s.Name)
		}
	}
}

func TestNothingIsShuffledForNothing(t *testing.T) {
	for _, shape := range graphgen.Shapes() {
		f := shape.Make(100)
		if shape.Name != "even-diamonds" {
			f.Counts = cfg.NewCounts(f.Graph)
		}
		for _, s := range profileGuided() {
			assert.True(t, slices.IsSorted(order(t, s, f)), "%s: %s", s.Name, shape.Name)
		}
	}
}

func TestNineInTenBranchIsLaidOutAtBest(t *testing.T) {
	const entry, test, body, up, down, next, done, exit = 0, 1, 2, 3, 4, 5, 6, 7
	f := graph(edges{
		{entry, test, 1}, {test, done, 1}, {test, body, 1000}, {body, down, 100}, {body, up, 900},
		{up, next, 900}, {down, next, 100}, {next, test, 1000}, {done, exit, 1},
	})
	for _, s := range profileGuided() {
		assert.Equal(t, []int{entry, up, next, test, body, down, done, exit}, order(t, s, f), s.Name)
		assert.EqualValues(t, 1002, taken(t, s, f), s.Name)
	}
}

// fewestTaken tries every order that starts with order[:fixed].
func fewestTaken(f graphgen.Func, order []int, fixed int) int64 {
	fewest := cost.Taken(f.Graph, f.Counts, order)
	for i := fixed; i < len(order); i++ {
		order[fixed], order[i] = order[i], order[fixed]
		fewest = min(fewest, fewestTaken(f, order, fixed+1))
		order[fixed], order[i] = order[i], order[fixed]
	}
	return fewest
}

func TestCloseToBruteForce(t *testing.T) {
	var best int64
	got := map[string]int64{}
	for seed := range uint64(300) {
		r := graphgen.Rand(seed)
		f := graphgen.RandomShape(r, "f", 7)
		f.Walk(r, 500)
		best += fewestTaken(f, order(t, sched.Source(), f), 1)
		for _, s := range profileGuided() {
			got[s.Name] += taken(t, s, f)
		}
	}
	for name, total := range got {
		assert.InEpsilon(t, best, total, 0.01, name)
	}
}

func TestCloseToProvedOptimumOnRealGraphs(t *testing.T) {
	shared := os.Getenv("TRACESCHED_SHARED")
	if shared == "" {
		t.Skip("TRACESCHED_SHARED is not set")
	}
	for _, name := range []string{"bzip2", "duktape", "lua"} {
		read := func(extension string) *bytes.Reader {
			data, err := os.ReadFile(filepath.Join(shared, "cfg", name+extension))
			require.NoError(t, err)
			return bytes.NewReader(data)
		}
		p, counts, err := profile.Read(name, read(".jsonl"))
		require.NoError(t, err)
		rows, err := csv.NewReader(read(".ref.csv")).ReadAll()
		require.NoError(t, err)
		index := p.Index()
		for _, s := range []sched.Scheduler{sched.Source(), sched.Greedy(), sched.Hot(), sched.Loop()} {
			var got, best int64
			for _, row := range rows[1:] {
				fewest, err := strconv.ParseInt(row[slices.Index(rows[0], "optimal_taken")], 10, 64)
				require.NoError(t, err)
				f := index[row[0]]
				n := taken(t, s, graphgen.Func{Graph: p.Funcs[f], Counts: counts[f]})
				require.GreaterOrEqual(t, n, fewest, "%s: %s", s.Name, row[0])
				got, best = got+n, best+fewest
			}
			t.Logf("%s: %s takes %.1f%% more than the fewest", name, s.Name, 100*float64(got-best)/float64(best))
			if !s.NoProfile {
				assert.InEpsilon(t, best, got, 0.08, "%s: %s", name, s.Name)
			}
		}
	}
}
