package wasm

import "github.com/tracesched/tracesched/ir"

// A scope is a block, a loop, an if, or with opReturn the function. The values
// that a branch carries to it go in the slots from its height on.
type scope struct {
	op                      int
	height, params, results int
	target                  *label
	otherwise               *label // of an if, until its else is placed
}

func (s *scope) carried() int {
	if s.op == opLoop {
		return s.params
	}
	return s.results
}

func (f *translator) scope(depth int) *scope { return &f.scopes[len(f.scopes)-1-depth] }

func (f *translator) open(in instruction) {
	s := scope{op: in.op, target: &label{}}
	if in.index == oneResult {
		s.results = 1
	} else if in.index != noResult {
		s.params, s.results = len(f.types[in.index].params), len(f.types[in.index].results)
	}
	var condition operand
	if in.op == opIf {
		condition = f.pop()
	}
	// What lies beneath must read the same on every path through the scope.
	s.height = len(f.stack) - s.params
	f.spillTop(len(f.stack) - f.firstPending())
	switch f.scopes = append(f.scopes, s); in.op {
	case opLoop:
		f.place(f.pos, s.target)
	case opIf:
		then, otherwise := &label{}, &label{}
		f.branch(condition, then, otherwise)
		f.scope(0).otherwise = otherwise
		f.place(f.pos, then)
	}
}

func (f *translator) otherwise() {
	s := f.scope(0)
	if !f.unreachable {
		f.leaveTo(s)
	}
	f.place(f.pos, s.otherwise)
	s.otherwise = nil
	f.resetStack(s.height, s.params)
}

func (f *translator) close() {
	s := *f.scope(0)
	if f.scopes = f.scopes[:len(f.scopes)-1]; !f.unreachable {
		f.carry(&s, s.results)
	}
	if s.otherwise != nil {
		f.place(f.pos, s.otherwise)
	}
	if s.op != opLoop && s.target.used {
		f.place(f.pos, s.target)
	}
	f.resetStack(s.height, s.results)
}

// carry moves the top n operands to where a scope wants them, and leaves the stack as it is.
func (f *translator) carry(s *scope, n int) {
	first := len(f.stack) - n
	f.spillBelow(first, func(o operand) bool { return o.ordered })
	if s.op == opReturn && n > 1 {
		f.spillOrdered() // some may still be in the place of the results
	}
	for i, o := range f.stack[first:] {
		var place ir.Exp = f.slots.at(s.height + i)
		if s.op == opReturn {
			place = f.result(i)
		}
		if place != o.exp {
			f.emit(&ir.Move{Pos: f.pos, Dst: place, Src: o.exp})
		}
	}
}

func (f *translator) leaveTo(s *scope) {
	f.carry(s, s.carried())
	f.jump(f.pos, s.target)
}

// skipDeadCode stops before the else or the end that makes code reachable again.
func (f *translator) skipDeadCode() {
	for depth := 0; ; {
		at := f.code.at
		switch op := f.code.instruction().op; {
		case op == opBlock || op == opLoop || op == opIf:
			depth++
		case depth == 0 && (op == opEnd || op == opElse):
			f.code.at, f.pos = at, position(at)
			return
		case op == opEnd:
			depth--
		}
	}
}

func (f *translator) branch(condition operand, yes, no *label) {
	j := &ir.CJump{Pos: f.pos}
	j.Rel, j.Left, j.Right = comparison(condition.exp)
	f.refer(&j.True, yes)
	f.refer(&j.False, no)
	f.effect(j)
}

// spillTop readies the top n operands for code that only some paths run.
func (f *translator) spillTop(n int) {
	for i := len(f.stack) - n; i < len(f.stack); i++ {
		f.spill(i)
	}
}

// A branch goes by a landing of its own, which moves the carried values. If
// none need to move, the writer makes that landing the same as the target.
func (f *translator) branchIf(s *scope) {
	condition, landing, next := f.pop(), &label{}, &label{}
	f.spillTop(s.carried())
	f.branch(condition, landing, next)
	f.place(f.pos, landing)
	f.leaveTo(s)
	f.place(f.pos, next)
}

func (f *translator) branchTable(depths []int) {
	table := &ir.Switch{Pos: f.pos, Index: f.pop().exp}
	f.spillTop(f.scope(depths[0]).carried())
	names, landings := make([]string, len(depths)), map[int]*label{}
	var distinct []int
	table.Cases = names[:len(names)-1]
	for i, depth := range depths {
		if landings[depth] == nil {
			landings[depth], distinct = &label{}, append(distinct, depth)
		}
		f.refer(&names[i], landings[depth])
	}
	f.refer(&table.Default, landings[depths[len(depths)-1]])
	f.effect(table)
	for _, depth := range distinct {
		f.place(f.pos, landings[depth])
		f.leaveTo(f.scope(depth))
		f.limitSize()
	}
}
