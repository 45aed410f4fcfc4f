// Package cxxgen makes seeded random C++ programs for tests.
//
// A program takes a number, runs that many inputs, and prints a hash of the way that each took. It has loops, switches,
// computed gotos, cold paths, calls of every kind, destructors and exceptions, and its behaviour is defined.
package cxxgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const prelude = `#include <stdio.h>
#include <stdlib.h>
typedef unsigned (*function)(unsigned);
static unsigned hash, fuel;
static inline unsigned note(unsigned n) { return (hash = (hash ^ n) * 16777619u) >> 9; }
__attribute__((noinline, cold)) static unsigned rare(unsigned n) { return note(~n); }
struct Guard { unsigned n; ~Guard() { note(n); } };
template <int> struct Error { unsigned n; };
extern function table[];
`

const epilogue = `int main(int, char **argv) {
  for (int input = 0; input < atoi(argv[1]); input++) {
    for (function f : table) {
      fuel = 40;
      try { note(f(input)); } catch (...) { note(1); }
    }
    printf("%u\n", hash);
  }
}
`

type generator struct {
	*rand.Rand
	funcs int
}

// Program returns one with some functions, which are named f0, f1 and so on.
func Program(seed uint64, funcs int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), funcs: funcs}
	var declarations, names, bodies strings.Builder
	for f := range funcs {
		fmt.Fprintf(&declarations, "extern \"C\" __attribute__((noinline)) unsigned f%d(unsigned);\n", f)
		fmt.Fprintf(&names, "f%d, ", f)
		fmt.Fprintf(&bodies, "unsigned f%d(unsigned x) {\nif (fuel == 0) return x;\nfuel--;\n%s%sreturn %s;\n}\n", f, g.threaded(), g.block(3), g.value())
	}
	return fmt.Sprintf("%s%sfunction table[] = {%s};\n%s%s", prelude, &declarations, &names, &bodies, epilogue)
}

func (g *generator) value() string {
	switch f := g.IntN(g.funcs); g.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("f%d(x + %d)", f, g.IntN(9))
	case 2:
		return fmt.Sprintf("table[x %% %d](x / 3)", g.funcs)
	case 3:
		return fmt.Sprintf("x + (table[x %% %d] == f%d)", g.funcs, f)
	case 4:
		return fmt.Sprintf("x * %d + 1", g.IntN(99))
	}
	return fmt.Sprintf("note(x + %d)", g.IntN(999))
}

func (g *generator) block(depth int) (text string) {
	for range 1 + g.IntN(2) {
		text += g.statement(depth) + "\n"
	}
	return text
}

func (g *generator) statement(depth int) string {
	kind := g.IntN(12)
	if depth == 0 {
		kind = 6 + g.IntN(6)
	}
	inner := func() string { return "{\n" + g.block(depth-1) + "}" }
	switch kind {
	case 0:
		return fmt.Sprintf("if (x & %d) %s else %s", 1<<g.IntN(5), inner(), inner())
	case 1:
		return fmt.Sprintf("for (unsigned i = x %% 4; i > 0; i--) %s", inner())
	case 2:
		cases := 5 + g.IntN(4)
		text := fmt.Sprintf("switch (x %% %d) {\n", cases+g.IntN(2))
		for c := range cases {
			text += fmt.Sprintf("case %d: { %s } %s\n", c, g.statement(g.IntN(depth)/2), []string{"break;", "break;", ""}[g.IntN(3)])
		}
		return text + "}"
	case 3:
		return fmt.Sprintf("{ Guard guard{x}; %s }", inner())
	case 4:
		return fmt.Sprintf("try %s catch (Error<%d> &e) { x += e.n; %s }", inner(), g.IntN(3), inner())
	case 5:
		return fmt.Sprintf("try %s catch (...) { if (note(2) & 1) throw; }", inner())
	case 6:
		return fmt.Sprintf("if (x %% %d == 1) throw Error<%d>{x};", 3+g.IntN(20), g.IntN(3))
	case 7:
		return fmt.Sprintf("if (x %% %d == 2) x += rare(x);", 3+g.IntN(20))
	case 8:
		return fmt.Sprintf("if (x %% %d == 0) return %s;", 3+g.IntN(9), g.value())
	}
	return fmt.Sprintf("x = %s;", g.value())
}

// threaded returns computed gotos, by a table of labels or of their differences, or else nothing.
func (g *generator) threaded() string {
	const labels = 4
	entry, target, element := "&&l%d, ", "labels[x %% %d]", "void *const"
	switch g.IntN(6) {
	case 0:
		entry, target, element = "int((char *)&&l%d - (char *)&&l0), ", "((char *)&&l0 + labels[x %% %d])", "const int"
	case 1:
	default:
		return ""
	}
	var entries, code string
	for l := range labels {
		entries += fmt.Sprintf(entry, l)
		code += fmt.Sprintf("l%d: x = note(x + %d); if (x & 1) goto done; if (x & 2) goto *%s;\n", l, g.IntN(99), fmt.Sprintf(target, labels))
	}
	return fmt.Sprintf("static %s labels[] = {%s};\ngoto *%s;\n%sdone:;\n", element, entries, fmt.Sprintf(target, labels), code)
}
