package stale

import (
	"maps"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// ContentsName is the name of the built-in matcher.
const ContentsName = "contents"

// Contents matches by contents and neighbours, and needs no symbols.
//
// It starts from what is unique in both builds: a symbol, a function's whole code, a rare block. Each match
// then offers its neighbours, and the most similar offer is taken next. A function's neighbours are those
// that its matched blocks call, and those beside it in the file. A block's are its successors and predecessors.
//
// Say f is unchanged, and calls g, which was edited and has many near twins. Its unique code
// matches f, the call then offers the right g, and from g's entry its blocks follow up to the edit.
func Contents() Matcher { return Matcher{Name: ContentsName, Match: matchFuncs} }

// An offer of functions scores its similarity, plus this for how it was found. It needs the least similarity for that.
type lead struct{ bonus, least float64 }

var (
	bySymbol    = lead{3, 0}
	byWholeCode = lead{1, 0}
	byCall      = lead{0.6, 0.2}
	byPlace     = lead{0.2, 0.5}
	byRareBlock = lead{0, 0.4}
)

const (
	distinctive = 4 // instructions, in code that is to be known by its hash
	rare        = 8 // functions at most have a rare block
	nearby      = 3 // functions may have been added or removed between two neighbours
)

// A build is its functions, with their bags once they are needed.
type build struct {
	funcs []Func
	bags  []bag
}

func (b *build) bag(f int) bag {
	if b.bags[f] == nil {
		for _, code := range b.funcs[f].Code {
			b.bags[f] = b.bags[f].with(code)
		}
		slices.Sort(b.bags[f])
	}
	return b.bags[f]
}

// keys returns each function's symbol, and the hash of its code.
func (b *build) keys() (symbols []string, hashes []uint64) {
	symbols, hashes = make([]string, len(b.funcs)), make([]uint64, len(b.funcs))
	for f, fn := range b.funcs {
		if fn.Symbols != nil {
			symbols[f] = fn.Symbols[0]
		}
		if whole := slices.Concat(fn.Code...); len(whole) >= distinctive {
			_, hashes[f] = hashOf(whole)
		}
	}
	return symbols, hashes
}

type funcMatcher struct {
	*pairing
	old, new build
}

func matchFuncs(old, new []Func) (matches []Match, _ error) {
	m := &funcMatcher{newPairing(len(old), len(new)), build{old, make([]bag, len(old))}, build{new, make([]bag, len(new))}}
	oldSymbols, oldHashes := m.old.keys()
	newSymbols, newHashes := m.new.keys()
	uniquePairs(oldSymbols, newSymbols, func(a, b int) { m.consider(a, b, bySymbol) })
	uniquePairs(oldHashes, newHashes, func(a, b int) { m.consider(a, b, byWholeCode) })
	m.run(m.offerNeighbours)
	m.offerByRareBlocks()
	m.run(m.offerNeighbours)
	for a, b := range m.newOf { // the blocks are matched again, now that all callees are known
		if b != cfg.None && old[a].Graph != nil && new[b].Graph != nil {
			matches = append(matches, Match{a, b, matchBlocks(&old[a], &new[b], m.newOf)})
		}
	}
	return matches, nil
}

// consider makes an offer. A function that never ran has only its size to go by, but it leads on to its neighbours.
func (m *funcMatcher) consider(a, b int, by lead) {
	const ofEqualSizes = 0.5
	if !m.areFree(a, b) {
		return
	}
	similarity := 0.0
	if m.old.funcs[a].Graph != nil {
		similarity = m.old.bag(a).similarity(m.new.bag(b))
	} else if m.old.funcs[a].Size == m.new.funcs[b].Size {
		similarity = ofEqualSizes
	}
	if similarity >= by.least {
		m.offer(a, b, similarity+by.bonus)
	}
}

func (m *funcMatcher) offerNeighbours(a, b int) {
	for _, step := range []int{-1, 1} {
		for skipped := range nearby {
			by := lead{byPlace.bonus / float64(1+skipped), byPlace.least}
			m.consider(a+step, b+step*(1+skipped), by)
			m.consider(a+step*(1+skipped), b+step, by)
		}
	}
	old, new := &m.old.funcs[a], &m.new.funcs[b]
	if old.Graph == nil || new.Graph == nil {
		return
	}
	for block, before := range matchBlocks(old, new, m.newOf) {
		if before == cfg.None {
			continue
		}
		if was, is := callees(old.Code[before]), callees(new.Code[block]); len(was) == len(is) {
			for i := range was {
				m.consider(was[i], is[i], byCall)
			}
		}
	}
}

func callees(code []Instruction) (all []int) {
	for _, in := range code {
		if in.Callee != cfg.None {
			all = append(all, int(in.Callee))
		}
	}
	return all
}

// offerByRareBlocks takes the functions that are still unmatched.
func (m *funcMatcher) offerByRareBlocks() {
	holders := map[uint64][]int{}
	for b, fn := range m.new.funcs {
		for i := 0; i < len(fn.Code) && m.oldOf[b] == cfg.None; i++ {
			if _, hash := hashOf(fn.Code[i]); len(fn.Code[i]) >= distinctive && len(holders[hash]) <= rare && !slices.Contains(holders[hash], b) {
				holders[hash] = append(holders[hash], b)
			}
		}
	}
	for a, fn := range m.old.funcs {
		shared := map[int]int{}
		for i := 0; i < len(fn.Code) && m.newOf[a] == cfg.None; i++ {
			if _, hash := hashOf(fn.Code[i]); len(holders[hash]) <= rare {
				for _, b := range holders[hash] {
					shared[b]++
				}
			}
		}
		best := slices.SortedFunc(maps.Keys(shared), func(b, c int) int { return (shared[c]-shared[b])*len(m.oldOf) + b - c })
		for _, b := range best[:min(len(best), rare)] {
			m.consider(a, b, byRareBlock)
		}
	}
}
