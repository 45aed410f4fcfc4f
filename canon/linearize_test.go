package canon_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/ir"
)

var commutes = []canon.Commute{canon.Precise, canon.Book, canon.Never}

func parse(t *testing.T, text string) *ir.Program {
	t.Helper()
	p, err := ir.Parse("t.ir", strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, ir.VerifyFragment(p))
	return p
}

func printed(t *testing.T, p *ir.Program) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, ir.Print(&text, p))
	return text.String()
}

// brief writes statements on one line, without the words that the parser can do without.
func brief(stms []ir.Stm) string {
	lines := make([]string, len(stms))
	for i, s := range stms {
		lines[i] = ir.Format(s)
	}
	return strings.NewReplacer("TEMP ", "", "CONST ", "").Replace(strings.Join(lines, " "))
}

func linear(t *testing.T, text string, commute canon.Commute) *ir.Proc {
	t.Helper()
	return canon.Linearize(parse(t, text), commute).Procs[0]
}

func TestLinearize(t *testing.T) {
	for name, test := range map[string][2]string{
		"SEQs flatten":           {"SEQ(SEQ(MOVE(a, 1), SEQ()), EXP(0), SEQ(MOVE(b, 2)))", "MOVE(a, 1) MOVE(b, 2)"},
		"a call may stay":        {"MOVE(a, ESEQ(MOVE(b, 1), CALL(NAME f))) EXP(CALL(NAME g))", "MOVE(b, 1) MOVE(a, CALL(NAME f)) EXP(CALL(NAME g))"},
		"a call in a MEM":        {"MOVE(a, MEM(CALL(NAME f)))", "MOVE(t1, CALL(NAME f)) MOVE(a, MEM(t1))"},
		"a call in a BINOP":      {"MOVE(a, BINOP(OR, CALL(NAME f), CALL(NAME g)))", "MOVE(t1, CALL(NAME f)) MOVE(t2, CALL(NAME g)) MOVE(a, BINOP(OR, t1, t2))"},
		"a call that is stored":  {"MOVE(MEM(p), CALL(NAME f))", "MOVE(t1, CALL(NAME f)) MOVE(MEM(p), t1)"},
		"the address is saved":   {"MOVE(MEM(p), ESEQ(MOVE(p, 1), 2))", "MOVE(t1, p) MOVE(p, 1) MOVE(MEM(t1), 2)"},
		"the callee is saved":    {"EXP(CALL(f, ESEQ(MOVE(f, 1), 2)))", "MOVE(t1, f) MOVE(f, 1) EXP(CALL(t1, 2))"},
		"an ESEQ as destination": {"MOVE(ESEQ(MOVE(a, 1), b), ESEQ(MOVE(a, 2), a))", "MOVE(a, 1) MOVE(a, 2) MOVE(b, a)"},
		"fresh temps are fresh":  {"MOVE(t1, MEM(CALL(NAME f, t2)))", "MOVE(t3, CALL(NAME f, t2)) MOVE(t1, MEM(t3))"},
		"equal targets":          {"CJUMP(LT, MEM(p), BINOP(DIV, 1, z), l, l)", "EXP(MEM(p)) EXP(BINOP(DIV, 1, z)) JUMP(NAME l)"},
		"a computed jump stays":  {"JUMP(ESEQ(SEQ(), NAME a), a, b)", "MOVE(t1, NAME a) JUMP(t1, a, b)"},
	} {
		source := parse(t, test[0])
		before := printed(t, source)
		assert.Equal(t, test[1], brief(canon.Linearize(source, canon.Precise).Procs[0].Body), name)
		assert.Equal(t, before, printed(t, source), "%s: the source must not change", name)
	}
}

func TestWhichOperandsAreSaved(t *testing.T) {
	const call, store = "EXP(CALL(NAME getc))", "MOVE(MEM(NAME d), 1)"
	// An operand stays in place in the tests before savedFrom.
	const nowhere = canon.Never + 1
	for _, test := range []struct {
		operand, lifted string
		savedFrom       canon.Commute
	}{
		{"MEM(p)", "SEQ(EXP(0))", nowhere},
		{"1", call, canon.Never},
		{"NAME d", store, canon.Never},
		{"a", "MOVE(b, 1)", canon.Book},
		{"a", call, canon.Book},
		{"a", "MOVE(a, 1)", canon.Precise},
		{"a", "MOVE(a, CALL(NAME getc))", canon.Precise},
		{"MEM(p)", "MOVE(b, 1)", canon.Book},
		{"MEM(p)", "MOVE(p, 1)", canon.Precise},
		{"MEM(NAME d)", store, canon.Precise},
		{"MEM(NAME d)", call, canon.Precise},
		{"BINOP(DIV, a, b)", store, canon.Book},
		{"BINOP(DIV, a, 2)", call, canon.Book},
		{"BINOP(DIV, a, b)", call, canon.Precise},
		{"BINOP(DIV32, a, 4294967296)", call, canon.Precise},
		{"BINOP(DIV, a, b)", "MOVE(c, MEM(p))", canon.Precise},
		{"BINOP(DIV, a, b)", `CHECK(EQ, a, b, "no")`, canon.Precise},
		{"BINOP(DIV, a, b)", "JUMP out", canon.Precise},
		{"BINOP(DIV, a, b)", "RETURN", canon.Precise},
		{"MEM(NAME d)", "JUMP out", canon.Book},
		{"MEM(BINOP(PLUS, NAME d, 1))", "JUMP out", canon.Precise},
		{"MEM(BINOP(MINUS, fp, 16))", "JUMP out", canon.Book},
		{"MEM(BINOP(MINUS, fp, 17))", "JUMP out", canon.Precise},
		{"MEM(NAME out)", "JUMP out", canon.Precise}, // the label hides the data
		{strings.Repeat("UNOP(CLZ, ", 255) + "a" + strings.Repeat(")", 255), call, canon.Book},
		{strings.Repeat("UNOP(CLZ, ", 256) + "a" + strings.Repeat(")", 256), call, canon.Precise},
	} {
		text := "DATA d 8 DATA out 8 PROC f() FRAME 16 MOVE(x, BINOP(PLUS, " + test.operand + ", ESEQ(" + test.lifted + ", 0))) LABEL out END"
		for _, commute := range commutes {
			saved := strings.HasPrefix(brief(linear(t, text, commute).Body), "MOVE(t1, "+test.operand+")")
			assert.Equal(t, commute >= test.savedFrom, saved, "%s: %.40s over %s", commute, test.operand, test.lifted)
		}
	}
}

func TestASaveThatCanTrapDoesNotPassAnEarlierTrap(t *testing.T) {
	assert.Equal(t, "MOVE(t2, MEM(p)) MOVE(t1, BINOP(DIV, 1, a)) MOVE(a, 1) EXP(CALL(NAME f, t2, t1, 0))",
		brief(linear(t, "EXP(CALL(NAME f, MEM(p), BINOP(DIV, 1, a), ESEQ(MOVE(a, 1), 0)))", canon.Precise).Body))
}

func TestParseCommute(t *testing.T) {
	for i, name := range []string{"precise", "book", "never"} {
		commute, err := canon.ParseCommute(name)
		require.NoError(t, err)
		assert.Equal(t, commutes[i], commute)
		assert.Equal(t, name, commute.String())
	}
	_, err := canon.ParseCommute("always")
	assert.ErrorContains(t, err, "precise, book, never")
}
