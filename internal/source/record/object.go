package record

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/binary/addrmap"
	"github.com/tracesched/tracesched/internal/binary/x86"
	"github.com/tracesched/tracesched/internal/source/recording"
)

const pageSize = 4096

// An elfObject is an executable or a library, divided into functions by its file alone.
type elfObject struct {
	recording.Object
	index  int
	path   string
	file   *elf.File
	origin uint64 // the file's own address of offset 0
	text   []byte // by offset; zeros between the sections of code
}

// A span is some addresses of a file.
type span struct{ start, end uint64 }

// readObject returns nil for a file that is not x86-64 ELF with code.
func readObject(m *mapping) *elfObject {
	file, err := elf.NewFile(m.file)
	if err != nil || file.Machine != elf.EM_X86_64 {
		return nil
	}
	o := &elfObject{path: m.path, file: file}
	sections := o.readText()
	first, inFile := o.offsetOf(m.offset)
	if sections == nil || !inFile {
		return nil
	}
	o.Name, o.Hash, o.Addr = filepath.Base(m.path), fmt.Sprintf("%x", sha256.Sum256(o.text)), int(m.start)-first
	symbols, known := o.symbols()
	if o.divide(sections, append(known, unwindSpans(file)...)); len(o.Funcs) == 0 {
		return nil
	}
	o.name(symbols)
	return o
}

// readText returns the sections of code, or the segments if the file names none.
func (o *elfObject) readText() (sections []span) {
	for _, s := range o.file.Sections {
		if s.Flags&elf.SHF_EXECINSTR != 0 && s.Type == elf.SHT_PROGBITS && s.Size > 0 {
			sections = append(sections, span{s.Addr, s.Addr + s.Size})
		}
	}
	segments := slices.DeleteFunc(slices.Clone(o.file.Progs), func(p *elf.Prog) bool { return p.Type != elf.PT_LOAD || p.Flags&elf.PF_X == 0 })
	if len(o.file.Sections) == 0 {
		for _, p := range segments {
			sections = append(sections, span{p.Vaddr, p.Vaddr + p.Filesz})
		}
	}
	slices.SortFunc(sections, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	if sections == nil || sections[len(sections)-1].end-sections[0].start > 1<<31-pageSize {
		return nil
	}
	o.origin = sections[0].start &^ (pageSize - 1)
	o.text = make([]byte, sections[len(sections)-1].end-o.origin)
	for _, s := range sections {
		for _, p := range segments {
			if p.Vaddr <= s.start && s.end <= p.Vaddr+p.Filesz && s.end-o.origin <= uint64(len(o.text)) {
				_, _ = p.ReadAt(o.text[s.start-o.origin:s.end-o.origin], int64(s.start-p.Vaddr)) // what is not read will differ from what ran
			}
		}
	}
	return sections
}

// offsetOf turns a place in the file into one in the object's code.
func (o *elfObject) offsetOf(fileOffset uint64) (offset int, ok bool) {
	for _, p := range o.file.Progs {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 && p.Off&^(pageSize-1) <= fileOffset && fileOffset < p.Off+p.Filesz {
			return int(fileOffset - p.Off + p.Vaddr - o.origin), true
		}
	}
	return 0, false
}

// symbols returns the names at each address, global and short ones first, and the functions that have a size.
func (o *elfObject) symbols() (names map[uint64][]string, sized []span) {
	all, err := o.file.Symbols()
	if err != nil {
		all, _ = o.file.DynamicSymbols() // with none, addresses serve
	}
	slices.SortFunc(all, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	names = map[uint64][]string{}
	for _, s := range all {
		isCode := elf.ST_TYPE(s.Info) == elf.STT_FUNC || elf.ST_TYPE(s.Info) == elf.STT_NOTYPE && pieceSuffix.MatchString(s.Name)
		if name := strings.ToValidUTF8(s.Name, "?"); isCode && s.Section != elf.SHN_UNDEF && name != "" && s.Size > 0 && !slices.Contains(names[s.Value], name) {
			names[s.Value], sized = append(names[s.Value], name), append(sized, span{s.Value, s.Value + s.Size})
		}
	}
	return names, sized
}

// divide covers the sections with the known functions, and with what lies between them unless that is padding.
func (o *elfObject) divide(sections, known []span) {
	slices.SortFunc(known, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	at := o.origin
	add := func(end uint64, isWhole bool) {
		if at < end && (isWhole || !x86.IsPadding(o.text[at-o.origin:end-o.origin])) {
			o.Funcs = append(o.Funcs, recording.Func{Offset: int(at - o.origin), Size: int(end - at), Main: len(o.Funcs), IsWhole: isWhole})
		}
		at = max(at, end)
	}
	for _, section := range sections {
		at, section.end = max(at, section.start), min(section.end, o.origin+uint64(len(o.text)))
		for ; len(known) > 0 && known[0].start < section.end; known = known[1:] {
			if f := known[0]; f.start >= at && f.end <= section.end {
				add(f.start, false)
				add(f.end, true)
			}
		}
		add(section.end, false)
	}
}

// GCC, clang and BOLT name the later pieces of a function so.
var pieceSuffix = regexp.MustCompile(`\.(cold|warm|eh|__part)(\.\d+)?$`)

func (o *elfObject) name(symbols map[uint64][]string) {
	index := map[string]int{}
	for i := range o.Funcs {
		f := &o.Funcs[i]
		f.Symbols = symbols[o.origin+uint64(f.Offset)]
		for _, name := range f.Symbols {
			index[name] = i
		}
	}
	for i := range o.Funcs {
		for _, name := range o.Funcs[i].Symbols {
			if main, found := index[pieceSuffix.ReplaceAllString(name, "")]; found && main != i {
				o.Funcs[i].Main = main
			}
		}
	}
}

func (o *elfObject) has(code []byte, offset int) bool {
	return o.Holds(offset) && bytes.HasPrefix(o.text[offset:], code)
}

// keepCode notes that some bytes ran, and returns their address.
func (o *elfObject) keepCode(offset, size int) recording.Address {
	for i := o.FuncAt(offset); i < len(o.Funcs) && o.Funcs[i].Offset < offset+size; i++ {
		f := &o.Funcs[i]
		f.Code = o.text[f.Offset : f.Offset+f.Size]
	}
	return recording.Address{Object: o.index, Offset: offset}
}

// addMap takes the blocks of the functions that ran from clang's address map, if there is one.
func (o *elfObject) addMap(ctx context.Context, r Request) error {
	if r.SkipMap || o.file.SectionByType(addrmap.Section) == nil {
		return nil
	}
	mapped, err := addrmap.Read(ctx, o.path, r.Readobj)
	for _, m := range mapped {
		if len(m.Ranges) != 1 || !o.Holds(int(m.At-o.origin)) {
			continue // the pieces of a split function are decoded like any other code
		}
		f, blocks := &o.Funcs[o.FuncAt(int(m.At-o.origin))], m.Ranges[0].Blocks
		if f.Offset != int(m.At-o.origin) || len(blocks) == 0 || f.Size != int(blocks[len(blocks)-1].Offset+blocks[len(blocks)-1].Size) || f.IsMapped {
			continue
		}
		f.IsMapped = true
		for i := 0; i < len(blocks) && f.Code != nil; i++ {
			b := recording.Block{Offset: int(blocks[i].Offset), Size: int(blocks[i].Size), ID: int(blocks[i].ID), IsPad: blocks[i].IsEHPad}
			if i < len(m.PGO.Blocks) {
				for _, s := range m.PGO.Blocks[i].Successors {
					b.Successors = append(b.Successors, int(s.ID))
				}
			}
			f.Blocks = append(f.Blocks, b)
		}
	}
	return err
}
