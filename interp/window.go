package interp

import (
	"math"
	"unsafe"

	"github.com/tracesched/tracesched/ir"
)

// A window points at an activation's first register. The generator keeps
// register numbers inside the window, and a call checks that the window fits.
type window struct{ first unsafe.Pointer }

func (w window) at(i int32) *int64     { return (*int64)(unsafe.Add(w.first, int(i)*8)) }
func (w window) get(i int32) int64     { return *w.at(i) }
func (w window) float(i int32) float64 { return math.Float64frombits(uint64(*w.at(i))) }

func (in *instr) skip(bytes int32) *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), bytes)) }

func flag(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func floatWord(x float64) int64 {
	if math.IsNaN(x) {
		return ir.NaN
	}
	return int64(math.Float64bits(x))
}
