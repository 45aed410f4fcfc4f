package rewrite_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// storeReturn starts pop depth(%rsp), which a late call leads to.
const storeReturn = "\x8f\x84\x24"

// A tally is what a run executed. Taken includes calls and returns.
type tally struct{ instructions, calls, taken int64 }

func (a tally) minus(b tally) tally {
	return tally{a.instructions - b.instructions, a.calls - b.calls, a.taken - b.taken}
}

func (f folder) recording(name string) *recording.Recording {
	run, err := recording.Read(name, bytes.NewReader(f.read(name)))
	require.NoError(f, err)
	return run
}

// executedIn counts straight from the ranges of one object.
func executedIn(run *recording.Recording, object int) (sum tally) {
	for _, r := range run.Ranges {
		if r.Start.Object != object {
			continue
		}
		if sum.instructions += r.Count * int64(r.Instructions); r.Transfer >= cfg.Taken {
			sum.taken += r.Count
		}
		if r.Transfer == cfg.DirectCall || r.Transfer == cfg.IndirectCall {
			sum.calls += r.Count
		}
	}
	return sum
}

func (f folder) simulate(s *source.Subject, laid source.LaidOut, sweep setting.Sweep) tally {
	rows, err := study.Measure(f.Context(), s, laid, sweep, nil)
	require.NoError(f, err)
	count := func(name string) int64 {
		n, isKnown := rows[0].Count(result.Builtin().Find(name))
		require.True(f, isKnown, name)
		return n
	}
	return tally{count("instructions"), count("calls"), count("taken_branches")}
}

// spliceKinds names what a layout's splices do.
func spliceKinds(laid source.LaidOut) []string {
	kinds := map[string]bool{}
	for _, g := range laid.Graphs.Funcs {
		for _, s := range g.Splices {
			switch {
			case s.Labels != nil:
				kinds["label"] = true
			case s.Callee == "":
				kinds["skipped stub"] = true
			case s.Blocks != nil && s.Parent != cfg.None:
				kinds["nested"] = true
			}
		}
		for b, block := range g.Blocks {
			if strings.HasSuffix(block.Label, ".guard") && strings.HasSuffix(g.Blocks[g.Edges[g.Out(b)[0]].To].Label, ".enter") {
				kinds["promoted and inlined"] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(kinds))
}

func makesLateCall(run *recording.Recording, object int) bool {
	o := &run.Objects[object]
	return slices.ContainsFunc(run.Ranges, func(r recording.Range) bool {
		if r.Start.Object != object || r.Count == 0 {
			return false
		}
		f := &o.Funcs[o.FuncAt(r.Start.Offset)]
		return bytes.HasPrefix(f.Code[r.Start.Offset-f.Offset:], []byte(storeReturn))
	})
}

// The loader's work depends on the file, so changes are compared: the simulated one, and that within the rewritten object.
// Binding is not lazy, since the simulation takes a stub's first call for one of its final target.
func TestSimulatedSplicesEqualTheRewrittenFile(t *testing.T) {
	t.Parallel()
	for name, build := range map[string]string{
		"pie":    "gcc -O2 -Wl,-z,now splices.c -o program",
		"fixed":  "gcc -O2 -Wl,-z,now -fno-pie -no-pie splices.c -o program",
		"shared": "gcc -O2 -Wl,-z,now -shared -fPIC splices.c -o libsplices.so; gcc -L. -lsplices -o program",
	} {
		t.Run(name, func(t *testing.T) {
			f, file := newFolder(t), "program"
			if name == "shared" {
				file = "libsplices.so"
			}
			f.must(build + "; experiment record -o train.rec -- ./program " + trained + "; experiment record -o ref.rec -- ./program " + unseen)
			sweep, err := new(setting.Sweep).With(result.CPU, "zen3")
			require.NoError(t, err)
			v, inputs := optimize.Aim(sweep), source.Inputs{Recordings: []source.File{{Name: f.file("train.rec")}}}
			r, err := source.LoadRewritten(source.File{Name: f.file("ref.rec")}, v, inputs, source.File{Name: f.file(file)})
			require.NoError(t, err)
			original, asLoaded, err := r.Original()
			require.NoError(t, err)
			ref, want := f.recording("ref.rec"), f.run("", "./program "+unseen)
			object := r.Plans[0].ObjectIn(ref)
			simulatedBefore, recordedBefore := f.simulate(original, asLoaded, sweep), executedIn(ref, object)

			for _, layout := range []string{forced, "exttsp+inline=50+promote+dup=20+split+align=32"} {
				spec, err := request.Catalog(sched.Builtin()).ParseSpec("sched", layout)
				require.NoError(t, err)
				laid, err := optimize.LayOut(t.Context(), r, spec, v)
				require.NoError(t, err)
				files, err := r.Write(laid, 0)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(f.file(file), files[0], 0o777))
				require.Equal(t, want, f.run("", "./program "+unseen), layout)

				f.must("experiment record -o new.rec -- ./program " + unseen)
				rewritten := f.recording("new.rec")
				change := executedIn(rewritten, object).minus(recordedBefore)
				assert.Equal(t, change, f.simulate(r.Subject, laid, sweep).minus(simulatedBefore), layout)
				if assert.Negative(t, change.calls, layout); layout == forced {
					assert.Equal(t, []string{"label", "nested", "promoted and inlined", "skipped stub"}, spliceKinds(laid))
					assert.True(t, makesLateCall(rewritten, object))
				}
			}
		})
	}
}

func TestInliningKeepsItsBudget(t *testing.T) {
	f := newFolder(t)
	f.must("gcc -O2 splices.c -o program; experiment record -o train.rec -- ./program " + trained)
	train, v := source.File{Name: f.file("train.rec")}, optimize.Aim(setting.Sweep{})
	r, err := source.LoadRewritten(train, v, source.Inputs{Recordings: []source.File{train}}, source.File{Name: f.file("program")})
	require.NoError(t, err)
	layOut := func(layout string) source.LaidOut {
		spec, err := request.Catalog(sched.Builtin()).ParseSpec("sched", layout)
		require.NoError(t, err)
		laid, err := optimize.LayOut(t.Context(), r, spec, v)
		require.NoError(t, err)
		return laid
	}
	plain, bytesRun, index := layOut("hot"), 0, r.Graphs.Index()
	for i, g := range plain.Graphs.Funcs[r.Parts[0].First:][:len(r.Parts[0].Funcs)] {
		for b, count := range plain.Profile[r.Parts[0].First+i].Blocks {
			bytesRun += g.Blocks[b].Size * int(min(count, 1))
		}
	}
	for _, by := range []string{"gain", "chance"} {
		before := 0
		for _, percent := range []int{5, 20, 100} {
			layout, inlined := fmt.Sprintf("hot+promote+inline=%d+inline-by=%s", percent, by), 0
			laid, again := layOut(layout), layOut(layout)
			for i, g := range laid.Graphs.Funcs {
				require.Equal(t, g.Splices, again.Graphs.Funcs[i].Splices, layout)
				for _, s := range g.Splices {
					for _, b := range s.Blocks {
						inlined += r.Graphs.Funcs[index[s.Callee]].Blocks[b].Size
					}
				}
			}
			assert.LessOrEqual(t, inlined, bytesRun*percent/100, layout)
			assert.Greater(t, inlined, before, layout)
			before = inlined
		}
	}
}

func TestWhatCannotBeInlinedIsRefused(t *testing.T) {
	f := newFolder(t)
	need(t, "llvm-readobj-19")
	f.must("clang-19 -O2 -fbasic-block-address-map -ffunction-sections splices.c -o program; experiment record -o train.rec -- ./program " + trained)
	require.NoError(t, os.WriteFile(f.file("saved.jsonl"), []byte(f.run("", "experiment profile -objects=main train.rec").stdout), 0o666))
	require.NoError(t, os.WriteFile(f.file("trees.ir"), []byte("PROC main()\n  EXP(CALL(NAME printi, CONST 1))\nEND\n"), 0o666))
	const needsRecording = "+inline and +promote need to train on whole recordings of machine code"
	for command, want := range map[string]string{
		"-sched=hot+inline=5 trees.ir":                               needsRecording,
		"-sched=hot+promote saved.jsonl":                             needsRecording,
		"export -sched=hot+inline=50 -objects=main -o out train.rec": "export cannot carry +inline or +promote",
	} {
		o := f.run("", "experiment "+command)
		assert.NotEqual(t, success, o.ending, command)
		assert.Contains(t, o.stderr, want, command)
	}
	assert.NoFileExists(t, f.file("out"))
}
