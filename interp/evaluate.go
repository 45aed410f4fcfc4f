package interp

import (
	"context"
	"errors"
	"slices"

	"github.com/tracesched/tracesched/ir"
)

// Evaluate runs a stage of p by walking its trees: the source that p was
// compiled from, or what [Program.Linear] or [Program.TracesOf] return. Each label
// and call counts as a step. A fault of the program is a [*Trap].
func (p *Program) Evaluate(ctx context.Context, stage *ir.Program, config Config) (exitCode int64, err error) {
	return p.evaluate(ctx, stage, config, func(int, ir.Stm, bool) {})
}

func (p *Program) evaluate(ctx context.Context, stage *ir.Program, config Config, observe observer) (int64, error) {
	if !slices.EqualFunc(stage.Procs, p.machine.Linear.Procs, func(a, b *ir.Proc) bool { return a.Name == b.Name }) {
		return 0, errors.New("the trees to evaluate are not a stage of this program")
	}
	w, err := newWorld(p, config)
	if err != nil {
		return 0, err
	}
	e := &evaluator{world: w, ctx: ctx, program: p, observe: observe, stage: stage, scopes: map[ir.Node]*scope{}, sp: initialSP}
	e.activate(p.machine.Index[ir.Main], nil)
	return w.finish(e.stop, e.locate)
}

// An observer hears when a statement starts, and when it is done without a jump.
type observer func(proc int, s ir.Stm, done bool)

// While stop or the activation's target is set, every method returns at once
// and has no effect, until some scope owns the target.
type evaluator struct {
	*world
	ctx     context.Context
	program *Program
	stage   *ir.Program
	observe observer
	scopes  map[ir.Node]*scope // by procedure and ESEQ

	top     *activation
	sp      int64
	steps   int64
	nesting int // of Go calls, roughly
	stop    error
}

type activation struct {
	proc    int
	caller  *activation
	depth   int
	temps   map[string]int64
	pos     ir.Pos
	target  *string // the label being jumped to
	returns bool
	// stackBase is the evaluator's nesting when the current goroutine started.
	stackBase int
}

// A scope is the statements of a body or an ESEQ, with SEQs flattened.
type scope struct {
	stms   []ir.Stm
	labels map[string]int
}

// Go cannot recover from overflowing a goroutine's stack, so a deep recursion
// continues on a new one, up to a limit on all of them.
const (
	nestingPerGoroutine = 100_000
	maxNesting          = 8_000_000
)

func (e *evaluator) unwinding() bool { return e.stop != nil || e.top.target != nil || e.top.returns }

func (e *evaluator) fail(at ir.Node, err error) {
	if err != nil && !e.unwinding() {
		e.top.pos, e.stop = at.Position(), err
	}
}

func (e *evaluator) locate() *Trap {
	trap := &Trap{File: e.stage.File}
	for a := e.top; a != nil && len(trap.Calls) < maxTrapCalls; a = a.caller {
		trap.Depth = e.top.depth
		trap.Calls = append(trap.Calls, Activation{e.stage.Procs[a.proc].Name, a.pos})
	}
	return trap
}

func (e *evaluator) step(at ir.Node) {
	if e.steps++; e.steps > e.config.MaxSteps {
		e.fail(at, stepLimitFault(e.config.MaxSteps))
	} else if e.steps%chunkSteps == 0 {
		e.fail(at, e.ctx.Err())
	}
}

func (e *evaluator) activate(index int, args []int64) int64 {
	proc, record := e.stage.Procs[index], e.program.machine.Procs[index].Record
	fp := e.sp
	a := &activation{proc: index, caller: e.top, depth: 1, temps: map[string]int64{ir.FP: fp}}
	var returnAddress, callerFP int64
	if e.top != nil {
		a.depth, a.stackBase = e.top.depth+1, e.top.stackBase
		returnAddress, callerFP = procBase+int64(e.top.proc), e.top.temps[ir.FP]
	}
	if e.stop = e.reachStack(fp - record.Size()); a.depth > MaxCallDepth || e.nesting > maxNesting {
		e.stop = errStackOverflow
	}
	if e.stop != nil {
		return 0
	}
	if e.program.usesFP && !record.None {
		encode(e.stackWord(fp+record.ReturnAddress()), returnAddress)
		encode(e.stackWord(fp+record.CallerFP()), callerFP)
		clear(e.flat[fp-alignWord(record.Locals)-e.base : fp-e.base])
	}
	for i, formal := range proc.Formals {
		a.temps[formal] = args[i]
	}
	e.top, e.sp = a, fp-record.Size()
	body := e.scope(proc, proc.Body...)
	if e.nesting-a.stackBase < nestingPerGoroutine {
		e.run(body, nil)
	} else {
		a.stackBase = e.nesting
		done := make(chan struct{})
		go func() {
			defer close(done)
			e.run(body, nil)
		}()
		<-done
	}
	if e.stop == nil {
		e.top, e.sp = a.caller, fp
	}
	return a.temps[ir.RV]
}

func (e *evaluator) scope(owner ir.Node, stms ...ir.Stm) *scope {
	if e.scopes[owner] == nil {
		sc := &scope{labels: map[string]int{}}
		(&ir.Seq{Stms: slices.Clone(stms)}).Each(func(s ir.Stm) {
			if label, ok := s.(*ir.Label); ok {
				sc.labels[label.Name] = len(sc.stms)
			}
			sc.stms = append(sc.stms, s)
		})
		e.scopes[owner] = sc
	}
	return e.scopes[owner]
}

// run executes a scope and then, if given, its last part, which may jump back into it.
func (e *evaluator) run(sc *scope, last func()) {
	a := e.top
	e.nesting++
	for i := 0; i <= len(sc.stms); i++ {
		if i < len(sc.stms) {
			e.observe(a.proc, sc.stms[i], false)
			if e.stm(sc.stms[i]); !e.unwinding() {
				e.observe(a.proc, sc.stms[i], true)
			}
		} else if last != nil {
			last()
		}
		if e.stop == nil && a.target != nil {
			if at, here := sc.labels[*a.target]; here {
				i, a.target = at-1, nil
			}
		}
		if e.unwinding() {
			break
		}
	}
	e.nesting--
}
