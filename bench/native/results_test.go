package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The round is too slow to repeat here, but the page must agree with the CSV that it left.
func TestPublishedResultsBearOutThePage(t *testing.T) {
	var rows []row
	var layouts []layout
	for _, cells := range readCSV(t, "../../results/native/counts.csv") {
		name := cells["layout"]
		l := layout{name: name, ours: name != clangPGO.name && name != clangExtTSP.name, estimated: cells["counts"] == "estimated"}
		if !slices.Contains(layouts, l) {
			layouts = append(layouts, l)
		}
		n := func(column string) uint64 { return number(t, cells[column]) }
		rows = append(rows, row{
			program: cells["program"], input: cells["input"], layout: l, predicted: n("predicted_taken"),
			jumps:        jumps{conditional: n("cond_taken"), direct: n("jumps"), indirect: n("indirect")},
			instructions: n("instructions"), misses: n("icache_misses"),
		})
	}
	require.NotEmpty(t, rows)
	page := read(t, "../../results/native/README.md")
	for _, table := range []string{meansTable(rows, layouts), countsTable(rows, "train"), countsTable(rows, "ref")} {
		assert.Contains(t, page, table)
	}
	for _, r := range rows {
		assert.InDelta(t, measure(counted).ratio(r, rows), measure(predicted).ratio(r, rows), 0.001, r)
		for _, other := range rows {
			if other.program != r.program || other.input != r.input {
				continue
			}
			assert.Equal(t, other.taken()-other.predicted, r.taken()-r.predicted, r)
			if !r.layout.estimated && !other.layout.ours {
				assert.Less(t, r.taken(), other.taken(), r)
			}
		}
	}
}
