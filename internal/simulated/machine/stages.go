package machine

import (
	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
)

// Blocks returns the program with every block's label and jump.
func (p *Program) Blocks() *ir.Program {
	return p.Linear.MapProcs(func(i int, _ *ir.Proc) []ir.Stm { return p.Procs[i].Statements() })
}

// Funcs returns the blocks of the program's graphs, which may have copies.
func (p *Program) Funcs(graphs *cfg.Program) []*canon.Func {
	funcs := make([]*canon.Func, len(p.Procs))
	for i, proc := range p.Procs {
		funcs[i] = proc.WithCopies(graphs.Funcs[i])
	}
	return funcs
}

// Traces returns the program in the order of a layout of those graphs, as [canon.Schedule] gives it.
func (p *Program) Traces(graphs *cfg.Program, layout cfg.Layout, train cfg.Profile) *ir.Program {
	bodies := canon.Schedule(p.Funcs(graphs), layout, train)
	return p.Linear.MapProcs(func(i int, _ *ir.Proc) []ir.Stm { return bodies[i] })
}
