package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
)

// A Snapshot is a run that has stopped on entry to a procedure: after the
// prologue, and before the first statement.
type Snapshot struct {
	Frames []Frame // main's first

	world   *world
	symbols *symbols
}

// A Frame is one activation in a [Snapshot].
type Frame struct {
	Proc  int // among the program's procedures
	FP    int64
	Temps map[string]int64 // the formals, and the temps assigned so far
	// For all frames but the last: the call under way, numbered among the
	// procedure's calls in the order of its blocks, and its place.
	Call int
	Pos  ir.Pos
}

// Word returns the word at addr, if that is in the stack, the data or the heap.
func (s *Snapshot) Word(addr int64) (value int64, ok bool) {
	cell, err := s.world.at(addr, ir.WordSize)
	return decode(cell, false), err == nil
}

// Address returns the address of the data with the given name.
func (s *Snapshot) Address(name string) int64 { return s.symbols.globals[name] }

var errStopped = errors.New("stopped at the chosen entry")

// StackAt runs the program up to the nth entry to a procedure, counted from 1.
// It is an error if the run ends first. It walks trees, as [Program.Evaluate]
// does, since only that keeps the value of every temp and knows which have none yet.
func (p *Program) StackAt(ctx context.Context, config Config, name string, n int64) (*Snapshot, error) {
	target, defined := p.machine.Index[name]
	if !defined {
		return nil, fmt.Errorf("%s has no procedure %s", p.Linear().File, ir.Quote(name))
	}
	w, err := newWorld(p, config)
	if err != nil {
		return nil, err
	}
	e := &evaluator{world: w, ctx: ctx, program: p, stage: p.trees().Blocks(), scopes: map[ir.Node]*scope{}, sp: initialSP}
	entry := e.stage.Procs[target].Body[0] // the label of block 0, to which nothing jumps
	var entries int64
	var current []ir.Stm // for each activation
	e.observe = func(_ int, s ir.Stm, done bool) {
		if done {
			return
		}
		if current = append(current[:e.top.depth-1], s); s == entry {
			if entries++; entries == n {
				e.stop = errStopped
			}
		}
	}
	e.activate(p.machine.Index[ir.Main], nil)
	if e.stop == errStopped {
		return e.snapshot(current), w.stdout.Flush()
	}
	missed := fmt.Sprintf("entry %d to %s was never reached: %s", n, ir.Quote(name), describeEntries(entries))
	if _, err := w.finish(e.stop, e.locate); err != nil {
		return nil, fmt.Errorf("%s before the run failed\n%w", missed, err)
	}
	return nil, errors.New(missed + " in the whole run")
}

func describeEntries(n int64) string {
	switch n {
	case 0:
		return "it was not entered"
	case 1:
		return "it was entered once"
	}
	return fmt.Sprintf("it was entered %d times", n)
}

func (e *evaluator) snapshot(current []ir.Stm) *Snapshot {
	s := &Snapshot{world: e.world, symbols: e.program.symbols}
	numbers := callNumbers(e.program.trees())
	for a := e.top; a != nil; a = a.caller {
		s.Frames = append(s.Frames, Frame{Proc: a.proc, FP: a.temps[ir.FP], Temps: a.temps, Call: numbers[current[a.depth-1]], Pos: a.pos})
		delete(a.temps, ir.FP)
	}
	slices.Reverse(s.Frames)
	return s
}

func callNumbers(p *machine.Program) map[ir.Stm]int {
	numbers := map[ir.Stm]int{}
	for _, proc := range p.Procs {
		next := 0
		for _, s := range proc.Statements() {
			if call, _ := ir.CallOf(s); call != nil {
				numbers[s] = next
				next++
			}
		}
	}
	return numbers
}
