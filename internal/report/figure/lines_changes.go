package figure

import (
	"slices"
)

// The lines of good layouts lie on top of each other. A second plot sets them
// side by side at each cache, as changes against the first.

// change returns a line's change in percent, unless it is a rise from 0.
func (l *lineChart) change(line, cache int) (change float64, ok bool) {
	value, base := l.lines[line].values[cache], l.base.values[cache]
	if value == base {
		return 0, true
	}
	return percent(value / base), base > 0
}

func (l *lineChart) explainChanges() []string {
	if len(l.lines) < 2 {
		return nil
	}
	sentences := []string{"Below, the same values as changes against " + l.base.name + ", side by side in the order of the legend."}
	if slices.Contains(l.base.values, 0) {
		sentences = append(sentences, "A rise from 0 has no ratio, and no marker there.")
	}
	return sentences
}

// fan returns the width over which the markers of one cache spread.
func (l *lineChart) fan(plotWidth float64) float64 {
	closest := 1.0
	for cache := 1; cache < len(l.caches); cache++ {
		closest = min(closest, l.place(cache)-l.place(cache-1))
	}
	return min(4.6*float64(len(l.lines)-1), 0.75*plotWidth*closest/(1+closest))
}

func (l *lineChart) drawChanges(d *drawing, x func(cache int) float64, left, right, top float64) (bottom float64) {
	const plotHeight = 90
	d.write(d.elide("Change against "+l.base.name+" (%)", columnWidth-2*margin, false), point{margin, top + lineHeight/2}, flushLeft, false)
	top += lineHeight + 4
	bottom = top + plotHeight
	var a axis
	for line := range l.lines {
		for cache := range l.caches {
			if change, ok := l.change(line, cache); ok {
				a.low, a.high = min(a.low, change), max(a.high, change)
			}
		}
	}
	a = a.padded(20)
	y := func(change float64) float64 { return bottom - plotHeight*a.share(change) }
	d.grid(a.ticks((a.high-a.low)/9), y, left, right)
	d.line(axisPen, point{left, top}, point{left, bottom}, point{right, bottom})
	d.line(axisPen, point{left, y(0)}, point{right, y(0)})
	for cache := range l.caches {
		d.line(axisPen, point{x(cache), bottom}, point{x(cache), bottom + 2})
		for line, style := range lineStyles[:len(l.lines)] {
			if change, ok := l.change(line, cache); ok {
				at := point{x(cache) + l.fan(right-left)*(float64(line)/float64(len(l.lines)-1)-0.5), y(change)}
				d.line(pen{color: style.color, width: 0.5}, point{at.x, y(0)}, at)
				style.mark(d, at)
			}
		}
	}
	return bottom
}
