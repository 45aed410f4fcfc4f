package dump

import (
	"slices"

	"github.com/tracesched/tracesched/ir"
)

// A Selection names the functions to show. An empty one stands for all.
type Selection []string

// Has reports whether a function is to be shown.
func (s Selection) Has(name string) bool { return len(s) == 0 || slices.Contains(s, name) }

// Of returns the whole program, or else the selected procedures alone, with no data.
func (s Selection) Of(p *ir.Program) *ir.Program {
	if len(s) == 0 {
		return p
	}
	return &ir.Program{File: p.File, Procs: slices.DeleteFunc(slices.Clone(p.Procs), func(proc *ir.Proc) bool { return !s.Has(proc.Name) })}
}
