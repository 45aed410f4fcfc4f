package copies

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/splice"
)

// Tally returns the counts of a run of machine code whose steps ran so often.
func Tally(p *cfg.Program, steps []cfg.Step, runs []int64) cfg.Profile {
	profile := cfg.NewProfile(p)
	for i, s := range steps {
		counts := profile[s.Func]
		if s.Offset == 0 && !s.IsRound {
			counts.Blocks[s.Block] += runs[i]
		}
		if s.End == cfg.EndEdge {
			counts.Edges[s.Edge] += runs[i]
		} else if s.Callee != cfg.None && runs[i] > 0 {
			counts.Calls = append(counts.Calls, cfg.Call{Block: s.Block, Callee: p.Funcs[s.Callee].Name, Count: runs[i]})
		}
	}
	for _, counts := range profile {
		counts.SumCalls()
	}
	return profile
}

// Timeline leads a run through the splices.
func (table *SpliceTable) Timeline(original *cfg.Timeline) *cfg.Timeline {
	t, _ := translateAll(table.Translator(), original, table.Steps)
	return t
}

// Training leads a training run through the splices, with its counts.
//
// The timeline may be a sample, so the counts of the functions that splices bear on are its own, scaled up.
// What ran and is not in the sample keeps its count, in its function's own code.
func (table *SpliceTable) Training(whole cfg.Profile, original *cfg.Timeline) (cfg.Profile, *cfg.Timeline) {
	before, after := table.before, table.program
	t, runs := translateAll(table.Translator(), original, table.Steps)
	seen, scale := make([]int64, len(original.Steps)), wholeOverKept(original)
	for _, stretch := range original.Stretches {
		for _, step := range stretch {
			seen[step]++
		}
	}
	for i := range runs {
		runs[i] = int64(float64(runs[i]) * scale)
	}
	profile, sampled, p := Tally(after, t.Steps, runs), Tally(before, original.Steps, seen), splice.Of(before)
	for f, g := range after.Funcs {
		if table.firstBlock[f] == 0 {
			profile[f] = whole[f]
		} else {
			addUnsampled(profile[f], g, p.Function(f, g.Splices).Contexts[0], before.Funcs[f], whole[f], sampled[f])
		}
	}
	return profile, t
}

func addUnsampled(counts *cfg.Counts, g *cfg.Graph, own *splice.Context, old *cfg.Graph, whole, sampled *cfg.Counts) {
	for b, pieces := range own.Blocks {
		if sampled.Blocks[b] == 0 {
			for _, piece := range pieces {
				counts.Blocks[piece.Index] = max(counts.Blocks[piece.Index], whole.Blocks[b])
			}
		}
		for nth, e := range old.Out(b) {
			if sampled.Edges[e] == 0 {
				counts.Edges[g.Out(own.Ending(b).Index)[nth]] = whole.Edges[e]
			}
		}
	}
	for _, call := range whole.Calls {
		if sampled.Blocks[call.Block] == 0 {
			call.Block = own.Blocks[call.Block][0].Index
			counts.Calls = append(counts.Calls, call)
		}
	}
	counts.SumCalls()
}
