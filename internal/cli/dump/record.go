package dump

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// A slot is consecutive words of an activation record that serve one purpose.
type slot struct {
	offset int64 // of its highest word, from the frame pointer
	words  int64
	kind   slotKind
	label  string
	note   string
	role   ir.Role
	temp   string // the argument or the spilled temp
}

type slotKind int

const (
	argumentSlot slotKind = iota
	variableSlot
	localsSlot // that no variable accounts for
	returnSlot
	spillSlot
	callerFPSlot
	savesSlot
	outgoingSlot
)

// A record is a procedure's activation record, with names for what it holds.
type record struct {
	*machine.Proc
	options frame.Options
	byTemp  map[string]ir.Var
	// copied marks the formals whose variables live in the frame: the temp has
	// only the value that was passed.
	copied map[string]bool
}

func newRecord(p *machine.Program, proc int) record {
	r := record{p.Procs[proc], p.Options, map[string]ir.Var{}, map[string]bool{}}
	roles := map[string]ir.Role{}
	for _, v := range slices.Backward(r.source().Vars) {
		if v.Temp != "" {
			r.byTemp[v.Temp] = ir.Var{Name: v.Temp, Role: v.Role} // unlike a variable's, a temp's name is unique
		} else {
			roles[v.Name] = v.Role
		}
	}
	for _, formal := range r.source().Formals {
		if _, named := r.byTemp[formal]; !named && len(r.source().Vars) > 0 {
			r.byTemp[formal], r.copied[formal] = ir.Var{Name: formal, Role: roles[formal]}, true
		}
	}
	return r
}

func (r record) source() *ir.Proc { return r.Func.Proc }

func (r record) size() string {
	if r.Record.None {
		return "a leaf with no frame"
	}
	return fmt.Sprintf("a frame of %d bytes", r.Record.Size())
}

func (r record) tempLabel(temp string) string {
	if r.copied[temp] {
		return r.tempName(temp) + " as passed"
	}
	return r.tempName(temp)
}

func (r record) tempName(temp string) string {
	if v, known := r.byTemp[temp]; known {
		return varLabel(v)
	}
	return ir.Quote(temp)
}

func varLabel(v ir.Var) string {
	switch v.Role {
	case ir.StaticLink:
		return "static link"
	case ir.SavedDisplay:
		return "saved display entry"
	case ir.Address:
		return "address of " + ir.Quote(v.Name)
	}
	return ir.Quote(v.Name)
}

// slots lists the record from high addresses to low, with its incoming arguments.
func (r record) slots() (slots []slot) {
	for i, formal := range slices.Backward(r.source().Formals) {
		if offset, onStack := r.options.StackArg(i); onStack {
			s := slot{offset: offset, words: 1, kind: argumentSlot, temp: formal, role: r.byTemp[formal].Role}
			if s.label = fmt.Sprintf("argument %d: %s", i+1, r.tempLabel(formal)); r.Temps[i].Spilled {
				s.note = "stays here: no register is free"
			}
			slots = append(slots, s)
		}
	}
	if r.Record.None {
		return slots
	}
	slots = append(slots, r.locals()...)
	slots = append(slots, slot{offset: r.Record.ReturnAddress(), words: 1, kind: returnSlot, label: "return address"})
	for i, temp := range r.Spills() {
		slots = append(slots, slot{r.Record.Spill(i), 1, spillSlot, r.tempLabel(temp), "spilled: no register is free", r.byTemp[temp].Role, temp})
	}
	next := r.Record.CallerFP()
	add := func(words int, kind slotKind, label, note string) {
		if words > 0 {
			slots = append(slots, slot{offset: next, words: int64(words), kind: kind, label: label, note: note})
			next -= int64(words) * ir.WordSize
		}
	}
	add(1, callerFPSlot, "caller's fp", "")
	add(r.Record.Saves, savesSlot, "saved registers", savesNotes[r.options.Saves])
	add(r.Record.Outgoing-1, outgoingSlot, "outgoing arguments", "")
	add(min(r.Record.Outgoing, 1), outgoingSlot, "callee's link word", "")
	return slots
}

var savesNotes = [...]string{
	frame.CallerSaves: "live across a call",
	frame.CalleeSaves: "its callers' values, saved on entry",
	frame.Windows:     "used if its window overflows",
	frame.Interproc:   "live across a call that overwrites them",
}

// locals lists the link word, if it is used, and then the FRAME bytes.
func (r record) locals() (slots []slot) {
	vars := slices.DeleteFunc(slices.Clone(r.source().Vars), func(v ir.Var) bool { return v.Temp != "" })
	slices.SortStableFunc(vars, func(a, b ir.Var) int { return cmp.Compare(b.Offset, a.Offset) })
	if (len(vars) == 0 || vars[0].Offset != frame.LinkOffset) && r.mentionsLinkWord() {
		slots = append(slots, slot{offset: frame.LinkOffset, words: 1, kind: variableSlot, label: "link word", note: "the procedure uses MEM(fp)"})
	}
	next := int64(-ir.WordSize)
	fillDownTo := func(offset int64) {
		if next > offset {
			slots = append(slots, slot{offset: next, words: (next - offset) / ir.WordSize, kind: localsSlot, label: "locals", note: "declared by FRAME"})
		}
		next = min(next, offset-ir.WordSize)
	}
	for _, v := range vars {
		fillDownTo(v.Offset)
		note := v.Why
		if v.Role == ir.Value && note != "" {
			note = "escapes: " + note
		}
		slots = append(slots, slot{offset: v.Offset, words: 1, kind: variableSlot, label: varLabel(v), note: note, role: v.Role})
	}
	fillDownTo(r.Record.ReturnAddress())
	return slots
}

func (r record) mentionsLinkWord() (found bool) {
	ir.Walk(&ir.Seq{Stms: r.source().Body}, func(n ir.Node) {
		if mem, ok := n.(*ir.Mem); ok && mem.Memory == "" {
			base, offset := ir.SplitOffset(mem.Addr)
			temp, isTemp := base.(*ir.Temp)
			found = found || isTemp && temp.Name == ir.FP && offset == frame.LinkOffset
		}
	})
	return found
}

// inRegisters returns the temps worth showing that are not spilled: the
// source program's variables, or all of them if a front end named none.
func (r record) inRegisters(justEntered bool) (temps []string) {
	for _, temp := range r.Temps {
		_, named := r.byTemp[temp.Name]
		if !temp.Spilled && (named || len(r.source().Vars) == 0) && (justEntered || !r.copied[temp.Name]) {
			temps = append(temps, temp.Name)
		}
	}
	return temps
}
