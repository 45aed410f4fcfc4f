package rewrite

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// inNewCode stands for the index of the section with the new code, until that is known.
const inNewCode elf.SectionIndex = elf.SHN_LOPROC

// symbols returns the new table, and mends the exported ones that have moved. A function's names go to
// its new entry. Its other fragments are NAME.__part.N, and its old code is NAME.__old. One with no name is sub_ADDRESS.
func (w *writer) symbols() []elf.Symbol {
	entries := make([]*fragment, len(w.moved))
	for _, g := range slices.Backward(w.fragments) {
		entries[g.f.index] = g
	}
	move := func(s *elf.Symbol) bool {
		f := w.funcAt(int(s.Value))
		moves := f.moves() && f.addr == int(s.Value) && s.Section != elf.SHN_UNDEF && elf.ST_TYPE(s.Info) != elf.STT_SECTION && elf.ST_TYPE(s.Info) != elf.STT_TLS
		if moves {
			s.Value, s.Size, s.Section = uint64(entries[f.index].start), uint64(entries[f.index].end-entries[f.index].start), inNewCode
		}
		return moves
	}
	for i, s := range w.container.exported {
		if w.pointer(int(s.Value)) != int(s.Value) && move(&s) {
			entry := w.old[int(w.ELF.SectionByType(elf.SHT_DYNSYM).Offset)+(i+1)*symSize:]
			binary.LittleEndian.PutUint16(entry[symSection:], uint16(inNewCode))
			binary.LittleEndian.PutUint64(entry[symValue+wordSize:], s.Size)
		}
	}
	symbols, uses := slices.Clone(w.container.symbols), map[string]int{}
	if symbols == nil {
		symbols = slices.DeleteFunc(slices.Clone(w.container.exported), func(s elf.Symbol) bool { return s.Section == elf.SHN_UNDEF })
	}
	for i := range symbols {
		move(&symbols[i])
		uses[symbols[i].Name]++
	}
	add := func(name string, section elf.SectionIndex, start, end int) {
		symbols = append(symbols, elf.Symbol{Name: name, Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FUNC), Section: section, Value: uint64(start), Size: uint64(end - start)})
	}
	parts := make([]int, len(w.moved))
	for _, g := range w.fragments {
		f, name := g.f, fmt.Sprintf("sub_%x", g.f.addr)
		if f.Symbols != nil && uses[f.Symbols[0]] == 1 {
			name = f.Symbols[0]
		} else if f.Symbols != nil { // a fragment's name must tell which function it belongs to
			name = fmt.Sprintf("%s.%x", f.Symbols[0], f.addr)
		}
		if parts[f.index]++; g != entries[f.index] {
			add(fmt.Sprintf("%s.__part.%d", name, parts[f.index]-1), inNewCode, g.start, g.end)
			continue
		} else if uses[name] == 0 {
			add(name, inNewCode, g.start, g.end)
		}
		add(name+".__old", elf.SectionIndex(slices.Index(w.ELF.Sections, w.container.sectionAt(f.addr))), f.addr, f.addr+max(f.Size, f.patchEnd(w.Set.LongJump)))
	}
	return symbols
}

func (f *function) patchEnd(jump int) int {
	if f.patch == cfg.None {
		return 0
	}
	return f.patch + jump
}
