package wasm

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tracesched/tracesched/internal/simulated/wasi"
)

// Limits on a module: those that browsers set, but for the last two.
const (
	maxValues      = 1000
	maxLocals      = 50_000
	maxTableLength = 10_000_000
	maxAllLocals   = 50_000_000
	// Two bytes of code can move a thousand values. A module may have one more for each of its bytes.
	maxStatements = 10_000_000
)

// A module is the sections of a binary, before any index in them is checked.
type module struct {
	types         []signature
	funcs         []function // the imported ones first
	imports       int
	tables        []int // their lengths
	memory        *limits
	globals       []global
	exports       map[string]int // of functions
	start         *int
	elements      []element
	data          []segment
	names         map[int]string // of functions
	locals        int
	namedSegments map[int]bool // of data
	// nameSections gives the offset of the title of each name section.
	nameSections []int
}

// A signature has a letter for each value, as [reader.valueType] gives it.
type signature struct{ params, results string }

type function struct {
	at, typeIndex int
	name          string // at first, only of an import
	module        string // of an import
	body          reader
	signature
}

type limits struct{ min, max int }

type global struct {
	mutable bool
	value   int64
}

// An element is an active segment of a table. A negative function is null.
type element struct {
	table, offset int
	funcs         []int
}

type segment struct {
	passive bool
	offset  int
	bytes   []byte
}

func decode(binary []byte) *module {
	switch {
	case !bytes.HasPrefix(binary, []byte("\x00asm")):
		fail(0, "not a binary WebAssembly module (wat2wasm converts the text format)")
	case bytes.HasPrefix(binary[4:], []byte{0x0d, 0, 1, 0}):
		unsupported(4, "the component model (build for WASI preview 1)")
	}
	m, r := &module{exports: map[string]int{}, names: map[int]string{}, namedSegments: map[int]bool{}}, reader{binary: binary}
	for r.bytes(8); !r.done(); {
		id := r.byte()
		switch section := r.part(); id {
		case 0:
			if section.name() == nameSection {
				m.nameSections = append(m.nameSections, section.at-len(nameSection))
				m.readNames(section)
			}
		case 8:
			m.start = new(section.unsigned())
		case 12: // the number of data segments
		default:
			for i := range section.count() {
				m.readItem(id, i, &section)
			}
		}
	}
	return m
}

func (m *module) readItem(section byte, index int, r *reader) {
	switch at := r.at; section {
	case 1:
		if r.byte() != 0x60 {
			unsupported(at, "garbage collection (a type that is not a function's)")
		}
		m.types = append(m.types, signature{r.valueTypes(), r.valueTypes()})
	case 2:
		from, name := r.name(), r.name()
		if r.byte() != 0 || from != wasi.Preview1 && from != wasi.Unstable {
			unsupported(at, fmt.Sprintf("the import of %q from %q: only functions of %s or %s can be imported", name, from, wasi.Preview1, wasi.Unstable))
		}
		m.funcs, m.imports = append(m.funcs, function{at: at, typeIndex: r.unsigned(), name: name, module: from}), m.imports+1
	case 3:
		m.funcs = append(m.funcs, function{typeIndex: r.unsigned()})
	case 4:
		r.byte() // a table of other references is harmless, since nothing can read it
		m.tables = append(m.tables, r.limits().min)
	case 5:
		if m.memory != nil {
			unsupported(at, "multiple memories")
		}
		m.memory = new(r.limits())
	case 6:
		r.valueType()
		m.globals = append(m.globals, global{r.byte() != 0, r.constant()})
	case 7:
		if name, kind, index := r.name(), r.byte(), r.unsigned(); kind == 0 {
			m.exports[name] = index
		}
	case 9:
		m.readElement(r)
	case 10:
		if m.imports+index >= len(m.funcs) {
			fail(at, "malformed module: more bodies than functions")
		}
		f := &m.funcs[m.imports+index]
		f.at, f.body = at, m.readBody(r.part())
	case 11:
		kind, s := r.unsigned(), segment{}
		if kind == 2 {
			r.unsigned()
		}
		if s.passive = kind == 1; !s.passive {
			s.offset = int(uint32(r.constant()))
		}
		s.bytes = r.bytes(r.unsigned())
		m.data = append(m.data, s)
	case 13:
		unsupported(at, "exception handling (a tag section)")
	default:
		fail(at, fmt.Sprintf("malformed module: unknown section %d", section))
	}
}

func (r *reader) limits() limits {
	switch flags := r.byte(); {
	case flags == 1:
		return limits{r.unsigned(), r.unsigned()}
	case flags&2 != 0:
		unsupported(r.at-1, "threads (a shared memory)")
	case flags != 0:
		unsupported(r.at-1, "64-bit memories and tables")
	}
	return limits{r.unsigned(), math.MaxUint32}
}

// constant reads a constant expression. A reference is its function's index plus 1, or 0 for null.
func (r *reader) constant() (value int64) {
	switch at := r.at; r.byte() {
	case 0xd0:
		r.byte()
	case 0xd2:
		value = int64(r.unsigned()) + 1
	default:
		r.at = at
		in := r.instruction()
		if value = in.value; in.op < opI32Const || in.op > opF64Const {
			unsupported(at, "extended constant expressions")
		}
	}
	if r.byte() != opEnd {
		unsupported(r.at-1, "extended constant expressions")
	}
	return value
}

func (m *module) readElement(r *reader) {
	const inactive, explicit, expressions = 1, 2, 4
	flags, e := r.unsigned(), element{}
	if flags&(inactive|explicit) == explicit {
		e.table = r.unsigned()
	}
	if flags&inactive == 0 {
		e.offset = int(uint32(r.constant()))
	}
	if flags&(inactive|explicit) != 0 {
		r.byte()
	}
	e.funcs = make([]int, r.count())
	for i := range e.funcs {
		if flags&expressions != 0 {
			e.funcs[i] = int(r.constant()) - 1
		} else {
			e.funcs[i] = r.unsigned()
		}
	}
	if flags&inactive == 0 {
		m.elements = append(m.elements, e)
	}
}

// readBody returns the instructions, having refused any that are unsupported.
func (m *module) readBody(r reader) reader {
	locals := 0
	for range r.count() {
		if locals += r.unsigned(); locals > maxLocals || m.locals+locals > maxAllLocals {
			fail(r.at, fmt.Sprintf("more than the limit of %d locals in a function, or %d in all", maxLocals, maxAllLocals))
		}
		r.valueType()
	}
	m.locals += locals
	for code := r; !code.done(); {
		if in := code.instruction(); in.op == opMemoryInit || in.op == opDataDrop {
			m.namedSegments[in.index] = true
		}
	}
	return r
}
