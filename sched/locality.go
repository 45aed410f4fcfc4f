package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/locality"
)

// Locality returns the whole-program scheduler that aims at cache misses. It
// starts from exttsp+split+funcs=cdsort, packs code that runs at the same time
// into the same lines, and orders those lines to share the sets well.
//
// The closest earlier work is Gloy and Smith, "Procedure placement using temporal-ordering
// information" (1999), which places whole procedures. Package sched/internal/locality has the method.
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
			start, err := layOut(in.Program, in.Profile, ExtTSP(), "split", "funcs=cdsort")
			if err == nil && in.Params.Bool("cold") {
				start, err = guessCold(in.Program, in.Profile, start)
			}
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

// guessCold takes the code that never ran from static, since no counts say anything of it. It overwrites start.
func guessCold(p *cfg.Program, profile cfg.Profile, start cfg.Layout) (cfg.Layout, error) {
	guess, err := layOut(p, profile, Static(), "split")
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
