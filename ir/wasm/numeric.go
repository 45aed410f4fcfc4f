package wasm

import (
	"math"

	"github.com/tracesched/tracesched/ir"
)

const (
	opFirstArithmetic = 0x67
	opFirstConversion = 0xa7
)

// The tables are in the order of the opcodes. Extending the sign keeps the
// unsigned order too, so 32-bit integers compare as words.
var (
	relations = [...]ir.Rel{
		ir.EQ, ir.EQ, ir.NE, ir.LT, ir.ULT, ir.GT, ir.UGT, ir.LE, ir.ULE, ir.GE, ir.UGE,
		ir.EQ, ir.EQ, ir.NE, ir.LT, ir.ULT, ir.GT, ir.UGT, ir.LE, ir.ULE, ir.GE, ir.UGE,
		ir.FEQ32, ir.FNE32, ir.FLT32, ir.FGT32, ir.FLE32, ir.FGE32,
		ir.FEQ, ir.FNE, ir.FLT, ir.FGT, ir.FLE, ir.FGE,
	}
	arithmetic = [...]ir.Op{
		ir.Clz32, ir.Ctz32, ir.PopCnt32, ir.Plus32, ir.Minus32, ir.Mul32, ir.Div32, ir.UDiv32, ir.Mod32, ir.UMod32,
		ir.And, ir.Or, ir.Xor, ir.LShift32, ir.ARShift32, ir.RShift32, ir.RotL32, ir.RotR32,
		ir.Clz, ir.Ctz, ir.PopCnt, ir.Plus, ir.Minus, ir.Mul, ir.Div, ir.UDiv, ir.Mod, ir.UMod,
		ir.And, ir.Or, ir.Xor, ir.LShift, ir.ARShift, ir.RShift, ir.RotL, ir.RotR,
		ir.FAbs32, ir.FNeg32, ir.FCeil32, ir.FFloor32, ir.FTrunc32, ir.FNearest32, ir.FSqrt32,
		ir.FPlus32, ir.FMinus32, ir.FMul32, ir.FDiv32, ir.FMin32, ir.FMax32, ir.FCopySign32,
		ir.FAbs, ir.FNeg, ir.FCeil, ir.FFloor, ir.FTrunc, ir.FNearest, ir.FSqrt,
		ir.FPlus, ir.FMinus, ir.FMul, ir.FDiv, ir.FMin, ir.FMax, ir.FCopySign,
	}
	// Each conversion is a sequence of unary operators, perhaps none.
	conversions = [...][]ir.Op{
		{ir.SExt32}, {ir.FPromote, ir.FToI32}, {ir.FPromote, ir.FToU32}, {ir.FToI32}, {ir.FToU32},
		{}, {ir.ZExt32}, {ir.FPromote, ir.FToI}, {ir.FPromote, ir.FToU}, {ir.FToI}, {ir.FToU},
		{ir.IToF32}, {ir.ZExt32, ir.IToF32}, {ir.IToF32}, {ir.UToF32}, {ir.FDemote},
		{ir.IToF}, {ir.ZExt32, ir.IToF}, {ir.IToF}, {ir.UToF}, {ir.FPromote},
		{}, {}, {}, {},
		{ir.SExt8}, {ir.SExt16}, {ir.SExt8}, {ir.SExt16}, {ir.SExt32},
	}
	saturating = [...][]ir.Op{
		{ir.FPromote, ir.FToI32}, {ir.FPromote, ir.FToU32}, {ir.FToI32}, {ir.FToU32},
		{ir.FPromote, ir.FToI}, {ir.FPromote, ir.FToU}, {ir.FToI}, {ir.FToU},
	}
	// The nearest floats on each side that a truncation cannot take.
	truncationBounds = map[ir.Op][2]float64{
		ir.FToI32: {-1<<31 - 1, 1 << 31}, ir.FToU32: {-1, 1 << 32},
		ir.FToI: {-1<<63 - 2048, 1 << 63}, ir.FToU: {-1, 1 << 64},
	}
)

func (f *translator) numeric(op int) {
	switch {
	case op == opI32Eqz || op == opI64Eqz:
		rel, left, right := comparison(f.peek(0))
		f.push(over(f.truth(rel.Not(), left, right), f.pop()))
	case op < opFirstArithmetic:
		right, left := f.pop(), f.pop()
		f.push(over(f.truth(relations[op-opI32Eqz], left.exp, right.exp), left, right))
	case op < opFirstConversion:
		f.apply(arithmetic[op-opFirstArithmetic])
	case op < prefixed:
		for _, step := range conversions[op-opFirstConversion] {
			f.checkTruncation(step)
			f.apply(step)
		}
	default:
		for _, step := range saturating[op-prefixed] {
			f.apply(step)
		}
	}
}

var zero, one = constant(0), constant(1)

func (f *translator) truth(rel ir.Rel, left, right ir.Exp) ir.Exp {
	return &ir.Select{Pos: f.pos, Rel: rel, Left: left, Right: right, True: one, False: zero}
}

func (f *translator) unOp(op ir.Op, e ir.Exp) ir.Exp { return &ir.UnOp{Pos: f.pos, Op: op, Operand: e} }

func (f *translator) apply(op ir.Op) {
	if op.Unary() {
		f.push(over(f.unOp(op, f.peek(0)), f.pop()))
		return
	}
	divisor, known := f.peek(0).(*ir.Const)
	if (op == ir.Div || op == ir.Div32) && (!known || divisor.Value == -1) {
		f.checkQuotient(op)
	}
	right, left := f.pop(), f.pop()
	result := over(f.binOp(op, left.exp, right.exp), left, right)
	result.ordered = result.ordered || op.Divides() && (!known || divisor.Value == 0)
	f.push(result)
}

// checkQuotient traps on the most negative number over -1, which the trees would wrap.
func (f *translator) checkQuotient(op ir.Op) {
	f.simplify(2)
	lowest := int64(math.MinInt64)
	if op == ir.Div32 {
		lowest = math.MinInt32
	}
	either := f.binOp(ir.Or, f.binOp(ir.Xor, f.peek(1), constant(lowest)), f.binOp(ir.Plus, f.peek(0), one))
	f.check(ir.NE, either, zero, "integer overflow")
}

func (f *translator) checkTruncation(op ir.Op) {
	bounds, truncates := truncationBounds[op]
	if !truncates {
		return
	}
	f.simplify(1)
	const cause = "integer overflow, or invalid conversion to integer"
	f.check(ir.FGT, f.peek(0), constant(int64(math.Float64bits(bounds[0]))), cause)
	f.check(ir.FLT, f.peek(0), constant(int64(math.Float64bits(bounds[1]))), cause)
}
