package ir_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/ir"
)

var words = []int64{0, 1, -1, 2, 7, -7, 31, 32, 63, 64, 65, 128, 0x8000, 1<<31 - 1, -1 << 31, 1 << 31, 1 << 32, 0x123456789abcdef, math.MaxInt64, math.MinInt64}

func power(n int64) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func unsigned(x *big.Int, width int64) *big.Int { return new(big.Int).Mod(x, power(width)) }

func signed(x *big.Int, width int64) *big.Int {
	u := unsigned(x, width)
	if u.Bit(int(width-1)) == 1 {
		u.Sub(u, power(width))
	}
	return u
}

// unbounded computes an integer operator with no wrapping; nil is a division by zero.
func unbounded(name string, width int64, a, b *big.Int) *big.Int {
	x, y, ux, uy := signed(a, width), signed(b, width), unsigned(a, width), unsigned(b, width)
	count, z := new(big.Int).Mod(b, big.NewInt(width)).Int64(), new(big.Int)
	if y.Sign() == 0 && (strings.HasSuffix(name, "DIV") || strings.HasSuffix(name, "MOD")) {
		return nil
	}
	digits := ux.Text(2)
	digits = strings.Repeat("0", int(width)-len(digits)) + digits
	rotated := func(n int64) *big.Int { z.SetString(digits[n:]+digits[:n], 2); return z }
	number := func(n int) *big.Int { return big.NewInt(int64(n)) }
	return map[string]func() *big.Int{
		"PLUS":    func() *big.Int { return z.Add(x, y) },
		"MINUS":   func() *big.Int { return z.Sub(x, y) },
		"MUL":     func() *big.Int { return z.Mul(x, y) },
		"DIV":     func() *big.Int { return z.Quo(x, y) },
		"MOD":     func() *big.Int { return z.Rem(x, y) },
		"UDIV":    func() *big.Int { return z.Quo(ux, uy) },
		"UMOD":    func() *big.Int { return z.Rem(ux, uy) },
		"AND":     func() *big.Int { return z.And(x, y) },
		"OR":      func() *big.Int { return z.Or(x, y) },
		"XOR":     func() *big.Int { return z.Xor(x, y) },
		"LSHIFT":  func() *big.Int { return z.Mul(x, power(count)) },
		"RSHIFT":  func() *big.Int { return z.Div(ux, power(count)) },
		"ARSHIFT": func() *big.Int { return z.Div(x, power(count)) },
		"ROTL":    func() *big.Int { return rotated(count) },
		"ROTR":    func() *big.Int { return rotated(width - count) },
		"CLZ":     func() *big.Int { return number(len(digits) - len(strings.TrimLeft(digits, "0"))) },
		"CTZ":     func() *big.Int { return number(len(digits) - len(strings.TrimRight(digits, "0"))) },
		"POPCNT":  func() *big.Int { return number(strings.Count(digits, "1")) },
		"SEXT8":   func() *big.Int { return signed(x, 8) },
		"SEXT16":  func() *big.Int { return signed(x, 16) },
		"SEXT":    func() *big.Int { return x },
	}[name]()
}

func TestIntegerOperatorsAgreeWithUnboundedArithmetic(t *testing.T) {
	for op := range ir.ZExt32 {
		if op >= ir.FPlus && !op.Unary() {
			continue
		}
		name, narrow := strings.CutSuffix(op.String(), "32")
		width := map[bool]int64{false: 64, true: 32}[narrow]
		for _, a := range words {
			for _, b := range words {
				want := unbounded(name, width, big.NewInt(a), big.NewInt(b))
				got, ok := op.Apply(a, b)
				require.Equal(t, want != nil, ok, "%s %d %d", op, a, b)
				if ok {
					require.Equal(t, signed(want, width).Int64(), got, "%s %d %d", op, a, b)
				}
				if swapped, _ := op.Apply(b, a); op.Commutative() {
					require.Equal(t, got, swapped, "%s %d %d", op, a, b)
				}
			}
		}
	}
}

func double(x float64) int64 { return int64(math.Float64bits(x)) }
func single(x float64) int64 { return int64(int32(math.Float32bits(float32(x)))) }

func TestFloatOperatorsInBothPrecisions(t *testing.T) {
	minusZero, nan := math.Copysign(0, -1), math.NaN()
	byName := map[string]ir.Op{}
	for op := range ir.FToU32 + 1 {
		byName[op.String()] = op
	}
	for _, test := range []struct {
		name       string
		x, y, want float64
	}{
		{"FPLUS", 1.5, 2, 3.5}, {"FMINUS", 1.5, 2, -0.5}, {"FMUL", 1.5, -2, -3}, {"FDIV", -1, 0, math.Inf(-1)}, {"FDIV", 0, 0, nan},
		{"FMIN", 0, minusZero, minusZero}, {"FMAX", minusZero, 0, 0}, {"FMIN", math.Inf(-1), nan, nan}, {"FMAX", nan, 1, nan},
		{"FCOPYSIGN", 2, minusZero, -2}, {"FNEG", 0, 0, minusZero}, {"FABS", -2, 0, 2}, {"FSQRT", 2.25, 0, 1.5}, {"FSQRT", -1, 0, nan},
		{"FCEIL", -0.5, 0, minusZero}, {"FFLOOR", -0.5, 0, -1}, {"FTRUNC", -1.5, 0, -1}, {"FNEAREST", 2.5, 0, 2}, {"FNEAREST", 3.5, 0, 4},
	} {
		want := [2]int64{double(test.want), single(test.want)}
		if math.IsNaN(test.want) {
			want = [2]int64{ir.NaN, ir.NaN32}
		}
		wide, _ := byName[test.name].Apply(double(test.x), double(test.y))
		narrow, _ := byName[test.name+"32"].Apply(single(test.x), single(test.y))
		assert.Equal(t, want, [2]int64{wide, narrow}, "%v", test)
	}
}

func TestConversions(t *testing.T) {
	for _, test := range []struct {
		op      ir.Op
		a, want int64
	}{
		{ir.ZExt32, -1, 1<<32 - 1}, {ir.FPromote, single(-1.5), double(-1.5)}, {ir.FDemote, double(-1e300), single(math.Inf(-1))},
		{ir.IToF, -1, double(-1)}, {ir.UToF, -1, double(1 << 64)}, {ir.UToF32, -1, single(1 << 64)},
		{ir.IToF32, 1<<53 + 1<<29 + 1, single(1<<53 + 1<<30)}, // rounding twice would give 1<<53
		{ir.FToI, double(-1.9), -1}, {ir.FToI, double(1 << 63), math.MaxInt64}, {ir.FToI, double(-1e300), math.MinInt64}, {ir.FToI, ir.NaN, 0},
		{ir.FToU, double(-5), 0}, {ir.FToU, double(1 << 63), math.MinInt64}, {ir.FToU, double(1 << 64), -1},
		{ir.FToI32, double(1e10), math.MaxInt32}, {ir.FToI32, double(-1e10), math.MinInt32}, {ir.FToU32, double(1e10), -1}, {ir.FToU32, double(-1), 0},
	} {
		got, _ := test.op.Apply(test.a, 0)
		assert.Equal(t, test.want, got, "%s %#x", test.op, test.a)
	}
}

func TestRelations(t *testing.T) {
	values := append([]int64{ir.NaN, ir.NaN32, double(-1.5), double(2), single(-1.5), single(2)}, words...)
	for _, a := range values {
		for _, b := range values {
			u, v := uint64(a), uint64(b)
			want := map[string]bool{
				"EQ": a == b, "NE": a != b, "LT": a < b, "GT": a > b, "LE": a <= b, "GE": a >= b,
				"ULT": u < v, "UGT": u > v, "ULE": u <= v, "UGE": u >= v,
			}
			floats := func(suffix string, x, y float64) {
				want["FEQ"+suffix], want["FNE"+suffix] = x == y, x != y
				for name, holds := range map[string]bool{"LT": x < y, "GT": x > y, "LE": x <= y, "GE": x >= y} {
					want["F"+name+suffix], want["FN"+name+suffix] = holds, !holds
				}
			}
			floats("", math.Float64frombits(u), math.Float64frombits(v))
			floats("32", float64(math.Float32frombits(uint32(u))), float64(math.Float32frombits(uint32(v))))
			got := map[string]bool{}
			for rel := range ir.FNGE32 + 1 {
				got[rel.String()] = rel.Holds(a, b)
				require.NotEqual(t, rel.Holds(a, b), rel.Not().Holds(a, b))
			}
			require.Equal(t, want, got, "%#x and %#x", a, b)
		}
	}
}
