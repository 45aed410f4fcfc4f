// Package llvm connects schedulers to native programs built by clang 19 or later.
//
// [Open] reads the graphs of an ELF binary from its basic-block address map.
// Their counts are clang's own, from [Binary.Estimates], or those of a run under
// callgrind, from [Binary.Count]. [Binary.Export] turns a layout into the files
// with which clang and lld build the program again. The binary is never executed.
package llvm

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/addrmap"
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
	text  span // callgrind knows code by its object only within .text
}

// A span is the addresses from start up to, but not including, end.
type span struct{ start, end uint64 }

func (s span) holds(address uint64) bool { return s.start <= address && address < s.end }

type function struct {
	name      string
	symbols   []string // its name and its aliases; none unless they tell it from all others
	blocks    []block
	hasCopies bool // several blocks have one id
	// A function that was built without pgoFlags lacks some of these.
	hasSuccessors, hasEstimates bool
	entryCount                  uint64
}

type block struct {
	span
	id            int
	pad, indirect bool
	mayFall       bool // as clang sees it
	last          bool // of its range
	frequency     uint64
	successors    []successor // distinct, landing pads among them
}

type successor struct {
	block       int
	probability uint64 // over 2^31
}

func (b *block) empty() bool { return b.start == b.end }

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
	if file.SectionByType(addrmap.Section) == nil {
		return nil, fmt.Errorf("the binary has no basic-block address map; build it with clang 19 or later, and add\n  %s %s", mapFlags, pgoFlags)
	}
	mapped, err := addrmap.Read(ctx, path, readobj)
	if err != nil {
		return nil, err
	}
	b := &Binary{path: path}
	if text := file.Section(".text"); text != nil {
		b.text = span{text.Addr, text.Addr + text.Size}
	}
	for _, m := range mapped {
		f, err := newFunction(&m)
		if err != nil {
			return nil, fmt.Errorf("the map of the function at %#x: %w", m.At, err)
		}
		if holdsCode(file, f.address()) { // a linker may keep the map of a function that it dropped
			b.funcs = append(b.funcs, f)
		}
	}
	if len(b.funcs) == 0 {
		return nil, fmt.Errorf("the map describes no function of the binary")
	}
	slices.SortStableFunc(b.funcs, func(f, g *function) int {
		return cmp.Or(cmp.Compare(f.address(), g.address()), cmp.Compare(f.end(), g.end()))
	})
	// Functions that the linker folded into one are one.
	b.funcs = slices.CompactFunc(b.funcs, func(f, g *function) bool { return f.address() == g.address() && f.end() == g.end() })
	nameFunctions(file, b.funcs)
	return b, nil
}

func (f *function) address() uint64 { return f.blocks[0].start }
func (f *function) end() uint64     { return f.blocks[len(f.blocks)-1].end }

func holdsCode(file *elf.File, address uint64) bool {
	return slices.ContainsFunc(file.Sections, func(s *elf.Section) bool {
		return s.Flags&elf.SHF_EXECINSTR != 0 && s.Addr <= address && address <= s.Addr+s.Size
	})
}

// graph gives f the successors listed for each block.
func (f *function) graph(successors func(b int) []int) (*cfg.Graph, error) {
	blocks := make([]cfg.Block, len(f.blocks))
	var edges, unwinds []cfg.Edge
	for b, from := range f.blocks {
		first := len(edges)
		for _, to := range successors(b) {
			if f.blocks[to].pad {
				unwinds = append(unwinds, cfg.Edge{From: b, To: to})
			} else {
				edges = append(edges, cfg.Edge{From: b, To: to})
			}
		}
		// The false successor is the one that the code falls into. Failing
		// that it is LLVM's, which comes second.
		out := edges[first:]
		if len(out) == 2 && out[0].To != b+1 {
			slices.Reverse(out)
		}
		blocks[b] = cfg.Block{Size: int(from.end - from.start), ID: from.id, HasID: true, Pad: from.pad, Indirect: from.indirect && len(out) > 0}
	}
	g, err := cfg.NewGraph(f.name, blocks, edges)
	if err == nil {
		g.Unwinds = unwinds
	}
	return g, err
}

func (f *function) mappedSuccessors(b int) (blocks []int) {
	for _, s := range f.blocks[b].successors {
		blocks = append(blocks, s.block)
	}
	return blocks
}
