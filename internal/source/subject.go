package source

import (
	"context"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/profile/llvm"
	"github.com/tracesched/tracesched/sched"
)

// A Subject is a file that is ready to be laid out.
type Subject struct {
	File   File
	Graphs *cfg.Program
	// Steps is the table that a run's steps index. It is nil for graphs, which come with their counts instead.
	Steps    []cfg.Step
	Ref      string // what the measured run is on
	Warnings []string

	Program  *interp.Program // nil unless the file is a source program
	Binary   *llvm.Binary    // nil unless the file is one
	Recorded *flow.Program   // nil unless the file is a recording

	inputs Inputs
	runner
}

// A runner is what differs between the kinds of subject.
type runner interface {
	// train gives the counts of the runs that the word names, and records them in timeline unless that is nil.
	train(ctx context.Context, on string, timeline *cfg.Timeline) (Profiled, error)
	// Measure makes the measured run, and hands over its steps as they come.
	Measure(ctx context.Context, onSteps func([]uint32)) (*Measured, error)
}

// Measured is what the measured run did, whatever the layout.
type Measured struct {
	*interp.Result
	// For a recording, by function: the transfers that are no edge of its graph, and the instructions in code that keeps its order.
	Fixed   []cost.Branches
	Unmoved []int64
}

// Layout lets a scheduler lay the subject out.
func (s *Subject) Layout(spec sched.Spec, p Profiled, v setting.Values) (LaidOut, error) {
	if s.Recorded != nil {
		return layOutObjects(s.Recorded, spec, p, v)
	}
	return p.LayOut(s.Graphs, spec, v)
}
