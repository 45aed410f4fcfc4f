package dump

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"

	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

// How much of a deep stack, and of a long run of locals, is drawn.
const (
	outerFrames = 4
	innerFrames = 8
	localWords  = 16
)

type stack struct {
	*interp.Snapshot
	program *machine.Program
}

// WriteStack draws the stack at the nth entry to its innermost procedure, with main at the top.
// That procedure has done its prologue, and none of its statements. Temps show their latest values, even if dead.
func WriteStack(w io.Writer, p *machine.Program, snapshot *interp.Snapshot, n int64) error {
	out, s := bufio.NewWriter(w), stack{snapshot, p}
	depth := len(s.Frames)
	fmt.Fprintf(out, "The stack at entry %d to %s, outermost frame first:\n", n, s.procName(depth-1))
	for i := 0; i < depth; i++ {
		if hidden := depth - outerFrames - innerFrames; i == outerFrames && hidden > 1 {
			fmt.Fprintf(out, "\n... %d frames, #%d to #%d, are not drawn ...\n", hidden, i+1, i+hidden)
			i += hidden
		}
		s.writeFrame(out, i)
	}
	s.writeDisplay(out)
	return out.Flush()
}

func (s stack) procName(i int) string { return ir.Quote(s.program.Linear.Procs[s.Frames[i].Proc].Name) }

func (s stack) frameName(i int) string { return fmt.Sprintf("#%d %s", i+1, s.procName(i)) }

func (s stack) innermost(i int) bool { return i == len(s.Frames)-1 }

func (s stack) writeFrame(w io.Writer, i int) {
	f := s.Frames[i]
	r := newRecord(s.program, f.Proc)
	fmt.Fprintf(w, "\n%s: %s", s.frameName(i), r.size())
	if !r.Record.None {
		fmt.Fprintf(w, ", fp = %#x", f.FP)
	}
	if s.innermost(i) {
		fmt.Fprint(w, ", just entered")
	} else if f.Pos != (ir.Pos{}) {
		fmt.Fprint(w, ", calling at ", f.Pos.In(s.program.Linear.File))
	}
	fmt.Fprintln(w)
	var rows []row
	for _, slot := range r.slots() {
		rows = append(rows, s.rows(i, r, slot)...)
	}
	writeBox(w, rows)
	var temps []string
	for _, temp := range r.inRegisters(s.innermost(i)) {
		if _, assigned := f.Temps[temp]; assigned {
			temps = append(temps, s.temp(i, r, temp))
		}
	}
	writeList(w, "temps", temps)
}

// rows draws a slot of frame i with what it holds.
func (s stack) rows(i int, r record, at slot) (rows []row) {
	f, drawn := s.Frames[i], at.row()
	switch at.kind {
	case argumentSlot, spillSlot:
		if temp := r.Temps[r.TempIndex[at.temp]]; temp.Spilled { // the interpreter keeps its value with the other temps
			value, assigned := f.Temps[at.temp]
			drawn.text += s.holding(value, assigned, at.role)
		} else {
			value, _ := s.Word(f.FP + at.offset)
			drawn.text += s.holding(value, true, at.role)
		}
		drawn.note = ""
		if at.kind == spillSlot {
			drawn.note = "spilled"
		}
	case variableSlot:
		value, _ := s.Word(f.FP + at.offset)
		drawn.text, drawn.note = drawn.text+s.holding(value, !s.innermost(i), at.role), ""
	case localsSlot:
		for ; at.words > 0 && len(rows) < localWords; at.offset, at.words = at.offset-ir.WordSize, at.words-1 {
			value, _ := s.Word(f.FP + at.offset)
			rows = append(rows, row{place: place(at.offset), text: "local" + s.holding(value, true, ir.Value)})
		}
		if at.words == 0 {
			return rows
		}
		at.label, at.note = "more locals", ""
		drawn = at.row()
	case returnSlot, callerFPSlot:
		if s.program.Options.Saves == frame.Windows {
			drawn.note = "kept with the register window"
		}
		if i == 0 {
			drawn.text += ": none"
		} else {
			drawn.text += " -> " + s.frameName(i-1)
		}
	case savesSlot:
		if s.program.Options.Saves == frame.CallerSaves || s.program.Options.Saves == frame.Interproc {
			return s.saved(i, r, at)
		}
	case outgoingSlot:
		if !s.innermost(i) {
			return nil // they are drawn with the callee
		}
	}
	return append(rows, drawn)
}

// saved draws what frame i has saved for the call under way.
func (s stack) saved(i int, r record, at slot) (rows []row) {
	if !s.innermost(i) {
		for _, temp := range r.Saved(s.Frames[i].Call) {
			rows = append(rows, row{place(at.offset), s.temp(i, r, temp), "saved across the call"})
			at.offset, at.words = at.offset-ir.WordSize, at.words-1
		}
	}
	if at.words > 0 {
		at.note = "not in use"
		rows = append(rows, at.row())
	}
	return rows
}

func (s stack) temp(i int, r record, name string) string {
	return r.tempLabel(name) + s.holding(s.Frames[i].Temps[name], true, r.byTemp[name].Role)
}

// holding returns the text that follows the name of something that holds value.
func (s stack) holding(value int64, set bool, role ir.Role) string {
	if !set {
		return ": not set yet"
	}
	target := s.pointee(value)
	switch _, inMemory := s.Word(value); {
	case role != ir.Value && target != "":
		return " -> " + target
	case target != "":
		return fmt.Sprintf(" = %#x (%s)", value, target)
	case inMemory:
		return fmt.Sprintf(" = %#x", value)
	}
	return " = " + strconv.FormatInt(value, 10)
}

// pointee names the frame that addr points to, or the place among its locals.
func (s stack) pointee(addr int64) string {
	i := sort.Search(len(s.Frames), func(i int) bool { return s.Frames[i].FP < addr }) - 1
	switch {
	case i < 0:
	case addr == s.Frames[i].FP:
		return s.frameName(i)
	case addr >= s.Frames[i].FP-s.program.Procs[s.Frames[i].Proc].Record.Locals:
		return place(addr-s.Frames[i].FP) + " of " + s.frameName(i)
	}
	return ""
}

func (s stack) writeDisplay(w io.Writer) {
	source := s.program.Linear
	i := slices.IndexFunc(source.Data, func(d *ir.Data) bool { return d.Name == source.Display })
	if source.Display == "" || i < 0 {
		return
	}
	var rows []row
	for depth := range source.Data[i].Size / ir.WordSize {
		text := "empty"
		if value, _ := s.Word(s.Address(source.Display) + depth*ir.WordSize); value != 0 {
			text = s.holding(value, true, ir.SavedDisplay)[1:]
		}
		rows = append(rows, row{place: fmt.Sprint("depth ", depth), text: text})
	}
	fmt.Fprintln(w, "\nThe display:")
	writeBox(w, rows)
}
