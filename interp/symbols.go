package interp

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tracesched/tracesched/ir"
)

// Data starts where the stack ends. The other addresses are opaque: they lie
// outside any memory, and are the same under every layout.
const (
	stackTop    = 0x5eed_0000
	procBase    = 1 << 48
	builtinBase = 2 << 48
	memoryBase  = 3 << 48
	labelBase   = 4 << 48
)

// symbols gives every name its address.
type symbols struct {
	globals   map[string]int64
	labels    []map[string]int64 // by procedure, for the labels whose address is used
	dataSize  int64
	tellsTime atomic.Bool // the program names a call that does
}

func alignWord(n int64) int64 { return (n + ir.WordSize - 1) &^ (ir.WordSize - 1) }

func newSymbols(p *ir.Program) *symbols {
	s := &symbols{globals: map[string]int64{}, labels: make([]map[string]int64, len(p.Procs))}
	for i, name := range builtinNames {
		s.globals[name] = builtinBase + int64(i)
	}
	for _, d := range p.Data {
		s.globals[d.Name] = stackTop + s.dataSize
		s.dataSize += alignWord(d.Size)
		for _, ref := range d.Refs {
			s.noteUse(ref.Name)
		}
	}
	for i, m := range p.Memories {
		s.globals[m.Name] = memoryBase + int64(i)
	}
	for i, proc := range p.Procs {
		s.globals[proc.Name] = procBase + int64(i)
		s.addLabels(i, proc)
	}
	return s
}

// addLabels numbers them by name, because their order changes with the layout.
func (s *symbols) addLabels(i int, proc *ir.Proc) {
	for rank, label := range s.addressedLabels(proc) {
		if rank == 0 {
			s.labels[i] = map[string]int64{}
		}
		s.labels[i][label] = labelBase + int64(i)<<32 + int64(rank)
	}
}

func (s *symbols) noteUse(name string) {
	if tellsTime(name) {
		s.tellsTime.Store(true)
	}
}

func (s *symbols) addressedLabels(proc *ir.Proc) []string {
	named := map[string]bool{}
	var labels []string
	ir.Walk(&ir.Seq{Stms: proc.Body}, func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Name:
			named[n.Name] = true
			s.noteUse(n.Name)
		case *ir.Label:
			labels = append(labels, n.Name)
		case *ir.ComputedJump:
			for _, target := range n.Targets {
				named[target] = true
			}
		}
	})
	labels = slices.DeleteFunc(labels, func(label string) bool { return !named[label] })
	slices.Sort(labels)
	return labels
}

// address resolves a NAME that is not a callee.
func (s *symbols) address(proc int, name string) int64 {
	if addr, isLabel := s.labels[proc][name]; isLabel {
		return addr
	}
	return s.globals[name]
}

// callee returns the procedure at addr, or else the built-in there, if it takes that many arguments.
func (p *Program) callee(addr int64, args int) (proc int, run builtin, err error) {
	procs := p.machine.Linear.Procs
	switch i, b := uint64(addr-procBase), uint64(addr-builtinBase); {
	case i < uint64(len(procs)):
		if formals := len(procs[i].Formals); formals != args {
			return 0, nil, arityFault(procs[i].Name, formals, args)
		}
		return int(i), nil, nil
	case b < uint64(len(builtinNames)):
		if formals, _ := ir.Builtin(builtinNames[b]); formals != args {
			return 0, nil, arityFault(builtinNames[b], formals, args)
		}
		return 0, builtinsInOrder[b], nil
	}
	return 0, nil, fault(fmt.Sprintf("call to address %d, which is not a procedure", addr))
}
