package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// An instruction is a stretch of 4-byte instructions at an address, by how it ends.
type instruction struct {
	address, size int
	transfer      cfg.Transfer
}

func one(address int, transfer cfg.Transfer) instruction { return instruction{address, 4, transfer} }

// simulate returns the model's totals for a run.
func simulate(t *testing.T, p *cpu.Processor, trace []instruction) map[string]int64 {
	g, err := cfg.NewGraph("f", []cfg.Block{{Size: 1 << 24}}, nil)
	require.NoError(t, err)
	run := &cost.Run{Image: cost.Place(&cfg.Program{Funcs: []*cfg.Graph{g}}, cfg.Layout{{}}, nil)}
	var steps []uint32
	numbers := map[instruction]int{}
	for _, in := range trace {
		if numbers[in] == 0 {
			run.Steps = append(run.Steps, cfg.Step{Offset: in.address, Size: in.size, End: cfg.EndOther, Transfer: in.transfer})
			numbers[in] = len(run.Steps)
		}
		steps = append(steps, uint32(numbers[in]-1))
	}
	for range cpu.Metrics() {
		run.Counts = append(run.Counts, make([]int64, len(run.Steps)))
	}
	simulator, err := p.Model().New(run)
	require.NoError(t, err)
	simulator.Feed(steps)
	simulator.Finish()
	totals := map[string]int64{}
	for i, metric := range cpu.Metrics() {
		for _, n := range run.Counts[i] {
			totals[metric.Name] += n
		}
	}
	return totals
}

func zen3(t testing.TB) *cpu.Processor {
	p, err := cpu.Load("zen3")
	require.NoError(t, err)
	return p
}

// ring is so many jumps, each to the next, so far apart.
func ring(jumps, apart int) (trace []instruction) {
	for i := range jumps {
		trace = append(trace, one(i*apart, cfg.DirectJump))
	}
	return trace
}

func TestCachesAndTLBsEqualPlainCaches(t *testing.T) {
	p := zen3(t)
	p.OpCache, p.L1, p.L2 = cpu.Table{Entries: 6, Ways: 2}, cpu.Table{Entries: 8, Ways: 4}, cpu.Table{Entries: 24, Ways: 2}
	p.PageBytes, p.ITLB, p.SecondTLB = 256, cpu.Table{Entries: 3, Ways: 3}, cpu.Table{Entries: 8, Ways: 2}
	plain := func(table cpu.Table, bytes int) *cost.Cache {
		c, err := cost.NewCache(cost.Geometry{Size: table.Entries * bytes, Ways: table.Ways, Line: bytes})
		require.NoError(t, err)
		return c
	}
	ops, l1, l2, itlb, second := plain(p.OpCache, 32), plain(p.L1, 64), plain(p.L2, 64), plain(p.ITLB, 256), plain(p.SecondTLB, 256)
	r := rand.New(rand.NewPCG(1, 1))
	var trace []instruction
	var blocks int64
	pages := map[uint64]bool{}
	for range 5000 {
		in := instruction{4 * r.IntN(1+r.IntN(1000)), 4 + 4*r.IntN(40), cfg.DirectJump}
		for at := uint64(in.address); at < uint64(in.address+in.size); at += 4 {
			_ = ops.Fetch(at, 4) && l1.Fetch(at, 4) && l2.Fetch(at, 4)
			_ = itlb.Fetch(at, 4) && second.Fetch(at, 4)
			if pages[at/256] = true; at == uint64(in.address) || at%64 == 0 {
				blocks++
			}
		}
		trace = append(trace, in)
	}
	got := simulate(t, p, trace)
	assert.Equal(t, []int64{ops.Misses, l1.Misses, l2.Misses, itlb.Misses, second.Misses, int64(len(pages)), blocks, 5000}, []int64{
		got["op_cache_misses"], got["hidden_l1_misses"] + got["exposed_l1_misses"], got["l2_misses"], got["itlb_misses"], got["page_walks"], got["pages"],
		got["fetch_blocks"], got["taken_branches"],
	})
}

func TestVeryLongStepsComeInSmallerBatches(t *testing.T) {
	const size, runs = 1 << 22, 70
	got := simulate(t, zen3(t), slices.Repeat([]instruction{{0, size, cfg.DirectJump}}, runs))
	assert.Equal(t, []int64{runs * size / 32, runs * size / 64, runs, 1}, []int64{got["op_cache_misses"], got["l2_misses"], got["taken_branches"], got["btb_misses"]})
}

func TestBTBLevels(t *testing.T) {
	p := zen3(t)
	p.FastBTB, p.BTB = cpu.Table{Entries: 4, Ways: 4}, cpu.Table{Entries: 8, Ways: 8}
	for jumps, want := range map[int][2]int64{4: {4, 0}, 8: {8, 72}, 9: {90, 0}} {
		got := simulate(t, p, slices.Repeat(ring(jumps, 16), 10))
		assert.Equal(t, want, [2]int64{got["btb_misses"], got["slow_btb_hits"]}, "a ring of %d", jumps)
	}
	var neverTaken []instruction
	for i := range 100 {
		neverTaken = append(neverTaken, one(4*i, cfg.NotTaken))
	}
	got := simulate(t, p, slices.Repeat(append(neverTaken, one(400, cfg.DirectJump)), 10))
	assert.Equal(t, [2]int64{1, 0}, [2]int64{got["btb_misses"], got["cond_misses"]}, "a branch that is never taken needs no entry")
}

func TestDirectionsAreLearnedFromHistory(t *testing.T) {
	taken, passed := []instruction{one(0, cfg.Taken), one(64, cfg.DirectJump)}, []instruction{one(0, cfg.NotTaken), one(4, cfg.DirectJump)}
	p, pattern := zen3(t), slices.Repeat(slices.Concat(taken, taken, passed), 1000)
	assert.Less(t, simulate(t, p, pattern)["cond_misses"], int64(10))
	r := rand.New(rand.NewPCG(1, 1))
	var coin []instruction
	for range 4000 {
		coin = append(coin, [][]instruction{taken, passed}[r.IntN(2)]...)
	}
	assert.InDelta(t, 2000, simulate(t, p, coin)["cond_misses"], 150)
	p.Predictor.Histories = nil
	assert.EqualValues(t, 1000, simulate(t, p, pattern)["cond_misses"], "counters alone miss each third")
}

func TestIndirectTargetsAreLearnedFromHistory(t *testing.T) {
	p := zen3(t)
	trace := slices.Repeat([]instruction{one(0, cfg.IndirectJump), one(64, cfg.DirectJump), one(0, cfg.IndirectJump), one(128, cfg.DirectJump)}, 500)
	assert.Less(t, simulate(t, p, trace)["indirect_misses"], int64(10))
	p.Predictor.Indirect = 0
	assert.EqualValues(t, 1000, simulate(t, p, trace)["indirect_misses"], "the last target is always wrong")
}

func TestTheReturnStackForgetsItsOldest(t *testing.T) {
	var trace []instruction
	const depth = 40
	for i := range depth {
		trace = append(trace, one(64*i, cfg.DirectCall))
	}
	trace = append(trace, one(64*depth, cfg.Return))
	for i := depth - 1; i >= 0; i-- {
		trace = append(trace, one(64*i+4, cfg.Return))
	}
	assert.EqualValues(t, depth-32, simulate(t, zen3(t), trace)["return_misses"])
}

func TestPrefetchHidesMissesOnceThePredictorHasALead(t *testing.T) {
	p := zen3(t)
	p.OpCache, p.L1 = cpu.Table{}, cpu.Table{Entries: 2, Ways: 2}
	got := simulate(t, p, slices.Repeat(ring(10, 64), 10))
	// Each jump of the first round misses the BTB, and 4 more blocks pass before the lead is enough.
	assert.Equal(t, [2]int64{10 + 4, 86}, [2]int64{got["exposed_l1_misses"], got["hidden_l1_misses"]})
	p.RunAhead = 0
	assert.Zero(t, simulate(t, p, slices.Repeat(ring(10, 64), 10))["hidden_l1_misses"])
}

func TestCyclesAreTheEventsAtTheirCosts(t *testing.T) {
	p := zen3(t)
	p.Cycles = map[string]float64{"instructions": 0.25, "btb_misses": 7, "pages": 100}
	got := simulate(t, p, slices.Repeat(ring(3, 4096), 4))
	assert.Equal(t, []int64{3, 21, 300, 324}, []int64{got["back_end_cycles"], got["btb_cycles"], got["tlb_cycles"], got["cpu_cycles"]})
}

func TestEachPresetSurvivesCopyingAndWriting(t *testing.T) {
	for _, name := range cpu.Presets() {
		preset, err := cpu.Load(name)
		require.NoError(t, err)
		assert.Equal(t, name, preset.String())
		assert.NotEmpty(t, preset.Checked, name)
		text, _ := cpu.Text(name)
		var written strings.Builder
		require.NoError(t, preset.Write(&written))
		var names []string
		for _, text := range []string{text, written.String(), "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "page_bytes = 4096", "page_bytes = 8192", 1)} {
			path := filepath.Join(t.TempDir(), "mine.toml")
			require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
			p, err := cpu.Load(path)
			require.NoError(t, err, text)
			assert.NotZero(t, simulate(t, p, ring(3, 64))["cpu_cycles"])
			names = append(names, p.String())
		}
		assert.Len(t, slices.Compact(names), 2, "only a changed figure changes the name: %v", names)
	}
}

func TestOnlySizesDecideTheEvents(t *testing.T) {
	text, _ := cpu.Text("zen3")
	for change, want := range map[[2]string]bool{{"pages = 2000", "pages = 1"}: true, {"run_ahead = 4", "run_ahead = 5"}: false} {
		p, err := cpu.Parse("p.toml", strings.Replace(text, change[0], change[1], 1))
		require.NoError(t, err)
		assert.Equal(t, []bool{want, want, false}, []bool{p.CountsLike("zen3"), zen3(t).CountsLike(p.String()), p.CountsLike("zen4")}, change)
	}
}

func TestAFaultyFileIsRefusedByLine(t *testing.T) {
	text, _ := cpu.Text("zen3")
	for _, test := range [][3]string{
		{"run_ahead =", "runahead =", "runahead is unknown"},
		{"line_bytes = 64", "line_bytes = 48", "line_bytes must be a power of two"},
		{"l1 = { entries = 512", "l1 = { entries = 513", "l1 must have"},
		{"\npages =", "\npage =", "cycles.page is no event"},
		{"itlb = { entries = 64, ways = 64 }\nsecond_tlb", "second_tlb", "second_tlb needs an itlb"},
		{"format = 1", "format = 2", "format must be 1"},
		{"return_stack = 32", "return_stack = 3 2", ""},
	} {
		line := 1 + strings.Count(text[:strings.Index(text, test[0])+1], "\n")
		_, err := cpu.Parse("p.toml", strings.Replace(text, test[0], test[1], 1))
		assert.ErrorContains(t, err, fmt.Sprintf("p.toml:%d: %s", line, test[2]))
	}
}

func Example() {
	p, err := cpu.Load("neoverse-n1")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(p.L1.Entries*p.LineBytes, p.Model().Metrics[0].Name)
	// Output: 65536 cpu_cycles
}
