package cost

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
)

// A Replay counts the misses of one image in one cache, from the steps of a
// run. It gives what a [Cache] gives when fed each instruction, provided that
// no instruction straddles two lines.
//
// It keeps a time for each line of the program, not an order for each set, so
// a hit is one load and one store, and only a miss looks at the set.
type Replay struct {
	Misses []int64 // by step

	lines    []lineRange // by step
	lastUse  []uint64    // by line: when it was last fetched, or 0 if it is not in the cache
	resident []uint32    // by set and way: a line
	sets     uint32
	ways     uint32
	now      uint64
}

type lineRange struct{ first, last uint32 }

// Two lines that belong to no set stand before the program's own.
const (
	_         = iota // what an empty way holds: never fetched, so always the oldest
	emptyStep        // always present, for the steps that fetch nothing
	firstLine
)

// maxImageLines keeps the times within 1 GiB, and the sum of two line numbers within 32 bits.
const maxImageLines = 1 << 27

// NewReplay returns an empty cache for the image, which will be fed indexes into steps.
func NewReplay(im *Image, steps []cfg.Step, g Geometry) (*Replay, error) {
	if err := g.Check(); err != nil {
		return nil, err
	}
	if im.Size/g.Line > maxImageLines {
		return nil, fmt.Errorf("cache %s: the code, with its padding, spans more than %d lines", g, maxImageLines)
	}
	r := &Replay{
		Misses: make([]int64, len(steps)), lines: make([]lineRange, len(steps)),
		lastUse: make([]uint64, firstLine+im.Size/g.Line+1), resident: make([]uint32, g.Size/g.Line),
		sets: uint32(g.Sets()), ways: uint32(g.Ways), now: 1,
	}
	r.lastUse[emptyStep] = r.now
	for i, step := range steps {
		r.lines[i] = lineRange{emptyStep, emptyStep}
		if span := im.Span(step); span.Size > 0 {
			r.lines[i] = lineRange{uint32(firstLine + span.Addr/g.Line), uint32(firstLine + (span.Addr+span.Size-1)/g.Line)}
		}
	}
	return r, nil
}

// Feed runs the next steps.
func (r *Replay) Feed(steps []uint32) {
	for {
		if steps = steps[r.feedHits(steps):]; len(steps) == 0 {
			return
		}
		r.fetch(steps[0])
		steps = steps[1:]
	}
}

// feedHits runs steps until one misses, and returns how many ran. It treats up
// to three lines alike, so that a step's length costs no mispredicted branch.
func (r *Replay) feedHits(steps []uint32) int {
	lines, lastUse, now := r.lines, r.lastUse, r.now
	for i, step := range steps {
		l := lines[step]
		first, middle, last := &lastUse[l.first], &lastUse[(l.first+l.last)/2], &lastUse[l.last]
		if *first == 0 || *middle == 0 || *last == 0 || l.last-l.first > 2 {
			r.now = now
			return i
		}
		*first, *middle, *last = now+1, now+2, now+3
		now += 3
	}
	r.now = now
	return len(steps)
}

func (r *Replay) fetch(step uint32) {
	l := r.lines[step]
	for line := l.first; line <= l.last; line++ {
		if r.lastUse[line] == 0 {
			r.Misses[step]++
			r.admit(line)
		}
		r.now++
		r.lastUse[line] = r.now
	}
}

// admit puts line in the place of the least recently used line of its set.
func (r *Replay) admit(line uint32) {
	set := r.resident[(line-firstLine)%r.sets*r.ways:][:r.ways]
	// A time and a way share a word, so that the minimum needs no branch.
	oldest := ^uint64(0)
	for way, resident := range set {
		oldest = min(oldest, r.lastUse[resident]*maxWays+uint64(way))
	}
	victim := &set[oldest%maxWays]
	r.lastUse[*victim] = 0
	*victim = line
}
