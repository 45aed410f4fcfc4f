package interp_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir/frame"
)

// inBoth runs a program in each interpreter, and hands what happened to check.
func inBoth(t *testing.T, text, input string, config interp.Config, check func(t *testing.T, output string, code int64, err error)) {
	t.Helper()
	source := parse(t, text)
	p := compile(t, source, canon.Precise, frame.Default())
	for name, run := range map[string]func(interp.Config) (int64, error){"registers": fast(p), "trees": walking(p, source)} {
		t.Run(name, func(t *testing.T) {
			var output strings.Builder
			config.Stdin, config.Stdout = strings.NewReader(input), &output
			code, err := run(config)
			check(t, output.String(), code, err)
		})
	}
}

func prints(want string) func(*testing.T, string, int64, error) {
	return func(t *testing.T, output string, _ int64, err error) {
		require.NoError(t, err)
		assert.Equal(t, want, output)
	}
}

func traps(want string) func(*testing.T, string, int64, error) {
	return func(t *testing.T, _ string, _ int64, err error) {
		assert.IsType(t, &interp.Trap{}, err)
		assert.ErrorContains(t, err, want)
	}
}

// shown makes statements that print each expression and a space.
func shown(exps ...string) (text string) {
	for _, e := range exps {
		text += "EXP(CALL(NAME printi, " + e + ")) EXP(CALL(NAME putc, 32))\n"
	}
	return text
}

// Each activation keeps a word in its frame, and takes two arguments on the stack.
func TestRecursion100000Deep(t *testing.T) {
	inBoth(t, `PROC sum(a, b, c, d, e, f, step, n) FRAME 8
		MOVE(MEM(BINOP(MINUS, fp, 8)), n)
		CJUMP(EQ, n, 0, done, more)
		LABEL more
		MOVE(rv, BINOP(PLUS, CALL(NAME sum, 0, 0, 0, 0, 0, 0, step, BINOP(MINUS, n, step)), MEM(BINOP(MINUS, fp, 8))))
		LABEL done
	END `+shown("CALL(NAME sum, 0, 0, 0, 0, 0, 0, 1, 100000)"), "", interp.Config{}, prints("5000050000 "))
}

func TestEndlessRecursionTraps(t *testing.T) {
	inBoth(t, "PROC main()\nEXP(CALL(NAME main))\nEND", "", interp.Config{}, traps(
		"test.ir:2:5: stack overflow: is there an endless recursion?"+strings.Repeat("\n  in main at test.ir:2:5", 8)+"\n  and 499992 more frames"))
}

func TestTraps(t *testing.T) {
	limits := interp.Config{MaxSteps: 1000, MaxMemory: 1 << 20}
	for text, want := range map[string]string{
		"PROC f(a)\nEXP(BINOP(MOD, 1, a))\nEND\nEXP(CALL(NAME f, 0))": "test.ir:2:5: division by zero\n  in f at test.ir:2:5\n  in main at test.ir:4:5",
		"EXP(MEM(4095))":                                                    "test.ir:1:5: bad address: 8 bytes at 4095",
		"MOVE(MEM[1](-1), 0)":                                               "bad address: 1 bytes at -1",
		"DATA d 8 EXP(MEM(BINOP(PLUS, NAME d, 1)))":                         "bad address",
		"EXP(MEM(NAME main))":                                               "bad address",
		"DATA d 8 = -1 EXP(CALL(NAME print, NAME d))":                       "bad address",
		"EXP(CALL(NAME putc))":                                              "putc takes 1, but is given 0",
		"MOVE(f, NAME main) EXP(CALL(f, 1))":                                "main takes 0, but is given 1",
		"EXP(CALL(7))":                                                      "call to address 7, which is not a procedure",
		"MOVE(t, NAME b) JUMP(t, a) LABEL a LABEL b":                        "test.ir:1:17: computed jump",
		`CHECK(LT, 2, 1, "too big")`:                                        "test.ir:1:1: too big",
		"EXP(CALL(NAME alloc, -1))":                                         "alloc of a negative size",
		"EXP(CALL(NAME readi))":                                             "readi: 9223372036854775808 does not fit",
		"EXP(CALL(NAME memory.size, 0))":                                    "not the NAME of a MEMORY",
		"MEMORY m 8 8 EXP(MEM[2 IN m AT 7](0))":                             "2 bytes at 7, but m has 8",
		"MEMORY m 8 8 EXP(MEM[1 IN m AT 1](-1))":                            "1 bytes at 4294967296",
		"LABEL l JUMP l":                                                    "step limit of 1000 reached",
		"DATA d 0x100000 RETURN":                                            "test.ir: memory limit of 1M",
		"LABEL l EXP(CALL(NAME alloc, 10000)) JUMP l":                       "test.ir:1:13: memory limit of 1M",
		"EXP(CALL(NAME alloc, 0x7fffffffffffffff))":                         "memory limit",
		"PROC main() FRAME 0x100000 EXP(MEM(fp)) END":                       "stack overflow: the memory limit",
		"MEMORY m 0 0x200000 EXP(CALL(NAME memory.grow, NAME m, 0x200000))": "memory limit",
	} {
		t.Run(text, func(t *testing.T) { inBoth(t, text, "9223372036854775808", limits, traps(want)) })
	}
}

func TestBuiltins(t *testing.T) {
	const readi, getc, word = "CALL(NAME readi)", "CALL(NAME getc)", "MEM[8 IN m](0)"
	for name, test := range map[string]struct{ text, input, want string }{
		"print":       {`STRING s "é\n"` + shown("CALL(NAME print, NAME s)", "CALL(NAME putc, 0x141)"), "", "é\n0 A0 "},
		"getc":        {shown(getc, getc, getc), "\xff", "255 -1 -1 "},
		"readi":       {shown(readi, getc, readi, readi, readi, readi), " 012,x-3\r\n- 4 -9223372036854775808", "12 44 -3 4 -9223372036854775808 0 "},
		"alloc":       {"MOVE(p, CALL(NAME alloc, 1)) MOVE(MEM[1](p), 7)" + shown("MEM(CALL(NAME alloc, 100000))", "MEM[1](p)"), "", "0 7 "},
		"by address":  {"MOVE(f, NAME printi) EXP(CALL(f, 5))", "", "5"},
		"redefined":   {"PROC getc() MOVE(rv, 3) END " + shown(getc), "a", "3 "},
		"memory.grow": {"MEMORY m 0 8 " + shown("CALL(NAME memory.grow, NAME m, 8)", "CALL(NAME memory.grow, NAME m, 1)", "CALL(NAME memory.size, NAME m)", word), "", "0 -1 8 0 "},
		"memory.fill": {"MEMORY m 8 8 EXP(CALL(NAME memory.fill, NAME m, 1, 1, 2))" + shown(word), "", fmt.Sprint(0x010100, " ")},
		"memory.copy": {`MEMORY m 8 8 INIT m 0 "\x01\x02" EXP(CALL(NAME memory.copy, NAME m, 1, 0, 2))` + shown(word), "", fmt.Sprint(0x020101, " ")},
		"memory.init": {"MEMORY m 8 8 DATA d 8 = 0x0302 EXP(CALL(NAME memory.init, NAME m, 1, NAME d, 1))" + shown(word), "", "512 "},
		"a new activation starts at zero": {
			"PROC f() FRAME 3 MOVE(p, BINOP(MINUS, fp, 3)) MOVE(rv, BINOP(OR, x, MEM[2](p))) MOVE(x, 1) MOVE(MEM[2](p), -1) END " +
				shown("CALL(NAME f)", "CALL(NAME f)"), "", "0 0 "},
	} {
		t.Run(name, func(t *testing.T) { inBoth(t, test.text, test.input, interp.Config{}, prints(test.want)) })
	}
}

func TestExitStopsTheRunAndKeepsItsOutput(t *testing.T) {
	inBoth(t, shown("1", "CALL(NAME exit, 3)"), "", interp.Config{}, func(t *testing.T, output string, code int64, err error) {
		prints("1 ")(t, output, code, err)
		assert.EqualValues(t, 3, code)
	})
}

func countingTo(t *testing.T, n int) *interp.Program {
	return compile(t, parse(t, fmt.Sprintf(`PROC next(i) FRAME 8 MOVE(MEM(fp), i) MOVE(rv, BINOP(PLUS, i, 1)) END
		LABEL again MOVE(i, CALL(NAME next, i)) EXP(CALL(NAME putc, i)) CJUMP(LT, i, %d, again, done) LABEL done`, n)), canon.Precise, frame.Default())
}

func TestStepLimitIsExact(t *testing.T) {
	for _, rounds := range []int{1, 6553, 6554, 20_000} { // up to and past the ends of chunks
		p, steps := countingTo(t, rounds), int64(0)
		_, err := p.Run(t.Context(), interp.Config{OnSteps: func(chunk []uint32) { steps += int64(len(chunk)) }})
		require.NoError(t, err)
		_, err = p.Run(t.Context(), interp.Config{MaxSteps: steps})
		assert.NoError(t, err)
		_, err = p.Run(t.Context(), interp.Config{MaxSteps: steps - 1})
		assert.ErrorContains(t, err, "step limit")
	}
}

func TestMemoryDoesNotGrowWithTheRun(t *testing.T) {
	bytesFor := func(rounds int) float64 {
		p, steps := countingTo(t, rounds), 0
		bytes := allocated(func() {
			_, err := p.Run(t.Context(), interp.Config{OnSteps: func(chunk []uint32) { steps += len(chunk) }})
			require.NoError(t, err)
		})
		require.Greater(t, steps, rounds)
		return bytes
	}
	assert.Less(t, bytesFor(2_000_000), 1.1*bytesFor(2_000))
}

func TestOutsideErrorsAreNoTraps(t *testing.T) {
	source := parse(t, "LABEL l EXP(CALL(NAME getc)) JUMP l")
	p := compile(t, source, canon.Precise, frame.Default())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := p.Run(cancelled, interp.Config{})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = p.Evaluate(cancelled, source, interp.Config{})
	assert.ErrorIs(t, err, context.Canceled)
	for _, run := range []func(interp.Config) (int64, error){fast(p), walking(p, source)} {
		_, err = run(interp.Config{Stdin: iotest.ErrReader(assert.AnError)})
		assert.ErrorIs(t, err, assert.AnError)
	}
}
