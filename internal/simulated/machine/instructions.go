package machine

import (
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// A Cost counts instructions, and those among them that the convention makes
// load from the stack or store to it.
type Cost struct{ Instructions, Loads, Stores int }

func (c Cost) plus(others ...Cost) Cost {
	for _, o := range others {
		c = Cost{c.Instructions + o.Instructions, c.Loads + o.Loads, c.Stores + o.Stores}
	}
	return c
}

func plain(n int) Cost  { return Cost{Instructions: n} }
func loads(n int) Cost  { return Cost{Instructions: n, Loads: n} }
func stores(n int) Cost { return Cost{Instructions: n, Stores: n} }

// Prologue returns the cost of entering the procedure.
func (p *Proc) Prologue() (c Cost) {
	switch {
	case p.Record.None:
	case p.options.Saves == frame.Windows:
		c = plain(1) // move both pointers; the window keeps the old ones
	default:
		c = plain(2).plus(stores(2 + p.calleeSaves)) // move both pointers; store the return address and the caller's fp
	}
	for i, formal := range p.Temps[:len(p.Proc.Formals)] {
		switch onStack := p.comesOnStack(i); {
		case !formal.LiveAtEntry:
		case onStack && !formal.Spilled:
			c = c.plus(loads(1))
		case !onStack && formal.Spilled:
			c = c.plus(stores(1))
		}
	}
	return c
}

func (p *Proc) epilogue() Cost {
	c := plain(1).plus(p.value(&ir.Temp{Name: ir.RV}))
	switch {
	case p.Record.None:
		return c
	case p.options.Saves == frame.Windows:
		return c.plus(plain(1))
	}
	return c.plus(plain(1), loads(2+p.calleeSaves))
}

// CallCost returns the cost of a statement that makes the procedure's nth call:
// up to and with the call instruction, and after it.
func (p *Proc) CallCost(s ir.Stm, n int) (before, after Cost) {
	call, result := ir.CallOf(s)
	site := p.calls[n]
	before, after = plain(1).plus(stores(site.saves)), loads(site.saves)
	if site.callee == Indirect {
		before = before.plus(p.value(call.Func))
	}
	for i, arg := range call.Args {
		_, onStack := p.options.StackArg(i)
		before = before.plus(assign(p.value(arg), onStack))
	}
	if result != nil {
		after = after.plus(assign(Cost{}, p.spilled(result)))
	}
	return before, after
}

// Cost returns the cost of a canonical statement that makes no call. A RETURN
// is the epilogue.
func (p *Proc) Cost(s ir.Stm) Cost {
	switch s := s.(type) {
	case *ir.Move:
		if temp, ok := s.Dst.(*ir.Temp); ok {
			return assign(p.value(s.Src), p.spilled(temp))
		}
		return p.value(s.Dst).plus(p.value(s.Src))
	case *ir.Eval:
		return p.value(s.Exp)
	case *ir.CJump:
		return p.operation(s.Left, s.Right, true)
	case *ir.Check:
		return p.operation(s.Left, s.Right, true)
	case *ir.Switch:
		return plain(3).plus(p.value(s.Index)) // clamp, load from the table, jump
	case *ir.ComputedJump:
		return plain(1).plus(p.value(s.Addr))
	case *ir.Jump, *ir.Trap:
		return plain(1)
	case *ir.Return:
		return p.epilogue()
	}
	return Cost{}
}

// assign adds what it costs to put a value in a given register or stack word.
func assign(value Cost, onStack bool) Cost {
	switch {
	case onStack:
		return value.plus(stores(1))
	case value.Instructions == 0:
		return plain(1)
	}
	return value // its last instruction writes that register
}

func (p *Proc) spilled(t *ir.Temp) bool {
	i, known := p.TempIndex[t.Name]
	return known && p.Temps[i].Spilled
}

// value returns the cost of getting e into some register.
func (p *Proc) value(e ir.Exp) Cost {
	switch e := e.(type) {
	case *ir.Const:
		switch {
		case e.Value == 0:
			return Cost{} // a register is always 0
		case e.Value == int64(int32(e.Value)):
			return plain(1)
		}
		return plain(2)
	case *ir.Name:
		return plain(1)
	case *ir.Temp:
		if p.spilled(e) {
			return loads(1)
		}
	case *ir.BinOp:
		return p.operation(e.Left, e.Right, e.Op.Commutative())
	case *ir.UnOp:
		return plain(1).plus(p.value(e.Operand))
	case *ir.Mem:
		if base, offset := ir.SplitOffset(e.Addr); fitsImmediate(offset) {
			return plain(1).plus(p.value(base))
		}
		return plain(1).plus(p.value(e.Addr))
	case *ir.Select:
		compare := p.operation(e.Left, e.Right, true)
		if e.IsBoolean() {
			return compare
		}
		return compare.plus(plain(1), p.value(e.True), p.value(e.False))
	}
	return Cost{}
}

// operation returns the cost of one instruction with two operands, of which the
// second may be a small constant.
func (p *Proc) operation(left, right ir.Exp, maySwap bool) Cost {
	switch {
	case isImmediate(right):
		return plain(1).plus(p.value(left))
	case maySwap && isImmediate(left):
		return plain(1).plus(p.value(right))
	}
	return plain(1).plus(p.value(left), p.value(right))
}

func isImmediate(e ir.Exp) bool {
	c, ok := e.(*ir.Const)
	return ok && fitsImmediate(c.Value)
}

func fitsImmediate(n int64) bool { return n == int64(int16(n)) }
