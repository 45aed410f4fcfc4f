package canon

import (
	"errors"
	"slices"

	"github.com/tracesched/tracesched/ir"
)

// Commute is the test of whether a statement may be lifted over an earlier
// operand. If it may not, the operand is saved in a fresh temp.
type Commute uint8

// The tests, from the boldest to the most timid.
const (
	Precise Commute = iota // compare what the statement writes with what the operand reads
	Book                   // only a CONST or a NAME commutes
	Never                  // nothing commutes
)

var commuteNames = []string{"precise", "book", "never"}

func (c Commute) String() string { return commuteNames[c] }

// ParseCommute reads what [Commute.String] gives.
func ParseCommute(text string) (Commute, error) {
	i := slices.Index(commuteNames, text)
	if i < 0 {
		return 0, errors.New("want one of precise, book, never")
	}
	return Commute(i), nil
}

// An operand with more nodes is saved unexamined, so that the work stays linear.
const maxExaminedNodes = 256

// effects knows when each kind of effect was last emitted. A time is a place in
// the output, counted from 1.
type effects struct {
	commute   Commute
	frame     int64
	dataSizes map[string]int64
	labels    map[string]bool // they hide data of the same name

	lastStm     int
	lastStore   int // a store or a call
	lastVisible int // what a trap must not pass: a call, a jump or another trap
	lastWrite   map[string]int
}

func newEffects(commute Commute, proc *ir.Proc, dataSizes map[string]int64) *effects {
	fx := &effects{commute: commute, frame: proc.Frame, dataSizes: dataSizes, labels: map[string]bool{}, lastWrite: map[string]int{}}
	ir.Walk(&ir.Seq{Stms: proc.Body}, func(n ir.Node) {
		if label, ok := n.(*ir.Label); ok {
			if _, hides := dataSizes[label.Name]; hides {
				fx.labels[label.Name] = true
			}
		}
	})
	return fx
}

func (fx *effects) record(s ir.Stm, time int) {
	fx.lastStm = max(fx.lastStm, time)
	_, visible := s.(*ir.Check)
	visible = visible || ir.EndsBlock(s)
	ir.Walk(s, func(n ir.Node) { visible = visible || fx.mayTrap(n) })
	call, result := ir.CallOf(s)
	if _, isMove := s.(*ir.Move); call != nil || isMove && result == nil {
		fx.lastStore = max(fx.lastStore, time)
	}
	if result != nil {
		fx.lastWrite[result.Name] = max(fx.lastWrite[result.Name], time)
	}
	if visible || call != nil {
		fx.lastVisible = max(fx.lastVisible, time)
	}
}

// commutes reports whether e, due at the given time, may wait until after all
// that has been emitted since.
func (fx *effects) commutes(e ir.Exp, time int) bool {
	if fx.lastStm <= time {
		return true
	}
	switch e.(type) {
	case *ir.Const, *ir.Name:
		return fx.commute != Never
	}
	budget := maxExaminedNodes
	return fx.commute == Precise && fx.unaffected(e, time, &budget)
}

func (fx *effects) unaffected(n ir.Node, time int, budget *int) bool {
	*budget--
	ok := *budget >= 0 && (fx.lastVisible <= time || !fx.mayTrap(n))
	switch n := n.(type) {
	case *ir.Temp:
		ok = ok && fx.lastWrite[n.Name] <= time
	case *ir.Mem:
		ok = ok && fx.lastStore <= time
	}
	ir.Children(n, func(child ir.Node) { ok = ok && fx.unaffected(child, time, budget) })
	return ok
}

// mayTrap reports whether n itself, apart from its operands, can trap.
func (fx *effects) mayTrap(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.BinOp:
		divisor, known := n.Right.(*ir.Const)
		return n.Op.Divides() && (!known || int32(divisor.Value) == 0)
	case *ir.Mem:
		return !fx.knownValid(n)
	}
	return false
}

// knownValid reports whether m lies at a fixed place in the frame or in a DATA.
func (fx *effects) knownValid(m *ir.Mem) bool {
	base, offset := ir.SplitOffset(m.Addr)
	var low, high int64
	switch base := base.(type) {
	case *ir.Temp:
		if base.Name == ir.FP {
			low, high = -fx.frame, ir.WordSize // the static link's word is always there
		}
	case *ir.Name:
		if !fx.labels[base.Name] {
			high = fx.dataSizes[base.Name]
		}
	}
	return m.Memory == "" && low <= offset && offset <= high-int64(m.Size)
}
