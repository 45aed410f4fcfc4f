package wasm

import (
	"encoding/binary"
	"fmt"
)

// Opcodes. Those that follow the prefix 0xfc are numbered from prefixed.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opTypedSelect  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI64Eqz       = 0x50
	opLastNumeric  = 0xc4

	prefixed     = 0x100
	opMemoryInit = prefixed + 8
	opDataDrop   = prefixed + 9
	opMemoryCopy = prefixed + 10
	opMemoryFill = prefixed + 11
)

// Block types that are not the index of a type.
const noResult, oneResult = -1, -2

type instruction struct {
	op      int
	index   int   // of a label, local, global, function, type or segment; or a block type
	value   int64 // a constant, the offset of an access, or the table of a call
	targets []int // of a br_table, the default last
}

func (r *reader) instruction() (in instruction) {
	at := r.at
	if in.op = int(r.byte()); in.op == 0xfc {
		in.op = prefixed + r.unsigned()
	}
	switch op := in.op; op {
	case opUnreachable, opNop, opElse, opEnd, opReturn, opDrop, opSelect:
	case opBlock, opLoop, opIf:
		in.index = r.blockType()
	case opBr, opBrIf, opCall, opLocalGet, opLocalSet, opLocalTee, opGlobalGet, opGlobalSet, opDataDrop, opMemorySize, opMemoryGrow, opMemoryFill:
		in.index = r.unsigned()
	case opCallIndirect, opMemoryInit, opMemoryCopy:
		in.index, in.value = r.unsigned(), int64(r.unsigned())
	case opBrTable:
		in.targets = make([]int, r.count()+1)
		for i := range in.targets {
			in.targets[i] = r.unsigned()
		}
	case opTypedSelect:
		r.valueTypes()
		in.op = opSelect
	case opI32Const:
		in.value = int64(int32(r.signed(32)))
	case opI64Const:
		in.value = r.signed(64)
	case opF32Const:
		in.value = int64(int32(binary.LittleEndian.Uint32(r.bytes(4))))
	case opF64Const:
		in.value = int64(binary.LittleEndian.Uint64(r.bytes(8)))
	default:
		if opFirstLoad <= op && op < opMemorySize {
			r.unsigned() // the alignment is only a hint
			in.value = int64(r.unsigned())
		} else if (op < opI32Eqz || op > opLastNumeric) && (op < prefixed || op >= opMemoryInit) {
			refuse(at, op)
		}
	}
	return in
}

func (r *reader) blockType() int {
	at := r.at
	switch index := r.signed(33); {
	case index >= 0:
		return int(index)
	case index == -0x40:
		return noResult
	}
	r.at = at
	r.valueType()
	return oneResult
}

var refused = map[int]string{
	0x06: "exception handling (try)", 0x08: "exception handling (throw)", 0x0a: "exception handling (throw_ref)", 0x1f: "exception handling (try_table)",
	0x12: "tail calls (return_call)", 0x13: "tail calls (return_call_indirect)",
	0x14: "typed function references (call_ref)", 0x15: "typed function references (return_call_ref)",
	0x25: "table instructions (table.get)", 0x26: "table instructions (table.set)",
	prefixed + 12: "table instructions (table.init)", prefixed + 13: "table instructions (elem.drop)",
	prefixed + 14: "table instructions (table.copy)", prefixed + 15: "table instructions (table.grow)",
	prefixed + 16: "table instructions (table.size)", prefixed + 17: "table instructions (table.fill)",
	0xd0: "reference instructions (ref.null)", 0xd1: "reference instructions (ref.is_null)", 0xd2: "reference instructions (ref.func)",
	0xfb: "garbage collection", 0xfd: "SIMD", 0xfe: "threads (an atomic instruction)",
}

func refuse(at, op int) {
	if feature, known := refused[op]; known {
		unsupported(at, feature)
	}
	fail(at, fmt.Sprintf("malformed module: unknown instruction %#x", op))
}
