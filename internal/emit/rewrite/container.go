package rewrite

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
)

const pageSize = 4096

// A container is an ELF file's headers and tables, checked so that all can be taken on trust.
type container struct {
	*elf.File
	data     []byte
	header   elf.Header64
	segments []elf.Prog64
	sections []elf.Section64

	loaded            []*elf.Section // those with contents, by address
	isOwn             map[*elf.Section]bool
	symbols, exported []elf.Symbol // without the first, which is empty
}

func readContainer(data []byte) (*container, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("cannot read it as an ELF binary: %w", err)
	}
	c := &container{File: file, data: data, isOwn: map[*elf.Section]bool{}}
	if file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB || file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN {
		return nil, errors.New("want a linked program or a shared library of 64 bits")
	}
	_, err = binary.Decode(data, binary.LittleEndian, &c.header)
	h := &c.header
	if h.Shnum == 0 || int(h.Shnum) != len(file.Sections) || h.Shnum > uint16(elf.SHN_LORESERVE)/2 {
		return nil, errors.New("it has no usable section headers")
	}
	c.segments, c.sections = make([]elf.Prog64, h.Phnum), make([]elf.Section64, h.Shnum)
	_, segmentsErr := binary.Decode(data[min(h.Phoff, uint64(len(data))):], binary.LittleEndian, c.segments)
	_, sectionsErr := binary.Decode(data[min(h.Shoff, uint64(len(data))):], binary.LittleEndian, c.sections)
	if cmp.Or(err, segmentsErr, sectionsErr) != nil || int(h.Phentsize) != segmentSize || int(h.Shentsize) != sectionSize {
		return nil, errors.New("its headers are malformed")
	}
	if err := c.checkBounds(); err != nil {
		return nil, err
	}
	var symbolsErr, exportedErr error
	c.symbols, symbolsErr = file.Symbols()
	c.exported, exportedErr = file.DynamicSymbols()
	for _, err := range []error{symbolsErr, exportedErr} {
		if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
			return nil, err
		}
	}
	if c.exported != nil && !slices.Contains(c.loaded, file.SectionByType(elf.SHT_DYNSYM)) {
		return nil, errors.New("its exported symbols are not loaded")
	}
	return c, nil
}

var segmentSize, sectionSize = binary.Size(elf.Prog64{}), binary.Size(elf.Section64{})

func (c *container) checkBounds() error {
	size := uint64(len(c.data))
	end := c.header.Shoff + uint64(len(c.sections)*sectionSize)
	for _, s := range c.segments {
		if s.Off > size || s.Filesz > size-s.Off || s.Vaddr > math.MaxInt32 || s.Memsz > math.MaxInt32 {
			return errors.New("a segment is cut short, or lies beyond 2 GiB")
		}
		end = max(end, s.Off+s.Filesz)
	}
	for i, s := range c.Sections {
		if s.Type == elf.SHT_NOBITS || s.FileSize == 0 {
			continue
		} else if s.Offset > size || s.FileSize > size-s.Offset {
			return fmt.Errorf("the section %s is cut short", s.Name)
		}
		if end = max(end, s.Offset+s.FileSize); s.Flags&elf.SHF_ALLOC == 0 && !isCode(s) {
			continue
		}
		isLoaded := func(p elf.Prog64) bool {
			return p.Type == uint32(elf.PT_LOAD) && p.Off <= s.Offset && s.Offset+s.FileSize <= p.Off+p.Filesz && s.Addr-s.Offset == p.Vaddr-p.Off
		}
		if !slices.ContainsFunc(c.segments, isLoaded) || s.Flags&elf.SHF_ALLOC == 0 || c.sections[i].Flags&uint64(elf.SHF_COMPRESSED) != 0 {
			return fmt.Errorf("the section %s is in no segment", s.Name)
		}
		c.loaded, c.isOwn[s] = append(c.loaded, s), s.Type == elf.SHT_PROGBITS && !isCode(s) && !usualSection.MatchString(s.Name)
	}
	slices.SortFunc(c.loaded, func(a, b *elf.Section) int { return cmp.Compare(a.Addr, b.Addr) })
	for i := 1; i < len(c.loaded); i++ {
		if before := c.loaded[i-1]; before.Addr+before.Size > c.loaded[i].Addr {
			return fmt.Errorf("the sections %s and %s overlap", before.Name, c.loaded[i].Name)
		}
	}
	const widestGap = 16 << 20 // which bounds the memory that a small file can ask for
	if code := slices.DeleteFunc(slices.Clone(c.loaded), func(s *elf.Section) bool { return !isCode(s) }); len(code) > 0 && code[len(code)-1].Addr-code[0].Addr > size+widestGap {
		return errors.New("its sections of code lie too far apart")
	}
	if slices.ContainsFunc(c.data[end:], func(b byte) bool { return b != 0 }) {
		return errors.New("it has data after its end, such as a signature or an archive, which rewriting would lose")
	}
	return nil
}

func isCode(s *elf.Section) bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

// isFixed reports whether the file is loaded at its own addresses, so that a pointer needs no relocation.
func (c *container) isFixed() bool { return c.Type == elf.ET_EXEC }

// contents returns those of a section, which may be nil.
func (c *container) contents(s *elf.Section) []byte {
	if s == nil || s.Type == elf.SHT_NOBITS || s.FileSize == 0 {
		return nil
	}
	return c.data[s.Offset:][:s.FileSize]
}

func (c *container) sectionAt(addr int) *elf.Section {
	i := sort.Search(len(c.loaded), func(i int) bool { return int(c.loaded[i].Addr+c.loaded[i].Size) > addr })
	if i == len(c.loaded) || addr < int(c.loaded[i].Addr) {
		return nil
	}
	return c.loaded[i]
}

// constantsAt returns the section at an address, if that is data which nothing changes.
func (c *container) constantsAt(addr int) *elf.Section {
	if s := c.sectionAt(addr); s != nil && s.Type == elf.SHT_PROGBITS && s.Flags&(elf.SHF_WRITE|elf.SHF_EXECINSTR) == 0 {
		return s
	}
	return nil
}

// slice returns a copy of the file from an address to the end of its section.
func (c *container) slice(file []byte, addr int) []byte {
	if s := c.sectionAt(addr); s != nil {
		return file[s.Offset:][addr-int(s.Addr) : s.Size]
	}
	return nil
}

func (c *container) from(addr int) []byte { return c.slice(c.data, addr) }

// dynamic returns the values of a tag.
func (c *container) dynamic(tag elf.DynTag) (values []int) {
	for entry := range slices.Chunk(whole(c.contents(c.SectionByType(elf.SHT_DYNAMIC)), 2*wordSize), 2*wordSize) {
		if int64At(entry, 0) == int(tag) {
			values = append(values, int64At(entry, wordSize))
		}
	}
	return values
}

// freeAddr returns one past all that is loaded, which suits any alignment that a layout may ask for.
func (c *container) freeAddr() int {
	end := 0
	for _, s := range c.segments {
		end = max(end, int(s.Vaddr+s.Memsz))
	}
	return alignUp(end, cfg.MaxAlign)
}

func alignUp(n, to int) int { return n + -n&(to-1) }

func int32At(data []byte, at int) int { return int(int32(binary.LittleEndian.Uint32(data[at:]))) }
func int64At(data []byte, at int) int { return int(binary.LittleEndian.Uint64(data[at:])) }
func putInt32(data []byte, n int)     { binary.LittleEndian.PutUint32(data, uint32(n)) }

// addTo changes a displacement, or an address: all of those are below 2 GiB, so their low 32 bits are enough.
func addTo(field []byte, n int) { putInt32(field, int32At(field, 0)+n) }
