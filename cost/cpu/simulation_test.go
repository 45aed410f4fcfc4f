package cpu_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A workload is a run of made-up functions, with their blocks in part shuffled.
type workload struct {
	image *cost.Image
	steps []cfg.Step
	run   []uint32
}

const blocksEach = 12

// newWorkload has loops, biased and even branches, indirect jumps, deep calls, and steps that are empty or long.
// A block has a step up to its call, if it makes one, and one for each way out.
func newWorkload(t testing.TB, r *rand.Rand, functions, length int) *workload {
	type block struct {
		call, callee int // a step and a function; the step is None if there is no call
		exits, next  []int
		odds         int // against any exit but the first
	}
	w, program, blocks := &workload{}, &cfg.Program{JumpSize: 4}, make([][blocksEach]block, functions)
	add := func(s cfg.Step) int {
		w.steps = append(w.steps, s)
		return len(w.steps) - 1
	}
	var layout cfg.Layout
	for f := range functions {
		var sizes []cfg.Block
		var edges []cfg.Edge
		for i := range blocksEach {
			size, offset := 4+4*r.IntN([]int{1, 4, 8, 8, 8, 8, 8, 40}[r.IntN(8)]), 0
			b := block{call: cfg.None, callee: r.IntN(1 + r.IntN(functions)), odds: []int{2, 5, 100, 100, 100, 1 << 30}[r.IntN(6)]}
			if size > 4 && r.IntN(8) == 0 {
				offset = size - 4
				b.call = add(cfg.Step{Func: f, Block: i, Size: offset, End: cfg.EndCall, Transfer: []cfg.Transfer{cfg.DirectCall, cfg.IndirectCall}[r.IntN(2)]})
			}
			if i+1 == blocksEach {
				b.exits = []int{add(cfg.Step{Func: f, Block: i, Offset: offset, Size: size - offset, End: cfg.EndReturn})}
			} else {
				b.next = slices.Compact([]int{i + 1, 1 + r.IntN(blocksEach-1)}[:min(2, 1+r.IntN(4))])
			}
			sizes = append(sizes, cfg.Block{Size: size, Indirect: len(b.next) == 2 && r.IntN(12) == 0})
			for _, to := range b.next {
				s := cfg.Step{Func: f, Block: i, Offset: offset, Size: size - offset, Edge: len(edges)}
				b.exits, edges = append(b.exits, add(s)), append(edges, cfg.Edge{From: i, To: to})
			}
			blocks[f][i], layout = b, append(layout, cfg.Slot{Func: f, Block: i})
		}
		own := layout[len(layout)-blocksEach+1:][:r.IntN(blocksEach)]
		r.Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
		g, err := cfg.NewGraph("f", sizes, edges)
		require.NoError(t, err)
		program.Funcs = append(program.Funcs, g)
	}
	w.image = cost.Place(program, layout, nil)

	var call func(f, depth int)
	call = func(f, depth int) {
		for i := 0; len(w.run) < length; {
			b, way := &blocks[f][i], 0
			if b.call != cfg.None {
				if w.run = append(w.run, uint32(b.call)); depth < 40 && r.IntN(3) > 0 { // or else it is like a built-in
					call(b.callee, depth+1)
				}
			}
			if r.IntN(b.odds) == 0 {
				way = len(b.exits) - 1
			}
			if w.run = append(w.run, uint32(b.exits[way])); b.next == nil {
				return
			}
			i = b.next[way]
		}
	}
	for len(w.run) < length {
		f := r.IntN(1 + r.IntN(functions))
		for range 1 + r.IntN(20) {
			call(f, 0)
		}
	}
	w.run = w.run[:length]
	return w
}

// smallProcessor draws from few values, so that several have some structures alike.
func smallProcessor(t *testing.T, r *rand.Rand) *cpu.Processor {
	pick := func(values ...int) int { return values[r.IntN(len(values))] }
	table := func(sets ...int) cpu.Table {
		ways := pick(1, 6, 16, 20)
		return cpu.Table{Entries: pick(sets...) * ways, Ways: ways}
	}
	p := zen3(t)
	p.FetchBytes, p.WindowBytes, p.LineBytes, p.PageBytes, p.RunAhead = pick(4, 32), pick(8, 32), pick(32, 64), pick(64, 256), pick(0, 1, 4, 1000)
	p.FastBTB, p.BTB, p.OpCache, p.L1, p.L2 = table(0, 1, 2), table(1, 3, 16), table(0, 2), table(1, 3), table(0, 4)
	if p.ITLB, p.SecondTLB = table(0, 1), table(0, 2); p.ITLB.Entries == 0 {
		p.SecondTLB = cpu.Table{}
	}
	p.Predictor = cpu.Predictor{
		Kind: []string{"tagged", "cachegrind"}[pick(0, 0, 0, 1)], Counters: pick(1, 64), Tagged: pick(4, 256), Indirect: pick(0, 16), ReturnStack: pick(0, 1, 6),
		Histories: [][]int{nil, {2}, {1, 4, 9}, {1, 4, 9}, {2, 3, 5, 64, 128}}[r.IntN(5)],
	}
	return p
}

func presets(t testing.TB) (all []*cpu.Processor) {
	for _, name := range cpu.Presets() {
		p, err := cpu.Load(name)
		require.NoError(t, err)
		all = append(all, p)
	}
	return all
}

func TestASimulationEqualsEachProcessorsTwin(t *testing.T) {
	const batch = 1 << 16
	happened := map[string]bool{}
	for seed, length := range slices.Concat([]int{batch + 500, 0, 1, batch, batch + 1, 2*batch + 500}, slices.Repeat([]int{2000}, 30)) {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		processors, functions := presets(t), 2000
		if seed > 0 {
			functions = 5 + r.IntN(30)
			for i := range processors {
				processors[i] = smallProcessor(t, r)
			}
		}
		w := newWorkload(t, r, functions, length)
		byStep, err := cpu.NewSimulation(w.image, w.steps, cpu.ByStep, processors...)
		require.NoError(t, err)
		inTotal, err := cpu.NewSimulation(w.image, w.steps, cpu.InTotal, processors...)
		require.NoError(t, err)
		for steps := range slices.Chunk(w.run, 1+r.IntN(1+length)) {
			byStep.Feed(steps)
		}
		inTotal.Feed(w.run)
		for nth, p := range processors {
			want, got, totals := slowCounts(p, w.image, w.steps, w.run), byStep.Counts(nth), inTotal.Counts(nth)
			for i, metric := range cpu.Metrics() {
				if counts, isEvent := want[metric.Name]; isEvent {
					require.Equal(t, counts, got[i], "seed %d, %s of %+v", seed, metric.Name, *p)
				} else if metric.Name == "back_end_cycles" {
					require.InDelta(t, float64(sum(want["instructions"]))*p.Cycles["instructions"], sum(got[i]), 1)
				}
				require.Equal(t, []int64{sum(got[i])}, totals[i], "seed %d, %s", seed, metric.Name)
				happened[metric.Name] = happened[metric.Name] || totals[i][0] > 0
			}
		}
	}
	for name, has := range happened {
		require.True(t, has, "no run has %s", name)
	}
}

func sum(counts []int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

// BenchmarkSimulation times each preset, and all together, on about a megabyte of code.
func BenchmarkSimulation(b *testing.B) {
	w := newWorkload(b, rand.New(rand.NewPCG(1, 0)), 4000, 1<<22)
	time := func(name string, detail cpu.Detail, processors ...*cpu.Processor) {
		b.Run(name, func(b *testing.B) {
			s, err := cpu.NewSimulation(w.image, w.steps, detail, processors...)
			require.NoError(b, err)
			for b.Loop() {
				s.Feed(w.run)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(w.run)), "ns/step")
		})
	}
	for _, p := range presets(b) {
		time(p.String(), cpu.InTotal, p)
	}
	time("all", cpu.InTotal, presets(b)...)
	time("all-by-step", cpu.ByStep, presets(b)...)
}

// BenchmarkNewSimulation times what a search pays for each layout before its first step.
func BenchmarkNewSimulation(b *testing.B) {
	w, p := newWorkload(b, rand.New(rand.NewPCG(1, 0)), 4000, 0), zen3(b)
	for b.Loop() {
		_, err := cpu.NewSimulation(w.image, w.steps, cpu.InTotal, p)
		require.NoError(b, err)
	}
}
