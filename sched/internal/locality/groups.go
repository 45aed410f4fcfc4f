package locality

import (
	"math/bits"
	"slices"

	"github.com/tracesched/tracesched/sched/internal/window"
)

// A group is atoms that stand together from the start of a line.
type group struct {
	atoms []int32
	cost  int64
}

// formGroups cuts the starting order where nothing falls through, and leaves an
// empty group after each, for packing to split it into.
func (s *solver) formGroups() {
	var atoms []int32
	bytes := 0
	for a := range int32(len(s.atoms)) {
		atoms, bytes = append(atoms, a), bytes+s.atoms[a].size
		if int(a)+1 == len(s.atoms) || s.fall(a, a+1) == 0 && bytes >= startLines*s.Cache.Line {
			s.setPlaces(int32(len(s.groups)), atoms)
			s.groups, atoms, bytes = append(s.groups, group{atoms: atoms}, group{}), nil, 0
		}
	}
}

// startLines is the least length of a group before packing.
const startLines = 2

func (s *solver) setPlaces(group int32, atoms []int32) {
	for i, a := range atoms {
		s.atoms[a].place = place{group, int32(i)}
	}
}

// Each line costs a little for being there at all, which keeps holes few.
const perLine = lineInWindow / 3

// A meter prices groups. Most of the lines that it sees it has seen before.
type meter struct {
	*solver
	lineBits int
	union    window.Set
	seen     []seenLine
}

type seenLine struct {
	atoms   uint64 // the sum of their hashes
	windows int
}

// seenBits of a line's hash choose its place in the meter's memo.
const seenBits = 15

func (s *solver) newMeter() *meter {
	return &meter{s, bits.TrailingZeros(uint(s.Cache.Line)), slices.Clone(s.noWindows), make([]seenLine, 1<<seenBits)}
}

// hash mixes bits with the multipliers of SplitMix64.
func hash(a int32) uint64 {
	h := uint64(a+1) * 0x9e3779b97f4a7c15
	return (h ^ h>>29) * 0xbf58476d1ce4e5b9
}

// falls returns what a group saves by falling through.
func (m *meter) falls(atoms []int32) (saved int64) {
	for i := 1; i < len(atoms); i++ {
		saved += m.fall(atoms[i-1], atoms[i])
	}
	return saved
}

// lines returns the cost of a group's lines: for each, the windows in which any of its atoms runs.
func (m *meter) lines(atoms []int32) int64 {
	var windows, lines, offset, first int
	var key uint64
	for i, a := range atoms {
		offset, key = offset+m.sizeIn(atoms, i), key+hash(a)
		if filled := offset >> m.lineBits; filled > 0 {
			windows, lines = windows+m.shared(atoms[first:i+1], key)+(filled-1)*m.atoms[a].windows, lines+filled
			if offset, first, key = offset-filled<<m.lineBits, i, hash(a); offset == 0 {
				first, key = i+1, 0
			}
		}
	}
	if offset > 0 {
		windows, lines = windows+m.shared(atoms[first:], key), lines+1
	}
	return int64(windows)*lineInWindow + int64(lines)*perLine
}

func (m *meter) shared(atoms []int32, key uint64) int {
	if len(atoms) == 1 {
		return m.atoms[atoms[0]].windows
	}
	seen := &m.seen[key>>(64-seenBits)]
	if seen.atoms != key {
		copy(m.union, m.sets[atoms[0]])
		for _, a := range atoms[1:] {
			m.union.Add(m.sets[a])
		}
		*seen = seenLine{key, m.union.Len()}
	}
	return seen.windows
}
