// Package inline chooses the calls that a trace goes on through.
//
// A sample of the run is followed in a tree of contexts: g as called from one place in f, h as called from there,
// and so on. Each context has counts of its own, and so its own hot path. It is worth the taken transfers that
// inlining this path saves, less a price for each byte.
//
// Say f calls g 100 times. 95 calls return after 30 bytes, and 5 go on through 200 more. The short path saves 95 calls
// and returns, and pays for 5 late calls. The long one would save little more, at seven times the price.
//
// The price is the one at which the call sites, each taken alone, would use up the budget. Then contexts are nested.
// Those that are not worth their bytes are refused, which gives their calls back to the shared code, and the sample is followed again.
package inline

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
)

// A Problem is a program of machine code, with its training run.
type Problem struct {
	Program  *cfg.Program
	Timeline *cfg.Timeline
	Bytes    int64 // the most that may be inlined
	Promotes bool
	// Chance, if set, takes each call that ran, along a random path. It serves as a control, and tests a rewriter.
	Chance *rand.Rand
}

const (
	deepest  = 4
	rounds   = 3
	fewCalls = 8 // in the sample: fewer say too little of their path
	// firstShare of the budget sets the price, since nesting adds bytes.
	firstShare = 0.8
	// Whatever the budget, a byte must save one transfer for each stepsPerByte steps of the run.
	stepsPerByte = 1 << 26
)

// A search holds the tree. Its roots are the functions' own code.
type search struct {
	Problem
	sample *copies.Contexts
	joints []int32    // by step: the joint that ends it, or None
	nodes  []*context // by mark; the first is unused
	roots  []*context // by function
	price  float64
}

// Choose returns the splices of each function.
func Choose(p Problem) [][]cfg.Splice {
	s := &search{Problem: p, sample: copies.SampleContexts(p.Program, p.Timeline), nodes: make([]*context, 1), roots: make([]*context, len(p.Program.Funcs))}
	s.findJoints()
	steps := s.follow(false)
	s.price = float64(steps) / stepsPerByte
	if p.Chance == nil {
		s.price = s.priceAt(int64(firstShare * float64(p.Bytes)))
	}
	for round := range rounds {
		for _, c := range s.nodes[1:] {
			// A site alone may have lost its calls to a context that is now refused, so it is not refused for that.
			if s.weigh(c, s.price); round == 0 || c.depth > 1 && c.calls > 0 {
				c.isRefused = c.isRefused || c.path == nil
			}
		}
		s.follow(true)
	}
	return s.splices(s.best())
}

func (s *search) findJoints() {
	s.joints = make([]int32, len(s.Timeline.Steps))
	for i, step := range s.Timeline.Steps {
		j, found := slices.BinarySearchFunc(s.Program.Funcs[step.Func].Joints, step, func(j cfg.Joint, step cfg.Step) int {
			return cmp.Or(j.Block-step.Block, j.End()-(step.Offset+step.Size))
		})
		if s.joints[i] = int32(j); !found || step.End == cfg.EndEdge || step.Transfer <= cfg.NotTaken {
			s.joints[i] = cfg.None
		}
	}
}

// follow counts anew, and returns the number of steps. Unless contexts nest, each site has one, whoever called its function.
func (s *search) follow(nests bool) (steps int) {
	for _, c := range s.contexts() {
		c.reset()
	}
	s.sample.Follow(func(index, mark uint32) uint32 {
		step, c := &s.Timeline.Steps[index], s.nodes[mark]
		if steps++; mark == 0 {
			c = s.root(step.Func)
		}
		joint := int(s.joints[index])
		if c.count(step, joint); joint == cfg.None || step.Callee == cfg.None {
			return 0
		}
		if !nests && mark != 0 {
			c = s.root(step.Func)
			c.taken[joint]++
		} else if mark != 0 && !s.mayNest(c, joint, int(step.Callee)) {
			return 0
		}
		if inner := s.inner(c, joint, int(step.Callee)); inner != nil && !inner.isRefused {
			inner.calls++
			return inner.mark
		}
		return 0
	})
	return steps
}

func (s *search) contexts() []*context {
	return slices.DeleteFunc(slices.Concat(s.roots, s.nodes), func(c *context) bool { return c == nil })
}

func (s *search) root(f int) *context {
	if s.roots[f] == nil {
		s.roots[f] = newContext(s.Program, f)
	}
	return s.roots[f]
}

// mayNest reports whether a call may be inlined within an inlined context: only if it was worth that alone.
func (s *search) mayNest(c *context, joint, callee int) bool {
	alone := s.root(c.f).find(joint, callee)
	return c.depth < deepest && alone != nil && !alone.isRefused
}

// inner returns the context of a call, or nil if it cannot have one.
func (s *search) inner(c *context, joint, callee int) *context {
	j := &c.graph.Joints[joint]
	if known := c.find(joint, callee); known != nil || j.Allows == cfg.NotInlinable || j.Guard > 0 && !s.Promotes {
		return known
	}
	inner := newContext(s.Program, callee)
	inner.outer, inner.joint, inner.depth, inner.mark = c, joint, c.depth+1, uint32(len(s.nodes))
	if inner.allows = j.Allows; !j.IsCall() {
		inner.allows = min(j.Allows, c.allows)
	}
	c.inner[joint], s.nodes = append(c.inner[joint], inner), append(s.nodes, inner)
	return inner
}

// priceAt returns the worth of a byte in the first context that would not fit.
func (s *search) priceAt(budget int64) float64 {
	low, high := s.price, s.price*stepsPerByte
	for high > low*1.1 && budget > 0 {
		middle, bytes := math.Sqrt(low*high), int64(0)
		for _, c := range s.nodes[1:] {
			if s.weigh(c, middle); c.path != nil {
				bytes += int64(c.path.bytes)
			}
		}
		if bytes > budget {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// best returns the contexts that are worth most for each byte and fit the budget, each after the one that it is in.
func (s *search) best() (chosen []*context) {
	var worthy []*context
	for _, c := range s.nodes[1:] {
		s.weigh(c, s.price)
		if c.path == nil || c.depth > 1 && (c.outer.path == nil || !slices.Contains(c.outer.path.blocks, c.outer.graph.Joints[c.joint].Block)) {
			c.path = nil
			continue
		}
		if c.rank = c.path.saved / float64(1+c.path.bytes); c.depth > 1 {
			c.rank = min(c.rank, c.outer.rank)
		}
		worthy = append(worthy, c)
	}
	slices.SortStableFunc(worthy, func(a, b *context) int { return cmp.Compare(b.rank, a.rank) })
	left := s.Bytes
	for _, c := range worthy {
		if int64(c.path.bytes) > left || c.depth > 1 && c.outer.path == nil {
			c.path = nil
		} else {
			chosen, left, c.isChosen = append(chosen, c), left-int64(c.path.bytes), true
		}
	}
	return chosen
}

func (s *search) splices(chosen []*context) [][]cfg.Splice {
	all := make([][]cfg.Splice, len(s.Program.Funcs))
	indexes := map[*context]int{}
	add := func(c *context, splice cfg.Splice) int {
		root := c
		for root.outer != nil {
			root = root.outer
		}
		if splice.Parent = cfg.None; c != root {
			splice.Parent = indexes[c]
		}
		all[root.f] = append(all[root.f], splice)
		return len(all[root.f]) - 1
	}
	slices.SortStableFunc(chosen, func(a, b *context) int { return cmp.Or(a.depth-b.depth, int(b.calls-a.calls)) })
	for _, c := range chosen {
		indexes[c] = add(c.outer, cfg.Splice{Joint: c.joint, Callee: c.graph.Name, Blocks: c.path.blocks, Bytes: c.path.bytes})
	}
	for _, c := range s.contexts() {
		for joint, j := range c.graph.Joints {
			switch {
			case !s.Promotes || j.Guard == 0 || c.outer != nil && !(c.isChosen && slices.Contains(c.path.blocks, j.Block)):
			case j.Transfer == cfg.IndirectJump && c.graph.Blocks[j.Block].Indirect:
				if labels := s.labels(c, &j); labels != nil {
					add(c, cfg.Splice{Joint: joint, Labels: labels})
				}
			case j.SkipsStub() && c.taken[joint] > 0 && !slices.ContainsFunc(c.inner[joint], (*context).wasChosen):
				add(c, cfg.Splice{Joint: joint})
			}
		}
	}
	return all
}
