package profile

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
)

func TestRealGraphsRoundTrip(t *testing.T) {
	data, err := os.ReadFile("../bench/cfg/lua.jsonl")
	require.NoError(t, err)
	p, counts := mustRead(t, string(data))
	again, countsAgain := mustRead(t, written(t, p, counts))
	assert.Equal(t, p, again)
	assert.Equal(t, counts, countsAgain)
}

func TestWriteRefusesWhatWouldReadBackChanged(t *testing.T) {
	for want, spoil := range map[string]func(*cfg.Graph, *cfg.Counts){
		"the counts do not match the graph":          func(_ *cfg.Graph, c *cfg.Counts) { c.Edges = nil },
		"the name is not UTF-8":                      func(g *cfg.Graph, _ *cfg.Counts) { g.Name = "\xff" },
		"edge 0 -> 2 enters a landing pad":           func(g *cfg.Graph, _ *cfg.Counts) { g.Blocks[2].Pad = true },
		"unwind 1 -> 3 does not enter a landing pad": func(g *cfg.Graph, _ *cfg.Counts) { g.Blocks[3].Pad = false },
	} {
		p, counts := mustRead(t, sample)
		spoil(p.Funcs[0], counts[0])
		var out strings.Builder
		assert.ErrorContains(t, Write(&out, p, counts), want)
		assert.Empty(t, out.String())
	}
}
