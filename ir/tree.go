// Package ir defines the trees of Appel's "Modern Compiler Implementation",
// with procedures and data around them, and their text form.
//
// Values are 64-bit words that wrap. Operands evaluate from left to right: the
// address before the value of a store, the function before its arguments.
// Temps belong to one activation and start at 0; labels belong to their
// procedure. Passes treat trees as immutable, so trees may share nodes.
package ir

// Temps with a fixed meaning.
const (
	FP = "fp" // the frame pointer; read-only
	RV = "rv" // what the procedure returns
)

// A Node is a [Stm] or an [Exp].
type Node interface{ Position() Pos }

// A Stm is a statement.
type Stm interface {
	Node
	isStm()
}

// An Exp is an expression.
type Exp interface {
	Node
	isExp()
}

// Expressions.
type (
	// Const is a word.
	Const struct {
		Pos
		Value int64
	}
	// Name is the address of data, a memory, a procedure or a label. As a
	// callee it prefers a procedure; anywhere else, a label.
	Name struct {
		Pos
		Name string
	}
	// Temp is a variable of the activation.
	Temp struct {
		Pos
		Name string
	}
	// BinOp applies a binary operator.
	BinOp struct {
		Pos
		Op          Op
		Left, Right Exp
	}
	// UnOp applies a unary operator.
	UnOp struct {
		Pos
		Op      Op
		Operand Exp
	}
	// Mem is Size bytes of memory, little-endian and of any alignment.
	Mem struct {
		Pos
		Addr   Exp
		Size   int  // 1, 2, 4 or 8
		Signed bool // a load extends the sign, not zeros
		// Memory, if set, names a separate [Memory]. The address in it is the
		// low 32 bits of Addr, unsigned, plus Offset.
		Memory string
		Offset uint32
	}
	// Call calls a procedure or a built-in.
	Call struct {
		Pos
		Func Exp
		Args []Exp
	}
	// ESeq runs Stm, then gives Exp. A jump may leave it, but not enter it.
	ESeq struct {
		Pos
		Stm Stm
		Exp Exp
	}
	// Select evaluates all four operands, and gives True or False with no branch.
	Select struct {
		Pos
		Rel                      Rel
		Left, Right, True, False Exp
	}
)

// Statements.
type (
	// Move assigns to a Temp, a Mem, or an ESeq that ends in one.
	Move struct {
		Pos
		Dst, Src Exp
	}
	// Eval evaluates an expression and drops its value. It is written EXP.
	Eval struct {
		Pos
		Exp Exp
	}
	// Seq runs statements in order.
	Seq struct {
		Pos
		Stms []Stm
	}
	// Label names its place.
	Label struct {
		Pos
		Name string
	}
	// Jump goes to a label.
	Jump struct {
		Pos
		Target string
	}
	// CJump goes to True if the relation holds, else to False.
	CJump struct {
		Pos
		Rel         Rel
		Left, Right Exp
		True, False string
	}
	// ComputedJump goes to the label whose address Addr gives, which must be one of Targets.
	ComputedJump struct {
		Pos
		Addr    Exp
		Targets []string
	}
	// Switch goes to Cases[Index], or to Default if there is no such case.
	Switch struct {
		Pos
		Index   Exp
		Default string
		Cases   []string
	}
	// Return goes to the procedure's end.
	Return struct{ Pos }
	// Check traps unless the relation holds. It makes no edge.
	Check struct {
		Pos
		Rel         Rel
		Left, Right Exp
		Cause       string
	}
	// Trap stops the program.
	Trap struct {
		Pos
		Cause string
	}
	// Comment is one line for the reader of a dump. The parser makes none.
	Comment struct {
		Pos
		Text string
	}
)

func (*Const) isExp()  {}
func (*Name) isExp()   {}
func (*Temp) isExp()   {}
func (*BinOp) isExp()  {}
func (*UnOp) isExp()   {}
func (*Mem) isExp()    {}
func (*Call) isExp()   {}
func (*ESeq) isExp()   {}
func (*Select) isExp() {}

func (*Move) isStm()         {}
func (*Eval) isStm()         {}
func (*Seq) isStm()          {}
func (*Label) isStm()        {}
func (*Jump) isStm()         {}
func (*CJump) isStm()        {}
func (*ComputedJump) isStm() {}
func (*Switch) isStm()       {}
func (*Return) isStm()       {}
func (*Check) isStm()        {}
func (*Trap) isStm()         {}
func (*Comment) isStm()      {}

// IsBoolean reports whether s gives 1 if its relation holds, and else 0.
func (s *Select) IsBoolean() bool {
	yes, yesKnown := s.True.(*Const)
	no, noKnown := s.False.(*Const)
	return yesKnown && noKnown && yes.Value == 1 && no.Value == 0
}
