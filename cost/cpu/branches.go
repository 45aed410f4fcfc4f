package cpu

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// branches is the side of a simulation that follows control. It lists a batch's branches by
// kind, and runs what no predicted direction affects: BTBs, histories, and the predictors of targets.
type branches struct {
	// These are by step.
	exits      []exit
	conditions []outcome      // as in exits, but also those that no step takes
	transfers  []cfg.Transfer // of the branch that it takes
	starts     []uint64

	// These are by the branch's number, which is its item in the BTBs.
	addresses, ends, indexes []uint64

	btbs      map[Table]*lru.Table
	probers   map[[maxTables]int]*prober // by the lengths of their histories
	indirects map[indirectShape]*indirectPredictor
	stacks    map[int]*returnStack // by size

	// The rest is of the batch.
	taken       []lru.Access
	conditional []lru.Access // whose items are outcomes
	targetLists
	takenBefore [maxBatch]uint16                  // by position
	path        [maxHistory + maxBatch + 1]uint64 // see history

	// The lists are in arrays here, which spares their loops registers and bounds checks.
	takenRoom, conditionalRoom [maxBatch]lru.Access
}

// An exit is how a step ends: it may pass a conditional branch, and then take a branch. 0 is none.
type exit struct {
	taken       uint32
	conditional outcome // 0 too if no step takes it, since no BTB will ever hold it
}

// An outcome is a conditional branch's number, doubled, plus 1 if it is taken.
type outcome uint32

func (o outcome) branch() uint32 { return uint32(o / 2) }
func (o outcome) isTaken() bool  { return o%2 == 1 }

func newBranches(im *cost.Image, steps []cfg.Step) *branches {
	n := len(steps)
	b := &branches{
		exits: make([]exit, n), conditions: make([]outcome, n), transfers: make([]cfg.Transfer, n), starts: make([]uint64, n),
		addresses: []uint64{0}, ends: []uint64{0}, indexes: []uint64{0},
		btbs: map[Table]*lru.Table{}, probers: map[[maxTables]int]*prober{}, indirects: map[indirectShape]*indirectPredictor{}, stacks: map[int]*returnStack{},
	}
	byAddress := make([]int32, n)
	for i, step := range steps {
		byAddress[i], b.starts[i] = int32(i), uint64(im.Span(step).Addr)
	}
	slices.SortFunc(byAddress, func(i, j int32) int { return cmp.Compare(b.starts[i], b.starts[j]) })
	numbers := make(map[int]uint32, n)
	for _, i := range byAddress {
		e := im.Exit(steps[i])
		passed, taken := b.number(numbers, e.Passed), b.number(numbers, e.Taken)
		if b.exits[i].taken, b.conditions[i], b.transfers[i] = taken, outcome(2*passed), e.Transfer; taken != 0 && e.Transfer == cfg.Taken {
			b.conditions[i] = outcome(2*taken + 1)
		}
	}
	isEverTaken := make([]bool, len(b.addresses))
	for _, e := range b.exits {
		isEverTaken[e.taken] = true
	}
	for i, o := range b.conditions {
		if isEverTaken[o.branch()] {
			b.exits[i].conditional = o
		}
	}
	return b
}

func (b *branches) number(byAddress map[int]uint32, branch cost.Span) uint32 {
	if branch.Size == 0 {
		return 0
	}
	return shared(byAddress, branch.Addr, func() uint32 {
		b.addresses, b.ends = append(b.addresses, uint64(branch.Addr)), append(b.ends, uint64(branch.Addr+branch.Size))
		b.indexes = append(b.indexes, mix(uint64(branch.Addr))>>32) // real buffers hash their index too
		return uint32(len(b.indexes) - 1)
	})
}

func (b *branches) btb(t Table) *lru.Table {
	return shared(b.btbs, t, func() *lru.Table { return t.of(b.indexes) })
}

func (b *branches) feed(steps, next []uint32) {
	copy(b.path[:], b.path[len(b.taken):][:maxHistory+1])
	b.list(steps)
	arrived := b.taken
	if n := len(arrived); n > 0 && arrived[n-1].At() == len(next) { // the run ends with it
		arrived = arrived[:n-1]
	}
	b.extendPath(arrived, next)
	b.listTargets(arrived, steps, next)
	for _, btb := range b.btbs {
		btb.Feed(b.taken)
	}
	for _, p := range b.indirects {
		p.feed(b)
	}
	for _, s := range b.stacks {
		s.feed(b.stacked)
	}
	for _, p := range b.probers {
		p.feed(b)
	}
}

// list finds the taken branches and the conditional ones.
func (b *branches) list(steps []uint32) {
	var taken, conditional uint
	exits := b.exits
	for at, step := range steps[:min(len(steps), maxBatch)] {
		e := exits[step]
		b.takenBefore[at] = uint16(taken)
		b.takenRoom[taken%maxBatch], b.conditionalRoom[conditional%maxBatch] = lru.NewAccess(e.taken, at), lru.NewAccess(uint32(e.conditional), at)
		taken, conditional = taken+uint(lru.Count(e.taken != 0)), conditional+uint(lru.Count(e.conditional != 0))
	}
	b.taken, b.conditional = b.takenRoom[:taken], b.conditionalRoom[:conditional]
}

// roll is how far the path turns for each branch. It is odd, so the turns repeat only after 64.
const roll = 7

// mix spreads the bits of x, by the golden ratio.
func mix(x uint64) uint64 { return x * 0x9e3779b97f4a7c15 }

func (b *branches) extendPath(taken []lru.Access, next []uint32) {
	starts, addresses, path := b.starts, b.addresses, b.path[maxHistory]
	for i, a := range taken[:min(len(taken), maxBatch)] {
		path = bits.RotateLeft64(path, roll) ^ mix(addresses[a.Item()]^starts[next[a.At()]]<<1)
		b.path[maxHistory+1+i] = path
	}
}

// A history is a hash of the last taken branches. The path is a rolling hash of all in the run,
// and is kept after each of them. So the path of that many branches ago, turned as far, cancels the rest.
type history struct {
	then *[maxBatch]uint64 // the path, moved by the history's length
	turn int
}

func (b *branches) history(length int) history {
	return history{(*[maxBatch]uint64)(b.path[maxHistory-length:]), roll * length}
}

// before returns a history as it is at a position, before the step there takes its branch.
func (b *branches) before(at int, h history) uint64 {
	taken := uint(b.takenBefore[uint(at)%maxBatch]) % maxBatch
	return b.path[maxHistory+taken] ^ bits.RotateLeft64(h.then[taken], h.turn)
}
