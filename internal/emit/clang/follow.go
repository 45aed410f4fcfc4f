package clang

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// AsLinked returns what clang and lld make of a layout: each fragment is a section, so jumps between them are long.
func AsLinked(p *cfg.Program, layout cfg.Layout) cfg.Layout {
	if !p.IsMachineCode() { // bare graphs keep their sizes
		return layout
	}
	entryAlign := binary.SetOf(p.Objects[0]).EntryAlign
	linked := make(cfg.Layout, 0, len(layout))
	for section, fragment := range layout.Fragments() {
		for _, slot := range fragment {
			if slot.Section = section; slot.Block == 0 && p.Funcs[slot.Func].Loaded[0].Offset%entryAlign == 0 {
				slot.Align = max(slot.Align, entryAlign)
			}
			linked = append(linked, slot)
		}
	}
	return linked
}

// Predict returns the layout that clang and lld will make of the pieces, for a
// recording of the binary as it was before, with the [Copies]. What the pieces leave out comes last.
func Predict(pieces []Piece, funcs []binary.Func, p *cfg.Program) (layout cfg.Layout) {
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
		if blockOf[f] == nil && Knows(g) && piece.IDs != nil {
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
		}
		isPlaced[f] = true
	}
	return AsLinked(p, layout)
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
	mapped, err := binary.ReadMap(ctx, path, readobj)
	if err != nil {
		return err
	}
	addresses, ranges := map[string]int{}, map[int][]binary.Fragment{}
	for _, s := range symbols {
		addresses[s.Name] = int(s.Value)
	}
	for _, m := range mapped {
		if own := m.Fragments; len(own) > len(ranges[m.Addr]) || m.End() != m.Addr { // one with no code shares its address with the next
			slices.SortStableFunc(own, func(a, b binary.Fragment) int { return cmp.Compare(a.Addr, b.Addr) })
			ranges[m.Addr] = own
		}
	}
	previous := 0
	used := map[string]int{}
	for _, piece := range pieces {
		own, nth := ranges[addresses[piece.Symbol]], used[piece.Symbol]
		if used[piece.Symbol]++; nth >= len(own) {
			return fmt.Errorf("piece %d of %s is missing", nth, piece.Symbol)
		}
		switch ids, address := own[nth].IDs, own[nth].Addr; {
		case piece.IDs != nil && !slices.Equal(ids, piece.IDs):
			return fmt.Errorf("piece %d of %s has the blocks %.200s, not %.200s", nth, piece.Symbol, fmt.Sprint(ids), fmt.Sprint(piece.IDs))
		case address < previous:
			return fmt.Errorf("piece %d of %s is at %#x, before the piece that it should follow", nth, piece.Symbol, address)
		case address%max(piece.Align, 1) != 0:
			return fmt.Errorf("piece %d of %s is at %#x, which is not aligned to %d", nth, piece.Symbol, address, piece.Align)
		default:
			previous = address
		}
	}
	return nil
}
