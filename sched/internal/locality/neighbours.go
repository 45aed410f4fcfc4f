package locality

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// neighbours is the number of similar atoms that each is tried beside.
const neighbours = 12

// findNeighbours gives each atom its successors and predecessors, and the atoms
// with the most similar windows among those up to reach places away, in the order of their number.
func (s *solver) findNeighbours(reach int) {
	order := seq.UpTo[int32](len(s.atoms))
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(s.atoms[a].windows-s.atoms[b].windows, int(a-b)) })
	for i, a := range order {
		own := &s.atoms[a]
		var distances []int
		worst := math.MaxInt
		// try reports whether atoms further along could still be near enough.
		try := func(j int) bool {
			if j < 0 || j >= len(order) {
				return false
			}
			if d := s.sets[a].Distance(s.sets[order[j]]); d < worst {
				at, _ := slices.BinarySearch(distances, d+1)
				distances, own.near = slices.Insert(distances, at, d), slices.Insert(own.near, at, order[j])
				if len(distances) > neighbours {
					distances, own.near, worst = distances[:neighbours], own.near[:neighbours], distances[neighbours-1]
				}
			}
			more := s.atoms[order[j]].windows - own.windows
			return max(more, -more) < worst
		}
		for k, up, down := 1, true, true; k <= reach && (up || down); k++ {
			up, down = up && try(i+k), down && try(i-k)
		}
	}
	for a := range int32(len(s.atoms)) {
		for _, next := range s.atoms[a].next {
			if next.atom != cfg.None {
				s.atoms[a].near, s.atoms[next.atom].near = append(s.atoms[a].near, next.atom), append(s.atoms[next.atom].near, a)
			}
		}
	}
}
