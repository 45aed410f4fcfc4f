package dup

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// maxVersions bounds the versions of its target, the original included, that an edge is offered.
const maxVersions = 12

// reuseCopies sends each edge to the version of its target that suits its paths best. That costs no bytes.
func (s *search) reuseCopies(fn *function) {
	versions := map[int][]int{}
	for b := len(fn.graph.Blocks); b < fn.Blocks() && !fn.pathsOnly; b++ {
		if origin := fn.Origin(b); versions[origin] == nil {
			versions[origin] = []int{origin, b}
		} else if len(versions[origin]) < maxVersions {
			versions[origin] = append(versions[origin], b)
		}
	}
	for e := 0; e < len(fn.edges) && len(versions) > 0; e++ {
		ends := fn.Edge(e)
		if fn.edges[e].count < leastGain || fn.original(ends.From).Indirect || versions[fn.Origin(ends.To)] == nil {
			continue
		}
		s.walker.start(fn, e, crossingsToReuse)
		best, most := ends.To, 0.0
		for _, v := range versions[fn.Origin(ends.To)] {
			if gain := fn.gainOfSending(e, v, s.walker.at); gain > most {
				best, most = v, gain
			}
		}
		if best != ends.To {
			fn.send(e, best)
		}
	}
}

// gainOfSending returns the taken transfers that some crossings of an edge promise, beyond chance, if it led to another version.
func (fn *function) gainOfSending(e, version int, crossings []int32) float64 {
	if version == fn.Edge(e).To {
		return 0
	}
	var saved, squares float64
	for _, at := range crossings {
		own, steps := 0.0, 0
		fn.follow(e, version, at, func(_ int32, was, now int) bool {
			if fn.falls(was) {
				own--
			}
			if fn.falls(now) && now != e {
				own++
			}
			steps++
			return steps < maxPath && was != e
		})
		saved, squares = saved+own, squares+float64(own*own)
	}
	// Two standard errors are taken off.
	gain := float64((saved - float64(2*math.Sqrt(squares))) / float64(max(1, len(crossings))) * float64(fn.edges[e].count))
	if fn.falls(e) {
		gain -= float64(fn.edges[e].count)
	} else if fn.mayFallInto(e, version) {
		gain += float64(fn.edges[e].count - fn.countOf(fn.blocks[version].fallIn) - fn.countOf(fn.blocks[fn.Edge(e).From].fallOut))
	}
	return gain - leastGain
}

func (fn *function) mayFallInto(e, b int) bool {
	from := fn.Edge(e).From
	return b != 0 && fn.edges[e].count > fn.countOf(fn.blocks[b].fallIn)+fn.countOf(fn.blocks[from].fallOut) && !fn.fallsTo(b, from)
}

// follow visits the later crossings of an activation that would change if edge e led to a version, until it is back on its old way.
func (fn *function) follow(e, version int, at int32, visit func(at int32, was, now int) bool) {
	for b := version; fn.sample.Next[at] != cfg.None; {
		at = fn.sample.Next[at]
		was := int(fn.sample.Edges[at])
		if fn.Edge(was).From == b {
			return
		}
		now := fn.counterpart(was, b)
		if !visit(at, was, now) {
			return
		}
		if b = fn.Edge(now).To; now == e {
			b = version
		}
	}
}

// send redirects an edge, and renames the crossings that follow it.
func (fn *function) send(e, version int) {
	falls := !fn.falls(e) && fn.mayFallInto(e, version)
	fn.clearFall(e)
	fn.Redirect(e, version)
	if fn.blocks[version].in = append(fn.blocks[version].in, int32(e)); falls {
		fn.setFall(e)
	}
	for _, at := range slices.Sorted(slices.Values(fn.crossingsOf(e))) {
		if int(fn.sample.Edges[at]) != e {
			continue
		}
		fn.follow(e, version, at, func(at int32, was, now int) bool {
			fn.rename(at, was, now)
			return true
		})
	}
	fn.isChanged = true
}
