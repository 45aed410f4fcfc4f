package rewrite

import (
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/splice"
)

// The sections that a rewritten file gains, beside new unwind tables.
const (
	codeSection       = ".tracesched.text"
	shadowSection     = ".tracesched.tables"
	exceptionsSection = ".tracesched.except"
)

// A writer makes one new file.
type writer struct {
	*Plan
	blocks    [][]cost.Placed // by moved function
	imageAddr int             // of the first of those, in the image
	graphs    []*cfg.Graph
	spliced   []*splice.Function // by moved function
	first     int                // the index of the first of those, in the program

	old       []byte // the file's contents, as they are being changed
	codeAddr  int
	code      []byte
	fragments []*fragment
	toShadow  map[*elf.Section]int // how far each is from its shadow
}

// Write returns the new file. The program and the image that was made from it have the functions of [Plan.Relocate]'s new
// object from the index first on. Their code starts shift bytes past a page, which must be whole cache lines,
// or further if a function needs more alignment.
func (p *Plan) Write(program *cfg.Program, image *cost.Image, first, shift int) ([]byte, error) {
	data, err := p.write(program, image, first, shift)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Path, err)
	}
	return data, nil
}

func (p *Plan) write(program *cfg.Program, image *cost.Image, first, shift int) ([]byte, error) {
	if shift < 0 || shift%lineSize != 0 {
		return nil, fmt.Errorf("a shift of %d bytes would not keep functions aligned", shift)
	}
	for _, f := range p.moved {
		shift = alignUp(shift, max(f.code.Align, 1))
	}
	w := &writer{
		Plan: p, blocks: image.Blocks[first:][:len(p.moved)], imageAddr: math.MaxInt,
		old: slices.Clone(p.container.data), codeAddr: p.container.freeAddr() + shift, toShadow: map[*elf.Section]int{},
	}
	w.graphs, w.first = image.Program.Funcs[first:][:len(p.moved)], first
	original, byName := splice.Of(program), program.Index()
	for i, g := range w.graphs {
		if err := w.checkCallees(g, byName); err != nil {
			return nil, err
		}
		w.spliced = append(w.spliced, original.Function(first+i, g.Splices))
	}
	imageEnd := 0
	for _, block := range slices.Concat(w.blocks...) {
		w.imageAddr, imageEnd = min(w.imageAddr, block.Addr), max(imageEnd, block.Addr+block.Size)
	}
	shadows := addedSection{name: shadowSection, addr: alignUp(w.codeAddr+imageEnd-w.imageAddr, pageSize)}
	for _, section := range p.shadows() {
		shadows.data = append(shadows.data, make([]byte, (int(section.Addr)-shadows.end())&(pageSize-1))...)
		w.toShadow[section] = shadows.end() - int(section.Addr)
		shadows.data = append(shadows.data, w.shadow(section)...)
	}
	w.movePointers()
	if err := w.writeCode(); err != nil {
		return nil, err
	}
	w.leadToNewCode()
	w.changeBuildID()
	exceptions, frames, index := w.writeFrames(shadows.end())
	if index.End() > math.MaxInt32 {
		return nil, errors.New("the new code would be more than 2 GiB from the old")
	}
	return p.container.write(w.old, []addedSection{
		{codeSection, w.codeAddr, w.code}, shadows, {exceptionsSection, exceptions.Addr, exceptions.Data},
		{".eh_frame", frames.Addr, frames.Data}, {".eh_frame_hdr", index.Addr, index.Data},
	}, w.symbols())
}

// checkCallees holds a function's splices against its code. Their callees come from a recording, and where no guard tests one, a wrong one would run.
func (w *writer) checkCallees(g *cfg.Graph, index map[string]int) error {
	for _, s := range g.Splices {
		caller := g.Name
		if s.Parent != cfg.None {
			caller = g.Splices[s.Parent].Callee
		}
		f := w.moved[index[caller]-w.first]
		if j := f.code.Joints[s.Joint]; s.Callee != "" && j.Guard == 0 {
			if in, _ := w.Set.Decode(f.bytes[j.Offset:]); !in.IsDirect() || f.addr+j.End()+in.Displacement != w.moved[index[s.Callee]-w.first].addr {
				return fmt.Errorf("%s: the recording has the transfer at %#x lead to %s, but the code does not", caller, f.addr+j.Offset, s.Callee)
			}
		}
	}
	return nil
}

// changeBuildID keeps tools from taking the old file's symbols or debug information for the new one's.
func (w *writer) changeBuildID() {
	const noteHeader = 16
	if section := w.ELF.Section(".note.gnu.build-id"); section != nil && section.Flags&elf.SHF_ALLOC != 0 && section.Size > noteHeader {
		id := w.old[section.Offset:][noteHeader:section.Size]
		sum := sha256.Sum256(fmt.Append(slices.Concat(id, w.code), w.codeAddr))
		copy(id, sum[:])
	}
}
