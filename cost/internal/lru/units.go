package lru

import "slices"

// Units are the aligned pieces of code that steps fetch, such as lines, as items in the order of their addresses.
type Units struct {
	Indexes []uint64 // by item: its address, in units

	spans    []span // by step
	last     uint32 // the item that was fetched last, or 0
	accesses []Access
}

// A span is the items from first to last. An empty step has 1 and 0.
type span struct{ first, last uint32 }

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
		before, _ := slices.BinarySearch(u.Indexes[1:], b[0])
		u.spans[step] = span{uint32(before + 1), uint32(before) + uint32(b[1]-b[0])}
	}
	return u
}

// maxAccesses bounds the memory of a batch, where steps are very long.
const maxAccesses = 1 << 23

// BatchSteps returns how many steps a batch may have, up to most.
func (u *Units) BatchSteps(most int) int {
	for _, s := range u.spans {
		if units := int(s.last + 1 - s.first); units > maxAccesses/most {
			most = max(1, maxAccesses/units)
		}
	}
	return most
}

// First returns the item that a step starts in.
func (u *Units) First(step uint32) uint32 { return u.spans[step].first }

// Up to shortSpan units of a step are written whether it has them or not, so that its length costs no
// mispredicted branch. They go into room of a fixed size, which needs no bounds checks.
const shortSpan, shortSteps, shortRoom = 3, 256, 1024

// Fetch returns the accesses of the next batch, which are valid until the next call.
// It may leave out one that repeats the item before it.
func (u *Units) Fetch(steps []uint32) []Access {
	all := u.accesses[:0]
	for at := 0; at < len(steps); {
		all = slices.Grow(all, shortRoom+shortSpan)
		end, n := min(at+shortSteps, len(steps)), 0
		at, n, u.last = fetchShort(u.spans, steps[:end], at, u.last, (*[shortRoom + shortSpan]Access)(all[len(all):cap(all)]))
		if all = all[:len(all)+n]; at < end {
			s := u.spans[steps[at]]
			for item := s.first; item <= s.last; item++ {
				all = append(all, NewAccess(item, at))
			}
			at, u.last = at+1, s.last
		}
	}
	u.accesses = all
	return all
}

// fetchShort goes on until a step is long. It returns where it stopped, how many accesses it wrote, and the last item.
func fetchShort(spans []span, steps []uint32, at int, last uint32, room *[shortRoom + shortSpan]Access) (int, int, uint32) {
	var n uint32
	for ; uint(at) < uint(len(steps)); at++ {
		s := spans[steps[at]]
		if s.first == last {
			s.first++
		}
		count := s.last + 1 - s.first
		if count > shortSpan {
			break
		}
		a, i := NewAccess(s.first, at), uint(n%shortRoom)
		room[i], room[i+1], room[i+2] = a, a+1, a+2
		n, last = n+count, s.last
	}
	return at, int(n), last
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
