package tiger

import (
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// A translator turns an expression into a tree for its value, for its effect,
// or for a branch on it: the book's Ex, Nx and Cx.
type translator struct {
	program       *ir.Program
	mode          frame.Nonlocal
	records       map[*function]*record
	linkFollowers map[*function]*function
	lifted        map[*function][]*variable
	displayLength int
	globals       namer
	strings       map[string]string // by text: the name of its data

	current *function
	*record
	loopExit    string
	assignments int // translated so far
}

func translate(functions []*function, mode frame.Nonlocal) *ir.Program {
	t := &translator{
		program: &ir.Program{}, mode: mode, records: map[*function]*record{}, globals: namer{ir.Main: 1}, strings: map[string]string{},
	}
	switch mode {
	case frame.StaticLink:
		t.linkFollowers = linkFollowers(functions)
	case frame.LambdaLift:
		t.lifted = liftedVariables(functions)
	}
	for _, f := range functions {
		t.records[f] = t.planRecord(f)
	}
	for _, f := range functions {
		t.current, t.record = f, t.records[f]
		if f.result == noValue {
			t.Body = append(t.entry, t.effect(f.body))
		} else {
			t.Body = append(t.entry, move(f.Pos, temp(ir.RV), t.value(f.body)))
		}
		t.Body = append(t.Body, t.exit...)
		t.program.Procs = append(t.program.Procs, t.Proc)
	}
	if t.displayLength > 0 {
		t.program.Display = displayName
		t.program.Data = append(t.program.Data, &ir.Data{Name: displayName, Size: int64(t.displayLength) * ir.WordSize})
	}
	linkLibrary(t.program)
	return t.program
}

// globalName leaves the built-ins their names.
func (t *translator) globalName(name string) string {
	if _, builtin := ir.Builtin(name); builtin {
		t.globals[name] = max(t.globals[name], 1)
	}
	return t.globals.fresh(name)
}

func (t *translator) newTemp() ir.Exp { return temp(t.temps.fresh("t")) }

var arithmetic = map[string]ir.Op{"+": ir.Plus, "-": ir.Minus, "*": ir.Mul, "/": ir.Div}

func (t *translator) value(e exp) ir.Exp {
	at := e.Position()
	switch e := e.(type) {
	case *nilExp:
		return constant(0)
	case *intExp:
		return constant(e.value)
	case *stringExp:
		if t.strings[e.value] == "" {
			t.strings[e.value] = t.globalName("str")
			t.program.Data = append(t.program.Data, ir.NewString(t.strings[e.value], e.value))
		}
		return &ir.Name{Pos: at, Name: t.strings[e.value]}
	case *varExp:
		return t.variable(at, e.variable)
	case *fieldExp:
		stms, record := t.keep(at, nil, t.value(e.record), false)
		stms = append(stms, &ir.Check{Pos: at, Rel: ir.NE, Left: record, Right: constant(0), Cause: "field " + e.text + " of a nil record"})
		return eseq(stms, word(at, record, int64(e.index)*ir.WordSize))
	case *subscriptExp:
		return t.element(e)
	case *callExp:
		return t.call(e)
	case *opExp:
		if op, ok := arithmetic[e.text]; ok {
			return &ir.BinOp{Pos: at, Op: op, Left: t.value(e.left), Right: t.value(e.right)}
		}
		return t.truthValue(e)
	case *recordExp:
		// Even an empty record has an address of its own.
		record := t.newTemp()
		stms := []ir.Stm{move(at, record, call(at, "alloc", constant(int64(max(1, len(e.values)))*ir.WordSize)))}
		for i, field := range e.values {
			stms = append(stms, move(at, word(at, record, int64(i)*ir.WordSize), t.value(field)))
		}
		return eseq(stms, record)
	case *arrayExp:
		return call(at, libraryPrefix+"initArray", t.value(e.size), t.value(e.init))
	case *seqExp, *letExp:
		stms, last := t.leading(e)
		return eseq(stms, t.value(last))
	case *ifExp:
		if e.otherwise != nil {
			result := t.newTemp()
			return eseq([]ir.Stm{t.choose(e, func(arm exp) ir.Stm { return move(at, result, t.value(arm)) })}, result)
		}
	}
	return eseq([]ir.Stm{t.effect(e)}, constant(0))
}

// keep makes e fit to be used more than once, by adding to stms if need be.
func (t *translator) keep(at ir.Pos, stms []ir.Stm, e ir.Exp, mayChange bool) ([]ir.Stm, ir.Exp) {
	_, isConst := e.(*ir.Const)
	if _, isTemp := e.(*ir.Temp); isConst || isTemp && !mayChange {
		return stms, e
	}
	kept := t.newTemp()
	return append(stms, move(at, kept, e)), kept
}

// An array is a length word and then its elements.
func (t *translator) element(e *subscriptExp) ir.Exp {
	array, before := t.value(e.array), t.assignments
	index := t.value(e.index)
	stms, array := t.keep(e.Pos, nil, array, t.assignments > before)
	stms, index = t.keep(e.Pos, stms, index, false)
	stms = append(stms, &ir.Check{Pos: e.Pos, Rel: ir.ULT, Left: index, Right: word(e.Pos, array, 0), Cause: "array index out of range"})
	offset := &ir.BinOp{Pos: e.Pos, Op: ir.Mul, Left: index, Right: constant(ir.WordSize)}
	return eseq(stms, word(e.Pos, &ir.BinOp{Pos: e.Pos, Op: ir.Plus, Left: array, Right: offset}, ir.WordSize))
}

func (t *translator) call(e *callExp) ir.Exp {
	args := make([]ir.Exp, len(e.args))
	for i, arg := range e.args {
		args[i] = t.value(arg)
	}
	if e.callee.body == nil {
		return call(e.Pos, libraryProc(e.text), args...)
	}
	return call(e.Pos, t.records[e.callee].Name, t.withNonlocals(e.Pos, e.callee, args)...)
}

// leading translates all of a sequence or a let but its last expression.
func (t *translator) leading(e exp) (stms []ir.Stm, last exp) {
	if let, ok := e.(*letExp); ok {
		for _, d := range let.decs {
			if v := d.variable; v != nil {
				stms = append(stms, move(v.Pos, t.variable(v.Pos, v), t.value(v.init)))
			}
		}
		e = let.body
	}
	exps := e.(*seqExp).exps
	if len(exps) == 0 {
		return stms, &intExp{}
	}
	for _, part := range exps[:len(exps)-1] {
		stms = append(stms, t.effect(part))
	}
	return stms, exps[len(exps)-1]
}
