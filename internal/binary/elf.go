package binary

import (
	"cmp"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/binary/unwind"
)

const pageSize = 4096

// A File is an executable or a library, divided into functions by its own tables.
type File struct {
	Object
	ELF  *elf.File
	Set  *isa.Set
	Text []byte // by offset; zeros between the sections of code
}

// A span is some addresses of a file.
type span struct{ start, end int }

// Read reads the file that is at a path.
func Read(path string, r io.ReaderAt) (_ *File, err error) {
	f := &File{Object: Object{Path: path}}
	if f.ELF, err = elf.NewFile(r); err != nil {
		return nil, fmt.Errorf("cannot read it as an ELF binary: %w", err)
	}
	if f.Set = findSet(func(s *isa.Set) bool { return s.Machine == f.ELF.Machine }); f.Set == nil {
		return nil, fmt.Errorf("its instruction set, %s, is not known", f.ELF.Machine)
	}
	sections := f.readText()
	f.Name, f.Hash = filepath.Base(path), fmt.Sprintf("%x", sha256.Sum256(f.Text))
	symbols, known := f.symbols()
	if f.divide(sections, append(known, f.unwindSpans()...)); len(f.Funcs) == 0 {
		return nil, errors.New("it has no code")
	}
	f.name(symbols)
	return f, nil
}

// readText returns the sections of code, or the segments if the file names none.
func (f *File) readText() (sections []span) {
	for _, s := range f.ELF.Sections {
		if s.Flags&elf.SHF_EXECINSTR != 0 && s.Type == elf.SHT_PROGBITS && s.Size > 0 {
			sections = append(sections, span{int(s.Addr), int(s.Addr + s.Size)})
		}
	}
	segments := slices.DeleteFunc(slices.Clone(f.ELF.Progs), func(p *elf.Prog) bool { return p.Type != elf.PT_LOAD || p.Flags&elf.PF_X == 0 })
	if len(f.ELF.Sections) == 0 {
		for _, p := range segments {
			sections = append(sections, span{int(p.Vaddr), int(p.Vaddr + p.Filesz)})
		}
	}
	slices.SortFunc(sections, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	if sections == nil || slices.ContainsFunc(sections, func(s span) bool { return s.start < 0 || s.end < s.start || s.end-sections[0].start > 1<<31-pageSize }) {
		return nil
	}
	f.Origin = sections[0].start &^ (pageSize - 1)
	f.Text = make([]byte, sections[len(sections)-1].end-f.Origin)
	for _, s := range sections {
		for _, p := range segments {
			if int(p.Vaddr) <= s.start && s.end <= int(p.Vaddr+p.Filesz) && s.end-f.Origin <= len(f.Text) {
				_, _ = p.ReadAt(f.Text[s.start-f.Origin:s.end-f.Origin], int64(s.start-int(p.Vaddr))) // what is not read will differ from what ran
			}
		}
	}
	return sections
}

// OffsetOf turns a place in the file into one in the object's code.
func (f *File) OffsetOf(fileOffset uint64) (offset int, ok bool) {
	for _, p := range f.ELF.Progs {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 && p.Off&^(pageSize-1) <= fileOffset && fileOffset < p.Off+p.Filesz {
			return int(fileOffset-p.Off+p.Vaddr) - f.Origin, true
		}
	}
	return 0, false
}

// BuildID is in hexadecimal, or empty.
func (f *File) BuildID() string {
	const noteHeader = 16
	section := f.ELF.Section(".note.gnu.build-id")
	if section == nil {
		return ""
	}
	note, _ := section.Data() // then it has none
	return fmt.Sprintf("%x", note[min(len(note), noteHeader):])
}

// FuncSymbols returns a file's symbols of functions and of their fragments, or its dynamic ones if it is stripped.
func FuncSymbols(file *elf.File) []elf.Symbol {
	all, err := file.Symbols()
	if err != nil {
		all, _ = file.DynamicSymbols() // with none, addresses serve
	}
	for i := range all {
		all[i].Name = strings.ToValidUTF8(all[i].Name, "?")
	}
	return slices.DeleteFunc(all, func(s elf.Symbol) bool {
		isCode := elf.ST_TYPE(s.Info) == elf.STT_FUNC || elf.ST_TYPE(s.Info) == elf.STT_NOTYPE && fragmentSuffix.MatchString(s.Name)
		return !isCode || s.Section == elf.SHN_UNDEF || s.Name == ""
	})
}

// symbols returns the names at each address, the short ones first, and the functions that have a size.
func (f *File) symbols() (names map[int][]string, sized []span) {
	all := FuncSymbols(f.ELF)
	slices.SortFunc(all, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	names = map[int][]string{}
	for _, s := range all {
		if at := int(s.Value); s.Size > 0 && !slices.Contains(names[at], s.Name) {
			names[at], sized = append(names[at], s.Name), append(sized, span{at, at + int(s.Size)})
		}
	}
	return names, sized
}

// Frames returns the table of .eh_frame, which even a stripped file keeps. With an error it has the entries before the fault.
func (f *File) Frames() (*unwind.Table, error) {
	section := f.ELF.Section(".eh_frame")
	if section == nil {
		return &unwind.Table{}, nil
	}
	data, readErr := section.Data()
	table, err := unwind.Parse(data, int(section.Addr))
	return table, cmp.Or(readErr, err)
}

func (f *File) unwindSpans() (spans []span) {
	table, _ := f.Frames() // code that no entry covers is still code
	for _, fde := range table.FDEs {
		spans = append(spans, span{fde.Start, fde.End})
	}
	return spans
}

// divide covers the sections with the known functions, and with what lies between them unless that is padding.
func (f *File) divide(sections, known []span) {
	slices.SortFunc(known, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	at := f.Origin
	add := func(end int, isWhole bool) {
		if at < end && (isWhole || !f.Set.IsPadding(f.Text[at-f.Origin:end-f.Origin])) {
			f.Funcs = append(f.Funcs, Func{Offset: at - f.Origin, Size: end - at, Main: len(f.Funcs), IsWhole: isWhole})
		}
		at = max(at, end)
	}
	for _, section := range sections {
		at, section.end = max(at, section.start), min(section.end, f.Origin+len(f.Text))
		for ; len(known) > 0 && known[0].start < section.end; known = known[1:] {
			if next := known[0]; next.start >= at && next.end <= section.end {
				add(next.start, false)
				add(next.end, true)
			}
		}
		add(section.end, false)
	}
}

// GCC, clang and BOLT name the later fragments of a function so, and a rewritten file its old code.
var fragmentSuffix = regexp.MustCompile(`(\.(cold|warm|eh|__part|__old)(\.\d+)?)+$`)

func (f *File) name(symbols map[int][]string) {
	index := map[string]int{}
	for i := range f.Funcs {
		f.Funcs[i].Symbols = symbols[f.Origin+f.Funcs[i].Offset]
		for _, name := range f.Funcs[i].Symbols {
			index[name] = i
		}
	}
	for i := range f.Funcs {
		for _, name := range f.Funcs[i].Symbols {
			if main, found := index[fragmentSuffix.ReplaceAllString(name, "")]; found && main != i {
				f.Funcs[i].Main = main
			}
		}
	}
}
