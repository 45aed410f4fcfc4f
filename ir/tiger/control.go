package tiger

import "github.com/tracesched/tracesched/ir"

func (t *translator) newLabel(name string) string { return t.labels.fresh(name) }

func (t *translator) effect(e exp) ir.Stm {
	at := e.Position()
	switch e := e.(type) {
	case *assignExp:
		t.assignments++
		return move(at, t.value(e.target), t.value(e.value))
	case *seqExp, *letExp:
		stms, last := t.leading(e)
		return seq(append(stms, t.effect(last))...)
	case *ifExp:
		if e.otherwise != nil {
			return t.choose(e, t.effect)
		}
		then, join := t.newLabel("then"), t.newLabel("join")
		return seq(t.branch(e.test, then, join), label(then), t.effect(e.then), label(join))
	case *whileExp:
		defer t.enterLoop()()
		test, body, done := t.newLabel("test"), t.newLabel("body"), t.loopExit
		return seq(label(test), t.branch(e.test, body, done), label(body), t.effect(e.body), jump(at, test), label(done))
	case *forExp:
		return t.forLoop(e)
	case *breakExp:
		return jump(at, t.loopExit)
	}
	return &ir.Eval{Pos: at, Exp: t.value(e)}
}

func (t *translator) enterLoop() (leave func()) {
	outer := t.loopExit
	t.loopExit = t.newLabel("done")
	return func() { t.loopExit = outer }
}

// forLoop tests before it adds, so that a loop up to the largest integer ends.
func (t *translator) forLoop(e *forExp) ir.Stm {
	defer t.enterLoop()()
	body, next, done := t.newLabel("body"), t.newLabel("next"), t.loopExit
	index := t.variable(e.Pos, e.index)
	stms, limit := t.keep(e.Pos, []ir.Stm{move(e.Pos, index, t.value(e.low))}, t.value(e.high), true)
	return seq(append(stms,
		&ir.CJump{Pos: e.Pos, Rel: ir.LE, Left: index, Right: limit, True: body, False: done},
		label(body), t.effect(e.body),
		&ir.CJump{Pos: e.Pos, Rel: ir.LT, Left: index, Right: limit, True: next, False: done},
		label(next), move(e.Pos, index, &ir.BinOp{Pos: e.Pos, Op: ir.Plus, Left: index, Right: constant(1)}), jump(e.Pos, body),
		label(done))...)
}

// choose translates an if with an else, whose arms meet again.
func (t *translator) choose(e *ifExp, arm func(exp) ir.Stm) ir.Stm {
	then, otherwise, join := t.newLabel("then"), t.newLabel("else"), t.newLabel("join")
	return seq(t.branch(e.test, then, otherwise),
		label(then), arm(e.then), jump(e.Pos, join),
		label(otherwise), arm(e.otherwise), label(join))
}

// truthValue gives a comparison, an & or an | as a number.
func (t *translator) truthValue(e *opExp) ir.Exp {
	switch e.text {
	case "&":
		return t.value(&ifExp{e.Pos, e.left, e.right, &intExp{value: 0}})
	case "|":
		return t.value(&ifExp{e.Pos, e.left, &intExp{value: 1}, e.right})
	}
	result, yes, no := t.newTemp(), t.newLabel("true"), t.newLabel("false")
	return eseq([]ir.Stm{
		move(e.Pos, result, constant(1)), t.branch(e, yes, no), label(no), move(e.Pos, result, constant(0)), label(yes),
	}, result)
}

var relations = map[string]ir.Rel{"=": ir.EQ, "<>": ir.NE, "<": ir.LT, ">": ir.GT, "<=": ir.LE, ">=": ir.GE}

// branch goes to yes unless e is 0.
func (t *translator) branch(e exp, yes, no string) ir.Stm {
	at := e.Position()
	switch e := e.(type) {
	case *intExp:
		if e.value == 0 {
			return jump(at, no)
		}
		return jump(at, yes)
	case *seqExp, *letExp:
		stms, last := t.leading(e)
		return seq(append(stms, t.branch(last, yes, no))...)
	case *ifExp:
		then, otherwise := t.newLabel("then"), t.newLabel("else")
		return seq(t.branch(e.test, then, otherwise), label(then), t.branch(e.then, yes, no), label(otherwise), t.branch(e.otherwise, yes, no))
	case *opExp:
		switch rel, compares := relations[e.text]; {
		case e.text == "&":
			second := t.newLabel("and")
			return seq(t.branch(e.left, second, no), label(second), t.branch(e.right, yes, no))
		case e.text == "|":
			second := t.newLabel("or")
			return seq(t.branch(e.left, yes, second), label(second), t.branch(e.right, yes, no))
		case e.onStrings:
			order := call(at, libraryPrefix+"compare", t.value(e.left), t.value(e.right))
			return &ir.CJump{Pos: at, Rel: rel, Left: order, Right: constant(0), True: yes, False: no}
		case compares:
			return &ir.CJump{Pos: at, Rel: rel, Left: t.value(e.left), Right: t.value(e.right), True: yes, False: no}
		}
	}
	return &ir.CJump{Pos: at, Rel: ir.NE, Left: t.value(e), Right: constant(0), True: yes, False: no}
}
