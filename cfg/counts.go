package cfg

import (
	"cmp"
	"slices"
)

// Counts say how often the parts of one function ran. They need not obey flow
// conservation. Over a whole program, the counts of each kind add up to at
// most 2^63-1.
type Counts struct {
	Blocks  []int64 // by block
	Edges   []int64 // by edge
	Unwinds []int64 // by index in Graph.Unwinds
	Calls   []Call
}

// A Call counts the calls from one block to one function, which need not be
// part of the program.
type Call struct {
	Block  int
	Callee string
	Count  int64
}

// NewCounts returns zero counts for g.
func NewCounts(g *Graph) *Counts {
	return &Counts{
		Blocks:  make([]int64, len(g.Blocks)),
		Edges:   make([]int64, len(g.Edges)),
		Unwinds: make([]int64, len(g.Unwinds)),
	}
}

// Clone returns a copy that shares nothing with c.
func (c *Counts) Clone() *Counts {
	return &Counts{slices.Clone(c.Blocks), slices.Clone(c.Edges), slices.Clone(c.Unwinds), slices.Clone(c.Calls)}
}

// SumCalls sorts the calls, and adds up those from one block to one callee.
func (c *Counts) SumCalls() {
	compare := func(a, b Call) int { return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(a.Callee, b.Callee)) }
	slices.SortFunc(c.Calls, compare)
	summed := c.Calls[:0]
	for _, call := range c.Calls {
		if last := len(summed) - 1; last >= 0 && compare(summed[last], call) == 0 {
			summed[last].Count += call.Count
		} else {
			summed = append(summed, call)
		}
	}
	c.Calls = summed
}

// A Profile holds the counts of each function of a program.
type Profile []*Counts

// NewProfile returns zero counts for p.
func NewProfile(p *Program) Profile {
	profile := make(Profile, len(p.Funcs))
	for f, g := range p.Funcs {
		profile[f] = NewCounts(g)
	}
	return profile
}

// Of returns the counts of function f, or nil if there is no profile.
func (p Profile) Of(f int) *Counts {
	if p == nil {
		return nil
	}
	return p[f]
}

// Clone returns a copy that shares nothing with p.
func (p Profile) Clone() Profile {
	c := slices.Clone(p)
	for f := range c {
		c[f] = c[f].Clone()
	}
	return c
}

// A Step is a call-free stretch of a block, with the way it ends. A run is a
// sequence of steps, and the same sequence under every layout.
type Step struct {
	Func, Block  int
	Offset, Size int // bytes within the block, before fix-ups
	End          StepEnd
	Edge         int // the edge crossed, if End is EndEdge

	// These are set for recorded code, where Size leaves out the jumps that a layout decides.
	Instructions int32
	First, Last  uint8    // the sizes of the first instruction and of the last
	Transfer     Transfer // of the last, unless that is such a jump; any program's calls have one
	IsBackward   bool     // that is a branch to a lower address
	IsRound      bool     // of a repeated instruction, which runs again after it; so it is no run of its block
	Callee       int32    // the function whose entry it leads to, perhaps through a stub, or None
}

// StepEnd is the way that a step ends.
type StepEnd uint8

// The ways that a step ends.
const (
	EndEdge StepEnd = iota
	EndCall
	EndReturn
	// EndOther is all else in recorded code: a jump that is no edge of the graph,
	// a system call, or a round of a repeated instruction.
	EndOther
)
