package emit

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/linker"
)

// Linker writes an order of whole functions, for lld or GNU ld. It carries so little that no search keeps to it.
var Linker = &Emitter{
	Needs: "a recording, or a binary with -profile, that has symbols",
	Outputs: []Output{
		symbolOrder,
		{Flag: "linker-script", Usage: "write the order of functions, for the -T of GNU ld or lld, to `FILE`"},
	},
	Write: func(in Input, _ []bool) (files [][]byte, warnings []string, err error) {
		order, err := linker.New(in.Funcs, in.Layout, in.Train)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(in.Layout.Orders(in.Program), func(blocks []int) bool { return !slices.IsSorted(blocks) }) || in.Program.HasCopies() {
			warnings = []string{"a linker moves only whole functions, so the layout of their blocks is lost"}
		}
		return [][]byte{order.Symbols(), order.Script()}, warnings, nil
	},
}

// CanWrite reports whether the emitter has anything to write for some functions.
func (e *Emitter) CanWrite(funcs []*cfg.Graph) bool {
	return e.Takes == nil || slices.ContainsFunc(funcs, e.Takes)
}
