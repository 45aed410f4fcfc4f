package sched_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

var realPrograms = []string{"../bench/cfg/bzip2", "../bench/cfg/duktape", "../bench/cfg/lua"}

func realInput(t testing.TB, stem string) sched.ProgramInput {
	text, err := os.ReadFile(stem + ".jsonl")
	require.NoError(t, err)
	p, counts, err := profile.Read(stem, bytes.NewReader(text))
	require.NoError(t, err)
	return sched.ProgramInput{Program: p, Profile: counts}
}

// byFunction reads one column of numbers from a CSV whose first is the function.
func byFunction(t testing.TB, text []byte, column string) map[string]float64 {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)
	values := map[string]float64{}
	for _, row := range rows[1:] {
		values[row[0]], err = strconv.ParseFloat(row[slices.Index(rows[0], column)], 64)
		require.NoError(t, err)
	}
	return values
}

func TestExtTSPBeatsLLVM(t *testing.T) {
	var all, below, above int
	for _, stem := range realPrograms {
		in := realInput(t, stem)
		reference, err := os.ReadFile(stem + ".ref.csv")
		require.NoError(t, err)
		llvm := byFunction(t, reference, "llvm_exttsp")
		var ours, theirs float64
		for f, g := range in.Program.Funcs {
			score := cost.LLVMExtTSP().Score(g, in.Profile[f], order(t, sched.ExtTSP(), graphgen.Func{Graph: g, Counts: in.Profile[f]}))
			want := llvm[g.Name]
			if tolerance := 1e-6 * max(1, want); score < want-tolerance {
				below++
			} else if score > want+tolerance {
				above++
			}
			ours, theirs, all = ours+score, theirs+want, all+1
		}
		t.Logf("%s: %+.3f%%", stem, 100*(ours/theirs-1))
		assert.GreaterOrEqual(t, ours, theirs, stem)
	}
	t.Logf("of %d functions, %d are below LLVM and %d above", all, below, above)
	assert.LessOrEqual(t, 100*below, all)
	assert.GreaterOrEqual(t, 20*above, all)
}

func TestExtTSPFollowsItsWeights(t *testing.T) {
	// Only one of blocks 1 and 2 can fall into block 3: the branch or the jump.
	f := graph(edges{{0, 1, 1}, {0, 2, 1}, {0, 4, 1}, {1, 3, 100}, {1, 4, 0}, {2, 3, 100}})
	for setting, want := range map[string]int{"uncond-weight=2": 2, "cond-weight=2": 1} {
		spec, err := sched.ExtTSP().With(setting)
		require.NoError(t, err)
		traces, err := spec.Traces(sched.FuncInput{Graph: f.Graph, Counts: f.Counts})
		require.NoError(t, err)
		order := cfg.Order(traces)
		assert.Equal(t, want, order[slices.Index(order, 3)-1], setting)
	}
}

// BenchmarkAgainstLLVM gives each scheduler's time on the real graphs over that
// of LLVM's Ext-TSP call: one thread each, the best of the rounds on both sides.
func BenchmarkAgainstLLVM(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	best := map[string]float64{"llvm": math.Inf(1)}
	for b.Loop() {
		seconds := map[string]float64{}
		for _, stem := range realPrograms {
			output, err := exec.Command("../bench/peers/llvm-exttsp", stem+".jsonl").Output()
			if err != nil {
				b.Skip("LLVM's Ext-TSP needs python3, g++ and llvm-19-dev or newer: ", err)
			}
			for _, took := range byFunction(b, output, "seconds") {
				seconds["llvm"] += took
			}
			in := realInput(b, stem)
			for _, s := range sched.Builtin() {
				if spec, err := s.With(); err == nil {
					runtime.GC()
					start := time.Now()
					_, err := spec.Layout(in)
					seconds[s.Name] += time.Since(start).Seconds()
					require.NoError(b, err)
				}
			}
		}
		for name, took := range seconds {
			if earlier, seen := best[name]; !seen || took < earlier {
				best[name] = took
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, took := range best {
		b.ReportMetric(took/best["llvm"], name+"/llvm")
	}
	b.ReportMetric(best["llvm"], "llvm-s")
}
