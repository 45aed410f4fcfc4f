package sched

import (
	"errors"
	"math/rand/v2"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/graph/splice"
	"github.com/tracesched/tracesched/sched/internal/inline"
)

// spliceCalls inlines the hot paths of callees, and promotes transfers by pointers.
func spliceCalls(st *passState) error {
	if !st.Program.IsMachineCode() || st.Timeline == nil {
		return errors.New("+inline and +promote need to train on whole recordings of machine code")
	}
	p := inline.Problem{Program: st.Program, Timeline: st.Timeline, Promotes: st.Params.Bool("promote")}
	if p.Bytes = shareOfBytesRun(st.ProgramInput, st.Params.Float("inline")); st.Params.Text("inline-by") == "chance" {
		p.Chance = rand.New(rand.NewPCG(st.Seed, 1))
	}
	st.addSplices(inline.Choose(p))
	return nil
}

// ownSplices makes those that the scheduler asks for, unless its parameters have chosen.
func ownSplices(st *passState) error {
	if st.spec.scheduler.splices == nil || asksForSplices(st.Params) {
		return nil
	}
	splices, err := st.spec.scheduler.splices(st.spec.view(st.ProgramInput))
	st.addSplices(splices)
	return err
}

func asksForSplices(p Params) bool { return p.Float("inline") > 0 || p.Bool("promote") }

// addSplices makes the program that all later passes take for the original.
func (st *passState) addSplices(splices [][]cfg.Splice) {
	if splices == nil {
		return
	}
	spliced := splice.Of(st.Program).With(splices)
	st.Profile, st.Timeline = copies.NewSpliceTable(st.Program, spliced, st.Timeline.Steps).Training(st.Profile, st.Timeline)
	st.Program = spliced
	st.original = st.ProgramInput
}
