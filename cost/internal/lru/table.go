package lru

// A Table is one set-associative structure of a [Bank].
type Table struct {
	// These are of the last batch.
	Misses  []Access
	Evicted []uint32 // by miss: an item, or 0

	ways int
	use  func(accesses, misses []Access, evicted []uint32) (missed int)
}

func newTable(setOf []uint32, sets, ways int) *Table {
	if ways <= narrowWays {
		return &Table{ways: ways, use: newNarrow(setOf, sets, ways).use}
	}
	return &Table{ways: ways, use: newWide(setOf, sets, ways).use}
}

func (t *Table) feed(accesses []Access) {
	misses, evicted := Room(t.Misses, len(accesses)), Room(t.Evicted, len(accesses))
	n := t.use(accesses, misses, evicted)
	t.Misses, t.Evicted = misses[:n], evicted[:n]
}

// A narrow table keeps a set's order in one word, with a hexadecimal digit for each way and the newest last.
// Using way 2 turns 0x3210 into 0x3102, and a miss then takes way 3.
type narrow struct {
	places []uint32 // by item: its set times narrowWays, plus the way that it last had
	sets   []narrowSet
	oldest uint // the position of that digit, in bits
}

const narrowWays = 16

type narrowSet struct {
	order uint64
	items [narrowWays]uint32
}

func newNarrow(setOf []uint32, sets, ways int) *narrow {
	t := &narrow{places: make([]uint32, len(setOf)), sets: make([]narrowSet, sets), oldest: 4 * uint(ways-1)}
	for item, set := range setOf {
		t.places[item] = set * narrowWays
	}
	for set := range t.sets {
		t.sets[set].order = 0xfedcba9876543210
	}
	return t
}

func (t *narrow) use(accesses, misses []Access, evicted []uint32) (missed int) {
	evicted = evicted[:len(misses)]
	for _, a := range accesses {
		place := &t.places[a.Item()]
		set, way := &t.sets[*place/narrowWays], uint64(*place%narrowWays)
		oldest := set.order >> (t.oldest % 64) % narrowWays
		misses[missed], evicted[missed] = a, set.items[oldest]
		if set.items[way] != a.Item() {
			way, missed = oldest, missed+1
		}
		*place = *place&^(narrowWays-1) | uint32(way)
		set.items[way%narrowWays], set.order = a.Item(), renewed(set.order, way)
	}
	return missed
}

// renewed moves a way's digit to the end of an order.
func renewed(order, way uint64) uint64 {
	const ones = 0x1111111111111111
	others := order ^ way*ones                     // only its own digit is 0
	zero := (others - ones) &^ others & (8 * ones) // the lowest bit here is the top one of that digit
	moved := zero ^ (zero - 1)                     // that digit, and the newer ones
	return order&^moved | order<<4&moved | way
}

// A wide table keeps each set's items in a ring, in the order of their use.
type wide struct {
	nodes []node   // by item, and then a head for each set, between its oldest and its newest
	setOf []uint32 // by item
	room  []int    // by set
}

// The node of an item that is not in the table is zero.
type node struct{ newer, older uint32 }

func newWide(setOf []uint32, sets, ways int) *wide {
	t := &wide{nodes: make([]node, len(setOf)+sets), setOf: setOf, room: make([]int, sets)}
	for set := range t.room {
		head := uint32(len(setOf) + set)
		t.nodes[head], t.room[set] = node{head, head}, ways
	}
	return t
}

func (t *wide) use(accesses, misses []Access, evicted []uint32) (missed int) {
	nodes := t.nodes
	for _, a := range accesses {
		item, set := a.Item(), t.setOf[a.Item()]
		head, leaving := uint32(len(t.setOf))+set, item
		if nodes[item].newer == 0 {
			if leaving = nodes[head].newer; t.room[set] > 0 {
				leaving = 0 // whose node links to itself
				t.room[set]--
			}
			misses[missed], evicted[missed] = a, leaving
			missed++
		}
		old := nodes[leaving]
		nodes[old.newer].older, nodes[old.older].newer, nodes[leaving] = old.older, old.newer, node{}
		newest := nodes[head].older
		nodes[item], nodes[newest].newer, nodes[head].older = node{head, newest}, item, item
	}
	return missed
}
