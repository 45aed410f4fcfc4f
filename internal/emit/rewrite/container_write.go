package rewrite

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"
)

// The new file is the old one up to the end of what is loaded, then the new segments, and then what is not loaded.
//
// The table of segments must grow where it is: old kernels, strip and objcopy all take it to follow the
// file's header. So the sections behind it, which only the loader's tables point to, move to a new segment.

type addedSection struct {
	name string
	addr int
	data []byte
}

func (s *addedSection) end() int { return s.addr + len(s.data) }

// An output is the new file while it is put together.
type output struct {
	*container
	file     []byte
	segments []elf.Prog64
	sections []elf.Section64
	names    []string // by section
	// The sections that made way are those at the offsets from start up to end, and their addresses grow by shift.
	start, end, shift uint64
}

// write takes the new code, and then the new data with the unwind tables' index last.
func (c *container) write(old []byte, added []addedSection, symbols []elf.Symbol) ([]byte, error) {
	o := &output{container: c, segments: slices.Clone(c.segments), sections: slices.Clone(c.sections)}
	loadedEnd := uint64(0)
	for _, s := range c.segments {
		loadedEnd = max(loadedEnd, s.Off+s.Filesz)
	}
	for _, s := range c.Sections {
		o.names = append(o.names, s.Name)
	}
	loads, err := o.makeRoom()
	if err != nil {
		return nil, err
	}
	o.file = old[:loadedEnd:loadedEnd]
	renumber := o.numberSections(len(c.sections))
	o.mendLoaderTables(renumber, alignUp(added[len(added)-1].end(), pageSize))
	o.addSegments(added, loads)
	o.addUnloaded(symbols, renumber)
	return o.file, nil
}

// makeRoom chooses the sections that give way, and returns how many segments can be added to load: one for the code and one for the data, or else one for both.
func (o *output) makeRoom() (loads int, err error) {
	if !slices.ContainsFunc(o.segments, isIndex) { // as in a static program
		o.segments = append(o.segments, elf.Prog64{Type: uint32(elf.PT_GNU_EH_FRAME), Flags: uint32(elf.PF_R), Align: 4})
	}
	repeatsProperties := func(note elf.Prog64) bool {
		return note.Type == uint32(elf.PT_NOTE) && slices.ContainsFunc(o.container.segments, func(s elf.Prog64) bool {
			return s.Type == uint32(elf.PT_GNU_PROPERTY) && s.Off == note.Off && s.Filesz == note.Filesz
		})
	}
	for range 2 {
		for loads = 2; loads > 0; loads-- {
			if o.clear(o.header.Phoff + uint64((len(o.segments)+loads)*segmentSize)) {
				return loads, nil
			}
		}
		o.segments = slices.DeleteFunc(o.segments, repeatsProperties)
	}
	return 0, errors.New("it has no room for another segment's header: too few of the sections at its start can move (-Wl,--build-id adds one)")
}

var loaderTables = []elf.SectionType{elf.SHT_HASH, elf.SHT_GNU_HASH, elf.SHT_DYNSYM, elf.SHT_STRTAB, elf.SHT_GNU_VERSYM, elf.SHT_GNU_VERNEED, elf.SHT_GNU_VERDEF}

// Other notes may hold distances to data, or be found by a symbol.
var plainNote = regexp.MustCompile(`^\.note\.(gnu\.|ABI-tag$|package$|dlopen$)`)

func isMovable(s *elf.Section) bool {
	return s.Name == ".interp" || s.Type == elf.SHT_NOTE && plainNote.MatchString(s.Name) || slices.Contains(loaderTables, s.Type)
}

// clear reports whether the file can be emptied from the table of segments up to an offset.
func (o *output) clear(upTo uint64) bool {
	o.start, o.end = 0, 0
	for _, s := range o.loaded {
		if s.Offset >= max(upTo, o.end) {
			break
		} else if !isMovable(s) || s.Offset < o.header.Phoff || s.Addr-s.Offset != o.loaded[0].Addr-o.loaded[0].Offset {
			return false
		}
		o.start, o.end = o.loaded[0].Offset, max(o.end, s.Offset+s.Size)
		for _, p := range o.segments {
			if p.Type == uint32(elf.PT_NOTE) && p.Off == s.Offset { // notes that share a segment move together
				o.end = max(o.end, p.Off+p.Filesz)
			}
		}
	}
	first := slices.IndexFunc(o.segments, isLoad)
	return first >= 0 && o.segments[first].Off == 0 && upTo <= uint64(alignUp(int(o.segments[first].Filesz), pageSize)) && upTo <= uint64(len(o.data))
}

func isLoad(s elf.Prog64) bool { return s.Type == uint32(elf.PT_LOAD) }

func isIndex(s elf.Prog64) bool { return s.Type == uint32(elf.PT_GNU_EH_FRAME) }

func (o *output) madeWay(offset uint64) bool { return o.start <= offset && offset < o.end }

// stale sections describe the old code alone, and would mislead a debugger into breaking it.
var stale = regexp.MustCompile(`^\.(z?debug_|gdb_index$|gnu_debug|note\.stapsdt$|llvm_bb_addr_map|rela?\.|crel\.|symtab|strtab$|shstrtab$)`)

// numberSections drops those that are stale or written anew, and returns the new index of each old one: SHN_ABS if it is gone.
func (o *output) numberSections(count int) func(elf.SectionIndex) elf.SectionIndex {
	numbers, sections, names := make([]elf.SectionIndex, count), o.sections[:0], o.names[:0]
	for i, s := range o.Sections {
		if numbers[i] = elf.SHN_ABS; s.Flags&elf.SHF_ALLOC != 0 || !stale.MatchString(s.Name) {
			numbers[i], sections, names = elf.SectionIndex(len(sections)), append(sections, o.sections[i]), append(names, s.Name)
		}
	}
	renumber := func(old elf.SectionIndex) elf.SectionIndex {
		if old == inNewCode {
			return elf.SectionIndex(len(sections))
		} else if int(old) < count {
			return numbers[old]
		}
		return old
	}
	link := func(index *uint32) {
		if *index = uint32(renumber(elf.SectionIndex(*index))); *index == uint32(elf.SHN_ABS) {
			*index = 0
		}
	}
	for i := range sections {
		if link(&sections[i].Link); sections[i].Flags&uint64(elf.SHF_INFO_LINK) != 0 || sections[i].Type == uint32(elf.SHT_RELA) {
			link(&sections[i].Info)
		}
		if names[i] == ".eh_frame" || names[i] == ".eh_frame_hdr" {
			names[i] = ".tracesched.old" + names[i]
		}
	}
	o.sections, o.names = sections, names
	return renumber
}

var addressTags = []elf.DynTag{elf.DT_HASH, elf.DT_GNU_HASH, elf.DT_SYMTAB, elf.DT_STRTAB, elf.DT_VERSYM, elf.DT_VERNEED, elf.DT_VERDEF}

const symSection = 6 // where a symbol has its section's index

// mendLoaderTables prepares for the sections that made way to go to a page.
func (o *output) mendLoaderTables(renumber func(elf.SectionIndex) elf.SectionIndex, page int) {
	base := o.loaded[0].Addr - o.loaded[0].Offset
	o.shift = uint64(page) + o.start%pageSize - (base + o.start)
	for _, s := range o.loaded {
		contents := o.file[s.Offset:][:s.Size]
		for at := 0; s.Type == elf.SHT_DYNAMIC && at+2*wordSize <= len(contents); at += 2 * wordSize {
			if slices.Contains(addressTags, elf.DynTag(int64At(contents, at))) && o.madeWay(uint64(int64At(contents, at+wordSize))-base) {
				addTo(contents[at+wordSize:], int(o.shift))
			}
		}
		for at := symSection; s.Type == elf.SHT_DYNSYM && at+2 <= len(contents); at += symSize {
			binary.LittleEndian.PutUint16(contents[at:], uint16(renumber(elf.SectionIndex(binary.LittleEndian.Uint16(contents[at:])))))
		}
	}
}

// pageGroup is the bytes of pages in a row that AMD's TLBs hold in one entry, if they are aligned alike in the address space
// and in memory. The kernel aligns a file's pages by their offsets, so those must agree with the addresses.
const pageGroup = 1 << 15

func (o *output) addSegments(added []addedSection, loads int) {
	toOffset := uint64(alignUp(len(o.file), pageGroup) - added[0].addr&^(pageGroup-1))
	put := func(addr uint64, data []byte) {
		o.file = append(append(o.file, make([]byte, int(addr+toOffset)-len(o.file))...), data...)
	}
	oldSections := len(o.sections)
	for i, s := range added {
		if len(s.data) == 0 {
			continue
		}
		header := elf.Section64{
			Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC), Addr: uint64(s.addr), Off: uint64(s.addr) + toOffset, Size: uint64(len(s.data)),
			Addralign: uint64(min(s.addr&-s.addr, wordSize)),
		}
		if put(header.Addr, s.data); i == 0 {
			header.Flags |= uint64(elf.SHF_EXECINSTR)
		}
		o.sections, o.names = append(o.sections, header), append(o.names, s.name)
	}
	index := o.sections[len(o.sections)-1]
	if o.end > o.start {
		put(o.loaded[0].Addr+o.shift, slices.Clone(o.file[o.start:o.end]))
		clear(o.file[o.start:o.end])
	}
	for i := range oldSections {
		if s := &o.sections[i]; s.Flags&uint64(elf.SHF_ALLOC) != 0 && o.madeWay(s.Off) {
			s.Addr, s.Off = s.Addr+o.shift, s.Addr+o.shift+toOffset
		}
	}
	load := func(start, end uint64, flags elf.ProgFlag) elf.Prog64 {
		return elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(flags), Off: start + toOffset, Vaddr: start, Paddr: start, Filesz: end - start, Memsz: end - start, Align: pageGroup}
	}
	code, end := o.sections[oldSections], uint64(len(o.file))-toOffset
	segments := []elf.Prog64{load(code.Addr, end, elf.PF_R|elf.PF_X)}
	if loads == 2 {
		segments = []elf.Prog64{load(code.Addr, code.Addr+code.Size, elf.PF_R|elf.PF_X), load(o.sections[oldSections+1].Addr, end, elf.PF_R)}
	}
	tableSize, afterLoads := uint64((len(o.segments)+loads)*segmentSize), 0
	for i := range o.segments {
		switch s := &o.segments[i]; {
		case isLoad(*s):
			if afterLoads = i + 1; s.Off == 0 && s.Filesz < o.header.Phoff+tableSize {
				s.Filesz, s.Memsz = o.header.Phoff+tableSize, o.header.Phoff+tableSize
			}
		case s.Type == uint32(elf.PT_PHDR):
			s.Filesz, s.Memsz = tableSize, tableSize
		case isIndex(*s):
			s.Off, s.Vaddr, s.Paddr, s.Filesz, s.Memsz = index.Off, index.Addr, index.Addr, index.Size, index.Size
		case o.madeWay(s.Off):
			s.Off, s.Vaddr, s.Paddr = s.Vaddr+o.shift+toOffset, s.Vaddr+o.shift, s.Vaddr+o.shift
		}
	}
	o.segments = slices.Insert(o.segments, afterLoads, segments...)
}

// addUnloaded writes the other sections, the symbols, and all headers.
func (o *output) addUnloaded(symbols []elf.Symbol, renumber func(elf.SectionIndex) elf.SectionIndex) {
	put := func(data []byte) (offset uint64) {
		o.file = append(o.file, make([]byte, -len(o.file)&(wordSize-1))...)
		o.file = append(o.file, data...)
		return uint64(len(o.file) - len(data))
	}
	for i := range o.sections {
		if s := &o.sections[i]; s.Flags&uint64(elf.SHF_ALLOC) == 0 && s.Type != uint32(elf.SHT_NOBITS) && s.Size > 0 {
			s.Off = put(o.data[s.Off:][:s.Size])
		}
	}
	addString := func(table *[]byte, text string) uint32 {
		*table = append(append(*table, text...), 0)
		return uint32(len(*table) - len(text) - 1)
	}
	strings, locals, globals := []byte{0}, make([]elf.Sym64, 1), []elf.Sym64(nil)
	for _, s := range symbols {
		entry := elf.Sym64{Name: addString(&strings, s.Name), Info: s.Info, Other: s.Other, Shndx: uint16(renumber(s.Section)), Value: s.Value, Size: s.Size}
		if s.Section > 0 && int(s.Section) < len(o.Sections) && o.madeWay(o.Sections[s.Section].Offset) {
			entry.Value += o.shift
		}
		if elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			globals = append(globals, entry)
		} else if entry.Shndx != uint16(elf.SHN_ABS) || s.Section == elf.SHN_ABS {
			locals = append(locals, entry)
		}
	}
	add := func(name string, header elf.Section64, data []byte) {
		header.Off, header.Size = put(data), uint64(len(data))
		o.sections, o.names = append(o.sections, header), append(o.names, name)
	}
	add(".symtab", elf.Section64{Type: uint32(elf.SHT_SYMTAB), Link: uint32(len(o.sections) + 1), Info: uint32(len(locals)), Addralign: wordSize, Entsize: symSize}, encode(append(locals, globals...)))
	add(".strtab", elf.Section64{Type: uint32(elf.SHT_STRTAB), Addralign: 1}, strings)
	var names []byte
	for i := range o.sections {
		o.sections[i].Name = addString(&names, o.names[i])
	}
	own := addString(&names, ".shstrtab")
	add(".shstrtab", elf.Section64{Name: own, Type: uint32(elf.SHT_STRTAB), Addralign: 1}, names)

	header := o.header
	header.Shoff, header.Shnum, header.Shstrndx, header.Phnum = put(encode(o.sections)), uint16(len(o.sections)), uint16(len(o.sections)-1), uint16(len(o.segments))
	copy(o.file, encode([]elf.Header64{header}))
	copy(o.file[header.Phoff:], encode(o.segments))
}

func encode[T elf.Header64 | elf.Prog64 | elf.Section64 | elf.Sym64](entries []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, entries) // all have a fixed size
	return data
}
