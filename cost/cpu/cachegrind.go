package cpu

import "github.com/tracesched/tracesched/cost/internal/lru"

// cachegrind is the predictor of valgrind's --branch-sim. It sees every conditional branch, whatever the BTB holds.
type cachegrind struct {
	branches    *branches
	counters    [128 * 128]uint8
	history     uint64
	lastTargets [512]uint64
}

// trained is a two-bit counter's next value, by its own and by whether the branch is taken.
var trained = [4][2]uint8{{0, 1}, {0, 2}, {1, 3}, {2, 3}}

func (c *cachegrind) directions(wrong []lru.Access, steps []uint32) []lru.Access {
	all, n := lru.Room(wrong, len(steps)), 0
	conditions, addresses, history := c.branches.conditions, c.branches.addresses, c.history
	for at, step := range steps {
		all[n] = lru.NewAccess(uint32(conditions[step]), at)
		n += lru.Count(conditions[step] != 0)
	}
	missed := 0
	for _, a := range all[:n] {
		o := outcome(a.Item())
		counter, taken := &c.counters[history%128*128+addresses[o.branch()]%128], uint8(lru.Count(o.isTaken()))
		all[missed] = a
		missed += lru.Count(*counter/2 != taken)
		*counter, history = trained[*counter%4][taken%2], history<<1|uint64(taken)
	}
	c.history = history
	return all[:missed]
}

func (c *cachegrind) targets(wrong []lru.Access) []lru.Access {
	for _, a := range c.branches.indirect {
		last := &c.lastTargets[c.branches.addresses[a.Item()]%uint64(len(c.lastTargets))]
		if *last != a.target {
			*last, wrong = a.target, append(wrong, a.Access)
		}
	}
	return wrong
}

func (c *cachegrind) returns() []lru.Access { return nil }
