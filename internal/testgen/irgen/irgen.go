// Package irgen makes seeded random programs for tests.
//
// Every program passes the verifier and ends, though perhaps by a trap or an
// exit. Its output depends on no stack or code address, so it is the same under
// every calling convention.
package irgen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/ir"
)

// Pointer names the one temp, besides fp, that points into the stack. The
// address of a stack access always has one of the two as its leftmost operand.
const Pointer = "ptr"

const (
	jumpsPerActivation = 10
	activationsPerRun  = 40
)

// The names are those that a pass might invent, or a parser mistake for something else.
var (
	temps     = []string{"a", "b", "rv", "t1", "t3", "mem", `"FP"`, "x’", `"two words"`, "END", "λ", "L1"}
	procNames = []string{"main", "f", "CALL", `"g\n#"`, "entry"}
	oddLabels = []string{"exit", "L1", "L2", "NAME", "7", "fp", `""`, "END", "f", "entry1"}
	constants = []int64{
		0, 1, -1, 2, 31, 32, 63, 64, 1 << 15, -1 << 15, math.MaxInt32, math.MinInt32, 1 << 32, math.MaxInt64, math.MinInt64,
		ir.NaN, ir.NaN32, 0x7ff0 << 48, 0x3ff8 << 48, 0x4059 << 48, 0x3fc00000, 0x7f800000,
	}
)

type generator struct {
	*rand.Rand
	arities []int
	risky   bool // the program may trap or exit

	labels  int      // made in this procedure
	visible []string // labels that a jump from here may go to
}

// Source returns the text of the program with the given seed.
func Source(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), arities: []int{0}, risky: seed%2 == 1}
	for range 1 + g.IntN(len(procNames)-1) {
		g.arities = append(g.arities, g.IntN(10))
	}
	var text strings.Builder
	text.WriteString(`DATA calls 8
DATA table 16 = NAME printi, NAME putc
STRING text "é\x00\n"
MEMORY first 64 128
INIT first 3 "\x80\xff\x7f\x81"
MEMORY second 64 64
DATA cells 32 = -2, "\x80\x01\xfe"
`)
	for i := range g.arities {
		text.WriteString(g.proc(i))
	}
	return text.String()
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) temp() string { return "TEMP " + g.pick(temps...) }

func (g *generator) label() string {
	if g.labels++; g.labels <= len(oddLabels) {
		return oddLabels[g.labels-1]
	}
	return fmt.Sprint("l", g.labels)
}

func (g *generator) proc(index int) string {
	g.labels = 0
	formals := strings.Join(temps[:g.arities[index]], ", ")
	head := fmt.Sprintf("PROC %s(%s)", procNames[index], formals)
	if index > 0 && g.IntN(5) == 0 { // a leaf that needs no frame
		return head + " MOVE(rv, BINOP(MINUS, BINOP(MUL, a, 3), " + g.temp() + ")) END\n"
	}
	lines := []string{
		head + " FRAME 29",
		"MOVE(MEM(NAME calls), BINOP(PLUS, MEM(NAME calls), 1))",
		fmt.Sprintf("CJUMP(GT, MEM(NAME calls), %d, spent, start) LABEL spent RETURN LABEL start", activationsPerRun),
		"MOVE(" + Pointer + ", BINOP(MINUS, fp, 16))",
		g.scope(3+g.IntN(6), 3, func(stms string) string { return stms }),
	}
	for range 3 {
		lines = append(lines, "EXP(CALL(NAME printi, "+g.temp()+"))")
	}
	return strings.Join(lines, "\n  ") + "\nEND\n"
}

// scope makes a SEQ with labels of its own, which stay visible while wrap runs.
func (g *generator) scope(n, depth int, wrap func(seq string) string) string {
	outer := len(g.visible)
	var stms []string
	for range g.IntN(n + 1) {
		label := g.label()
		g.visible, stms = append(g.visible, label), append(stms, "LABEL "+label)
	}
	for range n {
		stms = append(stms, g.stm(depth))
	}
	g.Shuffle(len(stms), func(i, j int) { stms[i], stms[j] = stms[j], stms[i] })
	text := wrap("SEQ(" + strings.Join(stms, ",\n  ") + ")")
	g.visible = g.visible[:outer]
	return text
}

func (g *generator) eseq(depth int, last func(depth int) string) string {
	return g.scope(1+g.IntN(2), depth-1, func(seq string) string { return "ESEQ(" + seq + ", " + last(depth-1) + ")" })
}

func (g *generator) stm(depth int) string {
	switch n := g.IntN(20); {
	case n < 7:
		return "MOVE(" + g.destination(depth) + ", " + g.exp(depth) + ")"
	case n < 10:
		return "EXP(CALL(NAME printi, " + g.exp(depth) + "))"
	case n < 12:
		return "EXP(" + g.exp(depth) + ")"
	case n < 13:
		return "MOVE(" + Pointer + ", BINOP(MINUS, fp, " + g.pick("8", "13", "24") + "))"
	case n < 14 && g.risky && g.IntN(3) == 0:
		return g.pick(
			fmt.Sprintf(`CHECK(%s, %s, %s, "check %d")`, g.rel(), g.exp(0), g.exp(0), g.IntN(1000)),
			"EXP(CALL(NAME exit, "+g.exp(0)+"))", `TRAP("stop")`, "RETURN", "EXP(CALL(NAME putc))")
	case n < 14:
		return `CHECK(ULT, BINOP(AND, ` + g.exp(depth) + `, 7), BINOP(OR, ` + g.exp(0) + `, 8), "never")`
	}
	return g.jump(depth)
}

// jump goes anywhere in sight, but at most jumpsPerActivation times in one activation.
func (g *generator) jump(depth int) string {
	try, skip := g.label(), g.label()
	targets := append(slices.Clone(g.visible), skip)
	x, y, z := g.pick(targets...), g.pick(targets...), g.pick(targets...)
	var jump string
	switch g.IntN(8) {
	case 0:
		jump = "JUMP(NAME " + x + ")"
	case 1:
		jump = fmt.Sprintf("SWITCH(BINOP(MOD, %s, 4), %s)", g.exp(depth), strings.Join([]string{x, y, z, skip}[:1+g.IntN(4)], ", "))
	case 2:
		jump = fmt.Sprintf("JUMP(SELECT(%s, %s, %s, NAME %s, NAME %s), %[5]s, %s, %[4]s)", g.rel(), g.exp(depth), g.exp(0), x, y, z)
	case 3:
		jump = fmt.Sprintf("JUMP(ESEQ(EXP(%s), NAME %s), %s, %s)", g.exp(depth), x, y, g.rarely(z, x))
	default:
		jump = fmt.Sprintf("CJUMP(%s, %s, %s, %s, %s)", g.rel(), g.exp(depth), g.exp(depth-1), x, y)
	}
	if g.IntN(8) == 0 {
		jump += ", EXP(CALL(NAME putc, 33))" // unreachable
	}
	return fmt.Sprintf("SEQ(MOVE(jumps, BINOP(PLUS, jumps, 1)), CJUMP(LE, jumps, %d, %s, %s), LABEL %[2]s, %[4]s, LABEL %[3]s)",
		jumpsPerActivation, try, skip, jump)
}

// rarely gives the form that may trap now and then, and only in a risky program.
func (g *generator) rarely(mayTrap, safe string) string {
	if g.risky && g.IntN(12) == 0 {
		return mayTrap
	}
	return safe
}

func (g *generator) rel() ir.Rel {
	if g.IntN(2) == 0 {
		return ir.Rel(g.IntN(int(ir.FEQ)))
	}
	return ir.Rel(g.IntN(int(ir.FNGE32) + 1))
}

func (g *generator) destination(depth int) string {
	switch n := g.IntN(6); {
	case n == 0 && depth > 0:
		return g.eseq(depth, g.destination)
	case n < 3:
		return g.mem(depth)
	}
	return g.temp()
}

func (g *generator) mem(depth int) string {
	size := g.pick("1", "2", "4", "8") + g.pick("", " SIGNED")
	index := func(mask string) string { return "BINOP(AND, " + g.exp(depth-1) + ", " + mask + ")" }
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("MEM[%s](BINOP(MINUS, fp, %d))", size, 8+g.IntN(22))
	case 1:
		return fmt.Sprintf("MEM[%s](BINOP(MINUS, %s, %s))", size, Pointer, index("3"))
	case 2:
		return fmt.Sprintf("MEM[%s](BINOP(PLUS, NAME cells, %s))", size, g.rarely("31", g.pick("0", "5", "24")))
	case 3:
		return fmt.Sprintf("MEM[%s IN %s AT %d](%s)", size, g.pick("first", "second"), g.IntN(9), index(g.rarely("255", "15")))
	}
	return fmt.Sprintf("MEM[%s](BINOP(PLUS, %s, %s))", size, g.rarely("100", "NAME cells"), index("15"))
}

func (g *generator) exp(depth int) string {
	if depth <= 0 {
		return g.pick(g.temp(), g.temp(), fmt.Sprint(g.IntN(20)-5), fmt.Sprint(constants[g.IntN(len(constants))]))
	}
	switch n := g.IntN(16); {
	case n < 2:
		return g.exp(0)
	case n < 7:
		return g.operation(depth)
	case n < 9:
		return g.mem(depth)
	case n < 12:
		return g.eseq(depth, g.exp)
	case n < 13:
		return fmt.Sprintf("SELECT(%s, %s, %s, %s)", g.rel(), g.exp(depth-1), g.exp(depth-1), g.pick("1, 0", g.exp(depth-1)+", "+g.exp(depth-1)))
	}
	return g.call(depth)
}

func (g *generator) operation(depth int) string {
	op := ir.Op(g.IntN(int(ir.FToU32) + 1))
	if g.IntN(2) == 0 {
		op %= ir.UDiv
	}
	if op.Unary() {
		return fmt.Sprintf("UNOP(%s, %s)", op, g.exp(depth-1))
	}
	left, right := g.exp(depth-1), g.exp(depth-1)
	if op.Divides() && (!g.risky || g.IntN(2) == 0) {
		right = "BINOP(OR, " + right + ", 1)"
	}
	return fmt.Sprintf("BINOP(%s, %s, %s)", op, left, right)
}

func (g *generator) call(depth int) string {
	switch g.IntN(12) {
	case 0:
		return g.pick("CALL(NAME getc)", "CALL(NAME readi)", "CALL(NAME print, NAME text)", "CALL(NAME memory.grow, NAME first, 24)")
	case 1:
		return "CALL(MEM(BINOP(PLUS, NAME table, BINOP(AND, " + g.exp(depth-1) + ", 8))), " + g.exp(depth-1) + ")"
	}
	index := 1 + g.IntN(len(g.arities)-1)
	callee := "NAME " + procNames[index]
	if !slices.Contains(oddLabels, procNames[index]) && g.IntN(3) == 0 { // a label would hide it
		callee = "ESEQ(EXP(" + g.exp(depth-1) + "), " + g.rarely("5", callee) + ")"
	}
	for range g.arities[index] {
		callee += ", " + g.exp(g.IntN(depth))
	}
	return "CALL(" + callee + ")"
}
