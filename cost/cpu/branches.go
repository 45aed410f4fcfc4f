package cpu

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// branches is the side of a simulation that follows control. It lists a batch's branches
// by kind, and runs what no prediction affects: BTBs, histories and return stacks.
type branches struct {
	// These are by step.
	exits      []exit
	starts     []uint64
	conditions []outcome // also those that no step takes

	// These are by the branch's number, which is its item in the BTBs.
	addresses, ends []uint64

	btbs    *lru.Bank
	probers map[[maxTables]int]*prober // by the lengths of their histories
	stacks  map[int]*returnStack       // by size

	// The rest is of the batch.
	taken       []lru.Access
	conditional []lru.Access // whose items are outcomes
	stacked     []arrival    // calls and returns
	indirect    []arrival
	isEntered   [batchSteps + 1]uint8               // by position: 1 if nothing has been fetched since the last taken branch
	takenBefore [batchSteps]uint16                  // by position
	path        [maxHistory + batchSteps + 1]uint64 // see [branches.history]
	length      int
}

// An exit is how a step ends: it may pass a conditional branch, and then take a branch.
type exit struct {
	runs        [2]int64 // by isEntered
	taken       uint32
	conditional outcome // 0 too if no step takes it, since no BTB will ever know of it
	transfer    cfg.Transfer
	// The next step's isEntered is this one's AND the first, OR the second.
	isEmpty, isTaken uint8
}

// An outcome is a conditional branch's number, doubled, plus 1 if it is taken.
type outcome uint32

func (o outcome) branch() uint32 { return uint32(o >> 1) }
func (o outcome) isTaken() bool  { return o&1 != 0 }

// An arrival is a taken branch with its target.
type arrival struct {
	lru.Access
	target uint64
}

func newBranches(im *cost.Image, steps []cfg.Step) *branches {
	b := &branches{
		exits: make([]exit, len(steps)), starts: make([]uint64, len(steps)), conditions: make([]outcome, len(steps)),
		addresses: make([]uint64, 1), ends: make([]uint64, 1), probers: map[[maxTables]int]*prober{}, stacks: map[int]*returnStack{},
	}
	b.isEntered[0] = 1
	order := make([]int32, len(steps))
	for i, step := range steps {
		span := im.Span(step)
		order[i], b.starts[i], b.exits[i].isEmpty = int32(i), uint64(span.Addr), uint8(lru.Count(span.Size == 0))
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Compare(b.starts[i], b.starts[j]) })
	numbers, indexes := make(map[int]uint32, len(steps)), make([]uint64, 1)
	number := func(branch cost.Span) uint32 {
		if branch.Size == 0 {
			return 0
		}
		return shared(numbers, branch.Addr, func() uint32 {
			b.addresses, b.ends = append(b.addresses, uint64(branch.Addr)), append(b.ends, uint64(branch.Addr+branch.Size))
			indexes = append(indexes, mix(uint64(branch.Addr))>>32) // real buffers hash their index too
			return uint32(len(indexes) - 1)
		})
	}
	for _, i := range order {
		e, ending := &b.exits[i], im.Exit(steps[i])
		b.conditions[i] = outcome(2 * number(ending.Passed))
		if e.taken = number(ending.Taken); e.taken != 0 {
			if e.transfer, e.isTaken = ending.Transfer, 1; e.transfer == cfg.Taken {
				b.conditions[i] = outcome(2*e.taken + 1)
			}
		}
	}
	isEverTaken := make([]bool, len(indexes))
	for i := range b.exits {
		isEverTaken[b.exits[i].taken] = true
	}
	for i, o := range b.conditions {
		if isEverTaken[o.branch()] {
			b.exits[i].conditional = o
		}
	}
	b.btbs = lru.NewBank(indexes)
	return b
}

func (b *branches) feed(steps, next []uint32) {
	copy(b.path[:], b.path[len(b.taken):][:maxHistory+1])
	b.isEntered[0], b.length = b.isEntered[b.length], len(steps)
	b.list(steps)
	b.arrive(steps, next)
	b.btbs.Feed(b.taken)
	for _, p := range b.probers {
		p.feed(b)
	}
	for _, s := range b.stacks {
		s.feed(b, steps)
	}
}

// list finds the taken branches and the conditional ones.
func (b *branches) list(steps []uint32) {
	b.taken, b.conditional = lru.Room(b.taken, batchSteps), lru.Room(b.conditional, batchSteps)
	taken, conditional := (*[batchSteps]lru.Access)(b.taken), (*[batchSteps]lru.Access)(b.conditional)
	var takens, conditionals uint
	exits, isEntered := b.exits, b.isEntered[0]
	for at, step := range steps[:min(len(steps), batchSteps)] {
		e := &exits[step]
		e.runs[isEntered%2]++
		isEntered = isEntered&e.isEmpty | e.isTaken
		b.isEntered[at+1], b.takenBefore[at] = isEntered, uint16(takens)
		taken[takens%batchSteps], conditional[conditionals%batchSteps] = lru.NewAccess(e.taken, at), lru.NewAccess(uint32(e.conditional), at)
		takens, conditionals = takens+uint(e.isTaken), conditionals+uint(lru.Count(e.conditional != 0))
	}
	b.taken, b.conditional = taken[:takens], conditional[:conditionals]
}

// These are sets of transfers.
const (
	stackedTransfers  = 1<<cfg.DirectCall | 1<<cfg.IndirectCall | 1<<cfg.Return
	indirectTransfers = 1<<cfg.IndirectJump | 1<<cfg.IndirectCall
)

// arrive extends the path by each taken branch, and lists those whose targets are predicted.
func (b *branches) arrive(steps, next []uint32) {
	stacked, indirect := lru.Room(b.stacked, len(b.taken)), lru.Room(b.indirect, len(b.taken))
	stackeds, indirects, path := 0, 0, b.path[maxHistory]
	for i, a := range b.taken {
		if a.At() >= len(next) { // the run ends here
			break
		}
		target, transfer := b.starts[next[a.At()]], b.exits[steps[a.At()]].transfer
		path = bits.RotateLeft64(path, roll) ^ mix(b.addresses[a.Item()]^target<<1)
		b.path[maxHistory+1+i] = path
		stacked[stackeds], indirect[indirects] = arrival{a, target}, arrival{a, target}
		stackeds, indirects = stackeds+stackedTransfers>>(transfer%8)&1, indirects+indirectTransfers>>(transfer%8)&1
	}
	b.stacked, b.indirect = stacked[:stackeds], indirect[:indirects]
}

// roll is how far the path turns for each branch. It is odd, so the turns repeat only after 64.
const roll = 7

// history returns a hash of the last taken branches before a position. The path is a rolling
// hash of all of them, so the path of that many branches ago, turned as far, cancels the rest.
func (b *branches) history(at, length int) uint64 {
	now := maxHistory + int(b.takenBefore[at])
	return b.path[now] ^ bits.RotateLeft64(b.path[now-length], roll*length)
}

// mix spreads the bits of x, by the golden ratio.
func mix(x uint64) uint64 { return x * 0x9e3779b97f4a7c15 }

// A returnStack forgets its oldest entry when it is full.
type returnStack struct {
	addresses []uint64
	top       int
	wrong     []lru.Access // of the batch
}

func (s *returnStack) feed(b *branches, steps []uint32) {
	s.wrong = s.wrong[:0]
	for _, a := range b.stacked {
		if b.exits[steps[a.At()]].transfer == cfg.Return {
			if s.pop() != a.target {
				s.wrong = append(s.wrong, a.Access)
			}
		} else if end := b.ends[a.Item()]; a.target != end { // a built-in has no code, and has returned already
			s.push(end)
		}
	}
}

func (s *returnStack) push(address uint64) {
	if len(s.addresses) > 0 {
		if s.top++; s.top == len(s.addresses) {
			s.top = 0
		}
		s.addresses[s.top] = address
	}
}

func (s *returnStack) pop() (address uint64) {
	if len(s.addresses) > 0 {
		address = s.addresses[s.top]
		if s.top--; s.top < 0 {
			s.top = len(s.addresses) - 1
		}
	}
	return address
}
