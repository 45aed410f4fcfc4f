package rewrite

import (
	"debug/elf"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/tracesched/tracesched/internal/binary/isa"
)

// The sizes of ELF's entries, and where in them an address stands.
const (
	wordSize             = 8
	relaSize, relaAddend = 24, 16
	symSize, symValue    = elf.Sym64Size, 8
)

const packedRelocations elf.SectionType = 19 // SHT_RELR

// inTables finds what the loader's tables hold: relocations, exported symbols and entry points.
func (s *finder) inTables() error {
	c := s.container
	for _, addr := range slices.Concat([]int{int(s.ELF.Entry)}, c.dynamic(elf.DT_INIT), c.dynamic(elf.DT_FINI)) {
		s.add(reference{target: addr, use: points, origin: byChance})
	}
	for i, symbol := range c.exported {
		r := reference{target: int(symbol.Value), use: points, origin: inData}
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			r.field = int(s.ELF.SectionByType(elf.SHT_DYNSYM).Addr) + (i+1)*symSize + symValue
		}
		if symbol.Section != elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) != elf.STT_TLS {
			s.add(r)
		}
	}
	if s.ELF.Section(".rela.text") != nil && c.isFixed() {
		s.relocated = map[int]bool{}
	}
	for _, section := range s.ELF.Sections {
		isLoaded := section.Flags&elf.SHF_ALLOC != 0
		switch {
		case section.Type == elf.SHT_RELA && isLoaded:
			s.inLoaderRelocations(section)
		case section.Type == elf.SHT_RELA && s.relocated != nil && int(section.Info) < len(s.ELF.Sections) && s.ELF.Sections[section.Info].Flags&elf.SHF_ALLOC != 0:
			for entry := range slices.Chunk(whole(c.contents(section), relaSize), relaSize) {
				if s.Set.Editor.Relocation(uint32(int32At(entry, wordSize))) == isa.Absolute {
					s.relocated[int64At(entry, 0)] = c.isCodeSymbol(int32At(entry, wordSize+4))
				}
			}
		case section.Type == packedRelocations:
			for place := range unpack(c.contents(section)) {
				if word := c.from(place); len(word) >= wordSize {
					s.add(reference{target: int64At(word, 0), field: place, use: points, origin: s.relocatedAt(place)})
				}
			}
		case isLoaded && (section.Type == elf.SHT_REL || elf.SHT_LOOS < section.Type && section.Type <= elf.SHT_LOOS+2): // the latter are Android's
			return fmt.Errorf("its relocations in %s are of an unknown form", section.Name)
		}
	}
	return nil
}

// isCodeSymbol tells an address of code from one that only falls there, as that of array[i-1000] may.
func (c *container) isCodeSymbol(index int) bool {
	return 0 < index && index <= len(c.symbols) && int(c.symbols[index-1].Section) < len(c.Sections) && isCode(c.Sections[c.symbols[index-1].Section])
}

func whole(data []byte, size int) []byte { return data[:len(data)/size*size] }

func (s *finder) inLoaderRelocations(section *elf.Section) {
	data := whole(s.container.contents(section), relaSize)
	for at := 0; at < len(data); at += relaSize {
		kind, symbol := uint32(int32At(data, at+wordSize)), int32At(data, at+wordSize+4)
		r := reference{target: int64At(data, at+relaAddend), use: points, origin: s.relocatedAt(int64At(data, at))}
		switch {
		case s.Set.Editor.Relocation(kind) == isa.LoadAddress:
			r.field = int(section.Addr) + at + relaAddend
		case symbol > 0 && symbol <= len(s.container.exported): // it follows its symbol, so that must not move if it has an addend
			addr := int(s.container.exported[symbol-1].Value)
			if r.target == 0 && r.origin != inOwnSection {
				continue
			}
			s.add(reference{target: addr, use: points, origin: byChance})
			r.target += addr
		default: // an IFUNC's resolver, or an offset in thread-local storage
			r.origin = byChance
		}
		s.add(r)
	}
}

// unpack lists the places of packed relocations. An even word is a place, and an odd one has a bit for each of the next 63.
func unpack(data []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		next := 0
		for word := range slices.Chunk(whole(data, wordSize), wordSize) {
			bits, count := uint64(int64At(word, 0))>>1, 63
			if word[0]&1 == 0 {
				next, bits, count = int64At(word, 0), 1, 1
			}
			for range count {
				if bits&1 != 0 && !yield(next) {
					return
				}
				next, bits = next+wordSize, bits>>1
			}
		}
	}
}

var usualSection = regexp.MustCompile(`^\.(l?rodata|l?data|tdata|got|(pre)?init_array|fini_array|ctors|dtors|eh_frame|gcc_except_table|interp|tm_clone_table|rustc|debug_|stapsdt|probes)`)

func (s *finder) originAt(addr int) origin {
	if s.container.isOwn[s.container.sectionAt(addr)] {
		return inOwnSection
	}
	return inData
}

// relocatedAt is originAt for a word that the loader changes.
func (s *finder) relocatedAt(addr int) origin {
	if section := s.container.sectionAt(addr); section != nil && section.Name == ".eh_frame" {
		s.relocatesFrames = true
	}
	return s.originAt(addr)
}

// inData finds what no relocation tells of: distances to code, and addresses in a file that has a fixed place.
func (s *finder) inData() {
	for _, addr := range s.dataTargets {
		s.inRelativeTable(addr)
	}
	for _, section := range s.container.loaded {
		if !holdsProgramData(section) {
			continue
		}
		if s.container.isFixed() {
			s.inAddresses(section)
		}
		if !isCode(section) && section.Name != ".eh_frame" && section.Name != ".eh_frame_hdr" {
			s.inDistances(section)
		}
	}
}

// inRelativeTable goes on past the next address that is taken, which may be no table's start, while entries lead to instructions.
func (s *finder) inRelativeTable(addr int) {
	targets, data := s.relativeTable(addr), s.container.from(addr)
	for at := 4 * len(targets); at+4 <= len(data); at += 4 {
		offset := addr + int32At(data, at) - s.Origin
		if uint(offset) >= uint(len(s.isStart)) || !s.isStart[offset] {
			break
		}
		targets = append(targets, s.Origin+offset)
	}
	for _, target := range targets {
		if s.hasRun(target) {
			s.add(reference{target: target, use: points, origin: byChance})
		}
	}
}

func holdsProgramData(s *elf.Section) bool {
	const unwindTables = elf.SHT_LOPROC + 1
	return s.Type == elf.SHT_PROGBITS || s.Type == unwindTables || elf.SHT_INIT_ARRAY <= s.Type && s.Type <= elf.SHT_PREINIT_ARRAY
}

// inDistances finds the words that hold the distance from themselves to code.
func (s *finder) inDistances(section *elf.Section) {
	data, addr, isOwn := s.container.contents(section), int(section.Addr), s.container.isOwn[section]
	for at := 0; at+4 <= len(data); at++ {
		switch target := addr + at + int32At(data, at); {
		case !s.hasRun(target):
		case isOwn:
			s.add(reference{target: target, use: reads, origin: inOwnSection})
		case (addr+at)%4 == 0:
			s.add(reference{target: target, use: points, origin: byChance})
		}
	}
}

// inAddresses finds all bytes that read as an address of code. With the file's relocations, the others are known to be numbers.
func (s *finder) inAddresses(section *elf.Section) {
	data, addr := s.container.contents(section), int(section.Addr)
	for at := 0; at+4 <= len(data); at++ {
		r := reference{target: int32At(data, at), use: points, origin: byChance}
		if !s.hasRun(r.target) {
			continue
		}
		isWord := (addr+at)%wordSize == 0 && at+wordSize <= len(data) && int64At(data, at) == r.target
		isProved, isRelocated := s.relocated[addr+at]
		from := s.funcAt(addr + at)
		switch {
		case isWord && section.Name == ".got": // the linker fills that itself
			r.field, r.origin = addr+at, inData
		case s.relocated != nil && !isRelocated:
			continue
		case isCode(section):
			if isProved && from != nil && from.isDecoded {
				r.field, r.origin, r.from = addr+at, inCode, from
			}
		case isProved && section.Name != ".eh_frame":
			r.field, r.origin = addr+at, s.originAt(addr+at)
		case isWord:
			r.origin = s.originAt(addr + at)
		}
		s.add(r)
	}
}
