package tiger_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/tiger"
)

var outputs = []struct{ name, source, want string }{
	{"precedence", `(printi(1+2*3-4/2); printi(-2*-3); printi(1|0&0); printi(7-2-1))`, "5614"},
	{"& and | give their right operand", `(printi(2&3); printi(0|4); printi(5|6); printi(0&1/0))`, "3410"},
	{"the extreme integers", `(printi(-9223372036854775808); printi(9223372036854775807+1))`, strings.Repeat("-9223372036854775808", 2)},
	{"escapes", "print(\"a\\n\\t\\\"\\\\\\065\\^J\\^?\\255\\ \r\n \\é\")", "a\n\t\"\\A\n\x7f\xffé"},
	{"nested comments", `/* a /* b */ " */ printi(/**/1)`, "1"},
	{"a for to the largest integer", `for i := 9223372036854775806 to 9223372036854775807 do print("x")`, "xx"},
	{"a for reads its bounds once", `let var n := 3 in for i := 1 to n do (n := 0; printi(i)); for i := 1 to n do printi(9) end`, "123"},
	{"break leaves an expression", `while 1 do printi(1 + (print("a"); break; 2))`, "a"},
	{"operands go left to right", `let var x := 1 in printi(x + (x := 10; x)) end`, "11"},
	{"an array is read before its index", `let type v = array of int var a := v[1] of 1 var b := v[1] of 2 in printi(a[(a := b; 0)]) end`, "1"},
	{"a place is found before its value", `let type v = array of int var a := v[2] of 0 var i := 0 in a[i] := (i := 1; 7); printi(a[0]); printi(a[1]) end`, "70"},
	{"break in a bound leaves that for", `for i := 1 to 3 do (for j := (if i = 2 then break; 1) to 2 do printi(j); print("x"))`, "12xx12x"},
	{"an argument assigns a lifted variable", `let var x := 1 function f(a: int) = printi(x) in f((x := 2; 0)) end`, "2"},
	{"a variable needed only for a callee", `let var x := 0 function f() = g() function g() = x := x + 1 in f(); f(); printi(x) end`, "2"},
	{"a lifted variable is hidden at the call", `let var x := 1 function f() = printi(x) var x := 2 function g() = (f(); printi(x)) in g() end`, "12"},
	{"empty records differ", `let type e = {} var a := e{} in printi(a = e{}); printi(a = a); printi(nil <> a) end`, "011"},
	{"aliases in any order", `let type a = b type b = c type c = {next: a} var x: b := a{next = nil} in printi(x.next = nil) end`, "1"},
	{"strings sort by bytes", `(printi("a" < "ab"); printi("b" <= "ab"); printi("\200" > "a"); printi(concat("a", "b") = "ab"))`, "1011"},
	{"the library", `(print(substring("hello", 1, 3)); print(chr(ord("A"))); printi(size("")); printi(ord(getchar())); printi(not(5)); flush())`, "ellA0-10"},
	{"names that the trees use", `let var fp := 1 var RV := 2 function alloc(t: int, link: int): int = t + link + fp + RV
		function main() = printi(alloc(3, 4)) function str() = print("!") type r = {} in main(); str(); r{} end`, "10!"},
}

func TestOutputs(t *testing.T) {
	for _, c := range outputs {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, outcome{output: c.want}, runEveryWay(t, c.source, "")) })
	}
}

func TestTrapsGiveThePlace(t *testing.T) {
	const types = "let type r = {f: int} type v = array of int var x: r := nil var a := v[2] of 0 in\n"
	for source, want := range map[string]string{
		`x.f`:                         "2:3: field f of a nil record",
		`x.f := 1`:                    "2:3: field f of a nil record",
		`a[2]`:                        "2:2: array index out of range",
		`a[-1] := 0`:                  "2:2: array index out of range",
		`v[-1] of 0`:                  "2:1: array of a negative size",
		`v[2305843009213693952] of 0`: "2:1: array too large",
		`1/a[0]`:                      "2:2: division by zero",
		`chr(256)`:                    "2:1: chr of a number outside 0 to 255",
		`substring("a", 1, 1)`:        "2:1: substring out of range",
		`substring("a", 0, -1)`:       "2:1: substring out of range",
	} {
		p, err := interp.Compile(translated(t, types+source+" end", frame.StaticLink), canon.Precise, frame.Default())
		require.NoError(t, err)
		_, err = p.Run(t.Context(), interp.Config{})
		assert.ErrorContains(t, err, "p.tig:"+want, source)
	}
}

var faults = map[string]string{
	``:                                 `1:1: want an expression, found the end of the file`,
	"1 +\r\n\r  ?":                     `3:3: unexpected character "?"`,
	`/* /* */ 1`:                       `1:1: this comment never ends`,
	"\"a\nb\"":                         `1:1: this string does not end`,
	`"\256"`:                           `1:2: bad escape`,
	`9223372036854775808`:              `1:1: this number does not fit`,
	`1 < 2 = 3`:                        `1:7: comparisons do not chain`,
	`(1; 2;)`:                          `1:7: want an expression`,
	`1 + "a"`:                          `1:5: an operand of +: want int, found string`,
	`nil = nil`:                        `1:5: cannot compare nil with nil`,
	`let var x := nil in end`:          `1:9: x starts as nil`,
	`let type a = b type b = a in end`: `1:10: type a leads to a cycle`,
	`for i := 0 to 1 do i := 2`:        `1:20: i is the index of a for`,
	`let function f() = 1 in end`:      `1:20: the body of f: want no value, found int`,
	`print`:                            `1:1: print is a function`,
	`(let var x := 1 in end; x)`:       `1:25: undefined variable x`,
	`let type r = {a: int} in r{} end`: `1:26: field a of r is missing`,
	`while 1 do let function f() = break in end`:               `1:31: break is not inside a loop`,
	`let type r = {} var x := r{} type r = {} in x := r{} end`: `1:50: the assigned value: want r (declared at 1:10), found r (declared at 1:35)`,
}

func TestFaultsGivePlaceAndCause(t *testing.T) {
	for source, want := range faults {
		assert.Contains(t, rejection(t, source), "p.tig:"+want)
	}
}

func TestLimits(t *testing.T) {
	for _, source := range []string{strings.Repeat("(", 1e6), strings.Repeat("1+", 1e5) + "1", strings.Repeat("-", 1e6), "a" + strings.Repeat(".b", 1e5)} {
		assert.Contains(t, rejection(t, source), "nest deeper than the limit")
	}
	assert.Contains(t, rejection(t, strings.Repeat("let function f() = ", 201)+"()"+strings.Repeat(" in end", 201)), "functions nest deeper")
	translated(t, strings.Repeat("if 1 > 0 & 2 then 3 else ", 19_000)+"4", frame.StaticLink)

	var chain strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&chain, "var v%d := 0 function f() = (v%d; f%d()) var w := 0 function f%d() = f()\n", i, i, i, i+1)
	}
	_, err := tiger.Translate("p.tig", strings.NewReader("let function f0() = () "+chain.String()+"in end"), frame.Options{Nonlocal: frame.LambdaLift})
	assert.ErrorContains(t, err, "lambda lifting would add more than the limit")
}

func TestOnlyWhatMustEscapes(t *testing.T) {
	const source = `let var own := 0 var read := 0 var set := 0 function f() = let function g() = set := read in g() end in own := 1 end`
	for mode, want := range map[frame.Nonlocal][]string{
		frame.StaticLink: {"main.read: read by g", "main.set: assigned by g", "f.link: followed by g"},
		frame.Display:    {"main.read: read by g", "main.set: assigned by g", "main.display: restored on return"},
		frame.LambdaLift: {"main.set: assigned by g"},
	} {
		var inFrames []string
		for _, proc := range translated(t, source, mode).Procs {
			for _, v := range proc.Vars {
				if v.Temp == "" {
					inFrames = append(inFrames, proc.Name+"."+v.Name+": "+v.Why)
				}
			}
		}
		assert.Equal(t, want, inFrames, mode)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, c := range outputs {
		f.Add(c.source)
	}
	for source := range faults {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, mode := range modes {
			trees, err := tiger.Translate("p.tig", strings.NewReader(source), frame.Options{Nonlocal: mode})
			if fault, ok := errors.AsType[*ir.Error](err); ok {
				require.Positive(t, fault.Pos.Line)
			} else {
				require.NoError(t, err)
				require.NoError(t, ir.Verify(trees))
			}
		}
	})
}
