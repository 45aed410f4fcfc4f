package wasm

import (
	"strconv"

	"github.com/tracesched/tracesched/ir"
)

// A label is a place that can be jumped to before it has a name.
type label struct {
	name string
	same *label // it stands for that one instead
	used bool
}

func (l *label) resolve() *label {
	for ; l.same != nil; l = l.same {
		if l.same.same != nil {
			l.same = l.same.same
		}
	}
	return l
}

// A writer collects statements. Nesting makes many labels meet in one place,
// and gives a two-way branch as a br_if and a br. The writer makes no empty
// block of either, since a compiler's own graph has none.
type writer struct {
	body        []ir.Stm
	uses        []use
	labels      int
	unreachable bool
	// The label that the last statement placed, if it did, and whether control also falls into it.
	last       *label
	fallenInto bool
}

type use struct {
	name  *string
	label *label
}

func (w *writer) emit(s ir.Stm) {
	w.body, w.unreachable, w.last = append(w.body, s), ir.EndsBlock(s), nil
}

func (w *writer) refer(name *string, l *label) {
	l.used, w.uses = true, append(w.uses, use{name, l})
}

func (w *writer) place(at ir.Pos, l *label) {
	if w.last != nil {
		l.same = w.last
		return
	}
	w.labels++
	l.name, w.fallenInto = "L"+strconv.Itoa(w.labels), !w.unreachable
	w.emit(&ir.Label{Pos: at, Name: l.name})
	w.last = l
}

func (w *writer) jump(at ir.Pos, to *label) {
	if w.last != nil && w.last != to.resolve() {
		w.last.same, to.used = to, true
		if w.body, w.last = w.body[:len(w.body)-1], nil; !w.fallenInto {
			w.unreachable = true
			return
		}
	}
	j := &ir.Jump{Pos: at}
	w.refer(&j.Target, to)
	w.emit(j)
}

func (w *writer) finish() []ir.Stm {
	for _, u := range w.uses {
		*u.name = u.label.resolve().name
	}
	return w.body
}
