package lru

import "slices"

// Units are the aligned pieces of code that steps fetch, such as lines, as items in the order of their addresses.
type Units struct {
	Indexes []uint64 // by item: its address, in units

	spans    []span // by step
	last     uint32 // the item that was fetched last, if known
	accesses []Access
}

// A span is the items from first up to end. An empty step's lies two after the last item, where neither it nor the item before it is real.
type span struct{ first, end uint32 }

// NewUnits numbers the units that some step fetches. Those of recorded code are few, and lie far apart.
func NewUnits(bytes, steps int, fetches func(step int) (addr, size int)) *Units {
	bounds, indexes := make([][2]uint64, steps), make([]uint64, 0, steps)
	for step := range bounds {
		if addr, size := fetches(step); size > 0 {
			bounds[step] = [2]uint64{uint64(addr / bytes), uint64((addr+size-1)/bytes) + 1}
		}
		for index := bounds[step][0]; index < bounds[step][1]; index++ {
			if len(indexes) == 0 || index != indexes[len(indexes)-1] {
				indexes = append(indexes, index)
			}
		}
	}
	slices.Sort(indexes)
	u := &Units{Indexes: append([]uint64{0}, slices.Compact(indexes)...), spans: make([]span, steps)}
	for step, b := range bounds {
		before := len(u.Indexes)
		if b[0] < b[1] {
			before, _ = slices.BinarySearch(u.Indexes[1:], b[0])
		}
		u.spans[step] = span{uint32(before + 1), uint32(before+1) + uint32(b[1]-b[0])}
	}
	return u
}

// First returns the item that a step starts in.
func (u *Units) First(step uint32) uint32 { return u.spans[step].first }

// Up to this many units of a step are written whether it has them or not, so that its length costs no mispredicted branch.
const shortSpan = 3

// Fetch returns the accesses of the next batch, which are valid until the next call.
// It may leave out one that repeats the item before it.
func (u *Units) Fetch(steps []uint32) []Access {
	u.accesses = u.accesses[:0]
	for at := 0; at < len(steps); at++ {
		u.accesses = slices.Grow(u.accesses, shortSpan*(len(steps)-at))
		if at += u.fetchShort(steps[at:], NewAccess(0, at)); at < len(steps) {
			s := u.spans[steps[at]]
			for item := s.first; item < s.end; item++ {
				u.accesses = append(u.accesses, NewAccess(item, at))
			}
			u.last = s.end - 1
		}
	}
	return u.accesses
}

// fetchShort goes on until a step is long, and returns how many it took.
func (u *Units) fetchShort(steps []uint32, position Access) (took int) {
	spans, last, out, n := u.spans, u.last, u.accesses[:cap(u.accesses)], uint32(len(u.accesses))
	for ; took < len(steps); took++ {
		s := spans[steps[took]]
		first := s.first + uint32(Count(s.first == last))
		if s.end-first > shortSpan {
			break
		}
		a, room := position+Access(first), (*[shortSpan]Access)(out[n:uint(n)+shortSpan])
		room[0], room[1], room[2] = a, a+1, a+2
		n, last, position = n+(s.end-first), s.end-1, position+NewAccess(0, 1)
	}
	u.accesses, u.last = out[:n], last
	return took
}

// Groups are larger units, each of which holds some smaller ones, as a page does lines.
type Groups struct {
	Indexes []uint64 // by item: its address, in groups

	groupOf  []uint32
	last     uint32
	accesses []Access
}

// NewGroups puts up to size units into each group.
func NewGroups(indexes []uint64, size int) *Groups {
	g := &Groups{Indexes: make([]uint64, 1), groupOf: make([]uint32, len(indexes))}
	for item := 1; item < len(indexes); item++ {
		if index := indexes[item] / uint64(size); item == 1 || index != g.Indexes[len(g.Indexes)-1] {
			g.Indexes = append(g.Indexes, index)
		}
		g.groupOf[item] = uint32(len(g.Indexes) - 1)
	}
	return g
}

// Fetch returns accesses to units as those to their groups, without repeats. They are valid until the next call.
func (g *Groups) Fetch(units []Access) []Access {
	groupOf, last, out, n := g.groupOf, g.last, Room(g.accesses, len(units)), 0
	for _, a := range units {
		group := groupOf[a.Item()]
		out[n] = NewAccess(group, a.At())
		n, last = n+Count(group != last), group
	}
	g.accesses, g.last = out[:n], last
	return g.accesses
}
