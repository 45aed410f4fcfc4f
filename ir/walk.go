package ir

// Children calls visit on each node directly below n, in the order of evaluation.
func Children(n Node, visit func(Node)) {
	switch n := n.(type) {
	case *BinOp:
		visit(n.Left)
		visit(n.Right)
	case *UnOp:
		visit(n.Operand)
	case *Mem:
		visit(n.Addr)
	case *Call:
		visit(n.Func)
		for _, arg := range n.Args {
			visit(arg)
		}
	case *ESeq:
		visit(n.Stm)
		visit(n.Exp)
	case *Select:
		visit(n.Left)
		visit(n.Right)
		visit(n.True)
		visit(n.False)
	case *Move:
		visit(n.Dst)
		visit(n.Src)
	case *Eval:
		visit(n.Exp)
	case *Seq:
		for _, s := range n.Stms {
			visit(s)
		}
	case *CJump:
		visit(n.Left)
		visit(n.Right)
	case *ComputedJump:
		visit(n.Addr)
	case *Switch:
		visit(n.Index)
	case *Check:
		visit(n.Left)
		visit(n.Right)
	}
}

// Walk calls visit on n and on every node below it, parents first.
func Walk(n Node, visit func(Node)) {
	visit(n)
	Children(n, func(child Node) { Walk(child, visit) })
}

// Targets returns the labels that s itself may go to, with any repeats: the
// false label before the true one, and a switch's default before its cases.
func Targets(s Stm) []string {
	switch s := s.(type) {
	case *Jump:
		return []string{s.Target}
	case *CJump:
		return []string{s.False, s.True}
	case *ComputedJump:
		return s.Targets
	case *Switch:
		return append([]string{s.Default}, s.Cases...)
	}
	return nil
}

// EndsBlock reports whether control never passes from s to the next statement.
func EndsBlock(s Stm) bool {
	switch s.(type) {
	case *Jump, *CJump, *ComputedJump, *Switch, *Return, *Trap:
		return true
	}
	return false
}

// CallOf returns the call that a canonical statement makes, or nil, and the
// temp that takes the statement's value, or nil.
func CallOf(s Stm) (call *Call, result *Temp) {
	switch s := s.(type) {
	case *Eval:
		call, _ = s.Exp.(*Call)
	case *Move:
		call, _ = s.Src.(*Call)
		result, _ = s.Dst.(*Temp)
	}
	return call, result
}

// SplitOffset writes an address as base plus offset. The offset is 0 unless
// addr adds or subtracts a constant.
func SplitOffset(addr Exp) (base Exp, offset int64) {
	if sum, ok := addr.(*BinOp); ok {
		if c, ok := sum.Right.(*Const); ok && sum.Op == Plus {
			return sum.Left, c.Value
		} else if ok && sum.Op == Minus {
			return sum.Left, -c.Value
		}
		if c, ok := sum.Left.(*Const); ok && sum.Op == Plus {
			return sum.Right, c.Value
		}
	}
	return addr, 0
}
