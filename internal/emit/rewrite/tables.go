package rewrite

import (
	"debug/elf"
	"iter"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// No jump table is changed, since a stripped file does not say where one ends. Instead the new file has a
// shadow of the whole section of constants, which only the new code's dispatches read. In the shadow, each
// entry of a dispatch's table leads to the copy of its target. So any index works as before, and a wrong guess
// at a table's end changes bytes that nothing reads.

// A dispatch is an indirect transfer that reads the shadow of a section.
type dispatch struct {
	load, end  int // the offsets of the instruction that reads the table, and of the transfer's end
	section    *elf.Section
	table      int
	isRelative bool
	indexes    map[int]int // of its trained targets, if a guard can test those and need not read the table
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

// follow returns the dispatch of an indirect transfer, if its table is known. Its instructions start at these offsets.
func (p *Plan) follow(f *function, starts []int32, way isa.Dispatch) (d dispatch, isKnown bool) {
	if way.Load == cfg.None {
		return d, false
	}
	d = dispatch{load: int(starts[way.Load]), end: int(starts[len(starts)-1]), table: way.Table, isRelative: way.IsRelative}
	if d.isRelative {
		d.table, isKnown = p.findRelativeTable(f, way.Base, int(starts[0]), d)
	} else {
		isKnown = p.container.isFixed() && p.isAbsoluteTable(f, d) && (!way.MayBeKept || p.dropsTarget(f, load{d.table, way.Base}))
	}
	d.section = p.container.constantsAt(d.table)
	return d, isKnown && d.section != nil
}

// findRelativeTable returns the one that the function puts into the base register. That must have
// all the targets that training saw, or if there are none, be the last that the dispatch's own block takes.
// If training shows no targets at all, the last one before the dispatch is the best guess.
func (p *Plan) findRelativeTable(f *function, base, block int, d dispatch) (table int, isKnown bool) {
	seen := f.targets[d.end]
	var sections []*elf.Section
	for _, taken := range f.dataTaken {
		targets := p.relativeTable(taken.addr)
		if targets == nil {
			continue
		}
		sections = append(sections, p.container.constantsAt(taken.addr))
		hasAll := !slices.ContainsFunc(seen, func(target int) bool { return !slices.Contains(targets, target) })
		if taken.register == base && hasAll && (seen != nil || (block <= taken.at || p.lacksTargets) && taken.at < d.load) {
			table, isKnown = taken.addr, true
		}
	}
	return table, isKnown && len(slices.Compact(sections)) == 1
}

// isAbsoluteTable reports whether a table is where the instruction says: for handlers[i-1000], that may be in another section.
// It must have all the targets that training saw, or if there are none, be known already or start with a place in the function.
func (p *Plan) isAbsoluteTable(f *function, d dispatch) bool {
	missing := slices.Clone(f.targets[d.end])
	if missing == nil && slices.ContainsFunc(f.dispatches, func(other dispatch) bool { return other.table == d.table }) {
		return true
	}
	for entry := range p.absoluteTable(d.table) {
		if missing == nil {
			return p.funcAt(entry) == f
		} else if missing = slices.DeleteFunc(missing, func(target int) bool { return target == entry }); len(missing) == 0 {
			return true
		}
	}
	return false
}

// absoluteTable lists the words from an address on, as long as they are null or lead to code.
func (p *Plan) absoluteTable(addr int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for word := range slices.Chunk(whole(p.container.from(addr), wordSize), wordSize) {
			if entry := int64At(word, 0); entry != 0 && uint(entry-p.Origin) > uint(len(p.Text)) || !yield(entry) {
				return
			}
		}
	}
}

// indexesOf returns where in its table each trained target of a dispatch is, or nil if one is there twice.
func (p *Plan) indexesOf(f *function, d *dispatch) map[int]int {
	indexes, index := map[int]int{}, 0
	for entry := range p.absoluteTable(d.table) {
		if _, isKnown := indexes[entry]; isKnown {
			return nil
		} else if slices.Contains(f.targets[d.end], entry) {
			indexes[entry] = index
		}
		index++
	}
	return indexes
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
	for _, f := range w.moved {
		for _, d := range f.dispatches {
			if !d.isRelative || d.section != section {
				continue
			}
			for i, target := range w.relativeTable(d.table) {
				putInt32(data[d.table-addr+4*i:], w.place(target)-d.table)
			}
		}
	}
	return data
}
