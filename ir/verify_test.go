package ir_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/ir"
)

func TestVerifyRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       " there is no procedure main",
		"PROC main(a) END":                       "1:1: main must take no arguments",
		"PROC f(a, a) END":                       "1:1: formal a is fp, or is given twice",
		"PROC f(FP) END":                         "1:1: formal fp is fp",
		"PROC f() FRAME -8 END":                  "1:1: FRAME must be from 0",
		"PROC f() FRAME 0x4000001 END":           "1:1: FRAME must be from 0 to 67108864",
		"DATA f 8\nPROC f() END":                 "2:1: f is defined twice",
		"PROC main() END\nRETURN":                "2:1: this stands outside any PROC, but there is a PROC main",
		"RETURN\nPROC main() END":                "1:1: this stands outside any PROC, but there is a PROC main",
		"DATA d -1":                              "1:1: the size of d must be from 0",
		"DATA d 0x100000001":                     "1:1: the size of d must be from 0 to 4294967296",
		"DATA d 8 = 1, 2":                        "1:1: the size of d must be from 16",
		"DATA d 8 = NAME e":                      "1:1: undefined name e",
		"MEMORY m 9 8":                           "1:1: memory m needs",
		`MEMORY m 2 8 INIT m 1 "ab"`:             "1:1: the initial bytes at 1 lie outside memory m",
		"LABEL a\nSEQ(SEQ(LABEL a))":             "2:9: label a is defined twice",
		"RETURN\n JUMP a":                        "2:2: undefined label a",
		"LABEL a CJUMP(EQ, 1, 1, a, b)":          "1:9: undefined label b",
		"LABEL a SWITCH(1, a, b)":                "1:9: undefined label b",
		"PROC f() LABEL a END JUMP a":            "1:22: undefined label a",
		"EXP(NAME x)":                            "1:5: undefined name x",
		"EXP(CALL(NAME f))":                      "1:10: undefined procedure f",
		"DATA print 8 EXP(CALL(NAME print, 1))":  "1:23: print is called, but is not a procedure",
		"MOVE(ESEQ(RETURN, fp), 1)":              "1:19: fp is read-only",
		"MOVE(1, 1)":                             "1:6: MOVE needs a TEMP",
		"EXP(MEM[3](0))":                         "1:5: the size of a MEM",
		"EXP(MEM[1 IN m](0))":                    "1:5: undefined memory m",
		"JUMP a EXP(ESEQ(LABEL a, 1))":           "1:1: the jump to a enters an ESEQ",
		"EXP(ESEQ(SEQ(LABEL a), 1)) JUMP a":      "1:28: the jump to a enters an ESEQ",
		"JUMP(ESEQ(LABEL a, NAME a), a)":         "1:1: the jump to a enters an ESEQ",
		"MOVE(ESEQ(LABEL a, x), ESEQ(JUMP a,1))": "1:29: the jump to a enters an ESEQ",
	} {
		assert.ErrorContains(t, ir.Verify(parse(t, text)), "t.ir:"+want, text)
	}
}

func TestVerifyAccepts(t *testing.T) {
	for _, text := range []string{
		"EXP(ESEQ(JUMP out, 1)) LABEL out",
		"EXP(ESEQ(LABEL again, ESEQ(JUMP again, 1)))",
		"PROC f() LABEL f EXP(CALL(NAME f)) END LABEL f EXP(NAME f)",
		"PROC print() END DATA d 8 = NAME getc EXP(CALL(NAME print))",
	} {
		assert.NoError(t, ir.Verify(parse(t, text)), text)
	}
}

func TestOnlyAFragmentMayUseUndefinedNames(t *testing.T) {
	const body = "EXP(CALL(NAME f, NAME d)) JUMP out"
	assert.NoError(t, ir.VerifyFragment(parse(t, body)))
	assert.EqualError(t, ir.VerifyFragment(parse(t, "PROC g()\n"+body+" END")),
		"t.ir:2:10: undefined procedure f\nt.ir:2:18: undefined name d\nt.ir:2:27: undefined label out")
}

func TestAnEmptyFileIsNoFragment(t *testing.T) {
	assert.EqualError(t, ir.VerifyFragment(parse(t, "# nothing")), "t.ir: the file holds no program")
}

func TestVerifyReportsAtMostTenErrors(t *testing.T) {
	assert.Len(t, strings.Split(ir.Verify(parse(t, strings.Repeat("JUMP a\n", 50))).Error(), "\n"), 10)
}

// The parser makes none of these, but a front end might.
func TestVerifyRefusesMalformedTrees(t *testing.T) {
	one := &ir.Const{Value: 1}
	for want, s := range map[string]ir.Stm{
		"nil node":             &ir.Seq{Stms: []ir.Stm{nil}},
		"must list":            &ir.ComputedJump{Addr: one},
		"BINOP needs a binary": &ir.Eval{Exp: &ir.BinOp{Op: ir.Clz, Left: one, Right: one}},
		"UNOP needs a unary":   &ir.Eval{Exp: &ir.UnOp{Op: ir.Div, Operand: one}},
	} {
		assert.ErrorContains(t, ir.Verify(&ir.Program{Procs: []*ir.Proc{{Name: ir.Main, Body: []ir.Stm{s}}}}), want)
	}
}
