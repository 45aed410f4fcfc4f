package rewrite

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/binary/unwind"
)

// A reference is anything in the file that may lead to an address in a function that ran.
// The search for them errs on the side of finding too many, and one that is not proved is never changed.
type reference struct {
	target int
	// field is the address of 32 bits that must change by as much as the target does. It is 0 unless that is proved.
	field  int
	from   *function // if it is in code
	use    use
	origin origin
}

type use uint8

const (
	jumps  use = iota // it only transfers control
	points            // the program may keep it, and compare it
	reads             // the bytes there
)

type origin uint8

const (
	inCode       origin = iota
	inData              // a whole word
	inOwnSection        // the program's own table of places in its code
	byChance            // bytes that only could be read so
)

// references are in the order of their targets.
type references []reference

// between returns those to the addresses from start up to end.
func (rs references) between(start, end int) references {
	index := func(addr int) int { return sort.Search(len(rs), func(i int) bool { return rs[i].target >= addr }) }
	return rs[index(start):index(end)]
}

func (rs references) areProved() bool {
	return !slices.ContainsFunc(rs, func(r reference) bool { return r.use != jumps && r.field == 0 })
}

// A finder gathers references.
type finder struct {
	*Plan
	// These are by offset in the code. What ran includes the padding after a function.
	ran, isStart []bool
	// relocated has the places of absolute addresses: true for those known to be of code. It is nil unless the file kept its relocations.
	relocated map[int]bool
	// offsetBases are what the large code model may count addresses from.
	offsetBases []int
	// relocatesFrames is set if the loader changes .eh_frame.
	relocatesFrames bool
}

func (p *Plan) findReferences() error {
	s := &finder{Plan: p, ran: make([]bool, len(p.Text)), isStart: make([]bool, len(p.Text))}
	for i := range p.funcs {
		if f := &p.funcs[i]; f.executed > 0 {
			for at := range p.room(f) {
				s.ran[f.Offset+at] = true
			}
		}
	}
	for _, name := range []string{".got", ".got.plt"} {
		if section := p.ELF.Section(name); section != nil {
			s.offsetBases = append(s.offsetBases, int(section.Addr))
		}
	}
	if err := s.inTables(); err != nil {
		return err
	} else if s.relocatesFrames {
		return errors.New("its unwind tables have relocations, so they cannot be copied")
	}
	for i := range p.funcs {
		s.inFunction(&p.funcs[i])
	}
	for i := range p.frames.FDEs {
		s.inFrame(&p.frames.FDEs[i])
	}
	slices.Sort(p.dataTargets)
	p.dataTargets = slices.Compact(p.dataTargets)
	s.inData()
	slices.SortStableFunc(p.references, func(a, b reference) int { return cmp.Compare(a.target, b.target) })
	return nil
}

// room returns a function's size with that of the padding after it.
func (p *Plan) room(f *function) int {
	end := f.addr + f.Size
	if section := p.container.sectionAt(f.addr); section != nil {
		end = max(end, int(section.Addr+section.Size))
	}
	if next := p.FuncAt(f.Offset) + 1; next < len(p.funcs) {
		end = min(end, p.funcs[next].addr)
	}
	return min(end, p.Origin+len(p.Text)) - f.addr
}

func (s *finder) hasRun(addr int) bool {
	return uint(addr-s.Origin) < uint(len(s.ran)) && s.ran[addr-s.Origin]
}

func (s *finder) add(r reference) {
	if r.origin == inCode && r.use != jumps && r.from != nil {
		if f := s.funcAt(r.target); f != nil && (r.use == reads || r.target > f.addr) {
			f.mayHoldData = true
		}
	}
	if s.hasRun(r.target) {
		s.references = append(s.references, r)
	} else if r.use == points && s.container.constantsAt(r.target) != nil {
		s.dataTargets = append(s.dataTargets, r.target)
	}
}

// instructions decodes code from an offset, up to its end or a byte that cannot be decoded.
func (p *Plan) instructions(code []byte, at int) iter.Seq2[int, isa.Instruction] {
	return func(yield func(int, isa.Instruction) bool) {
		for in, ok := p.Set.Decode(code[at:]); ok && yield(at, in); in, ok = p.Set.Decode(code[at:]) {
			at += in.Size
		}
	}
}

// decodes reports whether a function is instructions from end to end, with no jump into the middle of one.
func (s *finder) decodes(f *function) bool {
	isStart, targets, end := s.isStart[f.Offset:f.End()], []int(nil), 0
	for at, in := range s.instructions(f.bytes, 0) {
		if isStart[at], end = true, at+in.Size; in.IsDirect() && uint(end+in.Displacement) < uint(f.Size) {
			targets = append(targets, end+in.Displacement)
		}
	}
	return f.IsWhole && end == f.Size && !slices.ContainsFunc(targets, func(at int) bool { return !isStart[at] })
}

func (s *finder) inFunction(f *function) {
	if f.isDecoded = s.decodes(f); f.isDecoded {
		for at, in := range s.instructions(f.bytes, 0) {
			s.inInstruction(f, at, in)
		}
		return
	}
	for at := range f.bytes { // any byte may start an instruction
		if in, ok := s.Set.Decode(f.bytes[at:]); ok && (in.IsDirect() || in.Relative > 0) {
			r := reference{target: f.addr + at + in.Size + in.Displacement, use: points, origin: byChance}
			if in.IsDirect() {
				r.use = jumps
			}
			s.add(r)
		}
	}
}

func (s *finder) inInstruction(f *function, at int, in isa.Instruction) {
	r := reference{target: f.addr + at + in.Size + in.Displacement, from: f}
	if in.Relative > 0 {
		r.field = f.addr + at + int(in.Relative)
		delete(s.relocated, r.field) // the linker has not made it a constant
	}
	switch {
	case in.IsDirect():
		s.add(r)
	case in.TakesAddress:
		if r.use = points; s.container.constantsAt(r.target) != nil {
			f.dataTaken = append(f.dataTaken, takenAddress{at, int(in.Into), r.target})
		} else if s.hasRun(r.target) && s.Set.Editor.ComputesWith(f.bytes[at+in.Size:], int(in.Into)) {
			r.use, r.field = reads, 0 // it is the base of other code or of data
		} else if r.target == f.addr+at {
			r.field = 0 // it is finding out where it is
		}
		s.add(r)
	case in.Relative > 0:
		s.add(reference{target: r.target, from: f, use: reads})
	}
	if in.Constant > 0 && s.container.isFixed() && s.relocated == nil {
		s.add(reference{target: int32At(f.bytes, at+int(in.Constant)), from: f, use: points})
	}
	if in.Constant > 0 && in.Size-int(in.Constant) == wordSize {
		distance := int64At(f.bytes, at+int(in.Constant))
		for _, base := range s.offsetBases { // from there to a function, or the other way
			s.add(reference{target: base + distance, use: points, origin: byChance})
			s.add(reference{target: base - distance, use: points, origin: byChance})
		}
	}
}

// inFrame gives a function its unwind tables, and notes their landing pads.
func (s *finder) inFrame(fde *unwind.FDE) {
	var lsda *unwind.LSDA
	var err error
	if fde.LSDA != 0 {
		lsda, err = unwind.ParseLSDA(s.container.from(fde.LSDA), fde.LSDA, fde.Start)
	}
	mayBeRelocated := fde.LSDA != 0 && s.container.constantsAt(fde.LSDA) == nil
	for i := 0; lsda != nil && i < len(lsda.Sites); i++ {
		s.add(reference{target: lsda.Sites[i].Pad, origin: inData})
	}
	for i := s.FuncAt(fde.Start - s.Origin); i < len(s.funcs) && (i == cfg.None || s.funcs[i].addr < fde.End); i++ {
		if i == cfg.None || s.funcs[i].addr+s.funcs[i].Size <= fde.Start {
			continue
		}
		f := &s.funcs[i]
		if err != nil || mayBeRelocated || f.fde != nil || fde.Start != f.addr || fde.End != f.addr+f.Size {
			f.stays = unknownFrames
		}
		f.fde, f.lsda = fde, lsda
	}
}
