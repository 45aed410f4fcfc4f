package cfg_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

func BenchmarkLoops(b *testing.B)      { benchmarkShapes(b, func(g *cfg.Graph) { g.Loops() }) }
func BenchmarkDominators(b *testing.B) { benchmarkShapes(b, func(g *cfg.Graph) { g.Dominators() }) }

// benchmarkShapes reports the best time for 200,000 blocks, and its ratio to
// the time for 20,000. The small graph runs ten times a round, so that both
// sizes are as exposed to interruptions and to the garbage collector.
func benchmarkShapes(b *testing.B, analyse func(*cfg.Graph)) {
	run := func(name string, shape func(blocks int) *cfg.Graph) {
		b.Run(name, func(b *testing.B) {
			graphs, repeats := [2]*cfg.Graph{shape(20_000), shape(200_000)}, [2]int{10, 1}
			var times [2][]float64
			for b.Loop() {
				for i, g := range graphs {
					runtime.GC()
					start := time.Now()
					for range repeats[i] {
						analyse(g)
					}
					times[i] = append(times[i], float64(time.Since(start))/float64(repeats[i]))
				}
			}
			b.ReportMetric(slices.Min(times[1]), "ns/op")
			b.ReportMetric(slices.Min(times[1])/slices.Min(times[0]), "time-ratio")
		})
	}
	for _, shape := range graphgen.Shapes() {
		run(shape.Name, func(blocks int) *cfg.Graph { return shape.Make(blocks).Graph })
	}
	run("mixed-switch", mixedSwitch)
}

// mixedSwitch has cases that return, and then as many that fall into the next case.
func mixedSwitch(blocks int) *cfg.Graph {
	var edges []graphgen.Edge
	for b := int64(1); b < int64(blocks); b++ {
		edges = append(edges, graphgen.Edge{0, b, 0})
		if b > int64(blocks/2) {
			edges = append(edges, graphgen.Edge{b - 1, b, 0})
		}
	}
	return graphgen.New("f", blocks, edges...).Graph
}
