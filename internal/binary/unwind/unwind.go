// Package unwind reads and writes the tables by which a stack is unwound: .eh_frame, its index, and the language's own data.
//
// An FDE describes one stretch of code. Its program says, instruction by instruction, where the
// caller's frame and registers are. A CIE holds what several FDEs share. An LSDA lists a function's
// calls, each with the landing pad that an exception goes to.
package unwind

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// A Table is an .eh_frame.
type Table struct {
	FDEs []FDE

	data     []byte // up to its last entry
	pointers []field
}

// A field is a pointer in the table.
type field struct {
	at, value int
	encoding
}

// An FDE describes the code from Start up to End.
type FDE struct {
	Start, End int
	LSDA       int // its address, or 0

	*cie
	at      int
	program []byte
}

type cie struct {
	at                    int
	codeAlign, dataAlign  int
	hasData, isSignal     bool
	addresses, lsdaFormat encoding
	initial               []byte
	state                 *State // that it gives, once that is known
	stateErr              error
}

// Parse reads a table that is loaded at an address. With an error it returns the entries before the fault.
func Parse(data []byte, addr int) (*Table, error) {
	t, cies := &Table{}, map[int]*cie{}
	for whole := (reader{data: data, addr: addr}); !whole.isDone(); {
		at := whole.at
		if len(whole.bytes(whole.fixed(4))) == 0 && whole.err == nil { // an end mark, which entries may follow
			continue
		}
		r := &reader{data: data[:whole.at], addr: addr, at: at + 4, err: whole.err}
		if back := r.fixed(4); back == 0 {
			cies[at] = t.readCIE(r, at)
		} else if c := cies[at+4-back]; c == nil {
			r.fail(errors.New("an entry has no CIE"))
		} else if f := t.readFDE(r, at, c); r.err == nil && f.End > f.Start && f.Start != 0 {
			t.FDEs = append(t.FDEs, f)
		}
		if r.err != nil {
			return t, fmt.Errorf(".eh_frame, at byte %d: %w", at, r.err)
		}
		t.data = r.data
	}
	return t, nil
}

func (t *Table) pointer(r *reader, e encoding) int {
	if e.size() == 0 {
		r.fail(errEncoding)
	}
	at := r.at
	value := r.pointer(e)
	t.pointers = append(t.pointers, field{at, value, e})
	return value
}

func (t *Table) readCIE(r *reader, at int) *cie {
	c := &cie{at: at, lsdaFormat: omitted}
	if version := r.fixed(1); version != 1 && version != 3 {
		r.fail(fmt.Errorf("a CIE has version %d", version))
	}
	letters := r.bytes(1 + bytes.IndexByte(r.data[min(r.at, len(r.data)):], 0))
	c.codeAlign, c.dataAlign = r.unsigned(), r.signed()
	r.unsigned() // the register with the return address
	end := 0
	for i, letter := range letters {
		switch {
		case letter == 'z' && i == 0:
			end = r.unsigned()
			c.hasData, end = true, end+r.at
		case letter == 'R':
			c.addresses = r.encoding()
		case letter == 'L':
			c.lsdaFormat = r.encoding()
		case letter == 'P':
			t.pointer(r, r.encoding())
		case letter == 'S':
			c.isSignal = true
		case letter != 0:
			r.fail(fmt.Errorf("a CIE has the augmentation %q", letter))
		}
	}
	if c.hasData {
		r.bytes(end - r.at)
	}
	if c.addresses&indirect != 0 || c.lsdaFormat != omitted && (c.lsdaFormat&indirect != 0 || c.lsdaFormat.size() == 0) {
		r.fail(errEncoding)
	}
	c.initial = r.bytes(len(r.data) - r.at)
	return c
}

func (t *Table) readFDE(r *reader, at int, c *cie) FDE {
	f := FDE{Start: t.pointer(r, c.addresses), cie: c, at: at}
	f.End = f.Start + r.fixed(c.addresses.size())
	if c.hasData {
		size := r.unsigned()
		end := r.at + size
		if c.lsdaFormat != omitted && size > 0 {
			f.LSDA = t.pointer(r, c.lsdaFormat)
		}
		r.bytes(end - r.at)
	}
	f.program = r.bytes(len(r.data) - r.at)
	return f
}

// A Writer makes a table with the entries of an old one, and more.
type Writer struct {
	Section
	index []FDE
}

// Extend starts a copy of the table for another address.
func (t *Table) Extend(addr int) *Writer {
	w := &Writer{Section{Addr: addr}, slices.Clone(t.FDEs)}
	for _, p := range t.pointers {
		w.Data = append(w.Data, t.data[len(w.Data):p.at]...)
		w.pointer(p.encoding, p.value)
	}
	w.Data = append(w.Data, t.data[len(w.Data):]...)
	return w
}

// Add describes code that was made from that of an old entry. Its rows start at the code's start.
func (w *Writer) Add(old *FDE, rows []Row, end, lsda int) {
	at, start := len(w.Data), rows[0].Addr
	w.index = append(w.index, FDE{Start: start, End: end, at: at})
	w.Data = binary.LittleEndian.AppendUint64(w.Data, uint64(at+4-old.cie.at)<<32)
	w.pointer(old.addresses, start)
	w.pointer(old.addresses&7, end-start)
	if old.hasData {
		w.Data = append(w.Data, byte(old.lsdaFormat.size()))
		w.pointer(old.lsdaFormat, lsda)
	}
	w.Data = old.appendProgram(w.Data, rows)
	w.Data = append(w.Data, make([]byte, -len(w.Data)&3)...) // nops
	binary.LittleEndian.PutUint32(w.Data[at:], uint32(len(w.Data)-at-4))
}

// Finish ends the table, and returns its index, .eh_frame_hdr, which follows it.
func (w *Writer) Finish() Section {
	w.Data = append(w.Data, make([]byte, 4+-len(w.Data)&3)...)
	const version, fromIndex = 1, 0x30 | signed | unsigned4
	index := Section{w.End(), []byte{version, byte(relative4), byte(unsigned4), byte(fromIndex)}}
	index.pointer(relative4, w.Addr)
	index.pointer(unsigned4, len(w.index))
	slices.SortStableFunc(w.index, func(a, b FDE) int { return cmp.Compare(a.Start, b.Start) })
	for _, f := range w.index {
		index.pointer(unsigned4, f.Start-index.Addr)
		index.pointer(unsigned4, w.Addr+f.at-index.Addr)
	}
	return index
}
