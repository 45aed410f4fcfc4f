package result

import (
	"time"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// A Detail is one program block by block, under one value of each setting.
type Detail struct {
	Program, Note string
	Settings      map[string]string // by column
	Views         int               // how many details the program has
	Graphs        *cfg.Program
	Measured      cfg.Profile
	Fixed         []cost.Branches // of a recording, by function: the transfers that are no edge of its graph
	Layouts       []DetailedLayout
	// Listings returns the code of some blocks of a function. It is nil for a graph with no program.
	Listings func(f int, blocks []int) []Listing
}

// A Listing is a block's statements or instructions, and the source that they came from.
type Listing struct {
	Code, Source []string
	Offsets      []int // of machine code, by line: where it is in the block, as a [cfg.Joint] counts
}

// A DetailedLayout is one scheduler's part of a [Detail].
type DetailedLayout struct {
	Sched    string
	Image    *cost.Image
	Measured cfg.Profile     // of the image's program, which may have copies and splices
	Fixed    []cost.Branches // those of the detail, unless splices have changed them
	Misses   [][]int64       // by function and block; nil for a graph with no program
}

// Branches returns a function's transfers.
func (l DetailedLayout) Branches(f int) cost.Branches {
	branches := l.Image.Branches(f, l.Measured[f])
	if l.Fixed != nil {
		return branches.Plus(l.Fixed[f])
	}
	return branches
}

// A Timing is how long the calls of a scheduler took for one layout, by the clock.
type Timing struct {
	Settings Row
	Calls    []TimedCall
}

// A TimedCall is one call of a scheduler.
type TimedCall struct {
	Function string // empty for a scheduler of whole programs
	Blocks   int
	Took     time.Duration
}
