// Package llvm connects schedulers to native programs built by clang 19 or later.
//
// [Open] reads the graphs of an ELF binary from its basic-block address map.
// Their counts are clang's own, from [Binary.Estimates], or those of a run under
// callgrind, from [Binary.CountFiles]. The binary is never executed.
package llvm

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

const (
	mapFlags = "-ffunction-sections -funique-internal-linkage-names -fbasic-block-address-map"
	pgoFlags = "-mllvm -pgo-analysis-map=func-entry-count,bb-freq,br-prob"
)

// A Binary is a linked program or shared library with a basic-block address map.
//
// In its graphs, functions stand in the order of their addresses. So do blocks,
// one range of a split function after another, and each has clang's number as
// its ID. A name that is taken gets #2, #3 and so on; a function with no symbol
// is named by its address.
type Binary struct {
	path  string
	funcs []*function
	text  elf.SectionHeader // callgrind knows code by its object only within .text
}

type function struct {
	binary.Mapped
	name    string
	symbols []string // its name and its aliases
}

// Symbols returns, by function, its name and its aliases.
func (b *Binary) Symbols() (symbols [][]string) {
	for _, f := range b.funcs {
		symbols = append(symbols, slices.Clone(f.symbols))
	}
	return symbols
}

// Open reads the map of the binary at path, by running llvm-readobj on it. If
// readobj is empty, the tools on PATH are tried, the newest first.
func Open(ctx context.Context, path, readobj string) (*Binary, error) {
	b, err := open(ctx, path, readobj)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

func open(ctx context.Context, path, readobj string) (*Binary, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read it as an ELF binary: %w", err)
	}
	defer file.Close()
	if file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN {
		return nil, fmt.Errorf("this is an ELF file of type %s: want a linked program or a shared library", file.Type)
	}
	if file.SectionByType(binary.MapSection) == nil {
		return nil, fmt.Errorf("the binary has no basic-block address map; build it with clang 19 or later, and add\n  %s %s", mapFlags, pgoFlags)
	}
	mapped, err := binary.ReadMap(ctx, path, readobj)
	if err != nil {
		return nil, err
	}
	b := &Binary{path: path}
	if text := file.Section(".text"); text != nil {
		b.text = text.SectionHeader
	}
	for _, m := range mapped {
		if f := (&function{Mapped: m}); holdsCode(file, f.address()) { // a linker may keep the map of a function that it dropped
			b.funcs = append(b.funcs, f)
		}
	}
	if len(b.funcs) == 0 {
		return nil, fmt.Errorf("the map describes no function of the binary")
	}
	slices.SortStableFunc(b.funcs, func(f, g *function) int {
		return cmp.Or(cmp.Compare(f.address(), g.address()), cmp.Compare(f.End(), g.End()))
	})
	// Functions that the linker folded into one are one.
	b.funcs = slices.CompactFunc(b.funcs, func(f, g *function) bool { return f.address() == g.address() && f.End() == g.End() })
	nameFunctions(file, b.funcs)
	return b, nil
}

func (f *function) address() int { return f.Blocks[0].Offset }

func holds(s *elf.SectionHeader, address int) bool {
	return int(s.Addr) <= address && address <= int(s.Addr+s.Size)
}

func holdsCode(file *elf.File, address int) bool {
	return slices.ContainsFunc(file.Sections, func(s *elf.Section) bool { return s.Flags&elf.SHF_EXECINSTR != 0 && holds(&s.SectionHeader, address) })
}

// nameFunctions takes names from the symbols. The tool gives just one for each
// function, which may be an alias that clang would not know in a block list.
func nameFunctions(file *elf.File, funcs []*function) {
	type place struct {
		address int
		empty   bool // a function with no code shares its address with the next
	}
	at, names := map[place][]string{}, binary.Names{}
	for _, s := range binary.FuncSymbols(file) {
		if p := (place{int(s.Value), s.Size == 0}); elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			at[p] = append(at[p], s.Name)
		}
	}
	for _, f := range funcs {
		f.symbols = slices.Compact(slices.Sorted(slices.Values(at[place{f.address(), f.address() == f.End()}])))
		f.name = names.Take(slices.Concat(f.symbols, []string{fmt.Sprintf("%#x", f.address())})[0])
	}
}

// graph gives f the successors listed for each block.
func (f *function) graph(successors func(b int) []int) (*cfg.Graph, error) {
	blocks := slices.Clone(f.Blocks)
	isPad := func(b int) bool { return blocks[b].IsPad }
	for b := range blocks {
		all := slices.Clone(successors(b))
		// The false successor is the one that the code falls into. Failing that it is LLVM's, which comes second.
		if out := slices.DeleteFunc(slices.Clone(all), isPad); len(out) == 2 && out[0] != b+1 {
			first, second := slices.Index(all, out[0]), slices.Index(all, out[1])
			all[first], all[second] = out[1], out[0]
		}
		blocks[b].Successors = all
	}
	return blocks.Graph(f.name, true)
}

func (f *function) mappedSuccessors(b int) []int { return f.Blocks[b].Successors }
