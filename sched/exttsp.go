package sched

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/exttsp"
)

// ExtTSP returns the scheduler that maximises Newell and Pupyrev's score, by
// merging chains and then by local search. Its parameters change what it aims
// at; the exttsp column always has LLVM's constants.
//
// As in "Improved basic block reordering" (2020) and in LLVM, it merges the two chains that gain most,
// and may cut one of up to 128 blocks to do so. Unlike them, it then swaps adjacent stretches, and forces
// each jump in turn to fall through, keeping what comes out better. The score counts a table jump
// to the next block as a fall-through.
func ExtTSP() Scheduler {
	const maxDistance = 1 << 20
	llvm := cost.LLVMExtTSP()
	return Scheduler{
		Name: "exttsp", Doc: "chain merging on the Ext-TSP score, then local search",
		Params: []Param{
			IntParam("forward", llvm.Forward, 1, maxDistance, "bytes at which a forward jump stops scoring"),
			IntParam("backward", llvm.Backward, 1, maxDistance, "the same for a backward jump"),
			FloatParam("forward-weight", llvm.ForwardWeight, 0, 1, "the weight of the shortest forward jump"),
			FloatParam("backward-weight", llvm.BackwardWeight, 0, 1, "the same for a backward jump"),
			FloatParam("cond-weight", llvm.FallCond, 0, 1000, "the weight of a fall-through from a branch"),
			FloatParam("uncond-weight", llvm.FallUncond, 0, 1000, "the weight of a fall-through that drops a jump"),
			IntParam("effort", 1, 0, 100_000, "rounds of local search"),
		},
		Func: ifItRan(func(in *FuncInput) []cfg.Trace {
			p := in.Params
			weights := cost.ExtTSP{
				FallCond: p.Float("cond-weight"), FallUncond: p.Float("uncond-weight"),
				ForwardWeight: p.Float("forward-weight"), BackwardWeight: p.Float("backward-weight"),
				Forward: p.Int("forward"), Backward: p.Int("backward"),
			}
			return Traces(in.Graph, exttsp.Order(in.Graph, in.Counts, weights, p.Int("effort")))
		}),
	}
}
