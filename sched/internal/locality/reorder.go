package locality

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// The line trace has one access for every stepsPerAccess steps of the timeline.
const stepsPerAccess = 15

// The search has turns for each unit of effort. It lifts every span once in turnsPerSweep of them.
const turns, turnsPerSweep = 24, 12

// maxSpanChunks bounds the search within a span, which is cubic.
const maxSpanChunks = 32

// maxCosts bounds the memory: a cost for each line and set.
const maxCosts = 1 << 27

// A reorderer lifts a few spans of adjacent chunks out of the cache, finds what
// each chunk would cost at each set, and permutes each span to the lowest sum.
// A span keeps its place and its length, so the code stays compact and all sets
// get the same number of lines: that is what keeps it good in other caches.
type reorderer struct {
	*solver
	gauge
	row       []chunk
	firstLine []int // by place in the row: the chunk's first line in the trace
	perAccess float64
	misses    int64 // in the trace, under the present order
	work      int
}

type span struct{ first, end, line int }

func (s *solver) reorder(row []chunk, cold cfg.Layout) {
	sets := s.Cache.Sets()
	r := &reorderer{solver: s, row: row, firstLine: make([]int, len(row))}
	lines := 0
	for i, p := range row {
		r.firstLine[i], lines = lines, lines+p.lines
	}
	if sets == 1 || s.Cache.Ways > maxWays || lines <= sets*s.Cache.Ways || lines > maxCosts/sets {
		return
	}
	// Each access is charged to every set, so a cache with many gets a shorter trace.
	image, accesses := cost.Place(s.Program, s.layoutOf(row, cold), s.Profile), s.steps/stepsPerAccess*64/max(64, sets)
	var trace []int32
	trace, r.perAccess = s.lineTrace(image, lines, accesses)
	r.gauge = gauge{
		ways: s.Cache.Ways, trace: trace, setOf: make([]int32, lines), fragile: make([]bool, len(trace)),
		state: make([]setState, sets), costs: make([][]int32, lines), lastUse: make([]int32, lines),
	}
	r.seat(span{0, len(row), 0})
	r.work = s.Effort * 4 * s.steps
	r.misses = r.run()
	// The lines of a span cannot see each other, so it fills at most half of a set's ways.
	spanLines := min(max(64, 2*sets), sets*max(1, s.Cache.Ways/2))
	var spans []span
	for turn, each := 0, 0; turn < s.Effort*turns; turn++ {
		if len(spans) == 0 {
			spans = r.spans(spanLines)
			each = (len(spans) + turnsPerSweep - 1) / turnsPerSweep
		}
		n := min(each, len(spans))
		r.improve(spans[:n])
		spans = spans[n:]
	}
}

// spans cuts the row at random, and shuffles the parts.
func (r *reorderer) spans(lines int) (spans []span) {
	next, line := span{}, 0
	limit := 1 + r.below(lines)
	for i, p := range r.row {
		if line += p.lines; line-next.line >= limit || i+1 == len(r.row) || i+1-next.first == maxSpanChunks {
			next.end = i + 1
			spans, next, limit = append(spans, next), span{first: i + 1, line: line}, lines
		}
	}
	for i := range spans {
		j := r.below(i + 1)
		spans[i], spans[j] = spans[j], spans[i]
	}
	return spans
}

// seat gives the lines of a span the sets that they have in its present order.
func (r *reorderer) seat(sp span) {
	line := sp.line
	for i := sp.first; i < sp.end; i++ {
		for k := range r.row[i].lines {
			r.setOf[r.firstLine[i]+k], line = int32(line%len(r.state)), line+1
		}
	}
}

// improve permutes the spans, and takes that back if the lines that moved get in each other's way.
func (r *reorderer) improve(spans []span) {
	row, firstLine, leaning := slices.Clone(r.row), slices.Clone(r.firstLine), r.leaningOfRow()
	for _, sp := range spans {
		for i := sp.first; i < sp.end; i++ {
			for line := r.firstLine[i]; line < r.firstLine[i]+r.row[i].lines; line++ {
				r.setOf[line], r.costs[line] = absent, make([]int32, len(r.state))
			}
		}
	}
	r.measure()
	for _, sp := range spans {
		r.permute(sp)
		r.seat(sp)
	}
	clear(r.costs)
	if misses := r.run(); r.price(misses-r.misses, r.perAccess)+r.leaningOfRow()-leaning <= 0 {
		r.misses = misses
		return
	}
	copy(r.row, row)
	copy(r.firstLine, firstLine)
	for _, sp := range spans {
		r.seat(sp)
		for i := sp.first; i < sp.end; i++ {
			r.setPlaces(int32(i), r.row[i].atoms)
		}
	}
}

// leaningOfRow returns what mispredicts cost, up to a constant. Each branch leans at both its ends.
func (r *reorderer) leaningOfRow() (sum int64) {
	for _, p := range r.row {
		cost, _ := r.leaningCost(p.atoms, new(int))
		sum += cost
	}
	return sum / 2
}
