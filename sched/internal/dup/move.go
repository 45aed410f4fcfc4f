package dup

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A move copies the target of each edge of a path. The first edge then enters the copies, and all fall through.
type move struct {
	path  []int
	exit  int // the edge whose copy falls out of the last block, or None
	bytes int64
	worth float64 // taken transfers saved, less the price of misses, for each byte
}

const (
	maxPath   = 48  // blocks
	leastGain = 4   // crossings: less is likely to be chance
	maxChain  = 256 // blocks that are searched for a ring of fall-throughs
)

// A walker follows some of an edge's crossings along a path.
type walker struct {
	at      []int32 // of those still on it
	path    []int
	crossed []tally
	misses  missMeter
}

type tally struct{ edge, count int }

func (w *walker) crossingsOf(e int) (n int) {
	for _, t := range w.crossed {
		if t.edge == e {
			n += t.count
		}
	}
	return n
}

// bestMove returns the best of the moves along the likeliest path from an edge. Its worth is 0 if none gains.
// The path is valid until the next call.
func (s *search) bestMove(fn *function, entry, most int) (best move) {
	from := fn.Edge(entry).From
	if fn.edges[entry].count < leastGain || fn.original(from).Indirect || fn.pathsOnly && from != fn.Origin(from) {
		return best
	}
	w := &s.walker
	w.start(fn, entry, most)
	w.misses.start(s.caches, fn, entry)
	// All in crossings followed: the taken transfers saved up to the last block, and the arrivals at the entry edge.
	followed, saved := len(w.at), 0
	if !fn.falls(entry) {
		saved = followed
	}
	var bytes int64
	for e, edges := entry, 0; len(w.path) < maxPath; {
		b := fn.Edge(e).To
		block, out := fn.original(b), fn.Out(b)
		if bytes, edges = bytes+int64(block.Size), edges+len(out); bytes > s.left || edges > fn.spareEdges || !fn.mayFollow(w.path, from, b) {
			break
		}
		w.path = append(w.path, e)
		w.misses.add(e, b)
		// A return or an indirect jump costs the copy what it cost the original.
		isLast, exit, exitGain, likeliest := len(out) == 0 || block.Indirect, cfg.None, 0.0, tally{edge: cfg.None}
		if !isLast {
			arrived, known := len(w.at), len(w.crossed)
			w.advance(fn, out)
			for _, t := range w.crossed[known:] {
				if !fn.falls(t.edge) {
					saved += t.count
				}
				if t.count > likeliest.count {
					likeliest = t
				}
			}
			saved -= arrived
		}
		// Where the path comes round to its own entry, the copy of that edge takes some of its crossings.
		scale := float64(fn.edges[entry].count) / float64(followed+w.crossingsOf(entry))
		remaining := func(e int) float64 { return max(0, float64(fn.countOf(e))-float64(scale*float64(w.crossingsOf(e)))) }
		gain, lost := float64(scale*float64(saved)), fn.blocks[from].fallOut
		if lost != entry {
			gain -= remaining(lost)
		}
		worthOf := func(gain float64) float64 {
			if gain < leastGain {
				return 0
			}
			return (float64(gain*fn.edges[entry].events) - w.misses.price) / float64(bytes+1)
		}
		for i := 1; !isLast && i <= len(out); i++ {
			t := w.crossed[len(w.crossed)-i]
			to := fn.Edge(t.edge).To
			g := float64(scale * float64(t.count))
			if rival := fn.blocks[to].fallIn; rival != lost {
				g -= remaining(rival)
			}
			// The search for a ring is slow, so it comes last.
			if g > exitGain && to != 0 && worthOf(gain+g) > best.worth && !fn.fallsTo(to, from) {
				exit, exitGain = t.edge, g
			}
		}
		if worth := worthOf(gain + exitGain); worth > best.worth {
			best = move{w.path, exit, bytes, worth}
		}
		if likeliest.count == 0 || float64(scale*float64(likeliest.count)) < leastGain {
			break
		}
		e, saved = likeliest.edge, saved+likeliest.count
		w.at = slices.DeleteFunc(w.at, func(at int32) bool { return int(fn.sample.Edges[at]) != e })
	}
	return best
}

func (w *walker) start(fn *function, entry, most int) {
	w.at, w.path, w.crossed = w.at[:0], w.path[:0], w.crossed[:0]
	all := fn.crossingsOf(entry)
	for i, n := 0, min(len(all), most); i < n; i++ {
		// The offset is a multiplicative hash, by 2^16 over the golden ratio. It keeps out of step with a loop's rounds.
		from, to := i*len(all)/n, (i+1)*len(all)/n
		if at := all[from+i*40503%(to-from)]; int(fn.sample.Edges[at]) == entry {
			w.at = append(w.at, at)
		}
	}
}

// advance moves each crossing on to the next, along one of a block's edges, and tallies them.
func (w *walker) advance(fn *function, out []int) {
	var counts [2]int
	kept := w.at[:0]
	for _, at := range w.at {
		if at = fn.sample.Next[at]; at != cfg.None {
			if kept = append(kept, at); int(fn.sample.Edges[at]) == out[0] {
				counts[0]++
			} else {
				counts[1]++
			}
		}
	}
	w.at = kept
	for i, e := range out {
		w.crossed = append(w.crossed, tally{e, counts[i]})
	}
}

// mayFollow reports whether a path from one block may go on to another.
func (fn *function) mayFollow(path []int, from, b int) bool {
	if !fn.canCopy[fn.Origin(b)] {
		return false
	}
	// Clang redirects the first edge before it copies any later block, so only a loop of one block unrolls.
	return !fn.pathsOnly || b == fn.Origin(b) && (b != from || len(path) == 0) &&
		!slices.ContainsFunc(path, func(e int) bool { return fn.Edge(e).To == b })
}

// fallsTo reports whether one block may be in line before another, or is that block.
func (fn *function) fallsTo(from, to int) bool {
	for range maxChain {
		if from == to {
			return true
		} else if fn.blocks[from].fallOut == cfg.None {
			return false
		}
		from = fn.Edge(fn.blocks[from].fallOut).To
	}
	return true
}
