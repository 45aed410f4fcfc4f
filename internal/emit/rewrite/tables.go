package rewrite

import (
	"debug/elf"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// No jump table is changed, since a stripped file does not say where one ends. Instead the new file has a
// shadow of the whole section of constants, which only the new code's dispatches read. In the shadow, each
// entry leads to the copy of its target. So any index works as before, and a wrong guess at a table's end
// changes bytes that nothing reads.

// A dispatch is an indirect transfer that reads the shadow of a section.
type dispatch struct {
	load, end  int // the offsets of the instruction that reads the table, and of the transfer's end
	section    *elf.Section
	isRelative bool
}

// A takenAddress is one of constant data, which the instruction at an offset puts into a register.
type takenAddress struct{ at, register, addr int }

// relativeTable returns the targets of what may be a table of distances from its own start.
func (p *Plan) relativeTable(addr int) (targets []int) {
	data := p.container.from(addr)
	if next, _ := slices.BinarySearch(p.dataTargets, addr+1); next < len(p.dataTargets) {
		data = data[:min(len(data), p.dataTargets[next]-addr)]
	}
	for at := 0; at+4 <= len(data) && uint(addr+int32At(data, at)-p.Origin) <= uint(len(p.Text)); at += 4 {
		targets = append(targets, addr+int32At(data, at))
	}
	return targets
}

// follow returns the dispatch of an indirect transfer, if the section that it reads is known. Its instructions start at these offsets.
func (p *Plan) follow(f *function, starts []int32, d isa.Dispatch) (dispatch, bool) {
	if d.Load == cfg.None {
		return dispatch{}, false
	}
	found := dispatch{load: int(starts[d.Load]), end: int(starts[len(starts)-1]), isRelative: d.IsRelative}
	if !d.IsRelative {
		found.section = p.container.constantsAt(d.Table)
		return found, found.section != nil && p.container.isFixed()
	}
	// The base must be that of a table with all the targets that training saw, or be taken in this very block.
	seen := f.seen.Computed[found.end]
	var sections []*elf.Section
	for _, taken := range f.dataTaken {
		targets := p.relativeTable(taken.addr)
		if targets == nil {
			continue
		}
		sections = append(sections, p.container.constantsAt(taken.addr))
		hasAll := !slices.ContainsFunc(seen, func(offset int) bool { return !slices.Contains(targets, f.addr+offset) })
		if taken.register == d.Base && hasAll && (seen != nil || int(starts[0]) <= taken.at && taken.at < found.load) {
			found.section = sections[len(sections)-1]
		}
	}
	return found, found.section != nil && len(slices.Compact(sections)) == 1
}

// shadows returns the sections that need one.
func (p *Plan) shadows() (sections []*elf.Section) {
	for _, f := range p.moved {
		for _, d := range f.dispatches {
			if !slices.Contains(sections, d.section) {
				sections = append(sections, d.section)
			}
		}
	}
	return sections
}

// shadow returns a section's contents, with the entries of its tables leading to the new code.
func (w *writer) shadow(section *elf.Section) []byte {
	addr, data := int(section.Addr), slices.Clone(w.container.contents(section))
	for at := -addr & (wordSize - 1); at+wordSize <= len(data) && w.container.isFixed(); at += wordSize {
		if target := int64At(data, at); w.place(target) != target {
			addTo(data[at:], w.place(target)-target)
		}
	}
	original := w.container.contents(section)
	for _, f := range w.moved {
		if !slices.ContainsFunc(f.dispatches, func(d dispatch) bool { return d.isRelative && d.section == section }) {
			continue
		}
		for _, taken := range f.dataTaken {
			for i, target := range w.relativeTable(taken.addr) {
				at := taken.addr - addr + 4*i
				copy(data[at:at+4], original[at:]) // two functions may share a table
				addTo(data[at:], w.place(target)-target)
			}
		}
	}
	return data
}
