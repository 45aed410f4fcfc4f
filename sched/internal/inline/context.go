package inline

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A context is a function's activations by one chain of calls, or for a root all others.
type context struct {
	f     int
	graph *cfg.Graph

	outer  *context
	joint  int          // in outer
	depth  int          // the calls in the chain
	allows cfg.Inlining // the most that its blocks may need
	inner  [][]*context // by joint
	mark   uint32

	calls        int32
	edges, taken []int32 // by edge, and by joint

	path                *path // nil unless one is worth its bytes
	rank                float64
	isRefused, isChosen bool
}

// A path is the blocks to inline. With none, the callee is only reached directly.
type path struct {
	blocks []int
	bytes  int
	saved  float64 // taken transfers
}

func newContext(p *cfg.Program, f int) *context {
	g := p.Funcs[f]
	return &context{f: f, graph: g, allows: cfg.WithStack, inner: make([][]*context, len(g.Joints)), edges: make([]int32, len(g.Edges)), taken: make([]int32, len(g.Joints))}
}

func (c *context) wasChosen() bool { return c.isChosen }

func (c *context) find(joint, callee int) *context {
	for _, inner := range c.inner[joint] {
		if inner.f == callee {
			return inner
		}
	}
	return nil
}

func (c *context) reset() {
	c.calls = 0
	clear(c.edges)
	clear(c.taken)
}

func (c *context) count(step *cfg.Step, joint int) {
	if step.End == cfg.EndEdge {
		c.edges[step.Edge]++
	} else if joint != cfg.None {
		c.taken[joint]++
	}
}

// What things cost, in taken transfers.
const (
	lateCallCost = 3   // the branch to it, its jump to the shared code, and the jump back after the return
	mismatchCost = 1   // a guard's branch; after a call there is a jump back too
	pointerCost  = 0.5 // a transfer by a pointer that has one target, beyond a direct one
	shiftingCost = 2.5 // the same with several
	guardCost    = 0.1 // each instruction of a guard
)

// An edge is left out of a path if no more than one of these shares of the calls crosses it. Each is tried.
var rareShares = []float64{0.005, 0.03, 0.1, 0.3}

// weigh gives a context the path that is worth most at a price, if any is worth something.
func (s *search) weigh(c *context, price float64) {
	// Chance takes a site in a function's own code even if all its calls came in other contexts, since those may yet lead there.
	if c.path = nil; s.Chance != nil && (c.calls > 0 || c.depth == 1) {
		c.path = &path{}
		if s.Bytes > 0 && c.canHold(0) {
			*c.path = c.pathAlong(func(int) bool { return s.Chance.IntN(8) > 0 })
		}
		return
	} else if c.calls < fewCalls {
		return
	}
	j, calls, most := &c.outer.graph.Joints[c.joint], float64(c.calls), 0.0
	var promotion float64
	if j.Guard > 0 {
		all, tested := c.outer.taken[c.joint], c.outer.taken[c.joint]
		for _, other := range c.outer.inner[c.joint] {
			if other.calls > c.calls {
				tested -= other.calls
			}
		}
		if promotion = guardSaves(j, c.calls, tested, all); float64(tested) < leastShare*float64(all) {
			return
		}
	}
	offer := func(p path) {
		p.saved += promotion
		if worth := p.saved - float64(price*float64(p.bytes+j.Guard)); worth > most {
			c.path, most = &p, worth
		}
	}
	offer(path{})
	for _, share := range rareShares {
		if s.Bytes > 0 && c.canHold(0) {
			offer(c.pathAlong(func(edge int) bool { return c.edges[edge] > int32(share*calls) }))
		}
	}
}

// A guard is added only while leastShare of a joint's runs get past the earlier ones. A label must also match that share of those.
const leastShare = 0.3

// guardSaves returns what a guard saves that matches in some of the runs that it tests, of all that the joint has.
func guardSaves(j *cfg.Joint, matches, tested, all int32) float64 {
	each := shiftingCost
	if matches == all {
		each = pointerCost
	}
	taken := tested - matches
	if !j.IsCall() { // the layout lets the likelier way fall through
		taken = min(taken, matches)
	}
	return float64(each*float64(matches)) - float64(mismatchCost*float64(taken)) - float64(guardCost*float64(j.GuardInstructions)*float64(tested))
}

// labels returns the blocks that a computed jump of a root is worth testing for.
func (s *search) labels(c *context, j *cfg.Joint) (blocks []int) {
	edges := slices.SortedStableFunc(slices.Values(c.graph.Out(j.Block)), func(a, b int) int { return int(c.edges[b] - c.edges[a]) })
	var all int32
	for _, e := range edges {
		all += c.edges[e]
	}
	for tested := all; len(blocks) < len(edges) && float64(tested) >= leastShare*float64(all); {
		e := edges[len(blocks)]
		if s.Chance == nil && (c.edges[e] < fewCalls || float64(c.edges[e]) < leastShare*float64(tested) ||
			guardSaves(j, c.edges[e], tested, all) <= s.price*float64(j.Guard)) {
			break
		}
		blocks, tested = append(blocks, c.graph.Edges[e].To), tested-c.edges[e]
	}
	return blocks
}

func (c *context) canHold(block int) bool {
	needs := c.graph.Loaded[block].Inlining
	return cfg.NotInlinable < needs && needs <= c.allows
}

// pathAlong returns the blocks that the entry reaches by some edges.
func (c *context) pathAlong(follows func(edge int) bool) path {
	g, p := c.graph, path{blocks: []int{0}}
	isHeld := map[int]bool{0: true}
	for i := 0; i < len(p.blocks); i++ {
		for _, e := range g.Out(p.blocks[i]) {
			if to := g.Edges[e].To; follows(e) && !isHeld[to] && c.canHold(to) {
				p.blocks, isHeld[to] = append(p.blocks, to), true
			}
		}
	}
	slices.Sort(p.blocks)
	var late, returns int32
	for _, b := range p.blocks {
		p.bytes += g.Blocks[b].Size
		for _, e := range g.Out(b) {
			if !isHeld[g.Edges[e].To] {
				late += c.edges[e]
			}
		}
	}
	for joint, j := range g.Joints {
		if c.taken[joint] > 0 && isHeld[j.Block] && j.Transfer == cfg.Return {
			returns += c.taken[joint]
		} else if isHeld[j.Block] && j.Transfer == cfg.NotTaken {
			late += c.taken[joint]
		}
	}
	late = min(late, c.calls)
	if p.saved = float64(c.calls - late*(1+lateCallCost)); c.outer.graph.Joints[c.joint].IsCall() {
		p.saved += float64(min(returns, c.calls-late))
	}
	return p
}
