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
	seq, isSeq := n.(*Seq)
	if !isSeq {
		Children(n, func(child Node) { Walk(child, visit) })
		return
	}
	seq.each(func(inner *Seq) { visit(inner) }, func(s Stm) { Walk(s, visit) })
}

// Each calls visit on the statements of seq in order, with inner SEQs flattened.
// The book's SEQs nest as deep as a procedure is long, and the collector pays
// dearly for so deep a Go stack, so Each keeps its own.
func (seq *Seq) Each(visit func(Stm)) { seq.each(func(*Seq) {}, visit) }

func (seq *Seq) each(enter func(*Seq), visit func(Stm)) {
	for waiting := [][]Stm{seq.Stms}; len(waiting) > 0; {
		stms := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		for len(stms) > 0 {
			s := stms[0]
			stms = stms[1:]
			inner, isSeq := s.(*Seq)
			if !isSeq {
				visit(s)
				continue
			}
			if len(stms) > 0 {
				waiting = append(waiting, stms)
			}
			enter(inner)
			stms = inner.Stms
		}
	}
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
