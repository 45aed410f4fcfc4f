package pathcover

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A solver removes one node at a time, the one with the fewest neighbours
// first, by joining the pieces that touch it.
type solver struct {
	arcs      []Arc
	component []int
	nodes     []node
	pieces    []piece
	queue     [maxDegree + 1][]int32 // nodes by degree, with stale entries
	// A trail is a set of arcs: 0 is empty, -1-i is arc i, and i is the union of forks[i].
	forks         [][2]int32
	work, savings int64
	relaxed       bool

	spare  [][]choice
	pairs  []pair
	order  []int
	stakes stakes
}

type node struct {
	arcs       [2]int32 // how many, by side
	heaviest   [2]int32 // an arc, by side
	pieces     []int32  // those that touch it, and some that did
	degree     int32    // its place in the queue
	done, torn bool
}

const (
	maxDegree = 32
	// headStart is the number of arcs whose work any graph has in advance,
	// since a small graph can be as wide as a large one.
	headStart = 4096
)

func newSolver(nodes int, arcs []Arc, work int) *solver {
	s := &solver{
		arcs: arcs, component: components(nodes, arcs),
		nodes: make([]node, 0, min(2*nodes, 2*len(arcs))), pieces: make([]piece, len(arcs)),
		forks: make([][2]int32, 1, 1+len(arcs)), work: int64(work), savings: int64(work) * headStart,
	}
	ids := make([][2]int32, nodes) // by side, from 1
	touch := func(original, side, arc int) contact {
		id := &ids[original]
		if id[side] == 0 {
			s.nodes = append(s.nodes, node{})
			// Only a cycle ties a node's two ports together.
			if id[side] = int32(len(s.nodes)); s.component[original] != cfg.None {
				id[1-side] = id[side]
			}
		}
		c, n := contact{node: id[side] - 1}, &s.nodes[id[side]-1]
		c.arcs[side]++
		n.arcs[side]++
		n.pieces = append(n.pieces, int32(arc))
		if n.arcs[side] == 1 || arcs[arc].compare(arcs[n.heaviest[side]].Weight) > 0 {
			n.heaviest[side] = int32(arc)
		}
		return c
	}
	borders := make([][2]contact, len(arcs))
	for i, a := range arcs {
		borders[i] = [2]contact{touch(a.From, out, i), touch(a.To, in, i)}
		s.pieces[i].border = borders[i][:]
	}
	return s
}

// piece returns a piece with its choices. Those of one arc are made only now, in memory that others have left.
func (s *solver) piece(id int32) *piece {
	p := &s.pieces[id]
	if p.choices == nil {
		a := s.arcs[id]
		taken := choice{state{used: ports{in: 1 << 1, out: 1 << 0}}, a.Weight, -1 - id}
		if s.component[a.From] != cfg.None && s.component[a.From] == s.component[a.To] {
			taken.heads, taken.tail[0] = 1<<0, 1
		}
		if last := len(s.spare) - 1; last >= 0 {
			p.choices, s.spare = s.spare[last], s.spare[:last]
		}
		p.choices = append(p.choices, taken, choice{})
	}
	return p
}

// solve returns the best choice for the whole graph.
func (s *solver) solve() (best choice) {
	for n := len(s.nodes) - 1; n >= 0; n-- {
		s.enqueue(int32(n))
	}
	for n, ok := s.dequeue(); ok; n, ok = s.dequeue() {
		s.remove(n)
	}
	for _, p := range s.pieces {
		if p.choices != nil {
			best.Weight, best.trail = best.plus(p.choices[0].Weight), s.fork(best.trail, p.choices[0].trail)
		}
	}
	return best
}

func (s *solver) remove(n int32) {
	s.nodes[n].done = true
	touching := s.touching(n)
	if len(touching) == 0 {
		return
	}
	// Narrow pieces first, which keeps the lists short for longer.
	slices.SortStableFunc(touching, func(a, b int32) int { return len(s.pieces[a].border) - len(s.pieces[b].border) })
	id := touching[0]
	whole := s.piece(id)
	if len(touching) == 1 {
		s.combine(whole, []choice{{}})
	}
	for _, other := range touching[1:] {
		s.join(whole, s.piece(other))
	}
	for _, c := range whole.border {
		s.nodes[c.node].pieces = append(s.nodes[c.node].pieces, id)
		s.enqueue(c.node)
	}
}

// touching returns the pieces that have n on their border.
func (s *solver) touching(n int32) []int32 {
	pieces := slices.DeleteFunc(s.nodes[n].pieces, func(id int32) bool { return slotOf(s.pieces[id].border, n) < 0 })
	slices.Sort(pieces)
	s.nodes[n].pieces = slices.Compact(pieces)
	return s.nodes[n].pieces
}

// degree counts n and its neighbours, up to maxDegree. A node with very many
// arcs is not looked at, which would take quadratic time.
func (s *solver) degree(n int32) int32 {
	if len(s.nodes[n].pieces) > 8*maxDegree {
		return maxDegree
	}
	neighbours := make([]int32, 0, maxDegree)
	for _, id := range s.touching(n) {
		for _, c := range s.pieces[id].border {
			if len(neighbours) == maxDegree {
				return maxDegree
			}
			if !slices.Contains(neighbours, c.node) {
				neighbours = append(neighbours, c.node)
			}
		}
	}
	return int32(len(neighbours))
}

func (s *solver) enqueue(n int32) {
	degree := s.degree(n)
	s.nodes[n].degree, s.queue[degree] = degree, append(s.queue[degree], n)
}

func (s *solver) dequeue() (n int32, ok bool) {
	for degree := range s.queue {
		for queue := &s.queue[degree]; len(*queue) > 0; {
			n, *queue = (*queue)[len(*queue)-1], (*queue)[:len(*queue)-1]
			if !s.nodes[n].done && int(s.nodes[n].degree) == degree {
				return n, true
			}
		}
	}
	return 0, false
}

// fork returns the union of two trails.
func (s *solver) fork(a, b int32) int32 {
	if a == 0 || b == 0 {
		return a + b
	}
	s.forks = append(s.forks, [2]int32{a, b})
	return int32(len(s.forks) - 1)
}

func (s *solver) arcsOf(trail int32) []Arc {
	chosen := make([]Arc, 0, min(len(s.arcs), len(s.component)))
	for stack := []int32{trail}; len(stack) > 0; {
		trail, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if trail < 0 {
			chosen = append(chosen, s.arcs[-1-trail])
		} else if trail > 0 {
			stack = append(stack, s.forks[trail][:]...)
		}
	}
	return chosen
}
