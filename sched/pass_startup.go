package sched

import (
	"fmt"

	"github.com/tracesched/tracesched/sched/internal/funcorder"
)

var startupOrders = map[string]func(runs [][]int, funcs int) []int{"first-touch": funcorder.FirstTouch, "bp": funcorder.Balanced}

// orderForStartup orders the functions of each section by when the training runs first ran them.
func orderForStartup(st *passState) error {
	name := st.Params.Text("funcs")
	if st.Timeline == nil || st.Timeline.FirstTouches == nil {
		return fmt.Errorf("+funcs=%s needs the order of a run, which a saved, sampled or stale profile lacks", name)
	}
	order := startupOrders[name](st.Timeline.FirstTouches, len(st.Program.Funcs))
	st.layout = arrangeFuncs(st.layout, order, len(order))
	return nil
}
