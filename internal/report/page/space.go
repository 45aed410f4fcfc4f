package page

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/result"
)

const maxColumns, maxRows, leastCellBytes, hottestLevel = 128, 64, 4, 7

// A grid cuts a program's addresses into equal cells, in rows. It is the same under every layout, so that their maps compare.
type grid struct {
	CellBytes int      `json:"cell_bytes"`
	Columns   int      `json:"columns"`
	Regions   []region `json:"regions"`

	regionOf []int // by function
}

// A region is an object's part of a grid, which starts on a new row.
type region struct {
	Name   string `json:"name"`
	Origin int    `json:"origin"` // the address of its first cell, as its file has it
	First  int    `json:"first"`
	Cells  int    `json:"cells"` // that the longest layout fills

	loadedAt int
	bytes    []int // by layout
}

// A space is the heat of a grid's cells under each layout.
type space struct {
	grid
	Maps []heatMap `json:"maps"`
}

type heatMap struct {
	// Heat has a digit for each cell: 0 if it never ran, and one more for each factor of ten in the bytes fetched.
	// It has a space where the layout has no code.
	Heat string `json:"heat"`
	// Owners has, for each cell, the listed function whose block is fetched most there, or None.
	Owners []int `json:"owners"`
	Hot    int   `json:"hot"` // the fewest cells that have 99% of the bytes fetched
}

func newGrid(d result.Detail) grid {
	g, objects := grid{CellBytes: leastCellBytes, Columns: maxColumns}, d.Graphs.Objects
	if objects == nil {
		objects = []cfg.Object{{Funcs: len(d.Graphs.Funcs)}}
	}
	for i, o := range objects {
		g.Regions = append(g.Regions, region{Name: o.Name, Origin: o.Origin, loadedAt: o.Addr, bytes: make([]int, len(d.Layouts))})
		g.regionOf = append(g.regionOf, slices.Repeat([]int{i}, o.Funcs)...)
	}
	for l, layout := range d.Layouts {
		for f, blocks := range layout.Image.Blocks {
			for _, b := range blocks {
				r := &g.Regions[g.regionOf[f]]
				r.bytes[l] = max(r.bytes[l], r.offsetOf(b.Addr)+b.Size)
			}
		}
	}
	bytes := 0
	for _, r := range g.Regions {
		bytes += slices.Max(r.bytes)
	}
	for bytes/g.CellBytes > maxColumns*maxRows {
		g.CellBytes *= 2
	}
	for g.Columns > maxColumns/4 && bytes/g.CellBytes < g.Columns*g.Columns/8 { // a small program gets wider cells
		g.Columns /= 2
	}
	first := 0
	for i := range g.Regions {
		r := &g.Regions[i]
		r.First, r.Cells = first, max(1, roundUp(slices.Max(r.bytes), g.CellBytes)/g.CellBytes)
		first += roundUp(r.Cells, g.Columns)
	}
	return g
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// offsetOf undoes loading, and the move by a multiple of 1 TiB that an image gives to an object which has grown.
func (r region) offsetOf(addr int) int {
	if r.Name == "" {
		return addr
	}
	return int(int64(addr-r.loadedAt) % (1 << 40))
}

// fileAddress returns an address in function f as people read it.
func (g grid) fileAddress(f, addr int) int {
	r := g.Regions[g.regionOf[f]]
	return r.Origin + r.offsetOf(addr)
}

// fetches gives each part of a block of function f that lies in one cell, with the bytes fetched from it.
func (g grid) fetches(layout result.DetailedLayout, f int, yield func(cell int, bytes float64)) {
	r := g.Regions[g.regionOf[f]]
	for b, runs := range layout.Measured[f].Blocks {
		block := layout.Image.Blocks[f][b]
		for at, end := r.offsetOf(block.Addr), r.offsetOf(block.Addr)+block.Size; at < end && runs > 0; {
			next := min(end, roundUp(at+1, g.CellBytes))
			yield(r.First+at/g.CellBytes, float64(float64(runs)*float64(next-at)))
			at = next
		}
	}
}

// cellsOf returns those where a function ran.
func (g grid) cellsOf(layout result.DetailedLayout, f int) []int {
	cells := []int{}
	g.fetches(layout, f, func(cell int, _ float64) { cells = append(cells, cell) })
	slices.Sort(cells)
	return slices.Compact(cells)
}

// newSpace takes each function's place in the page's list.
func newSpace(d result.Detail, g grid, listedAt []int) space {
	last := g.Regions[len(g.Regions)-1]
	s, cells := space{g, make([]heatMap, len(d.Layouts))}, last.First+last.Cells
	fetched, most := make([][]float64, len(d.Layouts)), 1.0
	for i, layout := range d.Layouts {
		owners, owned := slices.Repeat([]int{cfg.None}, cells), make([]float64, cells)
		fetched[i] = make([]float64, cells)
		for f := range layout.Image.Blocks {
			g.fetches(layout, f, func(cell int, bytes float64) {
				if fetched[i][cell] += bytes; bytes > owned[cell] {
					owners[cell], owned[cell] = listedAt[f], bytes
				}
			})
		}
		s.Maps[i].Owners, most = owners, max(most, slices.Max(fetched[i]))
	}
	for i := range s.Maps {
		s.Maps[i].Heat, s.Maps[i].Hot = g.digits(i, fetched[i], most), hotCells(fetched[i])
	}
	return s
}

func (g grid) digits(layout int, fetched []float64, most float64) string {
	text := slices.Repeat([]byte{' '}, len(fetched))
	for _, r := range g.Regions {
		for cell := r.First; (cell-r.First)*g.CellBytes < r.bytes[layout]; cell++ {
			if text[cell] = '0'; fetched[cell] > 0 {
				text[cell] += byte(max(1, hottestLevel-int(math.Log10(most/fetched[cell]))))
			}
		}
	}
	return string(text)
}

func hotCells(fetched []float64) (n int) {
	hottest := slices.SortedFunc(slices.Values(fetched), func(a, b float64) int { return cmp.Compare(b, a) })
	var all, covered float64
	for _, bytes := range hottest {
		all += bytes
	}
	for ; 100*covered < 99*all; n++ {
		covered += hottest[n]
	}
	return n
}
