package sched

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/tracer"
)

// Superblock returns the scheduler that forms superblocks from edge counts, by
// the rules of GCC's tracer, and then orders the blocks as [Optimal] does.
//
// A trace grows along each edge that has 80% of its source's count and a tenth of its target's,
// until the traces cover 95% of the run. Unlike GCC's, the limit is on the whole program's bytes
// that ran, so that it compares with +dup, and no later pass merges or optimises the copies.
func Superblock() Scheduler {
	s := Optimal()
	s.Name, s.Doc = "superblock", "copy the tails of hot traces as GCC's tracer does, then order as optimal"
	s.Params = append(s.Params, FloatParam("bytes", 100, 0, 1000, "copy at most this percentage of the bytes that ran in training"))
	s.Copy = func(in *ProgramInput) ([]*cfg.Expansion, error) {
		return tracer.Form(in.Program, in.Profile, shareOfBytesRun(*in, in.Params.Float("bytes"))), nil
	}
	return s
}
