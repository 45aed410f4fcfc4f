package funcorder

import "github.com/tracesched/tracesched/internal/graph/pqueue"

// A link holds the calls between two chains, in both directions.
type link struct {
	ends  [2]int // the lower first
	calls []Call
	count int64
	first int // the index of its earliest call, which breaks ties

	gain  float64 // CDSort's worth of joining the ends; always 0 for Pettis and Hansen
	front int     // the end that comes first for that gain
	slot  int     // its place in the queue
}

const unqueued = -1

func (l *link) dead() bool { return l.calls == nil }

func pair(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// connect adds l, or else its calls to the link that already has those ends.
// It returns the one that holds them.
func (s *chains) connect(l *link) *link {
	held := s.between[l.ends]
	if held == nil {
		s.between[l.ends] = l
		for _, c := range l.ends {
			s.all[c].links = append(s.all[c].links, l)
		}
		return l
	}
	s.queue.remove(held)
	if len(held.calls) < len(l.calls) {
		held.calls, l.calls = l.calls, held.calls
	}
	held.calls = append(held.calls, l.calls...)
	held.count, held.first = held.count+l.count, min(held.first, l.first)
	return held
}

func (s *chains) disconnect(l *link) {
	s.queue.remove(l)
	delete(s.between, l.ends)
	l.calls = nil
}

// eachLink visits every link once, in a fixed order.
func (s *chains) eachLink(visit func(*link)) {
	for c := range s.all {
		for _, l := range s.all[c].links {
			if l.ends[0] == c {
				visit(l)
			}
		}
	}
}

// A queue holds links: by gain, then by count, then the earliest.
type queue struct{ pqueue.Queue[*link] }

func newQueue() queue {
	return queue{pqueue.Queue[*link]{Before: (*link).before, Moved: func(l *link, slot int) { l.slot = slot }}}
}

func (l *link) before(other *link) bool {
	switch {
	case l.gain != other.gain:
		return l.gain > other.gain
	case l.count != other.count:
		return l.count > other.count
	}
	return l.first < other.first
}

// put adds l, or moves it after a change of gain.
func (q *queue) put(l *link) {
	if l.slot == unqueued {
		q.Push(l)
	} else {
		q.Fix(l.slot)
	}
}

func (q *queue) remove(l *link) {
	if l.slot != unqueued {
		q.Remove(l.slot)
		l.slot = unqueued
	}
}
