// Package sched defines what a scheduler is, and holds the built-in ones.
//
// A [Scheduler] is a value that orders the blocks of weighted graphs. It never
// sees trees, so the same one serves programs, saved profiles and other
// compilers' graphs. Hand yours to tracesched.Main beside [Builtin], and test
// it with package schedtest.
//
// A [Spec] runs a scheduler among the passes that its parameters turn on: inlining, copies,
// block order, splitting, function order and alignment. passes.go lists them.
package sched

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A Scheduler is a named way to lay code out. It sets one of Func and Program.
// Calls may be concurrent, must leave their input as it is, and must give the
// same answer to the same input.
type Scheduler struct {
	Name    string
	Aliases []string // other names that select it
	Doc     string   // one line, for the command's help
	Params  []Param
	// NoProfile schedulers receive no counts.
	NoProfile bool
	// Temporal schedulers set Program, and aim at a cache. They receive a
	// timeline of the training run, and take the parameter +cache.
	Temporal bool
	// UsesCPU schedulers set Program, and aim at a processor. They receive it
	// with a timeline, and take the parameter +cpu.
	UsesCPU bool
	// UsesPaths schedulers receive a path profile of the training run.
	UsesPaths bool

	// Copy, if set, may copy blocks before any are ordered. It returns nil, or for
	// each function an expansion or nil. Func or Program then sees the copies as blocks.
	Copy func(*ProgramInput) ([]*cfg.Expansion, error)
	// Func orders one function. The traces must hold each block once, and the
	// first must start with block 0.
	Func func(*FuncInput) ([]cfg.Trace, error)
	// Program places every block of the program itself. Each function's entry
	// must come before its other blocks.
	Program func(*ProgramInput) (cfg.Layout, error)

	// splices, if set, chooses the calls to inline, before any copies are made.
	splices func(*ProgramInput) ([][]cfg.Splice, error)
}

// FuncInput is what a scheduler knows of one function.
type FuncInput struct {
	Graph  *cfg.Graph
	Counts *cfg.Counts // of the training run; nil with NoProfile
	Paths  *Paths      // nil unless UsesPaths
	Params Params
	Seed   uint64 // the only source of chance that a scheduler may use
}

// ProgramInput is what a scheduler knows of a whole program.
type ProgramInput struct {
	Program *cfg.Program
	// Profile is of the training run, and nil with NoProfile. Its calls are the call graph.
	Profile cfg.Profile
	// Timeline is nil unless the scheduler is Temporal or UsesCPU, and the profile
	// is the whole of some runs: a saved or sampled profile comes with none.
	Timeline *cfg.Timeline
	Paths    []*Paths       // by function; nil unless UsesPaths
	Cache    cost.Geometry  // to aim at; zero unless the scheduler is Temporal
	CPU      *cpu.Processor // to aim at; nil unless UsesCPU
	Params   Params
	Seed     uint64 // the only source of chance that a scheduler may use

	isExpanded bool
}
