package record

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// An elfObject is a file that the process loaded.
type elfObject struct {
	*binary.File
	index int
}

func (o *elfObject) has(code []byte, offset int) bool {
	return o.Holds(offset) && bytes.HasPrefix(o.Text[offset:], code)
}

// keepCode notes that some bytes ran, and returns their address.
func (o *elfObject) keepCode(offset, size int) recording.Address {
	for i := o.FuncAt(offset); i < len(o.Funcs) && o.Funcs[i].Offset < offset+size; i++ {
		o.Funcs[i].Code = o.Text[o.Funcs[i].Offset:o.Funcs[i].End()]
	}
	return recording.Address{Object: o.index, Offset: offset}
}

// A describer makes the header of a process's recording.
type describer struct {
	recording.Recording
	set      *isa.Set
	files    map[string]*elfObject // by path; nil for one that cannot be read
	unfiled  map[uint64]int        // by the start of a mapping: the object for its code that is in no file
	inOrder  []*elfObject
	warnings []string
}

func (p *process) describe(ctx context.Context, r Request) *describer {
	d := &describer{set: binary.SetNamed(runtime.GOARCH), files: map[string]*elfObject{}, unfiled: map[uint64]int{}}
	d.Architecture, d.Program = d.set.Name, p.started
	for _, m := range append([]*mapping{p.executable()}, p.mappings...) {
		if m != nil {
			d.addFile(m)
		}
	}
	d.Ranges = make([]recording.Range, len(p.passages))
	type place struct {
		*mapping
		address uint64
	}
	ranAt := make(map[place]recording.Address, len(p.passages))
	for i, passed := range p.passages {
		d.Ranges[i] = d.rangeOf(passed, p.counts[i])
		ranAt[place{passed.mapping, passed.address}] = d.Ranges[i].Start
	}
	for i, passed := range p.passages {
		target, ran := ranAt[place{passed.into, passed.target}]
		if !ran { // its mapping was not yet defined
			target, ran = ranAt[place{p.mappingAt(passed.target), passed.target}]
		}
		if ran {
			d.Ranges[i].Target = target
		}
	}
	for i := 0; i < len(d.inOrder) && !r.SkipMap; i++ {
		if err := d.inOrder[i].AddMap(ctx, r.Readobj); err != nil {
			d.warnings = append(d.warnings, fmt.Sprintf("%s: its address map is not used, so export will not work: %v", d.inOrder[i].Path, err))
		}
	}
	return d
}

func (d *describer) shares() (files []File) {
	_, all := d.Totals()
	executed := make([]int64, len(d.Objects))
	for _, r := range d.Ranges {
		executed[r.Start.Object] += r.Count * int64(r.Instructions)
	}
	for _, o := range d.inOrder {
		files = append(files, File{o.Path, float64(executed[o.index]) / float64(all)})
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(b.Share, a.Share) })
	return files
}

func (d *describer) addFile(m *mapping) {
	if _, seen := d.files[m.path]; seen || m.file == nil {
		return
	}
	d.files[m.path] = nil
	file, err := binary.Read(m.path, m.file)
	if err != nil { // its code counts as generated
		return
	}
	if first, inFile := file.OffsetOf(m.offset); inFile {
		file.Addr, d.files[m.path] = int(m.start)-first, &elfObject{file, len(d.Objects)}
		d.inOrder, d.Objects = append(d.inOrder, d.files[m.path]), append(d.Objects, file.Object)
	}
}

// fileAddress returns an address as objdump has it, or as it is if the code is in no file.
func (m *mapping) fileAddress(address uint64) uint64 {
	if file, err := binary.Read(m.path, m.file); err == nil {
		if offset, inFile := file.OffsetOf(address - m.start + m.offset); inFile {
			return uint64(file.Origin + offset)
		}
	}
	return address
}

func (d *describer) rangeOf(p passage, count int64) recording.Range {
	sizes := p.sizes[:p.instructions]
	code := p.code[:total(sizes)]
	r := recording.Range{
		Start: d.locate(p.translation, len(code)), Size: len(code), Instructions: len(sizes), First: sizes[0], Last: sizes[len(sizes)-1],
		Target: recording.Address{Object: cfg.None}, Count: count,
	}
	if p.target == 0 { // it faulted
		return r
	}
	last, _ := d.set.Decode(code[len(code)-int(r.Last):]) // one that is not known is taken to make no transfer
	if r.Transfer = last.Transfer; r.Transfer == cfg.NotTaken {
		if r.IsBackward = last.Displacement < 0; p.target != p.address+uint64(len(code)) {
			r.Transfer = cfg.Taken
		}
	}
	return r
}

// locate finds code in its file. Code that differs from the file has been written at run time.
func (d *describer) locate(t *translation, size int) recording.Address {
	if o := d.files[t.path]; o != nil {
		if offset, inFile := o.OffsetOf(t.address - t.start + t.offset); inFile && o.has(t.code, offset) {
			return o.keepCode(offset, size)
		}
	}
	for _, o := range d.inOrder { // a program may put a copy in the place of its code, as for huge pages
		if offset := int(t.address) - o.Addr; o.has(t.code, offset) {
			return o.keepCode(offset, size)
		}
	}
	const most = 1 << 30 // of one object
	start := t.start + (t.address-t.start)/most*most
	index, seen := d.unfiled[start]
	if !seen {
		index, d.unfiled[start] = len(d.Objects), len(d.Objects)
		name := "generated"
		if t.path != "" {
			name = recording.GeneratedIn(filepath.Base(t.path))
		}
		d.Objects = append(d.Objects, binary.Object{Name: name, Addr: int(start), Funcs: make([]binary.Func, 1)})
	}
	all, offset := &d.Objects[index].Funcs[0], int(t.address-start)
	all.Size = slices.Max([]int{all.Size, offset + size, offset + 1})
	return recording.Address{Object: index, Offset: offset}
}
