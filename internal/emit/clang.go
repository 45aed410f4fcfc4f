package emit

import "github.com/tracesched/tracesched/internal/emit/clang"

var symbolOrder = Output{Flag: "symbol-order", Usage: "write the order of functions, for lld's --symbol-ordering-file=, to `FILE`"}

// Clang writes the lists with which clang and lld build the program again.
var Clang = &Emitter{
	Takes: clang.Knows, Needs: "an ELF binary, built by clang with -fbasic-block-address-map, or a recording of one; for other code it writes only -symbol-order and -linker-script",
	Copyable: clang.Copyable, CopiesPathsOnly: true, Arrange: clang.AsLinked,
	Outputs: []Output{
		clang.Blocks:    {Flag: "o", Usage: "write the block list, for clang's -fbasic-block-sections=list=, to `FILE`"},
		clang.Pieces:    symbolOrder,
		clang.Addresses: {Flag: "padding", Usage: "write assembly to link in, which carries the layout's alignment, to `FILE`", Needs: "symbol-order"},
	},
	Write: func(in Input, wanted []bool) ([][]byte, []string, error) {
		reach := clang.Addresses
		for reach > clang.Blocks && !wanted[reach] {
			reach--
		}
		e, err := clang.New(clang.Funcs(in.Program.Funcs, in.Funcs), in.Layout, in.Train, reach)
		if err != nil {
			return nil, nil, err
		}
		return [][]byte{e.BlockList, e.SymbolOrder, e.Padding}, e.Warnings, nil
	},
}
