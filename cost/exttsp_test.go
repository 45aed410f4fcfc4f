package cost_test

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/profile"
)

func TestExtTSPOfADiamond(t *testing.T) {
	g, counts := weighted(t, 4, [][3]int{{0, 1, 10}, {0, 2, 90}, {1, 3, 10}, {2, 3, 90}})
	assert.InDelta(t, 114.34375, cost.LLVMExtTSP().Score(g, counts, []int{0, 1, 2, 3}), 1e-9)
	assert.InDelta(t, 186.41875, cost.LLVMExtTSP().Score(g, counts, []int{0, 2, 3, 1}), 1e-9)
}

func TestExtTSPCountsASelfEdgeAsASuccessor(t *testing.T) {
	g, counts := weighted(t, 2, [][3]int{{0, 0, 1000}, {0, 1, 1}})
	assert.InDelta(t, 1000*0.1*(1-16.0/640)+1, cost.LLVMExtTSP().Score(g, counts, []int{0, 1}), 1e-9)
}

func TestExtTSPWeightFadesWithDistance(t *testing.T) {
	for distance, want := range map[int]float64{0: 1.05, 512: 0.05, 1024: 0, 5000: 0, -320: 0.05, -640: 0, -641: 0} {
		assert.InDelta(t, want, cost.LLVMExtTSP().Weight(distance, false), 1e-12, "distance %d", distance)
	}
}

func TestRealGraphsMatchTheirReferenceValues(t *testing.T) {
	for _, name := range []string{"bzip2", "duktape", "lua"} {
		t.Run(name, func(t *testing.T) {
			p, counts, err := profile.Read(name, open(t, "../bench/cfg/"+name+".jsonl"))
			require.NoError(t, err)
			rows, err := csv.NewReader(open(t, "../bench/cfg/"+name+".ref.csv")).ReadAll()
			require.NoError(t, err)
			require.Len(t, rows[1:], len(p.Funcs))

			var layout cfg.Layout
			for f, g := range p.Funcs {
				order := make(cfg.Trace, len(g.Blocks))
				for b := range order {
					order[b] = b
				}
				layout = layout.Append(f, []cfg.Trace{order})
			}
			im, orders := cost.Place(p, layout, counts), layout.Orders(p)
			for f, g := range p.Funcs {
				reference := func(column string) float64 {
					value, err := strconv.ParseFloat(rows[f+1][slices.Index(rows[0], column)], 64)
					require.NoError(t, err)
					return value
				}
				require.Equal(t, rows[f+1][0], g.Name)
				score, branches := reference("given_exttsp"), im.Branches(f, counts[f])
				assert.InDelta(t, score, cost.LLVMExtTSP().Score(g, counts[f], orders[f]), 1e-6*max(1, score), g.Name)
				assert.Equal(t, int64(reference("transfers")), branches.Transfers(), g.Name)
				assert.GreaterOrEqual(t, branches.Taken(), int64(reference("optimal_taken")), g.Name)
				assert.Equal(t, branches.Taken(), cost.Taken(g, counts[f], orders[f]), g.Name)
			}
		})
	}
}

func open(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}
