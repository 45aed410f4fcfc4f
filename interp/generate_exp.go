package interp

import (
	"math"
	"math/bits"

	"github.com/tracesched/tracesched/ir"
)

// The operators that the loop computes itself. The others go through opApply.
var opcodes = map[ir.Op]opcode{
	ir.Plus: opAdd, ir.Minus: opSub, ir.Mul: opMul, ir.Div: opDiv, ir.Mod: opMod,
	ir.And: opAnd, ir.Or: opOr, ir.Xor: opXor, ir.LShift: opShl, ir.RShift: opShr, ir.ARShift: opSar,
	ir.Plus32: opAdd32, ir.Minus32: opSub32, ir.Mul32: opMul32,
	ir.Div32: opDiv32, ir.Mod32: opMod32, ir.UDiv32: opUDiv32, ir.UMod32: opUMod32,
	ir.LShift32: opShl32, ir.RShift32: opShr32, ir.ARShift32: opSar32, ir.RotL32: opRotL32,
	ir.SExt8: opSExt8, ir.SExt16: opSExt16, ir.SExt32: opSExt32, ir.ZExt32: opZExt32,
	ir.FPlus: opFAdd, ir.FMinus: opFSub, ir.FMul: opFMul, ir.FDiv: opFDiv,
}

// operand returns a register that holds e. A scratch one stays taken.
func (g *generator) operand(e ir.Exp) int32 {
	if temp, ok := e.(*ir.Temp); ok {
		return g.register(temp)
	}
	r := g.reserve()
	g.free-- // e's own operands may use it first
	g.compute(r, e)
	g.free++
	return r
}

func (g *generator) constant(e ir.Exp) (value int64, ok bool) {
	switch e := e.(type) {
	case *ir.Const:
		return e.Value, true
	case *ir.Name:
		return g.program.symbols.address(g.index, e.Name), true
	}
	return 0, false
}

// compute puts e in register dst, which only its last instruction writes.
func (g *generator) compute(dst int32, e ir.Exp) {
	free := g.free
	var in instr
	switch e := e.(type) {
	case *ir.Temp:
		in = instr{op: opMove, b: g.register(e)}
	case *ir.BinOp:
		in = g.binary(e)
	case *ir.UnOp:
		r := g.operand(e.Operand)
		in = applying(e.Op, r, r)
	case *ir.Mem:
		in = g.load(e)
	case *ir.Select:
		in = g.selection(e)
	default:
		value, _ := g.constant(e)
		in = instr{op: opConst}.with(value)
	}
	in.a, g.free = dst, free
	g.emit(e, in)
}

func applying(op ir.Op, left, right int32) instr {
	if code, fast := opcodes[op]; fast {
		return instr{op: code, b: left, c: right}
	}
	return instr{op: opApply, b: left, c: right, d: int32(op)}
}

func (g *generator) binary(e *ir.BinOp) instr {
	op, left, right := e.Op, e.Left, e.Right
	if _, known := g.constant(left); known && op.Commutative() {
		left, right = right, left
	}
	if k, known := g.constant(right); known {
		switch op {
		case ir.Minus:
			op, k = ir.Plus, -k
		case ir.Minus32:
			op, k = ir.Plus32, -k
		}
		if code := opcodes[op]; code >= opAdd && code <= opRotL32 {
			return instr{op: code + 1, b: g.operand(left)}.with(k)
		}
	}
	return applying(op, g.operand(left), g.operand(right))
}

// comparison returns an instruction that sets a register to 0 or 1, and lacks only that register.
func (g *generator) comparison(rel ir.Rel, left, right ir.Exp) instr {
	in := instr{flip: uint16(rel & 1)}
	positive := rel &^ 1
	if k, known := g.constant(right); known && rel < ir.FEQ && k >= math.MinInt32 && k < math.MaxInt32 && (positive != ir.UGT || k != -1) {
		if positive == ir.GT || positive == ir.UGT { // x > k is not x < k+1
			in.flip, k = in.flip^1, k+1
		}
		in.op, in.b, in.c = comparisons[positive].op-opSetEq+opSetEqK, g.operand(left), int32(k)
		return in
	}
	in.b, in.c = g.operand(left), g.operand(right)
	if rel >= ir.FEQ32 {
		return instr{op: opHolds, b: in.b, c: in.c, d: int32(rel)}
	}
	if in.op = comparisons[positive].op; comparisons[positive].swapped {
		in.b, in.c = in.c, in.b
	}
	return in
}

var comparisons = [...]struct {
	op      opcode
	swapped bool
}{
	ir.EQ: {opSetEq, false}, ir.LT: {opSetLt, false}, ir.GT: {opSetLt, true}, ir.ULT: {opSetUlt, false}, ir.UGT: {opSetUlt, true},
	ir.FEQ: {opSetFEq, false}, ir.FLT: {opSetFLt, false}, ir.FGT: {opSetFLt, true}, ir.FLE: {opSetFLe, false}, ir.FGE: {opSetFLe, true},
}

// testFlag emits a comparison, and returns one that asks whether it gave other than 0.
func (g *generator) testFlag(at ir.Node, set instr) instr {
	set.a = g.reserve()
	g.emit(at, set)
	return instr{op: opSetEqK, flip: 1, b: set.a}
}

func (g *generator) selection(e *ir.Select) instr {
	test := g.comparison(e.Rel, e.Left, e.Right)
	if e.IsBoolean() {
		return test
	}
	if test.op != opSetEqK || test.c != 0 {
		test = g.testFlag(e, test)
	}
	in := instr{op: opSelect, b: test.b, c: g.operand(e.True), d: g.operand(e.False)}
	if test.flip == 0 {
		in.c, in.d = in.d, in.c
	}
	return in
}

// access returns a load or store of m that lacks only the register of the value.
func (g *generator) access(m *ir.Mem, flat, first, other opcode) instr {
	width := opcode(bits.TrailingZeros(uint(m.Size)))
	switch {
	case m.Memory == "":
		base, offset := ir.SplitOffset(m.Addr)
		if offset != int64(int32(offset)) {
			base, offset = m.Addr, 0
		}
		counter := 2 * g.index
		if flat == opStore1 {
			counter++
		}
		return instr{op: flat + width, b: g.operand(base), c: int32(offset), d: int32(counter)}
	case g.program.symbols.globals[m.Memory] == memoryBase:
		return instr{op: first + width, b: g.operand(m.Addr), c: int32(m.Offset)}
	}
	addr := g.operand(m.Addr)
	g.mems = append(g.mems, m)
	return instr{op: other, b: addr, d: int32(len(g.mems) - 1)}
}

func (g *generator) load(m *ir.Mem) instr {
	if !m.Signed || m.Size == ir.WordSize {
		return g.access(m, opLoad1, opGet1, opLoadAny)
	}
	in := g.access(m, opLoad1, opGetSigned1, opLoadAny)
	if m.Memory != "" {
		return in
	}
	in.a = g.reserve()
	g.emit(m, in)
	return instr{op: in.op - opLoad1 + opSExt8, b: in.a}
}

func (g *generator) store(m *ir.Mem, value ir.Exp) {
	in := g.access(m, opStore1, opPut1, opStoreAny)
	in.a = g.operand(value)
	g.emit(m, in)
}
