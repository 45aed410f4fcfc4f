package canon

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
)

// Schedule returns the body of each function as the layout orders it, with the
// jumps fixed up: one to the next block goes, and each CJUMP is followed by its
// false label. Comments mark each trace and each fix-up. The layout must pass
// [cfg.Layout.Check]; train, which may be nil, is as for [cfg.Graph.Ending].
func Schedule(funcs []*Func, layout cfg.Layout, train cfg.Profile) [][]ir.Stm {
	writers := make([]traceWriter, len(funcs))
	for i, f := range funcs {
		writers[i] = traceWriter{Func: f, labels: newNamer(f.Statements(), nil), train: train.Of(i)}
	}
	for i, slot := range layout {
		next := cfg.None
		if i+1 < len(layout) && layout[i+1].Func == slot.Func && layout[i+1].Section == slot.Section {
			next = layout[i+1].Block
		}
		writers[slot.Func].block(slot, next)
	}
	bodies := make([][]ir.Stm, len(funcs))
	for i, w := range writers {
		bodies[i] = w.out
		if _, returns := w.out[len(w.out)-1].(*ir.Return); returns {
			bodies[i] = w.out[:len(w.out)-1]
		}
	}
	return bodies
}

type traceWriter struct {
	*Func
	labels   *namer
	train    *cfg.Counts
	out      []ir.Stm
	previous cfg.Slot
}

func (w *traceWriter) comment(text string) { w.out = append(w.out, &ir.Comment{Text: text}) }

func (w *traceWriter) block(slot cfg.Slot, next int) {
	if slot.Section != w.previous.Section {
		w.comment(fmt.Sprintf("section %d", slot.Section))
	}
	if w.out == nil || slot.Trace != w.previous.Trace || slot.Section != w.previous.Section {
		w.comment(fmt.Sprintf("trace %d", slot.Trace))
	}
	w.previous = slot
	b := w.Blocks[slot.Block]
	w.out = append(append(w.out, &ir.Label{Name: b.Label}), b.Body...)
	switch end := b.End.(type) {
	case *ir.Jump:
		if w.isBlock(end.Target, next) {
			w.comment("dropped: " + ir.Format(end))
			return
		}
	case *ir.CJump:
		w.branch(end, slot.Block, next)
		return
	}
	w.out = append(w.out, b.End)
}

func (w *traceWriter) isBlock(label string, b int) bool {
	return b != cfg.None && w.Blocks[b].Label == label
}

func (w *traceWriter) branch(original *ir.CJump, b, next int) {
	branch := *original
	negate := w.isBlock(branch.True, next)
	if w.Graph.Conditional(b) { // not so if a target lies outside a fragment
		negate = w.Graph.Ending(b, next, w.train).Branch == w.Graph.Out(b)[0]
	}
	if negate {
		w.comment("negated: was " + branch.Rel.String())
		branch.Rel, branch.True, branch.False = branch.Rel.Not(), branch.False, branch.True
	}
	w.out = append(w.out, &branch)
	if !w.isBlock(branch.False, next) {
		jump := &ir.Jump{Pos: branch.Pos, Target: branch.False}
		branch.False = w.labels.fresh("L")
		w.out = append(w.out, &ir.Label{Name: branch.False})
		w.comment("added: neither target comes next")
		w.out = append(w.out, jump)
	}
}
