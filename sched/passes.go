package sched

// passes lead from a program to its layout, in this order. To add one, write its
// function in a file pass_NAME.go, and give it a row. The row's parameters then
// reach every scheduler that can take them, and the command's help.
var passes = []pass{
	{
		name: "inline", stage: growing, needs: needsProfile | needsTimeline, run: spliceCalls, isOn: asksForSplices,
		params: []Param{
			FloatParam("inline", 0, 0, 1000, "inline callees' hot paths, up to this percentage of the bytes that ran in training"),
			BoolParam("promote", false, "test for the likely target of a pointer and reach it directly, and skip the linker's stubs"),
			ChoiceParam("inline-by", []string{"gain", "chance"}, "what +inline and +promote take: the calls that gain most, or all, along random paths"),
		},
	},
	{name: "splice", stage: growing, run: ownSplices},
	{name: "copy", stage: growing, run: ownCopies},
	{
		name: "dup", stage: growing, needs: needsProfile | needsTimeline, run: dupCopies,
		isOn: func(p Params) bool { return p.Float("dup") > 0 },
		params: []Param{
			FloatParam("dup", 0, 0, 1000, "copy blocks, up to this percentage of the bytes that ran in training"),
			ChoiceParam("dup-by", []string{"paths", "edges"}, "what +dup knows: the paths that ran, or edge counts alone"),
		},
	},
	{name: "order", stage: placing, run: orderBlocks},
	{
		name: "split", stage: placing, needs: needsProfile | needsFunc, run: splitCold,
		isOn:   func(p Params) bool { return p.Bool("split") },
		params: []Param{BoolParam("split", false, "move the blocks that never ran to a cold section")},
	},
	{
		name: "funcs", stage: placing, needs: needsProfile | needsFunc, run: orderFuncs,
		isOn: func(p Params) bool { return funcOrders[p.Text("funcs")] != nil },
		params: []Param{
			ChoiceParam("funcs", []string{"source", "ph", "c3", "cdsort", "first-touch", "bp"},
				"the order of functions: source; by calls, ph (Pettis and Hansen), c3 or cdsort; for start-up, first-touch or bp"),
			ChoiceParam("heat", []string{"total", "entry"}, "a function's count for +funcs: the total of its blocks, or its entries as in BOLT"),
		},
	},
	{
		name: "funcs", stage: placing, needs: needsProfile | needsTimeline | needsFunc, run: orderForStartup,
		isOn: func(p Params) bool { return startupOrders[p.Text("funcs")] != nil },
	},
	{
		name: "align", stage: placing, needs: needsProfile | needsFunc, run: alignLoops,
		isOn:   func(p Params) bool { return p.Int("align") > 1 },
		params: []Param{alignParam("align", "pad hot loop heads to a multiple of this many bytes")},
	},
	{
		name: "entries", stage: placing, needs: needsProfile | needsFunc, run: alignEntries,
		isOn:   func(p Params) bool { return p.Int("entries") > 1 },
		params: []Param{alignParam("entries", "pad the entries of functions to a multiple of this many bytes, where that is near")},
	},
}

// A pass is one step from a program to its layout.
type pass struct {
	name   string // that of the parameter which turns it on, if it has one
	stage  stage
	params []Param
	needs  needs
	// isOn is nil for the scheduler's own passes. They always run, and need what its fields declare.
	isOn func(Params) bool
	run  func(*passState) error
}

type stage int

const (
	growing stage = iota // changes the program, in [Spec.Expand]
	placing              // makes or changes the layout, in [Spec.Layout]
)

type needs int

const (
	needsProfile  needs = 1 << iota // the training counts, even if the scheduler sees none
	needsTimeline                   // the order of the training run, where there is one
	needsFunc                       // a per-function scheduler; no other takes the pass's parameters
)
