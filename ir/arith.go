package ir

import (
	"math"
	"math/bits"
)

// Apply computes a op b; a unary operator ignores b. It is the definition that
// the interpreters follow. The result is not ok after a division by zero.
func (op Op) Apply(a, b int64) (result int64, ok bool) {
	switch {
	case op.Divides() && (b == 0 || op >= Plus32 && int32(b) == 0):
		return 0, false
	case op < Plus32:
		return integer[int64, uint64](op, a, b, 64), true
	case op < FPlus:
		return int64(integer[int32, uint32](onWords[op], int32(a), int32(b), 32)), true
	case op >= Clz && op < FNeg:
		return bitwise(op, a), true
	case op >= FPromote:
		return convert(op, a), true
	}
	return floating(op, a, b), true
}

// onWords gives, for each binary operator on 32-bit integers, the one that does the same to words.
var onWords = [...]Op{
	Plus32: Plus, Minus32: Minus, Mul32: Mul, Div32: Div, Mod32: Mod, UDiv32: UDiv, UMod32: UMod,
	LShift32: LShift, RShift32: RShift, ARShift32: ARShift, RotL32: RotL, RotR32: RotR,
}

// integer computes in width bits, which is the size of both types.
func integer[Signed int32 | int64, Unsigned uint32 | uint64](op Op, a, b Signed, width Unsigned) Signed {
	shift := Unsigned(b) & (width - 1)
	switch op {
	case Plus:
		return a + b
	case Minus:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Mod:
		return a % b
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case LShift:
		return a << shift
	case RShift:
		return Signed(Unsigned(a) >> shift)
	case ARShift:
		return a >> shift
	case UDiv:
		return Signed(Unsigned(a) / Unsigned(b))
	case UMod:
		return Signed(Unsigned(a) % Unsigned(b))
	case RotL:
		return a<<shift | Signed(Unsigned(a)>>(width-shift))
	}
	return Signed(Unsigned(a)>>shift) | a<<(width-shift)
}

func bitwise(op Op, a int64) int64 {
	switch op {
	case Clz:
		return int64(bits.LeadingZeros64(uint64(a)))
	case Ctz:
		return int64(bits.TrailingZeros64(uint64(a)))
	case PopCnt:
		return int64(bits.OnesCount64(uint64(a)))
	case Clz32:
		return int64(bits.LeadingZeros32(uint32(a)))
	case Ctz32:
		return int64(bits.TrailingZeros32(uint32(a)))
	case PopCnt32:
		return int64(bits.OnesCount32(uint32(a)))
	case SExt8:
		return int64(int8(a))
	case SExt16:
		return int64(int16(a))
	case SExt32:
		return int64(int32(a))
	}
	return int64(uint32(a))
}

func floating(op Op, a, b int64) int64 {
	// The sign operators keep a NaN's other bits.
	switch op {
	case FNeg:
		return a ^ math.MinInt64
	case FAbs:
		return a & math.MaxInt64
	case FCopySign:
		return a&math.MaxInt64 | b&math.MinInt64
	case FNeg32:
		return int64(int32(a) ^ math.MinInt32)
	case FAbs32:
		return a & math.MaxInt32
	case FCopySign32:
		return int64(int32(a)&math.MaxInt32 | int32(b)&math.MinInt32)
	}
	// For these operators, double precision rounded to single is the exact single-precision result.
	switch {
	case op >= FNeg32:
		return singleWord(float32(double(op-FNeg32+FNeg, asSingle(a), 0)))
	case op >= FPlus32 && op <= FMax32:
		return singleWord(float32(double(op-FPlus32+FPlus, asSingle(a), asSingle(b))))
	}
	return doubleWord(double(op, asDouble(a), asDouble(b)))
}

func double(op Op, x, y float64) float64 {
	switch op {
	case FPlus:
		return x + y
	case FMinus:
		return x - y
	case FMul:
		return x * y
	case FDiv:
		return x / y
	case FMin:
		return min(x, y)
	case FMax:
		return max(x, y)
	case FSqrt:
		return math.Sqrt(x)
	case FCeil:
		return math.Ceil(x)
	case FFloor:
		return math.Floor(x)
	case FTrunc:
		return math.Trunc(x)
	}
	return math.RoundToEven(x)
}

func convert(op Op, a int64) int64 {
	switch op {
	case FPromote:
		return doubleWord(asSingle(a))
	case FDemote:
		return singleWord(float32(asDouble(a)))
	case IToF:
		return doubleWord(float64(a))
	case UToF:
		return doubleWord(float64(uint64(a)))
	case IToF32:
		return singleWord(float32(a))
	case UToF32:
		return singleWord(float32(uint64(a)))
	}
	switch x := asDouble(a); {
	case math.IsNaN(x):
		return 0
	case op == FToI32:
		return int64(min(max(x, math.MinInt32), math.MaxInt32))
	case op == FToU32:
		return int64(int32(uint32(min(max(x, 0), math.MaxUint32))))
	case op == FToI && x >= 1<<63:
		return math.MaxInt64
	case op == FToI:
		return int64(max(x, math.MinInt64))
	case x >= 1<<64:
		return -1
	default:
		return int64(uint64(max(x, 0)))
	}
}

// Holds reports whether a r b.
func (r Rel) Holds(a, b int64) bool {
	if r&1 == 1 {
		return !r.Not().Holds(a, b)
	}
	x, y := asDouble(a), asDouble(b)
	if r >= FEQ32 {
		r, x, y = r-FEQ32+FEQ, asSingle(a), asSingle(b)
	}
	switch r {
	case EQ:
		return a == b
	case LT:
		return a < b
	case GT:
		return a > b
	case ULT:
		return uint64(a) < uint64(b)
	case UGT:
		return uint64(a) > uint64(b)
	case FEQ:
		return x == y
	case FLT:
		return x < y
	case FGT:
		return x > y
	case FLE:
		return x <= y
	}
	return x >= y
}

// The NaNs that operators give. Processors differ in theirs; results must not.
const (
	NaN   = 0x7ff8000000000000
	NaN32 = 0x7fc00000
)

func asDouble(word int64) float64 { return math.Float64frombits(uint64(word)) }

func asSingle(word int64) float64 { return float64(math.Float32frombits(uint32(word))) }

func doubleWord(x float64) int64 {
	if math.IsNaN(x) {
		return NaN
	}
	return int64(math.Float64bits(x))
}

func singleWord(x float32) int64 {
	if math.IsNaN(float64(x)) {
		return NaN32
	}
	return int64(int32(math.Float32bits(x)))
}
