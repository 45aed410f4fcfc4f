package unwind

import (
	"encoding/binary"
	"errors"
)

// An encoding says how a pointer is stored: DW_EH_PE_ in the Linux Standard Base.
type encoding byte

const (
	leb128    encoding = 0x01
	unsigned4 encoding = 0x03
	signed    encoding = 0x08
	relative  encoding = 0x10 // to its own place
	indirect  encoding = 0x80
	omitted   encoding = 0xff

	relative4 = relative | signed | unsigned4
)

// size is 0 unless the encoding has a fixed one, and is absolute or relative.
func (e encoding) size() int {
	if e&^(indirect|relative) > 0x0f {
		return 0
	}
	return [8]int{0: 8, 3: 4, 4: 8}[e&7]
}

var (
	errCut      = errors.New("an entry is cut short")
	errEncoding = errors.New("a pointer has an unknown encoding")
)

// A reader takes fields from data that is loaded at an address. After a fault it gives zeros.
type reader struct {
	data     []byte
	addr, at int
	err      error
}

func (r *reader) fail(err error) {
	if r.at = len(r.data); r.err == nil {
		r.err = err
	}
}

func (r *reader) isDone() bool { return r.at >= len(r.data) }

func (r *reader) bytes(n int) []byte {
	if n < 0 || r.at < 0 || n > len(r.data)-r.at {
		r.fail(errCut)
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) fixed(size int) int {
	var word [8]byte
	copy(word[:], r.bytes(size))
	return int(binary.LittleEndian.Uint64(word[:]))
}

func (r *reader) encoding() encoding { return encoding(r.fixed(1)) }

// unsigned reads LEB128, which Go calls a varint. No field that we use needs more than 31 bits.
func (r *reader) unsigned() int {
	value, _ := r.leb128()
	return value
}

func (r *reader) signed() int {
	value, bits := r.leb128()
	return value << (64 - bits) >> (64 - bits)
}

func (r *reader) leb128() (value, bits int) {
	for more := 0x80; more&0x80 != 0; bits += 7 {
		if more = r.fixed(1); bits > 28 {
			r.fail(errors.New("a number is too large"))
			return 0, 7
		}
		value |= more & 0x7f << bits
	}
	return value, bits
}

// pointer returns an address. A stored 0 stays 0.
func (r *reader) pointer(e encoding) int {
	if e == leb128 {
		return r.unsigned()
	} else if e.size() == 0 {
		r.fail(errEncoding)
	}
	place := r.addr + r.at
	value := r.fixed(e.size())
	if e.size() == 4 && e&signed != 0 {
		value = int(int32(value))
	}
	if value != 0 && e&relative != 0 {
		value += place
	}
	return value
}

// A Section is data that is being written for an address.
type Section struct {
	Addr int
	Data []byte
}

// End returns the address of what is written next.
func (s *Section) End() int { return s.Addr + len(s.Data) }

func (s *Section) pointer(e encoding, value int) {
	if value != 0 && e&relative != 0 {
		value -= s.End()
	}
	s.Data = binary.LittleEndian.AppendUint64(s.Data, uint64(value))[:len(s.Data)+e.size()]
}

func appendUnsigned(data []byte, n int) []byte { return binary.AppendUvarint(data, uint64(n)) }
