// Package infer completes the counts of a profile that is sampled, or that comes from another build.
//
// An [Inference] is a value, like a scheduler. Hand yours to tracesched.Command, and choose it with -infer.
package infer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Unknown stands for a count that nothing shows.
const Unknown = -1

// Observed is what a profile shows of one function. Its counts need not balance.
type Observed struct {
	Blocks, Edges []int64 // each may be Unknown
	// Weights are by block: how much its count says, where an edge's says 1. From samples of time,
	// a long block says more than a short one. If its count only repeats its edges', it is 0.
	Weights []float64
	// Ceilings are nil, or else by edge: about the most that it can have run, or Unknown. Samples at a jump's target give one.
	Ceilings []int64
	Quality  Quality
}

// A Quality says how far the known counts can be trusted.
type Quality uint8

// The qualities.
const (
	Counted Quality = iota // as they are: where they do not balance, control came or went by no edge
	Thinned                // within the noise of sampling
	Timed                  // within a factor, however large they are, since they come from samples of time
)

// An Inference is a named way to complete counts. Calls may be concurrent, and must give the same answer to the same input.
type Inference struct {
	Name string
	// Complete returns a count for each block and edge. Calls are not its concern.
	Complete func(*cfg.Graph, *Observed) (*cfg.Counts, error)
}

// The names of the built-in inferences.
const (
	FlowName = "flow"
	NoneName = "none"
)

// Builtin returns the inferences that come with tracesched, the default first.
func Builtin() []Inference { return []Inference{Flow(), None()} }

// None takes what was observed as it is. An unknown edge gets the lesser count of its ends, and an unknown block what enters it.
func None() Inference {
	return Inference{Name: NoneName, Complete: func(g *cfg.Graph, seen *Observed) (*cfg.Counts, error) {
		counts := cfg.NewCounts(g)
		for e, edge := range g.Edges {
			if counts.Edges[e] = seen.Edges[e]; seen.Edges[e] == Unknown {
				counts.Edges[e] = max(0, min(seen.Blocks[edge.From], seen.Blocks[edge.To]))
			}
			counts.Blocks[edge.To] += counts.Edges[e]
		}
		for b, count := range seen.Blocks {
			if count != Unknown {
				counts.Blocks[b] = count
			}
		}
		return counts, nil
	}}
}

// Apply runs an inference on a copy of the graph, and checks its answer. A panic comes back as an error.
func (i Inference) Apply(g *cfg.Graph, seen *Observed) (counts *cfg.Counts, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			counts, err = nil, fmt.Errorf("inference %s: function %s: %w", i.Name, g.Name, err)
		}
	}()
	counts, err = i.Complete(g.Clone(), seen)
	switch {
	case err != nil:
	case counts == nil || len(counts.Blocks) != len(g.Blocks) || len(counts.Edges) != len(g.Edges):
		err = fmt.Errorf("want counts for %d blocks and %d edges", len(g.Blocks), len(g.Edges))
	case slices.Min(slices.Concat(counts.Blocks, counts.Edges)) < 0:
		err = errors.New("a count is negative")
	}
	return counts, err
}
