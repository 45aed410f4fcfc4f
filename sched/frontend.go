package sched

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/frontend"
)

// Frontend returns the whole-program scheduler that aims at the cycles of a
// modelled processor. It starts from exttsp+split+funcs=cdsort+heat=entry, and keeps
// each change that helps on both halves of the training run.
//
// For clang's own blocks, candidates are judged as clang and lld will emit them: with long jumps between
// fragments, and aligned entries. Only packing uses the seed. Package sched/internal/frontend has the method.
func Frontend() Scheduler {
	return Scheduler{
		Name: "frontend", Doc: "whole program: the fewest cycles on a modelled processor", UsesCPU: true,
		Params: []Param{
			IntParam("effort", 1, 1, 1000, "multiplies the work of the search"),
			FloatParam("copies", 5, 0, 1000, "copy at most this percentage of the bytes that ran in training"),
			FloatParam("calls", 18, 0, 1000, "inline at most this percentage of those bytes, and promote pointers, in machine code"),
			BoolParam("rare", true, "weigh a rare edge by the misses of its branch"),
			BoolParam("split", true, "move lukewarm blocks away from hot ones"),
			BoolParam("order", true, "fill pages with code that runs at the same time"),
			BoolParam("pack", true, "on a processor with no TLB, pack lines as locality does"),
			BoolParam("align", true, "start hot code on a line, where that is near"),
		},
		splices: func(in *ProgramInput) ([][]cfg.Splice, error) {
			if bytes := shareOfBytesRun(*in, in.Params.Float("calls")); bytes > 0 {
				return frontend.Splices(frontendProblem(in), bytes)
			}
			return nil, nil
		},
		Copy: func(in *ProgramInput) ([]*cfg.Expansion, error) {
			if bytes := shareOfBytesRun(*in, in.Params.Float("copies")); bytes > 0 {
				return frontend.Copies(frontendProblem(in), bytes)
			}
			return nil, nil
		},
		Program: func(in *ProgramInput) (cfg.Layout, error) {
			p := in.Params
			return frontend.Solve(frontendProblem(in), frontend.Stages{
				Rare: p.Bool("rare"), Split: p.Bool("split"), Order: p.Bool("order"), Pack: p.Bool("pack"), Align: p.Bool("align"),
			})
		},
	}
}

func frontendProblem(in *ProgramInput) frontend.Problem {
	return frontend.Problem{
		Program: in.Program, Profile: in.Profile, Timeline: in.Timeline, CPU: in.CPU, Effort: in.Params.Int("effort"), Seed: in.Seed,
		GuessCold: guessCold,
		Start: func(p *cfg.Program, profile cfg.Profile) (cfg.Layout, error) {
			return layOut(p, profile, ExtTSP(), "split", "funcs=cdsort", "heat=entry")
		},
	}
}
