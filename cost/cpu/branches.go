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
	tallies    []tally
	transfers  []cfg.Transfer // of the branch that it takes
	starts     []uint64
	conditions []outcome // also those that no step takes

	// These are by the branch's number, which is its item in the BTBs.
	addresses, ends, indexes []uint64

	btbs    map[Table]*lru.Table
	probers map[[maxTables]int]*prober // by the lengths of their histories
	stacks  map[int]*returnStack       // by size

	// The rest is of the batch.
	taken       []lru.Access
	conditional []lru.Access // whose items are outcomes
	stacked     []stackEvent
	indirect    []arrival
	isEntered   [batchSteps]uint8                   // by position: 1 if nothing has been fetched since the last taken branch
	takenBefore [batchSteps]uint16                  // by position
	path        [maxHistory + batchSteps + 1]uint64 // see [branches.history]
	room        [3][batchSteps]lru.Access           // for lists; being arrays here, they take no registers

	endsEntered uint8
}

// An exit is how a step ends: it may pass a conditional branch, and then take a branch.
type exit struct {
	taken       uint32
	conditional outcome // 0 too if no step takes it, since no BTB will ever know of it
}

// A tally is how often a step has run, by isEntered, with what decides that of the next.
type tally struct {
	runs             [2]int64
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

// A stackEvent is a call with the address after it, or a return with its target.
type stackEvent struct {
	address  uint64
	at       uint32
	isReturn bool
}

func newBranches(im *cost.Image, steps []cfg.Step) *branches {
	b := &branches{
		exits: make([]exit, len(steps)), tallies: make([]tally, len(steps)), transfers: make([]cfg.Transfer, len(steps)),
		starts: make([]uint64, len(steps)), conditions: make([]outcome, len(steps)),
		addresses: make([]uint64, 1), ends: make([]uint64, 1), btbs: map[Table]*lru.Table{}, probers: map[[maxTables]int]*prober{}, stacks: map[int]*returnStack{}, endsEntered: 1,
	}
	order := make([]int32, len(steps))
	for i, step := range steps {
		span := im.Span(step)
		order[i], b.starts[i], b.tallies[i].isEmpty = int32(i), uint64(span.Addr), uint8(lru.Count(span.Size == 0))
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
			if b.transfers[i], b.tallies[i].isTaken = ending.Transfer, 1; ending.Transfer == cfg.Taken {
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
	b.indexes = indexes
	return b
}

func (b *branches) btb(t Table) *lru.Table {
	return shared(b.btbs, t, func() *lru.Table { return t.of(b.indexes) })
}

func (b *branches) feed(steps, next []uint32) {
	copy(b.path[:], b.path[len(b.taken):][:maxHistory+1])
	b.tally(steps)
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
	for _, p := range b.probers {
		p.feed(b)
	}
	for _, s := range b.stacks {
		s.feed(b.stacked)
	}
}

//go:noinline
func (b *branches) tally(steps []uint32) {
	tallies, isEntered := b.tallies, b.endsEntered
	for at, step := range steps[:min(len(steps), batchSteps)] {
		t := &tallies[step]
		t.runs[isEntered%2]++
		b.isEntered[at], isEntered = isEntered, isEntered&t.isEmpty|t.isTaken
	}
	b.endsEntered = isEntered
}

// list finds the taken branches and the conditional ones.
func (b *branches) list(steps []uint32) {
	var taken, conditional uint
	exits := b.exits
	for at, step := range steps[:min(len(steps), batchSteps)] {
		e := exits[step]
		b.takenBefore[at] = uint16(taken)
		b.room[0][taken%batchSteps], b.room[1][conditional%batchSteps] = lru.NewAccess(e.taken, at), lru.NewAccess(uint32(e.conditional), at)
		taken, conditional = taken+uint(lru.Count(e.taken != 0)), conditional+uint(lru.Count(e.conditional != 0))
	}
	b.taken, b.conditional = b.room[0][:taken], b.room[1][:conditional]
}

//go:noinline
func (b *branches) extendPath(taken []lru.Access, next []uint32) {
	starts, addresses, path := b.starts, b.addresses, b.path[maxHistory]
	for i, a := range taken[:min(len(taken), batchSteps)] {
		path = bits.RotateLeft64(path, roll) ^ mix(addresses[a.Item()]^starts[next[a.At()]]<<1)
		b.path[maxHistory+1+i] = path
	}
}

// listTargets finds the taken branches that the return stack or the indirect predictor sees.
func (b *branches) listTargets(taken []lru.Access, steps, next []uint32) {
	var n uint
	transfers := b.transfers
	for _, a := range taken {
		b.room[2][n%batchSteps] = a
		n += uint(lru.Count(transfers[steps[a.At()]] > cfg.DirectJump))
	}
	stacked, events := lru.Room(b.stacked, int(n)), 0
	b.indirect = b.indirect[:0]
	for _, a := range b.room[2][:n] {
		transfer, target, address := transfers[steps[a.At()]], b.starts[next[a.At()]], b.ends[a.Item()]
		if transfer == cfg.IndirectJump || transfer == cfg.IndirectCall {
			b.indirect = append(b.indirect, arrival{a, target})
		}
		isCall := lru.Count(transfer != cfg.IndirectJump) & lru.Count(target != address) // a built-in has no code, and has returned already
		if transfer == cfg.Return {
			address = target
		}
		stacked[events] = stackEvent{address, uint32(a.At()), transfer == cfg.Return}
		events += isCall | lru.Count(transfer == cfg.Return)
	}
	b.stacked = stacked[:events]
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

func (s *returnStack) feed(events []stackEvent) {
	s.wrong = s.wrong[:0]
	for _, e := range events {
		if !e.isReturn {
			s.push(e.address)
		} else if s.pop() != e.address {
			s.wrong = append(s.wrong, lru.NewAccess(0, int(e.at)))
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
