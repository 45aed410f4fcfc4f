package tiger

import (
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/ir"
)

func constant(n int64) ir.Exp  { return &ir.Const{Value: n} }
func temp(name string) ir.Exp  { return &ir.Temp{Name: name} }
func label(name string) ir.Stm { return &ir.Label{Name: name} }

// word returns the word at an offset from an address.
func word(at ir.Pos, base ir.Exp, offset int64) ir.Exp {
	if offset != 0 {
		base = &ir.BinOp{Pos: at, Op: ir.Plus, Left: base, Right: constant(offset)}
	}
	return &ir.Mem{Pos: at, Addr: base, Size: ir.WordSize}
}

func move(at ir.Pos, dst, src ir.Exp) ir.Stm { return &ir.Move{Pos: at, Dst: dst, Src: src} }
func jump(at ir.Pos, target string) ir.Stm   { return &ir.Jump{Pos: at, Target: target} }

func call(at ir.Pos, proc string, args ...ir.Exp) ir.Exp {
	return &ir.Call{Pos: at, Func: &ir.Name{Pos: at, Name: proc}, Args: args}
}

func seq(stms ...ir.Stm) ir.Stm {
	if len(stms) == 1 {
		return stms[0]
	}
	if len(stms) == 0 {
		return &ir.Eval{Exp: constant(0)}
	}
	return &ir.Seq{Stms: stms}
}

func eseq(stms []ir.Stm, e ir.Exp) ir.Exp {
	if len(stms) == 0 {
		return e
	}
	return &ir.ESeq{Stm: seq(stms...), Exp: e}
}

// A namer gives a name as it is the first time, and then with .2, .3 and so on,
// which no Tiger name can hold.
type namer map[string]int

func (n namer) fresh(name string) string {
	if strings.EqualFold(name, ir.FP) || strings.EqualFold(name, ir.RV) {
		n[name] = max(n[name], 1)
	}
	if n[name]++; n[name] > 1 {
		return name + "." + strconv.Itoa(n[name])
	}
	return name
}
