package pathcover

import "math/bits"

// maxBorder is the most nodes that a piece shares with the rest of the graph.
const maxBorder = 16

// A node has two ports, each for at most one chosen arc.
const (
	in = iota
	out
)

// ports is a set of ports of a border: a bit for each slot, by side.
type ports [2]uint16

// A state is all that the rest of the graph can tell of a choice of arcs in a piece.
type state struct {
	used  ports
	heads uint16           // the slots where a path starts that outside arcs could close into a cycle
	tail  [maxBorder]uint8 // by head: the slot where its path ends
}

func lowest(set uint16) int { return bits.TrailingZeros16(set) }

// moved returns s with slot i renamed to[i].
func (s *state) moved(to *[maxBorder]uint8) (m state) {
	for side, set := range s.used {
		for ; set != 0; set &= set - 1 {
			m.used[side] |= 1 << to[lowest(set)]
		}
	}
	for set := s.heads; set != 0; set &= set - 1 {
		head := lowest(set)
		m.heads |= 1 << to[head]
		m.tail[to[head]] = to[s.tail[head]]
	}
	return m
}

// joined returns the state of two choices together, as seen through the open
// ports. It fails if they share a port or close a cycle.
func (s *state) joined(t *state, open ports) (j state, ok bool) {
	if s.used[in]&t.used[in] != 0 || s.used[out]&t.used[out] != 0 {
		return j, false
	}
	used := ports{s.used[in] | t.used[in], s.used[out] | t.used[out]}
	j.used = ports{used[in] & open[in], used[out] & open[out]}
	tail := func(head int) int { return int(s.tail[head] | t.tail[head]) }
	heads := s.heads | t.heads
	starts, unvisited := heads, heads
	for set := heads; set != 0; set &= set - 1 {
		starts &^= 1 << tail(lowest(set))
	}
	for ; starts != 0; starts &= starts - 1 {
		head := lowest(starts)
		end := head
		for ; heads>>end&1 != 0; end = tail(end) {
			unvisited &^= 1 << end
		}
		if (open[in]&^used[in])>>head&1 != 0 && (open[out]&^used[out])>>end&1 != 0 {
			j.heads |= 1 << head
			j.tail[head] = uint8(end)
		}
	}
	return j, unvisited == 0
}

// A choice is a set of arcs in a piece.
type choice struct {
	state
	Weight
	trail int32
}

// stakes holds, by side and slot, a weight that no outside arc at the port exceeds.
type stakes [2][maxBorder]Weight

// beats reports whether c, which is no lighter than d, makes d needless: it
// hinders nothing that d allows, or leads by more than the outside arcs it may
// displace. The lead must be strict, or two pieces could each count on the
// other to give way. With no stakes, only the first reason holds.
func (c *choice) beats(d *choice, stakes *stakes) bool {
	extra := ports{c.used[in] &^ d.used[in], c.used[out] &^ d.used[out]}
	if stakes == nil && extra != (ports{}) {
		return false
	}
	for set := c.heads; set != 0; set &= set - 1 {
		if head := lowest(set); d.heads>>head&1 == 0 || d.tail[head] != c.tail[head] {
			extra[in] |= 1 << head &^ d.used[in] // without an arc into its head, a path closes no cycle
		}
	}
	lead := c.minus(d.Weight)
	for side, set := range extra {
		for ; set != 0; set &= set - 1 {
			if stakes == nil || lead.compare(stakes[side][lowest(set)]) <= 0 {
				return false
			}
			lead = lead.minus(stakes[side][lowest(set)])
		}
	}
	return true
}
