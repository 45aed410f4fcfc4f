package ir

import "strings"

// An Op is an operator. One whose name ends in 32 reads the low half of its
// operands and extends the sign of its result. One whose name starts with F
// reads words as IEEE 754 bits, and gives one fixed NaN for any that it computes.
type Op uint8

// Binary operators.
const (
	Plus Op = iota
	Minus
	Mul
	Div
	Mod
	And
	Or
	Xor
	LShift
	RShift
	ARShift
	UDiv
	UMod
	RotL
	RotR
	Plus32
	Minus32
	Mul32
	Div32
	Mod32
	UDiv32
	UMod32
	LShift32
	RShift32
	ARShift32
	RotL32
	RotR32
	FPlus
	FMinus
	FMul
	FDiv
	FMin
	FMax
	FCopySign
	FPlus32
	FMinus32
	FMul32
	FDiv32
	FMin32
	FMax32
	FCopySign32
	firstUnary
)

// Unary operators. Conversions from floats to integers saturate, and give 0 for NaN.
const (
	Clz Op = firstUnary + iota
	Ctz
	PopCnt
	Clz32
	Ctz32
	PopCnt32
	SExt8
	SExt16
	SExt32
	ZExt32 // the one 32-bit operator that extends zeros
	FNeg
	FAbs
	FSqrt
	FCeil
	FFloor
	FTrunc
	FNearest
	FNeg32
	FAbs32
	FSqrt32
	FCeil32
	FFloor32
	FTrunc32
	FNearest32
	FPromote // from single to double precision
	FDemote
	IToF // from a signed word to double precision
	UToF
	IToF32 // from a signed word to single precision
	UToF32
	FToI // from double precision to a signed word
	FToU
	FToI32 // from double precision to a signed 32-bit integer
	FToU32
	opCount
)

var opNames = strings.Fields(`PLUS MINUS MUL DIV MOD AND OR XOR LSHIFT RSHIFT ARSHIFT UDIV UMOD ROTL ROTR
	PLUS32 MINUS32 MUL32 DIV32 MOD32 UDIV32 UMOD32 LSHIFT32 RSHIFT32 ARSHIFT32 ROTL32 ROTR32
	FPLUS FMINUS FMUL FDIV FMIN FMAX FCOPYSIGN FPLUS32 FMINUS32 FMUL32 FDIV32 FMIN32 FMAX32 FCOPYSIGN32
	CLZ CTZ POPCNT CLZ32 CTZ32 POPCNT32 SEXT8 SEXT16 SEXT32 ZEXT32
	FNEG FABS FSQRT FCEIL FFLOOR FTRUNC FNEAREST FNEG32 FABS32 FSQRT32 FCEIL32 FFLOOR32 FTRUNC32 FNEAREST32
	FPROMOTE FDEMOTE ITOF UTOF ITOF32 UTOF32 FTOI FTOU FTOI32 FTOU32`)

func (op Op) String() string { return opNames[op] }

// Unary reports whether op takes one operand.
func (op Op) Unary() bool { return op >= firstUnary }

// Divides reports whether op traps when its right operand is zero.
func (op Op) Divides() bool {
	switch op {
	case Div, Mod, UDiv, UMod, Div32, Mod32, UDiv32, UMod32:
		return true
	}
	return false
}

// Commutative reports whether op is an integer operator whose operands may swap.
func (op Op) Commutative() bool {
	switch op {
	case Plus, Mul, And, Or, Xor, Plus32, Mul32:
		return true
	}
	return false
}

// A Rel is a comparison. With a NaN, FEQ, FLT, FGT, FLE and FGE are false, so
// each has an opposite of its own: the opposite of FLT is FNLT, not FGE.
type Rel uint8

// The comparisons, each beside its opposite.
const (
	EQ Rel = iota
	NE
	LT
	GE
	GT
	LE
	ULT
	UGE
	UGT
	ULE
	FEQ
	FNE
	FLT
	FNLT
	FGT
	FNGT
	FLE
	FNLE
	FGE
	FNGE
	FEQ32
	FNE32
	FLT32
	FNLT32
	FGT32
	FNGT32
	FLE32
	FNLE32
	FGE32
	FNGE32
	relCount
)

var relNames = strings.Fields(`EQ NE LT GE GT LE ULT UGE UGT ULE FEQ FNE FLT FNLT FGT FNGT FLE FNLE FGE FNGE
	FEQ32 FNE32 FLT32 FNLT32 FGT32 FNGT32 FLE32 FNLE32 FGE32 FNGE32`)

func (r Rel) String() string { return relNames[r] }

// Not returns the comparison that holds exactly when r does not.
func (r Rel) Not() Rel { return r ^ 1 }
