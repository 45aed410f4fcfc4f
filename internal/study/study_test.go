package study_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

const queens, graphs = "../../bench/queens.ir", "../../bench/cfg/bzip2.jsonl"

// plan takes files, and settings as NAME=VALUES.
func plan(t *testing.T, schedulers []sched.Scheduler, words ...string) *study.Plan {
	p, ledger := &study.Plan{}, source.NewLedger()
	for _, s := range schedulers {
		spec, err := s.With()
		require.NoError(t, err)
		p.Specs = append(p.Specs, spec)
	}
	for _, word := range words {
		if name, values, isSetting := strings.Cut(word, "="); isSetting {
			s, err := setting.Find(name)
			require.NoError(t, err)
			require.NoError(t, p.Sweep.Add(s, values))
		} else {
			p.Files = append(p.Files, ledger.Files(word)...)
		}
	}
	return p
}

func run(t *testing.T, p *study.Plan) *study.Outcome {
	outcome, err := p.Run(t.Context(), func(int, int) {})
	require.NoError(t, err)
	p.Journal.Close()
	return outcome
}

func keys(o *study.Outcome) (rows []string) {
	for _, row := range o.Rows {
		rows = append(rows, row.Key(o.Columns.Where(func(c *result.Column) bool { return c != result.Shard })))
	}
	return rows
}

var three = []sched.Scheduler{sched.Greedy(), sched.Hot(), sched.Random()}

// A column with no logic behind it would be empty in every table.
func TestEveryColumnHasAValue(t *testing.T) {
	whole := plan(t, []sched.Scheduler{sched.Locality()}, "../../docs/examples/sum.tig")
	functions := *whole
	functions.PerFunction = true
	a, b := run(t, whole), run(t, &functions)
	for _, c := range result.Builtin() {
		assert.True(t, c.Optional || a.Rows[0].Has(c) || b.Rows[0].Has(c), c.Name)
	}
}

// leaving counts taken transfers from the steps, which the built-in columns derive from counts.
func leaving(live, most *atomic.Int64) cost.Model {
	return cost.Model{Name: "leaving", Metrics: []cost.Metric{{Name: "left"}}, New: func(run *cost.Run) (cost.Simulator, error) {
		most.Store(max(most.Load(), live.Add(1)))
		return cost.Simulator{Finish: func() { live.Add(-1) }, Feed: func(steps []uint32) {
			for _, i := range steps {
				if step := run.Steps[i]; step.End == cfg.EndEdge && run.Image.Leaves(step) {
					run.Counts[0][i]++
				}
			}
		}}, nil
	}}
}

func TestAModelSeesTheWholeRunWhateverTheMemory(t *testing.T) {
	var rows [][]string
	for _, memory := range []int64{0, 1} {
		var live, most atomic.Int64
		p := plan(t, three, queens, graphs, "icache=512:1:16,1K:2:32", "seed=1,2")
		p.PerFunction, p.LayoutMemory = true, memory
		require.NoError(t, p.SetModels([]cost.Model{leaving(&live, &most)}))
		outcome := run(t, p)
		for _, row := range outcome.Rows {
			want := map[string]string{queens: row.Text(result.Taken), graphs: ""}[row.Text(result.Program)]
			require.Equal(t, want, row.Text(outcome.Columns.Find("left")))
		}
		assert.Equal(t, memory == 1, most.Load() == 1, "%d simulators at once", most.Load())
		rows = append(rows, keys(outcome))
	}
	assert.Equal(t, rows[0], rows[1])
}

func TestProcessorsCountTogetherAsAlone(t *testing.T) {
	withCopies, names := []sched.Scheduler{sched.Superblock(), sched.Hot()}, []string{"zen3", "skylake", "sifive-e31", "cachegrind"}
	for _, perFunction := range []bool{false, true} {
		rows := func(processors string) []string {
			p := plan(t, withCopies, queens, "cpu="+processors)
			p.PerFunction = perFunction
			outcome := run(t, p)
			require.Empty(t, outcome.Failures)
			return keys(outcome)
		}
		var alone []string
		for _, name := range names {
			alone = append(alone, rows(name)...)
		}
		assert.ElementsMatch(t, alone, rows(strings.Join(names, ",")))
	}
}

func TestAFaultyModelFailsRowsAndNothingElse(t *testing.T) {
	for want, simulate := range map[string]func(*cost.Run) (cost.Simulator, error){
		"model m: no": func(*cost.Run) (cost.Simulator, error) { return cost.Simulator{}, errors.New("no") },
		"model m: panic: oops": func(*cost.Run) (cost.Simulator, error) {
			return cost.Simulator{Feed: func([]uint32) { panic("oops") }}, nil
		},
		"model m: x is negative, or over 2^63-1": func(run *cost.Run) (cost.Simulator, error) {
			return cost.Simulator{Feed: func([]uint32) { run.Counts[0][0]-- }}, nil
		},
	} {
		p := plan(t, three[:1], queens, graphs)
		require.NoError(t, p.SetModels([]cost.Model{{Name: "m", Metrics: []cost.Metric{{Name: "x"}}, New: simulate}}))
		outcome := run(t, p)
		assert.Equal(t, want, outcome.Rows[0].Text(result.Status))
		assert.False(t, outcome.Rows[0].Has(result.Taken) || outcome.Rows[1].Failed())
	}
	assert.ErrorContains(t, new(study.Plan).SetModels([]cost.Model{cost.Geometry{}.Model()}), "already taken")
}

func TestShardsInOrderAreTheWhole(t *testing.T) {
	words := []string{queens, graphs, "saves=caller,callee", "seed=1,2"}
	want := keys(run(t, plan(t, three, words...)))
	for _, shards := range []int{1, 4, 7, 18} {
		var got []string
		for shard := range shards {
			p := plan(t, three, words...)
			p.Shard, p.Shards = shard+1, shards
			part := keys(run(t, p))
			require.NotEmpty(t, part)
			got = append(got, part...)
		}
		assert.Equal(t, want, got, shards)
	}
	p := plan(t, three, words...)
	p.Shard, p.Shards = 1, 19
	assert.ErrorContains(t, p.Check(), "18 layouts, too few")
}

func resuming(t *testing.T, p *study.Plan, path string) *study.Plan {
	var err error
	p.Journal, err = journal.Open(path, true)
	require.NoError(t, err)
	p.Describe, p.LayoutMemory = func(d result.Detail) []byte { return fmt.Append(nil, d.Program, len(d.Layouts)) }, 1
	return p
}

// A crash or a full disk leaves some prefix of the journal.
func TestResumingFromAnyPrefixGivesTheSameRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	fresh := func() *study.Plan { return resuming(t, plan(t, three, queens, graphs, "seed=1,2"), path) }
	want := run(t, fresh())
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	reused := 0
	for part := range 12 {
		require.NoError(t, os.WriteFile(path, whole[:5+(len(whole)-5)*part/11], 0o666))
		got := run(t, fresh())
		assert.Equal(t, keys(want), keys(got))
		assert.Equal(t, want.Descriptions, got.Descriptions)
		assert.GreaterOrEqual(t, got.Reused, reused)
		reused = got.Reused
		assert.Equal(t, 12, run(t, fresh()).Reused, "the journal is whole again")
	}
	assert.Equal(t, 12, reused)
}

func TestNothingChangedIsReused(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o666)) }
	require.NoError(t, os.Mkdir("inputs", 0o777))
	write("p.tig", "printi(1)")
	words := []string{"p.tig"}
	var adjust func(*study.Plan)
	for i, change := range []func(){
		func() { adjust = func(*study.Plan) {} },
		func() { write("p.tig", "printi(2)") },
		func() { write("inputs/p.train.in", "a") },
		func() { write("inputs/p.train.in", "b") },
		func() { words = append(words, "miss-cost=3") },
		func() { words = append(words, "regs=7") },
		func() { words = append(words, "seed=7") },
		func() { adjust = func(p *study.Plan) { p.PerFunction = true } },
		func() { adjust = func(p *study.Plan) { p.Inputs.Key = "other flags" } },
		func() { source.ExecutableSum = func() string { return "another executable" } },
	} {
		change()
		for _, want := range []int{0, 3} {
			p := resuming(t, plan(t, three, words...), "journal")
			adjust(p)
			assert.Equal(t, want, run(t, p).Reused, "change %d", i)
		}
	}
}

func TestAFileThatChangesUnderTheStudyFailsItsRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.tig")
	require.NoError(t, os.WriteFile(path, []byte("printi(1)"), 0o666))
	editing := sched.Scheduler{Name: "editing", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		traces, _ := sched.Source().Func(in)
		return traces, os.WriteFile(path, []byte("printi(2)"), 0o666)
	}}
	p := plan(t, []sched.Scheduler{editing}, path, "regs=7,8")
	p.Timed = true // one job after the other
	outcome := run(t, p)
	assert.False(t, outcome.Rows[0].Failed())
	assert.Contains(t, outcome.Rows[1].Text(result.Status), "changed while the study ran")
}

func TestAJournalThatCannotBeWrittenEndsTheStudy(t *testing.T) {
	p := resuming(t, plan(t, three, queens), filepath.Join(t.TempDir(), "missing", "journal"))
	_, err := p.Run(context.Background(), func(int, int) {})
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestAVastSweepIsRefusedAtOnce(t *testing.T) {
	var values []string
	for i := range 1000 {
		values = append(values, fmt.Sprint(i))
	}
	list := strings.Join(values, ",")
	assert.ErrorContains(t, plan(t, three, queens, "seed="+list, "miss-cost="+list, "taken-cost="+list).Check(), "3000000000 combinations")
}

func TestAGivenLayoutMeasuresAsItDoesInAPlan(t *testing.T) {
	for _, file := range []string{queens, graphs, "../source/recording/testdata/tiny.rec"} {
		var live, most atomic.Int64
		models := []cost.Model{leaving(&live, &most)}
		p := plan(t, []sched.Scheduler{sched.Superblock()}, file, "icache=512:1:16,1K:2:32")
		require.NoError(t, p.SetModels(models))
		want := run(t, p)
		require.Empty(t, want.Failures)

		v := p.Sweep.First(p.Files[0].Traits())
		s, err := source.Load(t.Context(), p.Files[0], v, source.Inputs{})
		require.NoError(t, err)
		profiled, err := s.Train(t.Context(), v.On, p.Specs...)
		require.NoError(t, err)
		laid, err := s.Layout(p.Specs[0], profiled, v)
		require.NoError(t, err)
		rows, err := study.Measure(t.Context(), s, laid, p.Sweep, models)
		require.NoError(t, err)
		require.Len(t, rows, len(want.Rows))
		columns := want.Columns.Where(func(c *result.Column) bool { return c != result.Sched && c != result.Train })
		for i := range rows {
			assert.Equal(t, want.Rows[i].Key(columns), rows[i].Key(columns))
		}

		laid.Layout = laid.Layout[1:]
		_, err = study.Measure(t.Context(), s, laid, p.Sweep, models)
		assert.Error(t, err, "a block is missing")
	}
}
