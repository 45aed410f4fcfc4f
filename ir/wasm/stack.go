package wasm

import (
	"strconv"

	"github.com/tracesched/tracesched/ir"
)

// An operand is a value on the stack whose tree has not been emitted yet. It is
// spilled, into the temp for its height, only when a statement would change it
// or overtake its trap. An operand reads no such temp below its own.
type operand struct {
	exp     ir.Exp
	nodes   int
	ordered bool // it reads memory or may trap
}

// These keep the work for each instruction constant.
const (
	maxPending = 32 // operands below that many are always spilled
	maxNodes   = 64
)

// temps hands out one node for each temp, so that a pointer identifies it.
type temps struct {
	prefix string
	nodes  map[int]*ir.Temp
}

func (t temps) at(i int) *ir.Temp {
	if t.nodes[i] == nil {
		t.nodes[i] = &ir.Temp{Name: t.prefix + strconv.Itoa(i)}
	}
	return t.nodes[i]
}

func leaf(e ir.Exp) operand { return operand{exp: e, nodes: 1} }

// over makes an operand of a tree whose children are the given operands.
func over(e ir.Exp, children ...operand) operand {
	o := leaf(e)
	for _, child := range children {
		o.nodes, o.ordered = o.nodes+child.nodes, o.ordered || child.ordered
	}
	return o
}

func (o operand) inOrder() operand {
	o.ordered = true
	return o
}

func (o operand) reads(t *ir.Temp) (found bool) {
	ir.Walk(o.exp, func(n ir.Node) { found = found || n == ir.Node(t) })
	return found
}

func (f *translator) push(o operand) {
	if f.stack = append(f.stack, o); len(f.stack) > maxPending {
		f.spill(len(f.stack) - 1 - maxPending)
	}
	if o.nodes > maxNodes {
		f.spill(len(f.stack) - 1)
	}
}

func (f *translator) pop() operand {
	o := f.stack[len(f.stack)-1]
	f.stack = f.stack[:len(f.stack)-1]
	return o
}

// popTrees removes the top n operands, and returns them from the bottom up.
func (f *translator) popTrees(n int) []ir.Exp {
	trees := make([]ir.Exp, n)
	for i := range trees {
		trees[n-1-i] = f.pop().exp
	}
	return trees
}

func (f *translator) firstPending() int { return max(0, len(f.stack)-1-maxPending) }

// spillBelow spills the operands under a height that must not wait.
func (f *translator) spillBelow(height int, must func(operand) bool) {
	for i := f.firstPending(); i < height; i++ {
		if must(f.stack[i]) {
			f.spill(i)
		}
	}
}

func (f *translator) spill(height int) {
	if slot := f.slots.at(height); f.stack[height].exp != ir.Exp(slot) {
		f.assign(slot, f.stack[height], height)
		f.stack[height] = leaf(slot)
	}
}

// assign sets a temp to a value that stands, or stood, at that height.
func (f *translator) assign(t *ir.Temp, value operand, height int) {
	f.spillBelow(height, func(o operand) bool { return value.ordered && o.ordered || o.reads(t) })
	f.emit(&ir.Move{Pos: f.pos, Dst: t, Src: value.exp})
}

// effect emits a statement that changes memory, may trap, or branches.
func (f *translator) effect(s ir.Stm) {
	f.spillOrdered()
	f.emit(s)
}

func (f *translator) spillOrdered() {
	f.spillBelow(len(f.stack), func(o operand) bool { return o.ordered })
}

// simplify makes the top n operands temps or constants, which may be used twice.
func (f *translator) simplify(n int) {
	for i := len(f.stack) - n; i < len(f.stack); i++ {
		if f.stack[i].nodes > 1 || f.stack[i].ordered {
			f.spill(i)
		}
	}
}

// peek returns the tree that lies depth operands below the top.
func (f *translator) peek(depth int) ir.Exp { return f.stack[len(f.stack)-1-depth].exp }

// resetStack leaves the stack at a height with n more operands in their slots.
func (f *translator) resetStack(height, n int) {
	for f.stack = f.stack[:height]; n > 0; n-- {
		f.push(leaf(f.slots.at(len(f.stack))))
	}
}
