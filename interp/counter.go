package interp

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir/frame"
)

// A Result is what a run did, up to its end or its call of exit. None of it
// depends on a layout.
type Result struct {
	ExitCode      int64
	Profile       cfg.Profile
	Steps         []int64 // how often each step ran
	Stack         []Stack // by function
	MaxStackBytes int64
}

// Stack is one function's calls and its traffic with the stack.
type Stack struct {
	Calls         int64 // of built-ins too
	Loads, Stores int64
	// WindowInstructions are the loads and stores of register windows that
	// overflowed or underflowed. They belong to no block, and are not fetched.
	WindowInstructions int64
}

// A counter adds up a run from its steps alone.
type counter struct {
	program *machine.Program
	counts  []int64 // by step

	// A step that needs more than counting is noted: the one after an indirect
	// call, which tells the callee, and under windows each entry and return.
	noted      []bool
	previous   uint32
	indirect   map[[2]uint32]int64 // by the call's step and the callee
	resident   int                 // windows in registers
	spilled    int                 // windows on the stack
	overflows  []int64             // by function
	underflows []int64
}

func newCounter(p *machine.Program) *counter {
	c := &counter{
		program: p, counts: make([]int64, len(p.Steps)), noted: make([]bool, len(p.Steps)), indirect: map[[2]uint32]int64{},
		overflows: make([]int64, len(p.Procs)), underflows: make([]int64, len(p.Procs)), previous: noStep,
	}
	for i, step := range p.Steps {
		c.noted[i] = c.callsIndirectly(uint32(i)) || p.Options.Saves == frame.Windows && (enters(step) || step.End == cfg.EndReturn)
	}
	return c
}

const noStep = ^uint32(0)

func enters(s cfg.Step) bool { return s.Block == 0 && s.Offset == 0 }

func (c *counter) callsIndirectly(step uint32) bool {
	return c.program.Steps[step].End == cfg.EndCall && c.program.Effects[step].Callee == machine.Indirect
}

func (c *counter) add(steps []uint32) {
	counts, noted := c.counts, c.noted
	pending := c.previous != noStep
	for _, step := range steps {
		counts[step]++
		if pending || noted[step] {
			c.note(step)
			pending = c.previous != noStep
		}
	}
}

func (c *counter) note(index uint32) {
	step := c.program.Steps[index]
	if c.previous != noStep && enters(step) {
		c.indirect[[2]uint32{c.previous, uint32(step.Func)}]++
	}
	if c.previous = noStep; c.callsIndirectly(index) {
		c.previous = index
	}
	switch {
	case c.program.Options.Saves != frame.Windows:
	case enters(step) && c.resident == machine.Windows:
		c.overflows[step.Func]++
		c.spilled++
	case enters(step):
		c.resident++
	case step.End == cfg.EndReturn && c.resident > 1:
		c.resident--
	case step.End == cfg.EndReturn && c.spilled > 0:
		c.underflows[step.Func]++
		c.spilled--
	}
}

func (c *counter) result(stackAccesses []int64) *Result {
	p := c.program
	r := &Result{Profile: cfg.NewProfile(p.CFG), Steps: c.counts, Stack: make([]Stack, len(p.Procs))}
	addCall := func(step cfg.Step, callee int, n int64) {
		counts := r.Profile[step.Func]
		counts.Calls = append(counts.Calls, cfg.Call{Block: step.Block, Callee: p.CFG.Funcs[callee].Name, Count: n})
	}
	for i, step := range p.Steps {
		n, effect, stack := c.counts[i], p.Effects[i], &r.Stack[step.Func]
		stack.Loads += n * int64(effect.Loads)
		stack.Stores += n * int64(effect.Stores)
		if step.Offset == 0 {
			r.Profile[step.Func].Blocks[step.Block] += n
		}
		switch step.End {
		case cfg.EndEdge:
			r.Profile[step.Func].Edges[step.Edge] = n
		case cfg.EndCall:
			if stack.Calls += n; n > 0 && effect.Callee >= 0 {
				addCall(step, int(effect.Callee), n)
			}
		}
	}
	for key, n := range c.indirect {
		addCall(p.Steps[key[0]], int(key[1]), n)
	}
	words := int64(machine.WindowWords(p.Options))
	for f := range r.Stack {
		r.Profile[f].SumCalls()
		r.Stack[f].Loads += stackAccesses[2*f] + words*c.underflows[f]
		r.Stack[f].Stores += stackAccesses[2*f+1] + words*c.overflows[f]
		r.Stack[f].WindowInstructions = words * (c.overflows[f] + c.underflows[f])
	}
	return r
}
