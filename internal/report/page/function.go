package page

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A function with more than smallFunction blocks loses those that never ran.
const smallFunction = 24

// A function is what the script draws; assets/draw.js declares the same types.
type function struct {
	graph
	Share   string    `json:"share"` // of the program
	Code    []listing `json:"code,omitempty"`
	Layouts []layout  `json:"layouts"`
}

// A graph's lists are parallel, and hold only the blocks that are kept, in
// reverse post-order, and the edges between them.
type graph struct {
	Blocks  int      `json:"blocks"` // kept or not
	Names   []string `json:"names"`
	Runs    []count  `json:"runs"`
	From    []int    `json:"from"`
	To      []int    `json:"to"`
	Weights []count  `json:"weights"`

	kept, edges []int // their numbers in the cfg.Graph
}

type layout struct {
	Sched  string  `json:"sched"`
	Copied *copied `json:"copied,omitempty"` // if set, the lists below are parallel to its
	Ways   string  `json:"ways"`             // by edge: a letter from [way]
	Place  []int   `json:"place"`            // by block: how many of the function's blocks precede it
	Addr   []int   `json:"addr"`             // as its file would have it
	Size   []int   `json:"size"`
	Trace  []int   `json:"trace"`
	Cells  []int   `json:"cells"` // of the [grid], where the function ran

	Misses []count `json:"misses,omitempty"`
}

func newFunction(d result.Detail, f int, share string, whole grid, in inlining) function {
	g, counts := d.Graphs.Funcs[f], d.Measured[f]
	fn := function{graph: newGraph(g, counts, keptBlocks(g, counts)), Share: share}
	if d.Listings != nil {
		fn.Code = listings(counts, fn.kept, func(blocks []int) []result.Listing { return d.Listings(f, blocks) })
	}
	for l, own := range d.Layouts {
		fn.Layouts = append(fn.Layouts, newLayout(own, f, fn.graph, newCopied(d, l, f, fn.graph, in), whole))
	}
	return fn
}

func newGraph(g *cfg.Graph, counts *cfg.Counts, blocks []int) graph {
	drawn, index := graph{Blocks: len(g.Blocks), From: []int{}, To: []int{}, Weights: []count{}, kept: blocks}, indexOf(blocks, len(g.Blocks))
	for _, b := range blocks {
		drawn.Names, drawn.Runs = append(drawn.Names, g.BlockName(b)), append(drawn.Runs, count(counts.Blocks[b]))
	}
	for e, edge := range g.Edges {
		if from, to := index[edge.From], index[edge.To]; from != cfg.None && to != cfg.None {
			drawn.From, drawn.To = append(drawn.From, from), append(drawn.To, to)
			drawn.edges, drawn.Weights = append(drawn.edges, e), append(drawn.Weights, count(counts.Edges[e]))
		}
	}
	return drawn
}

// indexOf returns the place of each number below n among those kept, or None.
func indexOf(kept []int, n int) []int {
	index := slices.Repeat([]int{cfg.None}, n)
	for i, number := range kept {
		index[number] = i
	}
	return index
}

// keptBlocks includes both ends of each edge with a count, since counts need not obey flow conservation.
func keptBlocks(g *cfg.Graph, counts *cfg.Counts) []int {
	wanted := make([]bool, len(g.Blocks))
	for b := range wanted {
		wanted[b] = b == 0 || counts.Blocks[b] > 0 || len(g.Blocks) <= smallFunction
	}
	for e, edge := range g.Edges {
		if counts.Edges[e] > 0 {
			wanted[edge.From], wanted[edge.To] = true, true
		}
	}
	return inReversePostorder(g, func(b int) bool { return wanted[b] })
}

func inReversePostorder(g *cfg.Graph, isWanted func(b int) bool) (blocks []int) {
	seen := make([]bool, len(g.Blocks))
	keep := func(b int) {
		if !seen[b] && isWanted(b) {
			blocks, seen[b] = append(blocks, b), true
		}
	}
	for _, b := range g.ReversePostorder() {
		keep(b)
	}
	for b := range seen { // those that the entry cannot reach
		keep(b)
	}
	return blocks
}

func newLayout(d result.DetailedLayout, f int, drawn graph, own *copied, whole grid) layout {
	placed, l := d.Image.Blocks[f], layout{Sched: d.Sched, Copied: own, Cells: whole.cellsOf(d, f)}
	if own != nil {
		drawn = own.graph
	}
	blocks, edges := drawn.kept, drawn.edges
	inOrder := slices.SortedFunc(slices.Values(placed), byPosition)
	for _, b := range blocks {
		place, _ := slices.BinarySearchFunc(inOrder, placed[b], byPosition)
		l.Place, l.Trace = append(l.Place, place), append(l.Trace, placed[b].Trace)
		l.Addr, l.Size = append(l.Addr, whole.fileAddress(f, placed[b].Addr)), append(l.Size, placed[b].Size)
	}
	g := d.Image.Program.Funcs[f]
	l.Ways = string(lists.Map(edges, func(e int) byte { return way(placed[g.Edges[e].From].Ending, e) }))
	if d.Misses != nil {
		l.Misses = lists.Map(blocks, func(b int) count { return count(d.Misses[f][b]) })
	}
	return l
}

func byPosition(a, b cost.Placed) int { return cmp.Compare(a.Position, b.Position) }

// way tells how edge e is crossed: by falling through, a branch, a jump, or an indirect jump.
func way(ending cfg.Ending, e int) byte {
	switch e {
	case ending.Fall:
		return 'f'
	case ending.Branch:
		return 'b'
	case ending.Jump:
		return 'j'
	}
	return 'i'
}
