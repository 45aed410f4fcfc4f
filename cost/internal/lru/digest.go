package lru

import "slices"

// A Window is a stretch of a run, with each of its distinct steps once.
//
// Unless the stretch overfills a set, nothing that it uses leaves the table before its end. Then only
// a step's first run can miss, and only its last decides the order that the table is left in.
// So A B A C A B needs three visits: A first at 0 and last at 4, B at 1 and 5, and C at 3.
type Window struct {
	Steps  []uint32
	visits []visit
}

type visit struct {
	step        uint32
	first, last uint16 // positions
}

// A Digester cuts a run into windows. They hold for every layout.
type Digester struct {
	distinct int
	lastRun  []uint64 // by step: a time, from 1
	now      uint64

	windows []Window
	visits  []visit
}

// NewDigester returns one whose windows end once they have about that many distinct steps.
func NewDigester(steps, distinct int) *Digester {
	return &Digester{distinct: distinct, lastRun: make([]uint64, steps)}
}

// A window grows by a stride at a time, up to the positions that a visit can hold.
const strideSteps, maxWindowSteps = 64, 1 << 16

// Windows returns those of the next steps, which are valid until the next call.
func (d *Digester) Windows(steps []uint32) []Window {
	d.windows, d.visits = d.windows[:0], Room(d.visits, len(steps))
	for room := d.visits; len(steps) > 0; {
		w := d.window(steps[:min(len(steps), maxWindowSteps)], room)
		d.windows, steps, room = append(d.windows, w), steps[len(w.Steps):], room[len(w.visits):]
	}
	return d.windows
}

func (d *Digester) window(steps []uint32, visits []visit) Window {
	start, at, n := d.now+1, 0, 0
	for stride := range slices.Chunk(steps, strideSteps) {
		n += d.visitNew(stride, start, at, visits[n:])
		if at += len(stride); n >= d.distinct {
			break
		}
	}
	for i := range visits[:n] {
		visits[i].last = uint16(d.lastRun[visits[i].step] - start)
	}
	d.now += uint64(at)
	return Window{steps[:at], visits[:n]}
}

// visitNew has two loops, since on Zen 3 the loads of a single one would wait to learn where each visit is written.
func (d *Digester) visitNew(stride []uint32, start uint64, at int, visits []visit) (n int) {
	var isNew [strideSteps]uint8
	lastRun, now := d.lastRun, start+uint64(at)
	for i, step := range stride[:min(len(stride), strideSteps)] {
		isNew[i], lastRun[step] = uint8(Count(lastRun[step] < start)), now+uint64(i)
	}
	for i, step := range stride[:min(len(stride), strideSteps)] {
		visits[n].step, visits[n].first = step, uint16(at+i)
		n += int(isNew[i])
	}
	return n
}

// FeedWindow returns the misses that [Table.Feed] would for the window's steps, and leaves the table as it would.
func (t *Table) FeedWindow(u *Units, w Window) []Access {
	if t.narrow == nil {
		return t.Feed(u.Fetch(w.Steps))
	}
	u.last = 0
	misses, fits := t.narrow.visit(u.spans, w, t.windowMisses[:0])
	if !fits { // all that was visited is still there, so going over it again only puts it in order
		misses = append(misses, t.Feed(u.Fetch(w.Steps))...)
	}
	t.windowMisses = misses
	return misses
}

// visit goes as far as it can without evicting what the window has used, and reports whether that was to its end.
func (t *narrow) visit(spans []span, w Window, misses []Access) (_ []Access, fits bool) {
	start := t.now + narrowWays
	t.now += narrowWays * uint64(len(w.Steps))
	for visits := w.visits; ; visits = visits[1:] {
		if visits = t.skipHits(spans, visits, start); len(visits) == 0 {
			return misses, true
		}
		v, s := visits[0], spans[visits[0].step]
		if int(s.end-s.first) > t.sets { // two of its items could have one set and one time
			return misses, false
		}
		for item := s.first; item < s.end; item++ {
			way := int(t.wayOf[item])
			if way < 0 {
				if way = t.oldest(^way); t.lastUse[way] >= start {
					return misses, false
				}
				t.replace(way, item)
				misses = append(misses, NewAccess(item, int(v.first)))
			}
			renew(t.lastUse, way, start+narrowWays*uint64(v.last))
		}
	}
}

// skipHits takes the visits that hit in up to two items, and returns those from the first that does not.
func (t *narrow) skipHits(spans []span, visits []visit, start uint64) []visit {
	wayOf, lastUse, most := t.wayOf, t.lastUse, uint32(min(2, t.sets))
	for i, v := range visits {
		s := spans[v.step]
		first, last := int(wayOf[s.first]), int(wayOf[s.end-uint32(Count(s.end != s.first))])
		if first|last < 0 || s.end-s.first > most {
			return visits[i:]
		}
		time := start + narrowWays*uint64(v.last)
		renew(lastUse, first, time)
		renew(lastUse, last, time)
	}
	return nil
}

func renew(lastUse []uint64, way int, time uint64) {
	lastUse[way] = max(lastUse[way], time+uint64(way)%narrowWays)
}
