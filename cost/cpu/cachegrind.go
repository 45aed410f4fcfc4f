package cpu

import "github.com/tracesched/tracesched/cost/internal/lru"

// cachegrind is the predictor of valgrind's --branch-sim. It sees every conditional branch, whatever the BTB holds.
type cachegrind struct {
	branches *branches
	counters [128 * 128]uint8
	history  uint64
	room     [maxBatch]lru.Access
}

const cachegrindTargets = 512

// trained is a two-bit counter's next value, by its own and by whether the branch is taken.
var trained = [4][2]uint8{{0, 1}, {0, 2}, {1, 3}, {2, 3}}

func (c *cachegrind) mispredicted(steps []uint32) []lru.Access {
	conditions, n := c.branches.conditions, 0
	for at, step := range steps {
		c.room[n] = lru.NewAccess(uint32(conditions[step]), at)
		n += lru.Count(conditions[step] != 0)
	}
	addresses, history, wrong := c.branches.addresses, c.history, c.room[:0]
	for _, a := range c.room[:n] {
		o := outcome(a.Item())
		counter := &c.counters[history%128*128+addresses[o.branch()]%128]
		if *counter/2 != uint8(o%2) {
			wrong = append(wrong, a)
		}
		*counter, history = trained[*counter%4][o%2], history<<1|uint64(o%2)
	}
	c.history = history
	return wrong
}
