package source

import (
	"context"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/interp"
)

// A Subject is a file that is ready to be laid out. Ask what it offers, and not of which kind it is.
type Subject struct {
	File     File
	Graphs   *cfg.Program
	Ref      string // what the measured run is on
	Warnings []string

	// Each of these is nil unless the subject offers it.
	Steps    []cfg.Step      // the table that a run's steps index; without a run, graphs come with their counts
	Program  *interp.Program // to run or to print
	Parts    []binary.Part   // its machine code
	Listings func(f int, blocks []int) []result.Listing

	inputs Inputs
	runner
}

// A runner is what differs between the kinds of subject.
type runner interface {
	// train gives the counts of the runs that the word names, and their order if that is wanted.
	train(ctx context.Context, on string, wantsTimeline bool) (Profiled, error)
	// Measure makes the measured run, and hands over its steps as they come.
	Measure(ctx context.Context, onSteps func([]uint32)) (*Measured, error)
}

// Measured is what the measured run did, whatever the layout. What a subject cannot tell is nil or 0.
type Measured struct {
	Profile       cfg.Profile
	Steps         []int64 // how often each ran
	MaxStackBytes int64
	// These are by function.
	Stack   []interp.Stack
	Calls   []int64
	Fixed   []cost.Branches // transfers that are no edge of its graph
	Unmoved []int64         // instructions in code that keeps its order
}
