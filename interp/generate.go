package interp

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
)

// A generator translates one procedure after another to register code.
type generator struct {
	*code
	program *Program

	index     int
	proc      *machine.Proc
	registers []int32 // by temp
	fp        int32
	scratch   int32 // the first scratch register
	free      int32 // the first one not in use
	step      int32 // the next step of the current block
	edgeOf    []int32
}

// The code starts with a call of main that has no caller, and a halt.
const noCaller = -1

func newGenerator(p *Program) *generator {
	size := 2 + 4*len(p.machine.Steps)
	g := &generator{program: p, code: &code{
		instrs: make([]instr, 0, size), pos: make([]ir.Pos, 0, size), procs: make([]procCode, len(p.machine.Linear.Procs)),
	}}
	g.emit(ir.Pos{}, instr{op: opCall, d: int32(p.machine.Index[ir.Main]), e: noCaller})
	g.emit(ir.Pos{}, instr{op: opHalt})
	return g
}

// add takes the next procedure.
func (g *generator) add(proc *machine.Proc) {
	g.proc = proc
	g.procedure()
	g.durations = appendDurations(g.durations, g.program.machine.Steps, g.index, proc)
	g.index++
}

func (g *generator) finish() {
	fuse(g.instrs)
	if g.program.code = g.code; !g.program.symbols.tellsTime.Load() {
		g.durations = nil
	}
}

func (g *generator) emit(at ir.Node, in instr) {
	g.instrs, g.pos = append(g.instrs, in), append(g.pos, at.Position())
}

func (g *generator) cause(f fault) int32 {
	g.causes = append(g.causes, f)
	return int32(len(g.causes) - 1)
}

func (g *generator) procedure() {
	record := g.proc.Record
	g.procs[g.index] = procCode{
		entry: len(g.instrs), formals: len(g.proc.Proc.Formals), frameSize: record.Size(),
		localsEnd: -alignWord(record.Locals), returnAddress: record.ReturnAddress(), callerFP: record.CallerFP(),
	}
	g.prologue()
	starts, ends := make([]int32, len(g.proc.Blocks)), make([]int32, len(g.proc.Blocks))
	g.edgeOf = make([]int32, len(g.proc.Blocks))
	for b, block := range g.proc.Blocks {
		starts[b], g.step = int32(len(g.instrs)), int32(g.proc.FirstStep[b])
		for _, s := range block.Body {
			g.free = g.scratch
			g.statement(s)
		}
		g.free = g.scratch
		g.ending(b, block)
		ends[b] = int32(len(g.instrs) - 1)
	}
	// Until now, each jump has held the number of its target block.
	for _, at := range ends {
		resolve := func(target *int32) { *target = (starts[*target] - at) * instrSize }
		switch in := &g.instrs[at]; {
		case in.op == opJump:
			resolve(&in.d)
		case in.op == opSwitch:
			for i := range in.c + 1 {
				resolve(&g.cases[in.d+i].offset)
			}
		case in.op >= opBranchEq && in.op <= opBranchUltK:
			resolve(&in.d)
			resolve(&in.e)
		}
	}
}

// prologue gives each temp its register, and emits what sets up the activation.
func (g *generator) prologue() {
	source, temps := g.proc.Proc, g.proc.Temps
	formals := int32(len(source.Formals))
	g.registers = make([]int32, len(temps))
	low, high := int32(0), int32(len(temps))
	for t, temp := range temps {
		if int32(t) < formals || temp.LiveAtEntry {
			g.registers[t] = low
			low++
		} else {
			high--
			g.registers[t] = high
		}
	}
	g.fp, g.scratch = int32(len(temps)), int32(len(temps))+1
	g.free = g.scratch
	g.reserve()
	if low > formals {
		g.emit(source, instr{op: opZero, a: formals, b: low - formals})
	}
	if g.program.usesFP && !g.proc.Record.None {
		g.emit(source, instr{op: opEnter, a: g.fp, d: int32(g.index)})
	}
	for i := range formals {
		if offset, onStack := g.program.machine.Options.StackArg(int(i)); onStack {
			g.emit(source, instr{op: opLoadArg, a: i}.with(g.proc.Record.Size()+offset))
		}
	}
}

// reserve takes the next scratch register.
func (g *generator) reserve() int32 {
	g.free++
	proc := &g.procs[g.index]
	proc.registers = max(proc.registers, int(g.free))
	return g.free - 1
}

func (g *generator) register(t *ir.Temp) int32 {
	if t.Name == ir.FP {
		return g.fp
	}
	return g.registers[g.proc.TempIndex[t.Name]]
}

func (g *generator) statement(s ir.Stm) {
	call, result := ir.CallOf(s)
	if call != nil {
		g.call(call, result)
		return
	}
	switch s := s.(type) {
	case *ir.Move:
		if result != nil {
			g.compute(g.register(result), s.Src)
		} else {
			g.store(s.Dst.(*ir.Mem), s.Src)
		}
	case *ir.Eval:
		g.operand(s.Exp)
	case *ir.Check:
		test := g.comparison(s.Rel, s.Left, s.Right)
		if test.op == opSetUlt && test.flip == 0 {
			test.op = opCheckUlt
		} else {
			if test.op != opSetEqK {
				test = g.testFlag(s, test)
			}
			test.op = opCheckEqK
		}
		test.d = g.cause(fault(s.Cause))
		g.emit(s, test)
	}
}

func (g *generator) call(c *ir.Call, result *ir.Temp) {
	in := instr{op: opCall, a: g.scratch, c: g.step, e: int32(g.index)}
	g.step++
	if result != nil {
		in.a = g.register(result)
	}
	name, direct := c.Func.(*ir.Name)
	if !direct {
		in.op, in.d = opCallIndirect, g.operand(c.Func)
	}
	in.b = g.free
	for _, arg := range c.Args {
		g.compute(g.reserve(), arg)
	}
	for i := range c.Args {
		if offset, onStack := g.program.machine.Options.StackArg(i); onStack {
			g.emit(c, instr{op: opStoreArg, a: in.b + int32(i)}.with(offset))
		}
	}
	g.reserve() // so that the callee's window starts inside the caller's
	if !direct {
		g.emit(c, instr{op: opCheckCallee, b: in.d, c: int32(len(c.Args))})
		g.emit(c, in)
		return
	}
	addr := g.program.symbols.globals[name.Name]
	switch proc, builtin, err := g.program.callee(addr, len(c.Args)); {
	case err != nil:
		in = instr{op: opTrap, d: g.cause(fault(err.Error()))}
	case builtin != nil:
		in.op, in.d = opBuiltin, int32(addr-builtinBase)
	default:
		in.d = int32(proc)
	}
	g.emit(c, in)
}

func (g *generator) ending(b int, block canon.Block) {
	graph := g.proc.Graph
	for i, e := range graph.Out(b) {
		g.edgeOf[graph.Edges[e].To] = int32(i)
	}
	target := func(label string) int32 { return int32(g.proc.Index[label]) }
	table := func(index int32, labels []string, byDefault string) {
		g.emit(block.End, instr{op: opSwitch, b: index, c: int32(len(labels)), d: int32(len(g.cases))})
		for _, label := range append(slices.Clip(labels), byDefault) {
			to := target(label)
			g.cases = append(g.cases, jumpCase{to, uint32(g.step + g.edgeOf[to])})
		}
	}
	switch s := block.End.(type) {
	case *ir.Jump:
		g.emit(s, instr{op: opJump, a: g.step, d: target(s.Target)})
	case *ir.CJump:
		in := g.comparison(s.Rel, s.Left, s.Right)
		if in.op > opSetUltK {
			in = g.testFlag(s, in)
		}
		in.op, in.a, in.d, in.e = in.op-opSetEq+opBranchEq, g.step, target(s.True), target(s.False)
		if in.flip == 1 {
			in.d, in.e = in.e, in.d
		}
		g.emit(s, in)
	case *ir.Switch:
		table(g.operand(s.Index), s.Cases, s.Default)
	case *ir.ComputedJump:
		addresses := g.program.symbols.labels[g.index]
		labels := slices.SortedFunc(slices.Values(s.Targets), func(a, b string) int { return cmp.Compare(addresses[a], addresses[b]) })
		find := instr{op: opFindLabel, b: g.operand(s.Addr), a: g.reserve(), c: int32(len(labels)), d: int32(len(g.labels))}
		for _, label := range labels {
			g.labels = append(g.labels, addresses[label])
		}
		g.emit(s, find)
		table(find.a, labels, labels[0])
	case *ir.Trap:
		g.emit(s, instr{op: opTrap, d: g.cause(fault(s.Cause))})
	case *ir.Return:
		var result ir.Exp = &ir.Const{}
		if _, hasResult := g.proc.TempIndex[ir.RV]; hasResult {
			result = &ir.Temp{Name: ir.RV}
		}
		g.emit(s, instr{op: opReturn, a: g.step, b: g.operand(result)}.with(g.proc.Record.Size()))
	}
}
