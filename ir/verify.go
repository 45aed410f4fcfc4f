package ir

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Verify reports why p cannot run, as up to ten joined [*Error] values.
func Verify(p *Program) error { return verify(p, true) }

// VerifyFragment is [Verify] for a program that is only to be transformed and
// printed: it needs no main, and a fragment may use names and labels that
// nothing defines.
func VerifyFragment(p *Program) error { return verify(p, false) }

const (
	maxErrors = 10
	noTargets = "a computed JUMP must list the labels that it may go to"
)

type globalKind uint8

const (
	undefined globalKind = iota
	procGlobal
	dataGlobal
	memoryGlobal
)

type verifier struct {
	file    string
	toRun   bool
	globals map[string]globalKind
	errs    []*Error

	// Of the current procedure:
	open   bool              // undefined names are allowed
	labels map[string]*scope // the innermost ESEQ around each label
	jumps  []placedJump
	names  []*Name // other than callees
	clock  int     // counts the nodes visited
}

// A scope is an ESEQ or a whole body, as the range of the clock while it is visited.
type scope struct{ from, to int }

type placedJump struct {
	stm   Stm
	clock int
}

func verify(p *Program, toRun bool) error {
	v := &verifier{file: p.File, toRun: toRun, globals: map[string]globalKind{}}
	for _, d := range p.Data {
		v.define(d.Pos, d.Name, dataGlobal)
	}
	for _, m := range p.Memories {
		v.define(m.Pos, m.Name, memoryGlobal)
		v.memory(m)
	}
	for _, proc := range p.Procs {
		if proc.Fragment && slices.ContainsFunc(p.Procs, func(other *Proc) bool { return other.Name == Main && !other.Fragment }) {
			v.fail(proc.Pos, "this stands outside any PROC, but there is a PROC main")
		} else {
			v.define(proc.Pos, proc.Name, procGlobal)
		}
	}
	for _, d := range p.Data {
		v.data(d)
	}
	for _, proc := range p.Procs {
		v.proc(proc)
	}
	if toRun && v.globals[Main] != procGlobal {
		v.fail(Pos{}, "there is no procedure main")
	} else if len(v.globals) == 0 {
		v.fail(Pos{}, "the file holds no program")
	}
	slices.SortStableFunc(v.errs, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Col, b.Pos.Col))
	})
	errs := make([]error, len(v.errs))
	for i, err := range v.errs {
		errs[i] = err
	}
	return errors.Join(errs...)
}

func (v *verifier) fail(pos Pos, cause string) {
	if len(v.errs) < maxErrors {
		v.errs = append(v.errs, &Error{v.file, pos, cause})
	}
}

func (v *verifier) define(pos Pos, name string, kind globalKind) {
	if v.globals[name] != undefined {
		v.fail(pos, Quote(name)+" is defined twice")
	}
	v.globals[name] = kind
}

func (v *verifier) isGlobal(name string) bool {
	_, builtin := Builtin(name)
	return builtin || v.globals[name] != undefined
}

func (v *verifier) data(d *Data) {
	if d.Size < int64(len(d.Bytes)) || d.Size > MaxDataBytes {
		v.fail(d.Pos, fmt.Sprintf("the size of %s must be from %d to %d bytes", Quote(d.Name), len(d.Bytes), int64(MaxDataBytes)))
	}
	for _, ref := range d.Refs {
		if !v.isGlobal(ref.Name) {
			v.fail(d.Pos, "undefined name "+Quote(ref.Name))
		}
		if ref.Offset < 0 || ref.Offset > len(d.Bytes)-WordSize {
			v.fail(d.Pos, "the word for "+Quote(ref.Name)+" lies outside the initial bytes")
		}
	}
}

func (v *verifier) memory(m *Memory) {
	if m.Size < 0 || m.Size > m.Max || m.Max > MaxDataBytes {
		v.fail(m.Pos, fmt.Sprintf("memory %s needs 0 <= size <= maximum <= %d", Quote(m.Name), int64(MaxDataBytes)))
	}
	for _, s := range m.Segments {
		if s.Offset < 0 || s.Offset > m.Size-int64(len(s.Bytes)) {
			v.fail(m.Pos, fmt.Sprintf("the initial bytes at %d lie outside memory %s", s.Offset, Quote(m.Name)))
		}
	}
}

func (v *verifier) proc(p *Proc) {
	if p.Frame < 0 || p.Frame > MaxFrameBytes {
		v.fail(p.Pos, fmt.Sprintf("FRAME must be from 0 to %d bytes", MaxFrameBytes))
	}
	if v.toRun && p.Name == Main && len(p.Formals) > 0 {
		v.fail(p.Pos, "main must take no arguments")
	}
	formals := map[string]bool{FP: true}
	for _, formal := range p.Formals {
		if formals[formal] {
			v.fail(p.Pos, "formal "+Quote(formal)+" is fp, or is given twice")
		}
		formals[formal] = true
	}
	v.open, v.labels, v.jumps, v.names = p.Fragment && !v.toRun, map[string]*scope{}, v.jumps[:0], v.names[:0]
	body := &scope{0, math.MaxInt}
	for _, s := range p.Body {
		v.node(s, body)
	}
	for _, jump := range v.jumps {
		v.targets(jump)
	}
	for _, name := range v.names {
		if v.labels[name.Name] == nil && !v.isGlobal(name.Name) && !v.open {
			v.fail(name.Pos, "undefined name "+Quote(name.Name))
		}
	}
}

func (v *verifier) targets(jump placedJump) {
	targets := Targets(jump.stm)
	if len(targets) == 0 {
		v.fail(jump.stm.Position(), noTargets)
	}
	for _, target := range targets {
		switch in := v.labels[target]; {
		case in == nil && !v.open:
			v.fail(jump.stm.Position(), "undefined label "+Quote(target))
		case in != nil && (jump.clock < in.from || jump.clock > in.to):
			v.fail(jump.stm.Position(), "the jump to "+Quote(target)+" enters an ESEQ from outside")
		}
	}
}

func (v *verifier) node(n Node, in *scope) {
	v.clock++
	switch n := n.(type) {
	case nil:
		v.fail(Pos{}, "a tree has a nil node")
	case *Name:
		v.names = append(v.names, n)
	case *Label:
		if v.labels[n.Name] != nil {
			v.fail(n.Pos, "label "+Quote(n.Name)+" is defined twice")
		}
		v.labels[n.Name] = in
	case *Seq:
		n.Each(func(s Stm) { v.node(s, in) })
		return
	case *BinOp:
		if n.Op.Unary() {
			v.fail(n.Pos, "BINOP needs a binary operator")
		}
	case *UnOp:
		if !n.Op.Unary() || n.Op >= opCount {
			v.fail(n.Pos, "UNOP needs a unary operator")
		}
	case *Jump, *CJump, *ComputedJump, *Switch:
		v.jumps = append(v.jumps, placedJump{n.(Stm), v.clock})
	case *Move:
		v.destination(n.Dst)
	case *Mem:
		v.mem(n)
	case *ESeq:
		inner := &scope{from: v.clock}
		v.node(n.Stm, inner)
		v.node(n.Exp, inner)
		inner.to = v.clock
		return
	case *Call:
		if callee, direct := n.Func.(*Name); direct {
			v.callee(callee)
			for _, arg := range n.Args {
				v.node(arg, in)
			}
			return
		}
	}
	Children(n, func(child Node) { v.node(child, in) })
}

func (v *verifier) callee(n *Name) {
	switch kind := v.globals[n.Name]; {
	case kind == dataGlobal || kind == memoryGlobal:
		v.fail(n.Pos, Quote(n.Name)+" is called, but is not a procedure")
	case !v.isGlobal(n.Name) && !v.open:
		v.fail(n.Pos, "undefined procedure "+Quote(n.Name))
	}
}

func (v *verifier) mem(m *Mem) {
	if !slices.Contains([]int{1, 2, 4, 8}, m.Size) {
		v.fail(m.Pos, "the size of a MEM must be 1, 2, 4 or 8")
	}
	if (m.Memory != "" || m.Offset != 0) && v.globals[m.Memory] != memoryGlobal {
		v.fail(m.Pos, "undefined memory "+Quote(m.Memory))
	}
}

func (v *verifier) destination(dst Exp) {
	switch dst := dst.(type) {
	case nil, *Mem:
	case *Temp:
		if dst.Name == FP {
			v.fail(dst.Pos, "fp is read-only")
		}
	case *ESeq:
		v.destination(dst.Exp)
	default:
		v.fail(dst.Position(), "MOVE needs a TEMP, a MEM, or an ESEQ that ends in one")
	}
}
