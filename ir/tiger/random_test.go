package tiger_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A sample is a random integer expression, as Tiger and as a Go closure.
type sample struct {
	text string
	eval func(env) int64
}

// An env is copied at each declaration, which is all that lexical scope needs.
type env struct {
	vars   map[string]*int64
	funcs  map[string]func(int64) int64
	output *strings.Builder
}

func (e env) with(name string, value int64) env {
	e.vars = maps.Clone(e.vars)
	e.vars[name] = &value
	return e
}

// randomExp makes functions that nest, recurse, hide names and assign outer
// variables. Each call uses up some fuel, so that the program ends.
func randomExp(r *rand.Rand, size int, vars, funcs []string) sample {
	part := func() sample { return randomExp(r, size/2, vars, funcs) }
	v, fresh := vars[r.IntN(len(vars))], fmt.Sprint("v", r.IntN(4))
	inner := append(slices.Clip(vars), fresh)
	switch choice := r.IntN(9); {
	case size == 0:
		return sample{v, func(e env) int64 { return *e.vars[v] }}
	case choice == 0:
		a, b := part(), part()
		return sample{fmt.Sprintf("(%s * 3 - %s + 1)", a.text, b.text), func(e env) int64 { return a.eval(e)*3 - b.eval(e) + 1 }}
	case choice == 1:
		a, b := part(), part()
		return sample{fmt.Sprintf("(%s := %s + 7; printi(%[1]s); %[3]s)", v, a.text, b.text), func(e env) int64 {
			*e.vars[v] = a.eval(e) + 7
			fmt.Fprint(e.output, *e.vars[v])
			return b.eval(e)
		}}
	case choice == 2:
		a, b, c := part(), part(), part()
		return sample{fmt.Sprintf("(%s > 8 & %s | %s)", a.text, b.text, c.text), func(e env) int64 {
			if a.eval(e) > 8 && b.eval(e) != 0 {
				return 1
			}
			return c.eval(e)
		}}
	case choice == 3:
		a, b := part(), randomExp(r, size-1, inner, funcs)
		return sample{fmt.Sprintf("let var %s := %s in %s end", fresh, a.text, b.text), func(e env) int64 { return b.eval(e.with(fresh, a.eval(e))) }}
	case choice >= 6 && len(funcs) > 0:
		f, a := funcs[r.IntN(len(funcs))], part()
		return sample{fmt.Sprintf("(if fuel > 0 then (fuel := fuel - 1; %s(%s)) else 5)", f, a.text), func(e env) int64 {
			if *e.vars["fuel"]--; *e.vars["fuel"] >= 0 {
				return e.funcs[f](a.eval(e))
			}
			return 5
		}}
	}
	f, g := fmt.Sprint("f", r.IntN(3)), fmt.Sprint("g", r.IntN(3))
	funcs = append(slices.Clip(funcs), f, g)
	fBody, gBody, rest := randomExp(r, size/2, inner, funcs), randomExp(r, size/2, inner, funcs), part()
	text := fmt.Sprintf("let function %s(%s: int): int = %s\nfunction %s(%[2]s: int): int = %[5]s in %s end", f, fresh, fBody.text, g, gBody.text, rest.text)
	return sample{text, func(e env) int64 {
		e.funcs = maps.Clone(e.funcs)
		e.funcs[f] = func(n int64) int64 { return fBody.eval(e.with(fresh, n)) }
		e.funcs[g] = func(n int64) int64 { return gBody.eval(e.with(fresh, n)) }
		return rest.eval(e)
	}}
}

func TestRandomNestingEqualsClosures(t *testing.T) {
	for seed := range uint64(60) {
		s := randomExp(rand.New(rand.NewPCG(seed, 0)), 40, []string{"v0"}, nil)
		e := env{map[string]*int64{}, map[string]func(int64) int64{}, &strings.Builder{}}.with("fuel", 300).with("v0", 2)
		fmt.Fprint(e.output, s.eval(e))
		source := "let var fuel := 300 var v0 := 2 in printi(" + s.text + ") end"
		require.Equal(t, outcome{output: e.output.String()}, runEveryWay(t, source, ""), source)
	}
}
