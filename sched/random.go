package sched

import (
	"hash/crc64"
	"math/rand/v2"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Random returns the control that shuffles all blocks but the entry. The order
// depends on the seed, and on the function's name and number of blocks.
func Random() Scheduler {
	return Scheduler{
		Name: "random", Doc: "a shuffle by -seed, as a control", NoProfile: true,
		Func: func(in *FuncInput) ([]cfg.Trace, error) {
			name := crc64.Checksum([]byte(in.Graph.Name), crc64.MakeTable(crc64.ISO))
			order := rand.New(rand.NewPCG(in.Seed, name)).Perm(len(in.Graph.Blocks))
			entry := slices.Index(order, 0)
			order[0], order[entry] = 0, order[0]
			return Traces(in.Graph, order), nil
		},
	}
}
