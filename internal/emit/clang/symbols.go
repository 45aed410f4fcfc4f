package clang

import (
	"slices"
	"strings"
	"unicode"
)

// KeepUsableSymbols takes the symbols from each function that shares one with another, or has one that a list cannot hold.
func KeepUsableSymbols(funcs []Func) {
	uses := map[string]int{}
	for _, f := range funcs {
		for _, name := range f.Symbols {
			uses[name]++
		}
	}
	for i, f := range funcs {
		if slices.ContainsFunc(f.Symbols, func(name string) bool { return uses[name] > 1 || strings.ContainsFunc(name, BreaksList) }) {
			funcs[i].Symbols = nil
		}
	}
}

// BreaksList reports whether a symbol with this character cannot stand in a list.
func BreaksList(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '#' }

func indexSymbols(funcs []Func) map[string]int {
	index := map[string]int{}
	for f := range funcs {
		for _, name := range funcs[f].Symbols {
			index[name] = f
		}
	}
	return index
}
