package binary

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

// The one encoding of a function's address that x86-64 toolchains use: four bytes, relative to their own place.
const relative4 = 0x1b

// unwindSpans returns the functions that .eh_frame describes, which even a stripped file keeps.
func unwindSpans(file *elf.File) []span {
	section := file.Section(".eh_frame")
	if section == nil {
		return nil
	}
	data, err := section.Data()
	if err != nil {
		return nil
	}
	return parseFrames(data, int(section.Addr))
}

// parseFrames reads an .eh_frame that is loaded at an address, up to its first entry that does not fit.
func parseFrames(data []byte, address int) (spans []span) {
	usable := map[int]bool{} // by the offset of a CIE, the entry that several functions' FDEs share
	for at := 0; at+8 <= len(data); {
		size := int(binary.LittleEndian.Uint32(data[at:]))
		if size > len(data)-at-4 {
			break
		}
		if entry := data[at+4:][:size]; size >= 12 {
			if back := int(binary.LittleEndian.Uint32(entry)); back == 0 {
				usable[at] = addressEncoding(entry[4:]) == relative4
			} else if length := int(binary.LittleEndian.Uint32(entry[8:])); usable[at+4-back] && length > 0 {
				start := address + at + 8 + int(int32(binary.LittleEndian.Uint32(entry[4:])))
				spans = append(spans, span{start, start + length})
			}
		}
		at += 4 + size
	}
	return spans
}

// addressEncoding reads a CIE from its version on. It returns 0 if that names none.
func addressEncoding(cie []byte) byte {
	letters, rest, _ := bytes.Cut(cie[1:], []byte{0})
	if !bytes.HasPrefix(letters, []byte("z")) {
		return 0
	}
	r := bytes.NewBuffer(rest)
	for range 4 { // two alignment factors, the return register, and the length of what follows
		_, _ = binary.ReadUvarint(r) // at the end of the data, no encoding is found below
	}
	for _, letter := range letters[1:] {
		if letter == 'S' { // a signal frame, with no data
			continue
		}
		switch encoding, _ := r.ReadByte(); letter {
		case 'R':
			return encoding
		case 'P': // a personality routine's address
			r.Next(map[byte]int{0: 8, 2: 2, 3: 4, 4: 8}[encoding&7])
		}
	}
	return 0
}
