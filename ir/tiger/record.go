package tiger

import (
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

const displayName = "rt.display"

// A record is the procedure that a function becomes, and where it keeps things.
type record struct {
	*ir.Proc
	temps, labels namer
	places        map[*variable]ir.Var // its own variables, and those lifted into it
	link          ir.Var
	entry, exit   []ir.Stm
}

// planRecord places a function's variables, and writes the code that sets them up.
func (t *translator) planRecord(f *function) *record {
	r := &record{Proc: &ir.Proc{Pos: f.Pos, Name: ir.Main}, temps: namer{}, labels: namer{}, places: map[*variable]ir.Var{}}
	if f.parent != nil {
		r.Name = t.globalName(f.text)
	}
	if t.mode == frame.StaticLink && f.parent != nil {
		r.link = ir.Var{Name: "link", Role: ir.StaticLink, Temp: r.temps.fresh("link")}
		r.Formals = append(r.Formals, r.link.Temp)
		if follower := t.linkFollowers[f]; follower != nil {
			r.link.Temp, r.link.Offset, r.link.Why = "", frame.LinkOffset, "followed by "+follower.text
			r.entry = append(r.entry, move(f.Pos, own(f.Pos, r.link), temp(r.Formals[0])))
		}
		r.Vars = append(r.Vars, r.link)
	}
	for i, v := range f.variables {
		place := ir.Var{Name: v.text, Temp: r.temps.fresh(v.text), Why: whyInFrame(v, t.mode)}
		if i < len(f.params) {
			r.Formals = append(r.Formals, place.Temp)
		}
		// Even a parameter that came on the stack is copied, so that the trees suit any ArgRegs.
		if arrival := place.Temp; place.Why != "" {
			if place.Temp, place.Offset = "", r.newLocal(); i < len(f.params) {
				r.entry = append(r.entry, move(v.Pos, own(v.Pos, place), temp(arrival)))
			}
		}
		r.Vars, r.places[v] = append(r.Vars, place), place
	}
	for _, v := range t.lifted[f] {
		place := ir.Var{Name: v.text, Temp: r.temps.fresh(v.text)}
		if v.innerAssigner != nil {
			place.Role = ir.Address
		}
		r.Formals, r.Vars, r.places[v] = append(r.Formals, place.Temp), append(r.Vars, place), place
	}
	// Nothing looks up a frame that holds no variables.
	if t.mode == frame.Display && r.Frame > 0 {
		saved := ir.Var{Name: "display", Role: ir.SavedDisplay, Offset: r.newLocal(), Why: "restored on return"}
		r.Vars = append(r.Vars, saved)
		r.entry = append(r.entry, move(f.Pos, own(f.Pos, saved), displayEntry(f)), move(f.Pos, displayEntry(f), temp(ir.FP)))
		r.exit = append(r.exit, move(f.Pos, displayEntry(f), own(f.Pos, saved)))
		t.displayLength = max(t.displayLength, f.depth+1)
	}
	return r
}

func (r *record) newLocal() (offset int64) {
	r.Frame += ir.WordSize
	return -r.Frame
}

func displayEntry(f *function) ir.Exp {
	return word(f.Pos, &ir.Name{Name: displayName}, int64(f.depth)*ir.WordSize)
}

// own returns a temp or a frame word of the running procedure.
func own(at ir.Pos, place ir.Var) ir.Exp {
	if place.Temp != "" {
		return temp(place.Temp)
	}
	return word(at, temp(ir.FP), place.Offset)
}

// frameOf returns the frame pointer of the current function, or of one around it.
func (t *translator) frameOf(at ir.Pos, f *function) ir.Exp {
	switch {
	case f == t.current:
		return temp(ir.FP)
	case t.mode == frame.Display:
		return displayEntry(f)
	}
	fp := own(at, t.link)
	for between := t.current.parent; between != f; between = between.parent {
		fp = word(at, fp, frame.LinkOffset)
	}
	return fp
}

// variable returns v as the current function reaches it.
func (t *translator) variable(at ir.Pos, v *variable) ir.Exp {
	switch place, here := t.places[v]; {
	case !here:
		return word(at, t.frameOf(at, v.owner), t.records[v.owner].places[v].Offset)
	case place.Role == ir.Address:
		return word(at, temp(place.Temp), 0)
	default:
		return own(at, place)
	}
}

// withNonlocals adds to a call's arguments what the callee needs to reach outer
// variables. Lifted copies come last, since the other arguments may assign them.
func (t *translator) withNonlocals(at ir.Pos, callee *function, args []ir.Exp) []ir.Exp {
	if t.mode == frame.StaticLink {
		return append([]ir.Exp{t.frameOf(at, callee.parent)}, args...)
	}
	for _, v := range t.lifted[callee] {
		arg := t.variable(at, v)
		if v.innerAssigner != nil {
			arg = arg.(*ir.Mem).Addr
		}
		args = append(args, arg)
	}
	return args
}
