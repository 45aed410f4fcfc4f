package interp_test

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/internal/testgen/irgen"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// numbers are all that is reported of one function.
type numbers struct {
	cost.Branches
	interp.Stack
	Instructions, CodeBytes, Misses int64
	Callees                         map[string]int64
}

// An assembled statement has an address and a cost. Only a call has a part after.
type assembled struct {
	addr          int
	before, after machine.Cost
	slot          *cfg.Slot // of a label that starts a block
}

// A processor runs laid-out statements fetch by fetch. It knows no steps, edges or images.
type processor struct {
	program *machine.Program
	code    map[ir.Stm]assembled
	labels  []map[string]int
	onStack map[ir.Pos]bool // the MEMs whose address is in a frame
	cache   *cost.Cache

	running []*running
	numbers []numbers
}

type running struct {
	proc, pc, trace int
	last            ir.Stm
	windowSpilled   bool
}

func newProcessor(m *machine.Program, source, traces *ir.Program, layout cfg.Layout, cache *cost.Cache) *processor {
	p := &processor{program: m, code: map[ir.Stm]assembled{}, onStack: map[ir.Pos]bool{}, cache: cache}
	rest, callNumber := make([][]ir.Stm, len(m.Procs)), map[ir.Stm]int{}
	for f, proc := range m.Procs {
		rest[f], p.labels = traces.Procs[f].Body, append(p.labels, map[string]int{})
		p.numbers = append(p.numbers, numbers{Callees: map[string]int64{}})
		n := 0
		for _, s := range proc.Proc.Body {
			if call, _ := ir.CallOf(s); call != nil {
				callNumber[s] = n
				n++
			}
		}
		ir.Walk(&ir.Seq{Stms: source.Procs[f].Body}, func(n ir.Node) {
			if mem, ok := n.(*ir.Mem); ok {
				p.onStack[mem.Pos] = pointsIntoStack(mem.Addr)
			}
		})
	}
	addr := 0
	for i, slot := range layout {
		for ; slot.Align > 1 && addr%slot.Align != 0; addr++ {
			p.numbers[layout[i-1].Func].CodeBytes++
		}
		f, proc, started := slot.Func, m.Procs[slot.Func], false
		for ; len(rest[f]) > 0; rest[f] = rest[f][1:] {
			s, a := rest[f][0], assembled{addr: addr}
			label, isLabel := s.(*ir.Label)
			if isLabel {
				if _, startsBlock := proc.Index[label.Name]; startsBlock && started {
					break
				}
				p.labels[f][label.Name] = addr
			}
			_, returns := s.(*ir.Return)
			switch call, _ := ir.CallOf(s); {
			case isLabel && !started:
				a.slot, started = &slot, true
				if slot.Block == 0 {
					a.before = proc.Prologue()
				} else if slot.Block == len(proc.Blocks)-1 {
					a.before = proc.Cost(&ir.Return{}) // which is not written at a procedure's end
				}
			case call != nil:
				a.before, a.after = proc.CallCost(s, callNumber[s])
			case !returns:
				a.before = proc.Cost(s)
			}
			size := 4 * (a.before.Instructions + a.after.Instructions)
			p.code[s], addr = a, addr+size
			p.numbers[f].CodeBytes += int64(size)
		}
	}
	return p
}

func pointsIntoStack(addr ir.Exp) bool {
	switch addr := addr.(type) {
	case *ir.BinOp:
		return addr.Op == ir.Minus && pointsIntoStack(addr.Left)
	case *ir.Temp:
		return addr.Name == ir.FP || addr.Name == irgen.Pointer
	}
	return false
}

func (p *processor) fetch(r *running, c machine.Cost) {
	n := &p.numbers[r.proc]
	n.Loads, n.Stores = n.Loads+int64(c.Loads), n.Stores+int64(c.Stores)
	for range c.Instructions {
		if n.Instructions++; p.cache.Fetch(uint64(r.pc), 4) {
			n.Misses++
		}
		r.pc += 4
	}
}

func (p *processor) observe(f int, s ir.Stm, done bool) {
	a, n := p.code[s], &p.numbers[f]
	call, _ := ir.CallOf(s)
	switch s.(type) {
	case *ir.Comment, *ir.Return:
		return
	}
	if done {
		if call != nil {
			p.fetch(p.running[len(p.running)-1], a.after)
		}
		return
	}
	if a.slot != nil && a.slot.Block == 0 {
		p.enter(f, a)
	} else if label, ok := s.(*ir.Label); ok {
		p.arrive(label, a)
	}
	r := p.running[len(p.running)-1]
	r.last = s
	p.fetch(r, a.before)
	if call != nil {
		n.Calls++
	}
	ir.Walk(s, func(node ir.Node) {
		if mem, ok := node.(*ir.Mem); ok && p.onStack[mem.Pos] {
			if move, ok := s.(*ir.Move); ok && move.Dst == ir.Exp(mem) {
				n.Stores++
			} else {
				n.Loads++
			}
		}
	})
	if a.slot != nil && a.slot.Block == len(p.program.Procs[f].Blocks)-1 {
		p.leave(n)
	}
}

func (p *processor) enter(f int, a assembled) {
	depth := len(p.running)
	if depth > 0 {
		p.numbers[p.running[depth-1].proc].Callees[p.program.Procs[f].Proc.Name]++
	}
	if oldest := depth - machine.Windows; p.program.Options.Saves == frame.Windows && oldest >= 0 && !p.running[oldest].windowSpilled {
		p.running[oldest].windowSpilled = true
		p.moveWindow(&p.numbers[f], &p.numbers[f].Stores)
	}
	p.running = append(p.running, &running{proc: f, pc: a.addr, trace: a.slot.Trace})
}

func (p *processor) leave(n *numbers) {
	p.running = p.running[:len(p.running)-1]
	if top := len(p.running) - 1; top >= 0 && p.running[top].windowSpilled {
		p.running[top].windowSpilled = false
		p.moveWindow(n, &n.Loads)
	}
}

func (p *processor) moveWindow(n *numbers, traffic *int64) {
	words := int64(p.program.Options.Regs + 2)
	*traffic += words
	n.WindowInstructions += words
}

// arrive counts the way in which control came to a label. Only a transfer that
// is taken sets the program counter.
func (p *processor) arrive(label *ir.Label, a assembled) {
	r := p.running[len(p.running)-1]
	n, taken := &p.numbers[r.proc], true
	switch last := r.last.(type) {
	case *ir.Jump:
		n.Jumps++
	case *ir.Switch, *ir.ComputedJump:
		n.Indirect++
	case *ir.CJump:
		if taken = label.Name == last.True; taken {
			n.CondTaken++
		}
		if backward := p.labels[r.proc][last.True] < r.pc; backward != taken {
			n.Mispredicts++
		}
	default:
		taken = false
	}
	if taken {
		r.pc = a.addr
	}
	p.fetch(r, machine.Cost{Instructions: (a.addr - r.pc) / 4}) // padding
	if a.slot == nil {
		return
	}
	if !taken {
		n.Fallthroughs++
	}
	if a.slot.Trace != r.trace {
		n.TraceExits++
	}
	r.trace = a.slot.Trace
}
