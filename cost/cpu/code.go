package cpu

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// code is the side of a simulation that fetches: fetch blocks, op caches, caches and TLBs.
type code struct {
	// These are by step.
	spans        []cost.Span
	instructions []uint32
	flags        []uint8
	tallies      [][2]int64 // its runs, by isEntered

	// Each of these is by its size in bytes.
	units  map[int]*stream
	pages  map[int]*stream
	blocks map[int][]blocks // by step

	roots      []*stream
	batchSteps int // fewer than maxBatch, if steps are very long
	counters   int // the length of each

	// By position in the batch, and then for the next: 1 if nothing has been fetched since the last taken branch.
	isEntered   [maxBatch]uint8
	nextEntered uint8
}

// The flags of a step.
const isTaken, isEmpty = 1, 2

func newCode(im *cost.Image, steps []cfg.Step, detail Detail) *code {
	c := &code{
		spans: make([]cost.Span, len(steps)), instructions: make([]uint32, len(steps)), flags: make([]uint8, len(steps)), tallies: make([][2]int64, len(steps)),
		counters: len(steps), batchSteps: maxBatch, nextEntered: 1,
		units: map[int]*stream{}, pages: map[int]*stream{}, blocks: map[int][]blocks{},
	}
	if detail == InTotal {
		c.counters = min(1, len(steps))
	}
	for i, step := range steps {
		c.spans[i], c.instructions[i] = im.Span(step), uint32(im.Instructions(step))
		c.flags[i] = uint8(isTaken*lru.Count(im.Exit(step).Taken.Size > 0) | isEmpty*lru.Count(c.spans[i].Size == 0))
	}
	return c
}

func (c *code) newCounter() counter { return make(counter, c.counters) }

// in returns all that is fetched, in units of a size.
func (c *code) in(bytes int) *stream {
	return shared(c.units, bytes, func() *stream {
		units := lru.NewUnits(bytes, len(c.spans), func(step int) (addr, size int) { return c.spans[step].Addr, c.spans[step].Size })
		root := c.newStream(units.Indexes, bytes, units.Fetch)
		c.roots, c.batchSteps = append(c.roots, root), units.BatchSteps(c.batchSteps)
		return root
	})
}

func (c *code) tally(steps []uint32) {
	tallies, flags, isEntered := c.tallies, c.flags[:len(c.tallies)], c.nextEntered
	for at, step := range steps[:min(len(steps), maxBatch)] {
		tallies[step][isEntered%2]++
		c.isEntered[at], isEntered = isEntered, isEntered&(flags[step]/isEmpty)|flags[step]&isTaken
	}
	c.nextEntered = isEntered
}

// blocks are the fetch blocks of a step. One ends at a boundary, or at a taken branch.
type blocks struct {
	atStart [2]uint8 // by isEntered
	within  uint16
}

func (c *code) blocksOf(bytes int) []blocks {
	return shared(c.blocks, bytes, func() []blocks {
		all := make([]blocks, len(c.spans))
		for step, span := range c.spans {
			if span.Size > 0 {
				all[step].atStart = [2]uint8{uint8(lru.Count(span.Addr%bytes == 0)), 1}
				all[step].within = uint16(min(1<<16-1, (span.Addr+span.Size-1)/bytes-span.Addr/bytes))
			}
		}
		return all
	})
}
