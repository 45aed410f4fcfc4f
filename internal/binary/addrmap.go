package binary

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
)

// MapSection is the type of the section with clang's basic-block address map, SHT_LLVM_BB_ADDR_MAP.
const MapSection elf.SectionType = 0x6fff4c0a

// Mapped is a function of the address map. Its blocks' offsets are the file's own addresses.
type Mapped struct {
	Addr      int
	Blocks    Blocks
	Fragments []Fragment
	HasCopies bool // several blocks have one id
	// A function that was built without -pgo-analysis-map lacks some of these.
	HasSuccessors, HasEstimates bool
	EntryCount                  uint64
}

// A Fragment is blocks that stand together. A nop may keep a landing pad off its first byte.
type Fragment struct {
	Addr int
	IDs  []int
}

// ReadMap runs llvm-readobj: the one named, or else those on PATH, the newest first.
func ReadMap(ctx context.Context, path, readobj string) ([]Mapped, error) {
	printed, err := runReadobj(ctx, path, readobj)
	funcs := make([]Mapped, len(printed))
	for i := range printed {
		if err := funcs[i].read(&printed[i]); err != nil {
			return nil, fmt.Errorf("the map of the function at %#x: %w", printed[i].At, err)
		}
	}
	return funcs, err
}

func (m *Mapped) read(printed *printedFunc) error {
	byID := map[uint32][]int{}
	for _, r := range printed.Ranges {
		fragment := Fragment{Addr: int(r.Base)}
		for i, b := range r.Blocks {
			fragment.IDs = append(fragment.IDs, int(b.ID))
			byID[b.ID] = append(byID[b.ID], len(m.Blocks))
			m.HasCopies = m.HasCopies || len(byID[b.ID]) > 1
			m.Blocks = append(m.Blocks, Block{
				Offset: int(r.Base) + int(b.Offset), Size: int(b.Size), ID: int(b.ID), EndsRange: i == len(r.Blocks)-1,
				IsPad: b.IsEHPad, IsIndirect: b.HasIndirectBranch, MayFall: b.CanFallThrough,
			})
		}
		m.Fragments = append(m.Fragments, fragment)
	}
	pgo := &printed.PGO
	switch m.Addr = int(printed.At); {
	case len(m.Blocks) == 0:
		return errors.New("it has no blocks")
	case len(pgo.Blocks) == 0:
		return nil
	case len(pgo.Blocks) != len(m.Blocks):
		return fmt.Errorf("it has %d blocks, but PGO data for %d", len(m.Blocks), len(pgo.Blocks))
	}
	m.HasSuccessors = pgo.Blocks[0].Successors != nil
	if m.HasEstimates = m.HasSuccessors && pgo.Blocks[0].Frequency != nil && pgo.FuncEntryCount != nil; m.HasEstimates {
		m.EntryCount = *pgo.FuncEntryCount
	}
	for i, data := range pgo.Blocks {
		from := &m.Blocks[i]
		if data.Frequency != nil {
			from.Frequency = *data.Frequency
		}
		for _, s := range data.Successors {
			copies, ok := byID[s.ID]
			if !ok {
				return fmt.Errorf("block %d leads to block %d, which does not exist", from.ID, s.ID)
			}
			to := m.likelyCopy(i, copies)
			if !slices.Contains(from.Successors, to) {
				from.Successors, from.Odds = append(from.Successors, to), append(from.Odds, 0)
			}
			from.Odds[slices.Index(from.Successors, to)] += uint64(s.Probability)
		}
	}
	return nil
}

// likelyCopy guesses a block's successor: the copy that it falls into, or else one that nothing falls into.
func (m *Mapped) likelyCopy(from int, copies []int) int {
	fallenInto := func(b int) bool { return b > 0 && m.Blocks[b-1].MayFall && !m.Blocks[b-1].EndsRange }
	if slices.Contains(copies, from+1) && fallenInto(from+1) {
		return from + 1
	}
	return copies[max(0, slices.IndexFunc(copies, func(b int) bool { return !fallenInto(b) }))]
}

// End returns the address after the last block.
func (m *Mapped) End() int { return m.Blocks[len(m.Blocks)-1].End() }

// AddMap gives the functions that have their code the blocks of the file's map, if there is one.
// The fragments of a split function are left to be decoded like any other code.
func (f *File) AddMap(ctx context.Context, readobj string) error {
	if f.ELF.SectionByType(MapSection) == nil {
		return nil
	}
	mapped, err := ReadMap(ctx, f.Path, readobj)
	for _, m := range mapped {
		if len(m.Fragments) > 1 || !f.Holds(m.Addr-f.Origin) {
			continue
		}
		fn := &f.Funcs[f.FuncAt(m.Addr-f.Origin)]
		if fn.Offset != m.Addr-f.Origin || fn.Size != m.End()-m.Addr || fn.IsMapped {
			continue
		}
		fn.IsMapped = true
		for i := 0; i < len(m.Blocks) && fn.Code != nil; i++ {
			fn.Blocks = append(fn.Blocks, m.Blocks[i])
			fn.Blocks[i].Offset -= m.Addr
		}
	}
	return err
}
