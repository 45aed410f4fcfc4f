package machine

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tracesched/tracesched/ir/frame"
)

// Windows is how many activations' registers the machine holds under [frame.Windows].
const Windows = 8

// WindowWords returns the words that one overflow stores and one underflow
// loads: the registers, the return address and the frame pointer.
func WindowWords(o frame.Options) int { return o.Regs + 2 }

// preserved returns how many registers survive a call under [frame.CalleeSaves].
func preserved(o frame.Options) int { return o.Regs / 2 }

// planSaves serves the conventions under which a procedure's saves are its own affair.
func (p *Proc) planSaves() {
	switch p.options.Saves {
	case frame.CallerSaves:
		for i := range p.calls {
			p.calls[i].saves = len(p.calls[i].held)
		}
	case frame.CalleeSaves:
		scratch := p.options.Regs - preserved(p.options)
		p.calleeSaves = max(0, p.peak-scratch)
		for _, call := range p.calls {
			p.calleeSaves = max(p.calleeSaves, len(call.held))
		}
	}
}

// planInterproc goes up the call graph. A procedure and its callees overwrite
// the lowest registers, and a caller keeps what it needs above them.
func planInterproc(procs []*Proc, regs int) {
	touches := slices.Repeat([]int{regs}, len(procs)) // stays so while a cycle is being planned
	for _, cycle := range topo.TarjanSCC(callGraph{procs: procs}) {
		most := 0
		for _, node := range cycle {
			proc := procs[node.ID()]
			most = max(most, proc.peak)
			for i := range proc.calls {
				call, overwritten := &proc.calls[i], 0
				if call.callee == Indirect {
					overwritten = regs
				} else if call.callee != Builtin {
					overwritten = touches[call.callee]
				}
				call.saves = max(0, len(call.held)+overwritten-regs)
				most = max(most, len(call.held)+overwritten)
			}
		}
		for _, node := range cycle {
			touches[node.ID()] = min(most, regs)
		}
	}
}

// A callGraph has a node for each procedure and an edge for each direct call. It has
// only the methods that TarjanSCC calls: a copy in gonum's maps slows compiling by a tenth.
type callGraph struct {
	graph.Directed
	procs []*Proc
}

func (g callGraph) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(g.procs), func(id int) graph.Node { return simple.Node(id) })
}

func (g callGraph) From(caller int64) graph.Nodes {
	var callees []graph.Node
	for _, call := range g.procs[caller].calls {
		if call.callee >= 0 {
			callees = append(callees, simple.Node(call.callee))
		}
	}
	return iterator.NewOrderedNodes(callees)
}

// Saved returns the temps that the procedure saves around its nth call.
func (p *Proc) Saved(n int) (names []string) {
	call := p.calls[n]
	for _, t := range call.held[len(call.held)-call.saves:] {
		names = append(names, p.Temps[t].Name)
	}
	return names
}

// Spills returns the temps in the record's spill words, in their order. A
// spilled formal that came on the stack is not among them: it stays there.
func (p *Proc) Spills() (names []string) {
	for t, temp := range p.Temps {
		if temp.Spilled && !p.comesOnStack(t) {
			names = append(names, temp.Name)
		}
	}
	return names
}

func (p *Proc) comesOnStack(t int) bool { return t >= p.options.ArgRegs && t < len(p.Proc.Formals) }

func (p *Proc) planRecord() {
	r := frame.Record{Locals: p.Proc.Frame, Spills: len(p.Spills()), Saves: p.calleeSaves}
	for _, call := range p.calls {
		r.Saves = max(r.Saves, call.saves)
		r.Outgoing = max(r.Outgoing, 1+max(0, call.args-p.options.ArgRegs))
		if p.options.Saves == frame.Windows {
			r.Saves = p.options.Regs // where an overflow puts this activation's window
		}
	}
	r.None = r == frame.Record{} && !p.UsesFP && !p.options.LeafFrames
	p.Record = r
}
