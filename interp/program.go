// Package interp runs programs on a simulated frame stack.
//
// [Compile] makes canonical blocks and translates them to register code.
// [Program.Run] executes that code, counts edges and calls, and streams the
// run's steps. [Program.Evaluate] walks trees instead: it is slow and plain,
// and is the reference for canonicalisation and for Run.
//
// Memory is one range of addresses. Data, and then the heap, lie above a fixed
// address, and the stack grows down from it. Frames have the layout of
// [frame.Record]. Locals, static links, stack arguments, return addresses and
// saved frame pointers are really in that memory. Spills and saves have their
// words reserved and are counted, but their values stay with the other temps.
package interp

import (
	"slices"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// A Program is ready to run, any number of times and concurrently.
type Program struct {
	machine *machine.Program
	trees   func() *machine.Program // machine with its bodies, which CompileDeferred has dropped
	symbols *symbols
	code    *code
	// Without any fp, nothing points into the stack, so frames need not be filled in.
	usesFP bool
}

// Compile verifies source and prepares it to run.
func Compile(source *ir.Program, commute canon.Commute, options frame.Options) (*Program, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if err := ir.Verify(source); err != nil {
		return nil, err
	}
	p := &Program{machine: machine.Build(canon.Linearize(source, commute), options), symbols: newSymbols(source)}
	p.trees = func() *machine.Program { return p.machine }
	p.usesFP = slices.ContainsFunc(p.machine.Procs, func(proc *machine.Proc) bool { return proc.UsesFP })
	g := newGenerator(p)
	for _, proc := range p.machine.Procs {
		g.add(proc)
	}
	g.finish()
	return p, nil
}

// CFG returns the program's graphs, with block sizes. The caller must not change them.
func (p *Program) CFG() *cfg.Program { return p.machine.CFG }

// Steps returns the table that a run's steps index. The caller must not change it.
func (p *Program) Steps() []cfg.Step { return p.machine.Steps }

// Linear returns the program as canonical statements.
func (p *Program) Linear() *ir.Program { return p.trees().Linear }

// TracesOf returns the program in the order of a checked layout, as [canon.Schedule] gives it.
// The graphs are those of [Program.CFG], perhaps with copies of blocks.
func (p *Program) TracesOf(graphs *cfg.Program, layout cfg.Layout, train cfg.Profile) *ir.Program {
	return p.trees().Traces(graphs, layout, train)
}
