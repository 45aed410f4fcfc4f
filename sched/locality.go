package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/locality"
)

// Locality returns the whole-program scheduler that aims at cache misses. It
// starts from exttsp+split+funcs=cdsort, packs code that runs at the same time
// into the same lines, and orders those lines to share the sets well.
func Locality() Scheduler {
	return Scheduler{
		Name: "locality", Doc: "whole program: code that runs at the same time shares cache lines", Temporal: true,
		Params: []Param{
			IntParam("effort", 1, 1, 1000, "multiplies the work of both searches"),
			BoolParam("pack", true, "pack lines by when their code runs"),
			BoolParam("reorder", true, "order the packed code by simulating the sets"),
			BoolParam("cold", true, "order and align the code that never ran"),
		},
		Program: func(in *ProgramInput) (cfg.Layout, error) {
			start, err := startingLayout(in)
			if err != nil {
				return nil, err
			}
			return locality.Solve(locality.Problem{
				Program: in.Program, Profile: in.Profile, Timeline: in.Timeline, Start: start, Cache: in.Cache, Seed: in.Seed,
				Effort: in.Params.Int("effort"), Pack: in.Params.Bool("pack"), Reorder: in.Params.Bool("reorder"), AlignCold: in.Params.Bool("cold"),
			}), nil
		},
	}
}

func startingLayout(in *ProgramInput) (cfg.Layout, error) {
	measured, err := ExtTSP().With("split", "funcs=cdsort")
	if err != nil {
		return nil, err
	}
	start, err := measured.Layout(ProgramInput{Program: in.Program, Profile: in.Profile})
	if err != nil || !in.Params.Bool("cold") {
		return start, err
	}
	return guessCold(in.Program, in.Profile, start)
}

// guessCold takes the code that never ran from static, since no counts say anything of it. It overwrites start.
func guessCold(p *cfg.Program, profile cfg.Profile, start cfg.Layout) (cfg.Layout, error) {
	estimated, err := Static().With("split")
	if err != nil {
		return nil, err
	}
	guess, err := estimated.Layout(ProgramInput{Program: p, Profile: profile})
	cold := slices.IndexFunc(start, func(slot cfg.Slot) bool { return slot.Section == coldSection })
	if err != nil || cold < 0 {
		return start, err
	}
	var funcs []int
	for _, slot := range start[cold:] {
		funcs = append(funcs, slot.Func)
	}
	return append(start[:cold], arrangeFuncs(guess[cold:], slices.Compact(funcs), len(p.Funcs))...), nil
}
