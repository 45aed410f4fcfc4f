// Package window cuts a run into windows that each touch as much code as a cache holds.
//
// Code misses about once in each window that it runs in, however often it runs there.
// So the windows of a block tell what it costs to fetch, and two blocks with the
// same windows lose nothing by sharing a line or a page.
package window

import (
	"math/bits"

	"github.com/tracesched/tracesched/cfg"
)

// A Sample is evenly spaced windows.
type Sample struct {
	// Steps has, for each window, those that ran in it, once each.
	Steps [][]uint32
	// Weight is how many of the whole run's windows each stands for.
	Weight float64
}

// All is the limit that keeps every window.
const All = 0

// Cut returns windows whose blocks add up to bytes. It keeps at most limit of them, which must be even.
func Cut(p *cfg.Program, t *cfg.Timeline, bytes, limit int) Sample {
	blockOf, numbers := make([]int32, len(t.Steps)), map[[2]int]int32{}
	var sizes []int
	for i, s := range t.Steps {
		key := [2]int{s.Func, s.Block}
		if _, known := numbers[key]; !known {
			numbers[key], sizes = int32(len(sizes)), append(sizes, p.Funcs[s.Func].Blocks[s.Block].Size)
		}
		blockOf[i] = numbers[key]
	}
	return CutBlocks(t, blockOf, sizes, bytes, limit)
}

// CutBlocks is [Cut] for a caller that numbers and sizes the blocks itself. blockOf is by step.
func CutBlocks(t *cfg.Timeline, blockOf []int32, sizes []int, bytes, limit int) Sample {
	// One window in each stride is kept. At the limit, every other one is dropped and the stride doubles.
	kept, stride, isKept := [][]uint32{nil}, int32(1), true
	stepSeen, blockSeen := make([]int32, len(blockOf)), make([]int32, len(sizes)) // the last window of each, from 1
	now, left := int32(1), bytes
	for _, stretch := range t.Stretches {
		for _, step := range stretch {
			if stepSeen[step] == now {
				continue
			}
			if stepSeen[step] = now; isKept {
				kept[len(kept)-1] = append(kept[len(kept)-1], step)
			}
			if b := blockOf[step]; blockSeen[b] != now {
				blockSeen[b], left = now, left-max(1, sizes[b])
			}
			if left > 0 {
				continue
			}
			if isKept, now, left = now%stride == 0, now+1, bytes; !isKept {
				continue
			}
			if len(kept) == limit {
				for i := range limit / 2 {
					kept[i] = kept[2*i]
				}
				kept, stride = kept[:limit/2], 2*stride
			}
			kept = append(kept, make([]uint32, 0, len(kept[len(kept)-1])))
		}
	}
	return Sample{kept, float64(stride) * float64(t.Length) / float64(max(1, t.Kept()))}
}

// A Set has a bit for each window of a sample. A nil one is empty.
type Set []uint64

// Sets returns the windows of each group. A step's group may be None.
func (s Sample) Sets(groups int, groupOf func(step uint32) int) []Set {
	sets := make([]Set, groups)
	for w, steps := range s.Steps {
		for _, step := range steps {
			if g := groupOf(step); g != cfg.None {
				if sets[g] == nil {
					sets[g] = s.NewSet()
				}
				sets[g].Put(w)
			}
		}
	}
	return sets
}

// NewSet returns an empty set that can be added to.
func (s Sample) NewSet() Set { return make(Set, (len(s.Steps)+63)/64) }

// Len returns the number of windows.
func (s Set) Len() int { return s.Shared(s) }

// Shared returns the number of windows in both.
func (s Set) Shared(other Set) (n int) {
	for i := range min(len(s), len(other)) {
		n += bits.OnesCount64(s[i] & other[i])
	}
	return n
}

// Distance returns the number of windows in just one of two sets, which must be equally long.
func (s Set) Distance(other Set) (n int) {
	for i, word := range other[:len(s)] {
		n += bits.OnesCount64(s[i] ^ word)
	}
	return n
}

// Put adds one window.
func (s Set) Put(window int) { s[window/64] |= 1 << (window % 64) }

// Keep drops the windows that another set lacks. It does nothing if either is nil.
func (s Set) Keep(other Set) {
	for i := range min(len(s), len(other)) {
		s[i] &= other[i]
	}
}

// Add adds another set's windows.
func (s Set) Add(other Set) {
	s = s[:len(other)] // spares a bounds check for each word
	for i, word := range other {
		s[i] |= word
	}
}
