package sched_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
	"github.com/tracesched/tracesched/sched/schedtest"
)

type edges = []graphgen.Edge

// graph has as many blocks as its edges name.
func graph(list edges) graphgen.Func {
	var last int64
	for _, e := range list {
		last = max(last, e[0], e[1])
	}
	return graphgen.New("f", int(last+1), list...)
}

func try(t *testing.T, s sched.Scheduler, f graphgen.Func) ([]cfg.Trace, error) {
	t.Helper()
	spec, err := s.With()
	require.NoError(t, err)
	return spec.Traces(sched.FuncInput{Graph: f.Graph, Counts: f.Counts})
}

func traces(t *testing.T, s sched.Scheduler, f graphgen.Func) []cfg.Trace {
	t.Helper()
	traces, err := try(t, s, f)
	require.NoError(t, err)
	return traces
}

func order(t *testing.T, s sched.Scheduler, f graphgen.Func) []int {
	t.Helper()
	return cfg.Order(traces(t, s, f))
}

func taken(t *testing.T, s sched.Scheduler, f graphgen.Func) int64 {
	t.Helper()
	return cost.Taken(f.Graph, f.Counts, order(t, s, f))
}

// selfSufficient gives the built-in schedulers but command, with file fed an order for whatever it is asked about.
func selfSufficient(t testing.TB) []sched.Scheduler {
	all, folder := slices.DeleteFunc(sched.Builtin(), func(s sched.Scheduler) bool { return s.Name == "command" }), t.TempDir()
	file := &all[slices.IndexFunc(all, func(s sched.Scheduler) bool { return s.Name == "file" })]
	var calls atomic.Int64
	file.Params, file.Func = nil, func(in *sched.FuncInput) ([]cfg.Trace, error) {
		text := fmt.Appendf(nil, "function,order\n%q,0", in.Graph.Name)
		for b := len(in.Graph.Blocks) - 1; b > 0; b-- {
			text = fmt.Append(text, " ", b)
		}
		path := filepath.Join(folder, fmt.Sprint(calls.Add(1)))
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return nil, err
		}
		return sched.File().Func(&sched.FuncInput{Graph: in.Graph, Params: sched.Params{"path": path, "sched": "", "program": ""}})
	}
	return all
}

func TestBuiltinsConform(t *testing.T) {
	for _, s := range selfSufficient(t) {
		t.Run(s.Name, func(t *testing.T) { schedtest.Run(t, s) })
	}
}

func TestBuiltinNamesAreDistinct(t *testing.T) {
	var names []string
	for _, s := range sched.Builtin() {
		assert.NotEmpty(t, s.Doc, s.Name)
		names = append(append(names, s.Name), s.Aliases...)
	}
	assert.Subset(t, names, []string{"source", "greedy", "hot", "hot-path", "loop", "loop-aware"})
	slices.Sort(names)
	assert.Equal(t, names, slices.Compact(slices.Clone(names)))
}

func TestSourceCutsWhereNothingFallsThrough(t *testing.T) {
	f := graph(edges{{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4}, {3, 1}, {3, 2}})
	assert.Equal(t, []cfg.Trace{{0, 1}, {2, 3}, {4}}, traces(t, sched.Source(), f))
}

func TestGreedyOrders(t *testing.T) {
	for name, test := range map[string]struct {
		edges edges
		want  []cfg.Trace
	}{
		"the false successor first, whatever the counts": {edges{{0, 2, 1}, {0, 1, 99}, {1, 3, 99}, {2, 3, 1}}, []cfg.Trace{{0, 2, 3}, {1}}},
		"the true successor when the false is marked":    {edges{{0, 1}, {1, 1}, {1, 3}, {3, 2}}, []cfg.Trace{{0, 1, 3, 2}}},
		"an indirect block ends its trace":               {edges{{0, 3}, {0, 2}, {0, 1}, {1, 3}}, []cfg.Trace{{0}, {1, 3}, {2}}},
	} {
		assert.Equal(t, test.want, traces(t, sched.Greedy(), graph(test.edges)), name)
	}
}

func BenchmarkScale(b *testing.B) {
	for _, s := range selfSufficient(b) {
		b.Run(s.Name, func(b *testing.B) { schedtest.Benchmark(b, s) })
	}
}
