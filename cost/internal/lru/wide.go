package lru

// A wide table keeps each set's items in a ring, in the order of their use.
type wide struct {
	nodes []node   // by item, and then a head for each set, between its oldest and its newest
	setOf []uint32 // by item
	room  []int    // by set: its empty ways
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
