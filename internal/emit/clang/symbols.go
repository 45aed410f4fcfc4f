package clang

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// Knows reports whether a graph's blocks are clang's own, with its ids.
func Knows(g *cfg.Graph) bool { return g.Blocks[0].HasID }

// Funcs returns an object's functions as a list can name them. One has no symbols
// if it shares one with another, if a list cannot hold one, or if two of its blocks share an id.
func Funcs(graphs []*cfg.Graph, object []*binary.Func) []Func {
	uses := map[string]int{}
	for _, f := range object {
		for _, name := range f.Symbols {
			uses[name]++
		}
	}
	isUnusable := func(name string) bool {
		return uses[name] > 1 || strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '#' })
	}
	funcs := make([]Func, len(object))
	for i, f := range object {
		g := graphs[i]
		if funcs[i] = (Func{Name: g.Name, Symbols: f.Symbols, IsForeign: !f.IsMapped}); Knows(g) {
			funcs[i].Graph = g
		}
		if f.Blocks != nil {
			funcs[i].Shape = Shape(f.Blocks)
		}
		if slices.ContainsFunc(f.Symbols, isUnusable) || Knows(g) && len(indexBlocks(g)) < len(g.Blocks) {
			funcs[i].Symbols = nil
		}
	}
	return funcs
}
