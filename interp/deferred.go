package interp

import (
	"runtime"
	"sync"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// CompileDeferred is [Compile] in less time and memory: each procedure's trees are made,
// compiled and dropped in turn. They are made again for the methods that need trees.
func CompileDeferred(source *ir.Deferred, commute canon.Commute, options frame.Options) (*Program, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if options.Saves == frame.Interproc { // a procedure's costs then depend on its callees
		whole, err := source.Whole()
		if err != nil {
			return nil, err
		}
		return Compile(whole, commute, options)
	}
	p := &Program{machine: machine.Outline(source.Outline, options), symbols: newSymbols(source.Outline)}
	p.trees = sync.OnceValue(func() *machine.Program {
		whole, _ := source.Whole() // each body has been made before
		return machine.Build(canon.Linearize(whole, commute), options)
	})
	g, linearize := newGenerator(p), canon.Linearizer(source.Outline, commute)
	err := inOrder(len(source.Outline.Procs), func(i int) (_ *machine.Proc, err error) {
		proc := *source.Outline.Procs[i]
		if proc.Body, err = source.Body(i); err != nil {
			return nil, err
		}
		p.symbols.addLabels(i, &proc)
		proc.Body = linearize(&proc)
		return p.machine.Plan(&proc), nil
	}, func(proc *machine.Proc) {
		m, done := p.machine, float64(g.index)/float64(len(g.procs))
		m.Steps, m.Effects, g.instrs, g.pos = withRoom(m.Steps, done), withRoom(m.Effects, done), withRoom(g.instrs, done), withRoom(g.pos, done)
		m.Add(proc)
		g.add(proc)
		proc.DropTrees()
	})
	if err != nil {
		return nil, err
	}
	g.finish()
	return p, nil
}

// withRoom grows a list that is nearly full to the length that it seems bound for, where done is the share of the work so far.
// Appending would copy it many times, and each old copy would raise the peak of memory.
func withRoom[T cfg.Step | machine.Effect | instr | ir.Pos](list []T, done float64) []T {
	if len(list) < cap(list)-cap(list)/32 || done == 0 {
		return list
	}
	const margin, mostGrowth = 1.1, 16
	return append(make([]T, 0, int(float64(cap(list))*min(margin/done, mostGrowth))), list...)
}

// inOrder prepares procedures in parallel, a few ahead, and uses them in their order.
func inOrder(n int, prepare func(i int) (*machine.Proc, error), use func(*machine.Proc)) error {
	const ahead = 32
	type prepared struct {
		proc *machine.Proc
		err  error
	}
	stop := make(chan struct{})
	defer close(stop)
	lanes := make([]chan prepared, runtime.GOMAXPROCS(0))
	for lane := range lanes {
		lanes[lane] = make(chan prepared, ahead)
		go func() {
			for i := lane; i < n; i += len(lanes) {
				proc, err := prepare(i)
				select {
				case lanes[lane] <- prepared{proc, err}:
				case <-stop:
					return
				}
			}
		}()
	}
	for i := range n {
		next := <-lanes[i%len(lanes)]
		if next.err != nil {
			return next.err
		}
		use(next.proc)
	}
	return nil
}
