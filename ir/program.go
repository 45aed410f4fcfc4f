package ir

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// WordSize is the bytes in a word.
const WordSize = 8

// Main names the procedure where a run starts.
const Main = "main"

// Limits on a program.
const (
	MaxSourceBytes = 256 << 20
	MaxNesting     = 250_000 // of nodes within nodes
	MaxFrameBytes  = 64 << 20
	MaxDataBytes   = 1 << 32 // of one DATA or MEMORY
)

// A Program is procedures and the data they use. All share one set of names.
type Program struct {
	File     string // for messages
	Procs    []*Proc
	Data     []*Data
	Memories []*Memory
	// Display, if set, names the data that holds a frame pointer for each depth
	// of nesting. Like a [Var], it is only for drawings.
	Display string
}

// A Proc is a procedure.
type Proc struct {
	Pos
	Name    string
	Formals []string // temps
	Frame   int64    // bytes of zeroed locals, at fp-Frame to fp-1
	Body    []Stm
	// Fragment marks statements that stood outside any PROC.
	Fragment bool
	Vars     []Var
}

// Data is Size bytes of writable memory. They start as Bytes, then zeros.
type Data struct {
	Pos
	Name  string
	Size  int64
	Bytes []byte
	Refs  []Ref // ascending; each replaces a word of Bytes
}

// A Ref is a word of data that holds the address of something global.
type Ref struct {
	Offset int
	Name   string
}

// NewString returns data that holds a length word and then the text.
func NewString(name, text string) *Data {
	bytes := append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
	return &Data{Name: name, Size: int64(len(bytes)), Bytes: bytes}
}

// A Memory is an address space of its own, which starts at 0 and can grow.
type Memory struct {
	Pos
	Name      string
	Size, Max int64 // bytes
	Segments  []Segment
}

// A Segment is bytes that a memory holds at the start.
type Segment struct {
	Offset int64
	Bytes  []byte
}

// MapProcs returns a copy of p in which each procedure has the body that body gives for it.
func (p *Program) MapProcs(body func(index int, proc *Proc) []Stm) *Program {
	mapped := *p
	mapped.Procs = slices.Clone(p.Procs)
	for i, proc := range p.Procs {
		changed := *proc
		changed.Body = body(i, proc)
		mapped.Procs[i] = &changed
	}
	return &mapped
}

// A Pos is a place in a source file, counted from 1. In a binary file, Line is
// 0 and Col is a byte offset. The zero Pos is no place.
type Pos struct{ Line, Col int32 }

// Position returns p, so that every node that embeds a Pos is a [Node].
func (p Pos) Position() Pos { return p }

// In returns the place as file:line:column, or as much of that as is known.
func (p Pos) In(file string) string {
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s:%d:%d", file, p.Line, p.Col)
	case p.Col > 0:
		return fmt.Sprintf("%s:%#x", file, p.Col)
	}
	return file
}

// An Error is a fault in a source file.
type Error struct {
	File  string
	Pos   Pos
	Cause string
}

func (e *Error) Error() string { return e.Pos.In(e.File) + ": " + e.Cause }
