package clang

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/addrmap"
)

// Clang aligns a function's first piece so, whatever its flags, unless it was optimised for size.
const entryAlign = 16

// Predict returns the layout that clang and lld will make of the pieces, for a
// recording of the binary as it was before, with the [Copies]. Each piece is a section, so jumps
// between them are long. What the pieces leave out comes last.
func Predict(pieces []Piece, funcs []Func, p *cfg.Program) (layout cfg.Layout) {
	index := indexSymbols(funcs)
	blockOf, isPlaced := make([]map[blockName]int, len(funcs)), make([]bool, len(funcs))
	for section, piece := range append(slices.Clip(pieces), make([]Piece, len(funcs))...) {
		f, known := index[piece.Symbol]
		if section >= len(pieces) {
			f, known = section-len(pieces), true
		}
		if !known {
			continue
		}
		g, first := p.Funcs[f], len(layout)
		if blockOf[f] == nil && g.Blocks[0].HasID && piece.IDs != nil {
			blockOf[f] = indexBlocks(g)
		}
		for i := 0; blockOf[f] != nil && i < len(piece.IDs); i++ {
			name := blockName{id: piece.IDs[i]}
			if piece.Versions != nil {
				name.version = piece.Versions[i]
			}
			layout = append(layout, cfg.Slot{Func: f, Block: blockOf[f][name], Section: section, Trace: section})
		}
		for b := 0; blockOf[f] == nil && !isPlaced[f] && b < len(g.Blocks); b++ {
			layout = append(layout, cfg.Slot{Func: f, Block: b, Section: section, Trace: section})
		}
		if first < len(layout) {
			layout[first].Align = piece.Align
			if !isPlaced[f] && g.Loaded[0].Offset%entryAlign == 0 {
				layout[first].Align = max(piece.Align, entryAlign)
			}
		}
		isPlaced[f] = true
	}
	return layout
}

// Verify reports the first way in which a rebuilt binary's address map differs from the pieces.
func Verify(ctx context.Context, pieces []Piece, path, readobj string) error {
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	mapped, err := addrmap.Read(ctx, path, readobj)
	if err != nil {
		return err
	}
	addresses, ranges := map[string]uint64{}, map[uint64][]built{}
	for _, s := range symbols {
		addresses[s.Name] = s.Value
	}
	for _, m := range mapped {
		if own := rangesOf(m); len(own) > len(ranges[m.At]) || own[0].size > 0 { // one with no code shares its address with the next
			ranges[m.At] = own
		}
	}
	var previous uint64
	used := map[string]int{}
	for _, piece := range pieces {
		own, nth := ranges[addresses[piece.Symbol]], used[piece.Symbol]
		if used[piece.Symbol]++; nth >= len(own) {
			return fmt.Errorf("piece %d of %s is missing", nth, piece.Symbol)
		}
		switch got := own[nth]; {
		case piece.IDs != nil && !slices.Equal(got.ids, piece.IDs):
			return fmt.Errorf("piece %d of %s has the blocks %.200s, not %.200s", nth, piece.Symbol, fmt.Sprint(got.ids), fmt.Sprint(piece.IDs))
		case got.address < previous:
			return fmt.Errorf("piece %d of %s is at %#x, before the piece that it should follow", nth, piece.Symbol, got.address)
		case got.address%uint64(max(piece.Align, 1)) != 0:
			return fmt.Errorf("piece %d of %s is at %#x, which is not aligned to %d", nth, piece.Symbol, got.address, piece.Align)
		default:
			previous = got.address
		}
	}
	return nil
}

// built is one range of a function in the map.
type built struct {
	address, size uint64
	ids           []int
}

func rangesOf(m addrmap.Function) (ranges []built) {
	for _, r := range m.Ranges {
		b := built{address: r.Base}
		for _, block := range r.Blocks {
			b.ids, b.size = append(b.ids, int(block.ID)), b.size+uint64(block.Size)
		}
		ranges = append(ranges, b)
	}
	slices.SortStableFunc(ranges, func(a, b built) int { return cmp.Compare(a.address, b.address) })
	return ranges
}
