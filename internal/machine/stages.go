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

// Traces returns the program in the order of a layout, as [canon.Schedule] gives it.
func (p *Program) Traces(layout cfg.Layout, train cfg.Profile) *ir.Program {
	funcs := make([]*canon.Func, len(p.Procs))
	for i, proc := range p.Procs {
		funcs[i] = proc.Func
	}
	bodies := canon.Schedule(funcs, layout, train)
	return p.Linear.MapProcs(func(i int, _ *ir.Proc) []ir.Stm { return bodies[i] })
}
