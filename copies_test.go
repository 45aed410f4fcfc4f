package tracesched_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/internal/testgen/irgen"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/sched"
)

// randomCopies copies blocks and copies alike, and sends edges to any version of their targets.
func randomCopies(g *cfg.Graph, seed uint64, copyable int) *cfg.Expansion {
	r, x := graphgen.Rand(seed), cfg.NewExpansion(g)
	versions := map[int][]int{}
	for range 4 * len(g.Blocks) {
		b := r.IntN(x.Blocks())
		if len(x.Out(b)) == 0 || g.Blocks[x.Origin(b)].Indirect {
			continue
		}
		e := x.Out(b)[r.IntN(len(x.Out(b)))]
		if to := x.Origin(x.Edge(e).To); to < copyable {
			if versions[to] == nil || r.IntN(2) == 0 {
				versions[to] = append(versions[to], x.Copy(x.Edge(e).To))
			}
			x.Redirect(e, versions[to][r.IntN(len(versions[to]))])
		}
	}
	return x
}

// byLabels gives the same order whether or not the copies are part of the source.
func byLabels(in *sched.FuncInput) ([]cfg.Trace, error) {
	order := make([]int, len(in.Graph.Blocks))
	for b := range order {
		order[b] = b
	}
	rank := func(b int) uint32 { return crc32.ChecksumIEEE([]byte(in.Graph.Blocks[b].Label)) }
	slices.SortFunc(order[1:], func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	return sched.Traces(in.Graph, order), nil
}

func copier(seed uint64, keepsExit int) sched.Scheduler {
	return sched.Scheduler{Name: "copier", Func: byLabels, Copy: func(in *sched.ProgramInput) (all []*cfg.Expansion, _ error) {
		for _, g := range in.Program.Funcs {
			all = append(all, randomCopies(g, seed, len(g.Blocks)-keepsExit))
		}
		return all, nil
	}}
}

func runWith(t *testing.T, own sched.Scheduler, args ...string) (stdout, stderr string, status int) {
	var out, messages strings.Builder
	app := cli.App{Schedulers: append(sched.Builtin(), own), Stdin: strings.NewReader(""), Stdout: &out, Stderr: &messages}
	status = app.Run(t.Context(), args)
	return out.String(), messages.String(), status
}

func saved(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestCopiesPrintTheSame(t *testing.T) {
	for seed := range uint64(40) {
		own, path := copier(seed, 0), saved(t, "p.ir", irgen.Source(seed))
		want, _, wantStatus := runWith(t, own, "run", path)
		for _, spec := range []string{"copier", "copier+dup=50+split", "superblock"} {
			got, _, status := runWith(t, own, "run", "-sched="+spec, path)
			require.Equal(t, want, got, "seed %d, %s", seed, spec)
			require.Equal(t, wantStatus, status)
		}
		dumped, messages, status := runWith(t, own, "dump", "-sched=copier", path)
		require.Zero(t, status, messages)
		require.Contains(t, dumped, ".copy1")
		got, _, _ := runWith(t, own, "run", saved(t, "dumped.ir", dumped))
		require.Equal(t, want, got, "seed %d", seed)
	}
}

// withCopiesInSource writes the copier's copies into the program's text. If a copy's label is taken,
// it is renamed, and byLabels then orders the two programs differently.
func withCopiesInSource(t *testing.T, source string, seed uint64) (_ string, isRenamed bool) {
	parsed, err := ir.Parse("p.ir", strings.NewReader(source))
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, ir.Print(&text, canon.Linearize(parsed, canon.Precise).MapProcs(func(_ int, proc *ir.Proc) (body []ir.Stm) {
		f := canon.BasicBlocks(proc)
		exit := len(f.Blocks) - 1
		g, err := f.Graph.Expand(randomCopies(f.Graph, seed, exit))
		require.NoError(t, err)
		for b, block := range f.WithCopies(g).Blocks {
			isRenamed = isRenamed || block.Label != g.Blocks[b].Label
			if jump, ok := block.End.(*ir.Jump); ok && jump.Target == f.Blocks[exit].Label {
				block.End = &ir.Return{}
			}
			if b != exit {
				body = append(append(append(body, &ir.Label{Name: block.Label}), block.Body...), block.End)
			}
		}
		return body
	})))
	return text.String(), isRenamed
}

func TestDerivedCountsAreThoseOfExecutingTheCopies(t *testing.T) {
	measure := func(s sched.Scheduler, source string) (rows []tracesched.Row, err error) {
		results, err := tracesched.Run(t.Context(), tracesched.Study{
			Files: []string{saved(t, "p.ir", source)}, Schedulers: []sched.Scheduler{s}, Baseline: s.Name, PerFunction: true,
			// With saves or spills, copies in the source would change the size of other blocks.
			Settings: map[string][]string{"icache": {"128:2:16"}, "cpu": {"sifive-e31"}, "saves": {"windows"}, "regs": {"256"}},
		})
		require.NotNil(t, results, err)
		return results.Rows(), err
	}
	compared := 0
	for seed := range uint64(60) {
		copied, isRenamed := withCopiesInSource(t, irgen.Source(seed), seed)
		if _, _, trapStatus := runWith(t, copier(seed, 1), "run", saved(t, "p.ir", irgen.Source(seed))); trapStatus != 0 || isRenamed {
			continue
		}
		derived, err := measure(copier(seed, 1), irgen.Source(seed))
		require.NoError(t, err)
		executed, err := measure(sched.Scheduler{Name: "plain", Func: byLabels}, copied)
		require.NoError(t, err)
		for f := range derived {
			for _, metric := range []string{"code_bytes", "fallthroughs", "cond_taken", "jumps", "indirect", "mispredicts", "instructions", "icache_misses", "exttsp", "cond_misses"} {
				want, _ := executed[f].Value(metric)
				got, err := derived[f].Value(metric)
				require.NoError(t, err)
				require.InDelta(t, want, got, 1e-6, "seed %d, %s: %s", seed, derived[f].Function, metric)
			}
			compared++
		}
	}
	assert.Greater(t, compared, 60)
}

func TestCopiesComeBackFromAFile(t *testing.T) {
	own := copier(1, 0)
	for _, program := range []string{"bench/lisp.ir", "bench/cfg/bzip2.jsonl"} {
		rows, messages, status := runWith(t, own, "-per-function", "-format=csv", "-sched=copier,hot+dup=10", program)
		require.Zero(t, status, messages)
		for _, name := range []string{"copier", "hot+dup=10"} {
			file := "file+path=" + saved(t, "orders.csv", rows) + "+sched=" + strings.ReplaceAll(name, "+", " ")
			results, err := tracesched.Run(t.Context(), tracesched.Study{Files: []string{program}, Schedulers: []sched.Scheduler{own}, Compare: file, Baseline: name})
			require.NoError(t, err)
			for _, metric := range []string{"taken", "jumps", "copied_bytes"} {
				mean, err := results.Mean(file, metric)
				require.NoError(t, err)
				assert.Equal(t, 1.0, mean, "%s, %s: %s", program, name, metric)
			}
		}
	}
}

func TestOnlyCountsAloneAreCalledEstimates(t *testing.T) {
	for program, isEstimate := range map[string]bool{"bench/lisp.ir": false, "bench/cfg/bzip2.jsonl": true} {
		table, _, _ := runWith(t, copier(0, 0), "-sched=optimal+dup=5", "-metrics=gap,copied_bytes", program)
		assert.Equal(t, isEstimate, strings.Contains(table, "are estimates"), table)
		assert.Regexp(t, `optimal\+dup=5 +-\d`, table, "it is below the bound without copies")
	}
}

func TestABrokenPathFailsTheRow(t *testing.T) {
	cheat := sched.Scheduler{Name: "cheat", Func: byLabels, Copy: func(in *sched.ProgramInput) ([]*cfg.Expansion, error) {
		all := make([]*cfg.Expansion, len(in.Program.Funcs))
		all[0] = cfg.NewExpansion(in.Program.Funcs[0])
		all[0].Redirect(0, all[0].Copy(0))
		return all, nil
	}}
	_, messages, status := runWith(t, cheat, "-sched=cheat", "bench/sieve.ir")
	assert.Equal(t, 1, status)
	assert.Contains(t, messages, "breaks a path")
}

func TestPathsAreCountedAcrossCallsAndRounds(t *testing.T) {
	// The branch alternates, and each round calls a function that runs the same blocks.
	const source = `function f(depth: int) = for i := 0 to 9 do (if i - i / 2 * 2 = 0 then print("a") else print("b"); if depth > 0 then f(depth - 1))`
	var counts []string
	counter := sched.Scheduler{Name: "counter", UsesPaths: true, Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		g := in.Graph
		if branch := slices.IndexFunc(in.Counts.Blocks, func(n int64) bool { return n == 55 }); branch >= 0 {
			var ends [2]int64 // of the paths that come round to this arm, and to the other
			var walk func(path []int)
			walk = func(path []int) {
				for _, e := range g.Out(path[len(path)-1]) {
					longer := append(slices.Clip(path), g.Edges[e].To)
					if to := g.Edges[e].To; to == branch {
						ends[0] += in.Paths.Count(longer...)
					} else if in.Counts.Blocks[to] == 55 {
						ends[1] += in.Paths.Count(longer...)
					} else {
						walk(longer)
					}
				}
			}
			walk([]int{branch})
			counts = append(counts, fmt.Sprint(ends))
		}
		return byLabels(in)
	}}
	_, messages, status := runWith(t, counter, "-sched=counter", saved(t, "p.tig", "let "+source+" in f(1) end"))
	require.Zero(t, status, messages)
	assert.Equal(t, []string{"[0 55]"}, counts)
}
