package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/tidwall/gjson"

	"github.com/tracesched/tracesched/cfg"
)

// The limits keep every address within a function exact, even as a float.
const (
	maxBlocks    = 2_000_000
	maxBlockSize = min(1<<32-1, math.MaxInt)
)

// A decoder turns JSON objects into functions, and holds the file's totals.
type decoder struct{ blocks, edges, unwinds, calls total }

// A draft is a function that is being decoded.
type draft struct {
	blocks         []cfg.Block
	edges, unwinds weightedEdges
	counts         *cfg.Counts
}

func (d *decoder) function(object gjson.Result) (*cfg.Graph, *cfg.Counts, error) {
	var v [4]gjson.Result
	if err := fields(object, []string{"name", "blocks", "edges", "calls"}, v[:]); err != nil {
		return nil, nil, err
	}
	name, err := text("name", v[0])
	if err != nil {
		return nil, nil, err
	}
	if name == "" {
		return nil, nil, errors.New("the function's name is empty")
	}
	f, err := d.body(v[1], v[2], v[3])
	if err != nil {
		return nil, nil, fmt.Errorf("function %q: %w", name, err)
	}
	var edges, unwinds []cfg.Edge
	edges, f.counts.Edges = f.edges.merged()
	unwinds, f.counts.Unwinds = f.unwinds.merged()
	g, err := cfg.NewGraph(name, f.blocks, edges)
	if err != nil {
		return nil, nil, err
	}
	g.Unwinds = unwinds
	return g, f.counts, nil
}

func (d *decoder) body(blocks, edges, calls gjson.Result) (*draft, error) {
	f := &draft{counts: &cfg.Counts{}}
	n := length(blocks)
	if n > maxBlocks {
		return nil, fmt.Errorf("it has %d blocks: the limit is %d", n, maxBlocks)
	}
	f.blocks, f.counts.Blocks = make([]cfg.Block, 0, n), make([]int64, 0, n)
	if err := each(blocks, "blocks", "block", func(v gjson.Result) error { return d.block(f, v) }); err != nil {
		return nil, err
	}
	if n == 0 {
		return nil, errors.New("it has no blocks")
	}
	// With several blocks, a missing list is more likely a misspelt key than no edges.
	if edges.Exists() || n > 1 {
		f.edges = make(weightedEdges, 0, length(edges))
		if err := each(edges, "edges", "edge", func(v gjson.Result) error { return d.edge(f, v) }); err != nil {
			return nil, err
		}
	}
	if !calls.Exists() {
		return f, nil
	}
	return f, each(calls, "calls", "call", func(v gjson.Result) error { return d.call(f, v) })
}

func length(array gjson.Result) int {
	if !array.IsArray() {
		return 0
	}
	return int(array.Get("#").Int())
}

func (d *decoder) block(f *draft, object gjson.Result) error {
	var v [6]gjson.Result
	if err := fields(object, []string{"size", "count", "indirect", "pad", "label", "id"}, v[:]); err != nil {
		return err
	}
	size, sizeErr := whole("size", v[0], maxBlockSize)
	count, countErr := d.blocks.count(v[1])
	indirect, indirectErr := flag("indirect", v[2])
	pad, padErr := flag("pad", v[3])
	b := cfg.Block{Size: int(size), Indirect: indirect, Pad: pad, HasID: v[5].Exists()}
	var labelErr, idErr error
	if v[4].Exists() {
		b.Label, labelErr = text("label", v[4])
	}
	if b.HasID {
		var id int64
		id, idErr = whole("id", v[5], math.MaxInt)
		b.ID = int(id)
	}
	f.blocks, f.counts.Blocks = append(f.blocks, b), append(f.counts.Blocks, count)
	return cmp.Or(sizeErr, countErr, indirectErr, padErr, labelErr, idErr)
}

func (d *decoder) edge(f *draft, array gjson.Result) error {
	v, err := triple(array, "[from, to, count]")
	if err != nil {
		return err
	}
	from, fromErr := f.blockNumber("from", v[0])
	to, toErr := f.blockNumber("to", v[1])
	list, sum := &f.edges, &d.edges
	if f.blocks[to].Pad {
		list, sum = &f.unwinds, &d.unwinds
	}
	count, countErr := sum.count(v[2])
	*list = append(*list, weightedEdge{cfg.Edge{From: from, To: to}, count})
	return cmp.Or(fromErr, toErr, countErr)
}

func (d *decoder) call(f *draft, array gjson.Result) error {
	v, err := triple(array, `[block, "callee", count]`)
	if err != nil {
		return err
	}
	block, blockErr := f.blockNumber("block", v[0])
	callee, calleeErr := text("callee", v[1])
	count, countErr := d.calls.count(v[2])
	f.counts.Calls = append(f.counts.Calls, cfg.Call{Block: block, Callee: callee, Count: count})
	return cmp.Or(blockErr, calleeErr, countErr)
}

func (f *draft) blockNumber(what string, v gjson.Result) (int, error) {
	last := int64(len(f.blocks) - 1)
	b, err := whole(what, v, last)
	if err != nil {
		return 0, wrongValue(what, v, fmt.Sprintf("a block, and the blocks are 0 to %d", last))
	}
	return int(b), nil
}

type weightedEdge struct {
	cfg.Edge
	count int64
}

type weightedEdges []weightedEdge

// merged adds up parallel edges in the place of the first.
func (list weightedEdges) merged() ([]cfg.Edge, []int64) {
	counts := make([]int64, 0, len(list))
	if len(list) == 0 {
		return nil, counts
	}
	edges := make([]cfg.Edge, 0, len(list))
	index := make(map[cfg.Edge]int, len(list))
	for _, e := range list {
		if first, ok := index[e.Edge]; ok {
			counts[first] += e.count
			continue
		}
		index[e.Edge] = len(edges)
		edges, counts = append(edges, e.Edge), append(counts, e.count)
	}
	return edges, counts
}
