package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report/lists"
)

// A lineChart has a line for each rival, over caches of rising size.
type lineChart struct {
	title  string
	caches []cost.Geometry
	lines  []series
	base   series
	axis   axis
}

type series struct {
	name   string
	values []float64 // by cache
}

func (l *lineChart) sameShape() bool {
	first := l.caches[0]
	return !slices.ContainsFunc(l.caches, func(g cost.Geometry) bool { return g.Ways != first.Ways || g.Line != first.Line })
}

func (l *lineChart) repeatsSize() bool {
	return len(slices.CompactFunc(slices.Clone(l.caches), func(a, b cost.Geometry) bool { return a.Size == b.Size })) < len(l.caches)
}

// scale sets the axis, and returns the sentences that explain both axes.
func (l *lineChart) scale() (sentences []string) {
	least, most := math.Inf(1), 0.0
	for _, line := range l.lines {
		least, most = min(least, slices.Min(line.values)), max(most, slices.Max(line.values))
	}
	if l.sameShape() {
		sentences = append(sentences, fmt.Sprintf("All caches are %d-way, with lines of %d bytes.", l.caches[0].Ways, l.caches[0].Line))
	} else {
		names := lists.Map(l.caches, cost.Geometry.String)
		sentences = append(sentences, "The caches differ in more than size: "+strings.Join(names, ", ")+" (size:ways:line).")
	}
	if l.repeatsSize() {
		sentences = append(sentences, "They are evenly spaced, and a line joins only those with the same ways and line size.")
	}
	switch {
	case most == 0:
		l.axis = axis{high: 1}
	case least > 0 && most > 10*least: // a logarithmic axis has no place for 0
		l.axis = axis{rounded(least / 1.25), rounded(most * 1.25), true}
		sentences = append(sentences, "The axis of misses is logarithmic.")
	default:
		l.axis = axis{high: rounded(most * 1.05)}
	}
	return append(sentences, l.explainChanges()...)
}

// place returns how far along the axis a cache lies, from 0 to 1.
func (l *lineChart) place(cache int) float64 {
	last := len(l.caches) - 1
	if l.repeatsSize() {
		return float64(cache) / float64(last)
	}
	return axis{float64(l.caches[0].Size), float64(l.caches[last].Size), true}.share(float64(l.caches[cache].Size))
}

// next returns the cache to which a line leads on, if any.
func (l *lineChart) next(cache int) (next int, ok bool) {
	for next = cache + 1; next < len(l.caches); next++ {
		if from, to := l.caches[cache], l.caches[next]; !l.repeatsSize() || from.Ways == to.Ways && from.Line == to.Line {
			return next, true
		}
	}
	return 0, false
}

func (l *lineChart) valueTicks() []float64 {
	switch a := l.axis; {
	case !a.logarithmic:
		return a.ticks(a.high / 8)
	case a.high > 1e4*a.low:
		return roundValues(a.low, a.high, 1)
	default:
		return roundValues(a.low, a.high, 1, 2, 5)
	}
}

func (l *lineChart) draw(d *drawing) {
	const plotHeight = 110
	top := d.title(l.title) + 3
	left, right, bottom := margin+20, columnWidth-margin, top+plotHeight
	for _, tick := range l.valueTicks() {
		left = max(left, margin+textWidth(tickText(tick), false)+3)
	}
	y := func(value float64) float64 { return bottom - plotHeight*l.axis.share(value) }
	d.grid(l.valueTicks(), y, left, right)
	d.line(axisPen, point{left, top}, point{left, bottom}, point{right, bottom})

	inset := max(l.fan(right-left)/2+5, 9)
	x := func(cache int) float64 { return left + inset + (right-left-2*inset)*l.place(cache) }
	for cache := range l.caches {
		d.line(axisPen, point{x(cache), bottom}, point{x(cache), bottom + 2})
	}
	at := func(line, cache int) point { return point{x(cache), y(l.lines[line].values[cache])} }
	var names []string
	for line := range l.lines {
		names = append(names, l.lines[line].name)
		for cache := range l.caches {
			if next, ok := l.next(cache); ok {
				d.line(lineStyles[line].pen(), at(line, cache), at(line, next))
			}
		}
	}
	for line := range l.lines {
		for cache := range l.caches {
			lineStyles[line].mark(d, at(line, cache))
		}
	}
	end := l.labelCaches(d, x, bottom+3)
	if len(l.lines) > 1 {
		end = l.labelCaches(d, x, l.drawChanges(d, x, left, right, end)+3)
	}
	d.height = d.legend(names, end) + margin
}

// labelCaches labels each cache that has room, and returns where the labels end.
func (l *lineChart) labelCaches(d *drawing, x func(cache int) float64, top float64) (bottom float64) {
	parts, name := 1, "cache size in bytes"
	if !l.sameShape() {
		parts, name = 3, "cache size in bytes, ways and line size"
	}
	free := 0.0
	for cache, geometry := range l.caches {
		texts, half := strings.Split(geometry.String(), ":")[:parts], 0.0
		for _, text := range texts {
			half = max(half, textWidth(text, false)/2)
		}
		if snap(x(cache)-half) < free {
			continue
		}
		for i, text := range texts {
			d.write(text, point{x(cache), top + (float64(i)+0.5)*lineHeight}, centred, false)
		}
		free = snap(x(cache) + half + 1)
	}
	bottom = top + float64(parts+1)*lineHeight
	d.write(name, point{(x(0) + x(len(l.caches)-1)) / 2, bottom - lineHeight/2 + 1}, centred, false)
	return bottom + 4
}

// legend shows the line style of each name, and returns where it ends.
func (d *drawing) legend(names []string, top float64) (bottom float64) {
	const sample, room = 22.0, columnWidth - 2*margin
	widest := 0.0
	for _, name := range names {
		widest = max(widest, textWidth(d.spell(name), false))
	}
	columns := max(1, int(room/snap(sample+widest+7)))
	width := room / float64(columns)
	for i, name := range names {
		x, y := margin+float64(i%columns)*width, top+(float64(i/columns)+0.5)*(lineHeight+1)
		d.line(lineStyles[i].pen(), point{x, y}, point{x + sample, y})
		lineStyles[i].mark(d, point{x + sample/2, y})
		d.write(d.elide(name, width-sample-3, false), point{x + sample + 3, y}, flushLeft, false)
		bottom = y + lineHeight/2
	}
	return bottom
}
