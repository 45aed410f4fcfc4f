package machine

import (
	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// InstructionSize is the bytes in every instruction.
const InstructionSize = 4

// What a call reaches, when that is not a procedure's number.
const (
	Builtin  = -1 // also an undefined name in a fragment
	Indirect = -2
)

// A Program is a linearized program with its costs.
type Program struct {
	Linear  *ir.Program
	Options frame.Options
	Procs   []*Proc
	Index   map[string]int // each procedure's number
	CFG     *cfg.Program
	// The steps of a block are consecutive: one for each call, then one for
	// each edge out of it, or one for the return.
	Steps   []cfg.Step
	Effects []Effect // by step
}

// An Effect is what a step does besides fetching instructions.
type Effect struct {
	Loads, Stores int32 // of the stack, by the convention; the program's own MEMs are not among them
	Callee        int32 // if the step ends in a call
}

// A Proc is a procedure with its costs.
type Proc struct {
	*canon.Func
	Record    frame.Record
	Temps     []Temp         // the formals first; fp is not among them
	TempIndex map[string]int // each temp's number
	UsesFP    bool
	FirstStep []int // by block

	options     frame.Options
	calls       []callSite // in the order of the blocks
	peak        int        // the most registers in use at once
	calleeSaves int
}

// A Temp is a temp and the place where it is kept.
type Temp struct {
	Name    string
	Spilled bool
	// LiveAtEntry says that it may be read before it is assigned. That is
	// assumed of a spilled temp, unless it is a formal that comes in a register.
	LiveAtEntry bool
}

type callSite struct {
	callee, args int
	held         []int32 // the temps in registers that are needed after the call, heaviest first
	saves        int     // how many of those, from the end, the caller saves
}

// Build works out the costs of a linearized program.
func Build(linear *ir.Program, options frame.Options) *Program {
	p, steps := Outline(linear, options), 0
	procs := make([]*Proc, len(linear.Procs))
	for i, source := range linear.Procs {
		procs[i] = p.Plan(source)
		steps += len(procs[i].calls) + len(procs[i].Graph.Edges) + 1
	}
	if options.Saves == frame.Interproc {
		planInterproc(procs, options.Regs)
	}
	p.Steps, p.Effects = make([]cfg.Step, 0, steps), make([]Effect, 0, steps)
	for _, proc := range procs {
		p.Add(proc)
	}
	return p
}

// Outline returns a program that knows only the names of its procedures, until each is planned and added.
func Outline(linear *ir.Program, options frame.Options) *Program {
	p := &Program{Linear: linear, Options: options, Index: make(map[string]int, len(linear.Procs)), CFG: &cfg.Program{JumpSize: InstructionSize}}
	for i, proc := range linear.Procs {
		p.Index[proc.Name] = i
	}
	return p
}

// Plan gives a linearized procedure its blocks and registers. It may be called concurrently.
func (p *Program) Plan(source *ir.Proc) *Proc {
	proc := &Proc{Func: canon.BasicBlocks(source), options: p.Options}
	proc.allocate(p.Callee)
	proc.planSaves()
	return proc
}

// Add gives the next procedure its record and its steps.
func (p *Program) Add(proc *Proc) {
	proc.planRecord()
	p.cutSteps(len(p.Procs), proc)
	p.Procs, p.CFG.Funcs = append(p.Procs, proc), append(p.CFG.Funcs, proc.Graph)
}

// DropTrees keeps only the record of a procedure that has been added.
func (p *Proc) DropTrees() { *p = Proc{Record: p.Record} }

// Callee returns the number of the procedure that a call reaches, or Builtin or Indirect.
func (p *Program) Callee(call *ir.Call) int {
	name, direct := call.Func.(*ir.Name)
	if !direct {
		return Indirect
	}
	if i, defined := p.Index[name.Name]; defined {
		return i
	}
	return Builtin
}

// cutSteps sizes the blocks of a procedure, and cuts them at the calls.
func (p *Program) cutSteps(index int, proc *Proc) {
	proc.FirstStep = make([]int, len(proc.Blocks))
	call := 0
	for b, block := range proc.Blocks {
		proc.FirstStep[b] = len(p.Steps)
		var stretch Cost
		if b == 0 {
			stretch = proc.Prologue()
		}
		offset := 0
		addStep := func(end cfg.StepEnd, edge, callee int) {
			size := stretch.Instructions * InstructionSize
			p.Steps = append(p.Steps, cfg.Step{Func: index, Block: b, Offset: offset, Size: size, End: end, Edge: edge, Transfer: transferTo(callee, end)})
			p.Effects = append(p.Effects, Effect{int32(stretch.Loads), int32(stretch.Stores), int32(callee)})
		}
		for _, s := range block.Body {
			if c, _ := ir.CallOf(s); c == nil {
				stretch = stretch.plus(proc.Cost(s))
				continue
			}
			before, after := proc.CallCost(s, call)
			stretch = stretch.plus(before)
			addStep(cfg.EndCall, cfg.None, proc.calls[call].callee)
			offset += stretch.Instructions * InstructionSize
			p.addSite(proc.Graph, b, offset-InstructionSize, proc.calls[call].callee)
			stretch = after
			call++
		}
		stretch = stretch.plus(proc.Cost(block.End))
		proc.Graph.Blocks[b].Size = offset + stretch.Instructions*InstructionSize
		for _, e := range proc.Graph.Out(b) {
			addStep(cfg.EndEdge, e, 0)
		}
		if b == len(proc.Blocks)-1 {
			addStep(cfg.EndReturn, cfg.None, 0)
		}
	}
}

func (p *Program) addSite(g *cfg.Graph, block, offset, callee int) {
	site := cfg.CallSite{Block: block, Offset: offset}
	if callee >= 0 {
		site.Callee = p.Linear.Procs[callee].Name
	}
	if callee != Builtin {
		g.Sites = append(g.Sites, site)
	}
}

// transferTo says how a step reaches its callee. A built-in has no code to reach.
func transferTo(callee int, end cfg.StepEnd) cfg.Transfer {
	switch {
	case end != cfg.EndCall || callee == Builtin:
		return cfg.NoTransfer
	case callee == Indirect:
		return cfg.IndirectCall
	}
	return cfg.DirectCall
}
