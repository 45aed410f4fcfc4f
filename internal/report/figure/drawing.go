package figure

import (
	"image/color"
	"math"

	"github.com/tracesched/tracesched/internal/report/lists"
)

// Lengths are in points.
const (
	columnWidth = 237.6 // 3.3 in
	pageHeight  = 634.0 // 8.8 in
	fontSize    = 7.0
	lineHeight  = 8.0
	margin      = 2.0
)

var (
	black     = color.RGBA{0, 0, 0, 255}
	white     = color.RGBA{255, 255, 255, 255}
	stripGrey = color.RGBA{243, 243, 243, 255}
	axisPen   = pen{color: black, width: 0.5}
	gridPen   = pen{color: color.RGBA{200, 200, 200, 255}, width: 0.3}
)

// A point is measured from the top left corner.
type point struct{ x, y float64 }

// A shape is a path, filled if fill is set and stroked if its pen has a width.
type shape struct {
	points []point
	closed bool
	fill   color.RGBA
	pen    pen
}

type pen struct {
	color  color.RGBA
	width  float64
	dashes []float64
}

// A label is text, aligned to a point on its baseline.
type label struct {
	text  string
	at    point
	align alignment
	bold  bool
}

func (l label) start() point {
	return point{snap(l.at.x - float64(l.align)*textWidth(l.text, l.bold)), l.at.y}
}

// A drawing is columnWidth wide. Its labels lie above its shapes.
type drawing struct {
	height float64
	shapes []shape
	labels []label
	// viewerHasFonts is set if letters that our font lacks can be left to the viewer.
	viewerHasFonts bool
}

// snap rounds to a hundredth of a point. The first rounding removes the last
// bits, in which machines differ, so that they cannot tip the second.
func snap(x float64) float64 { return math.Round(math.Round(x*1e6)/1e4) / 100 }

func (d *drawing) add(s shape) {
	s.points = lists.Map(s.points, func(p point) point { return point{snap(p.x), snap(p.y)} })
	d.shapes = append(d.shapes, s)
}

func (d *drawing) line(p pen, points ...point) { d.add(shape{points: points, pen: p}) }

func (d *drawing) polygon(fill color.RGBA, p pen, points ...point) {
	d.add(shape{points, true, fill, p})
}

func (d *drawing) box(fill color.RGBA, left, top, right, bottom float64) {
	d.polygon(fill, pen{}, point{left, top}, point{right, top}, point{right, bottom}, point{left, bottom})
}

// An alignment is the share of a text that lies left of its anchor.
type alignment float64

const (
	flushLeft  alignment = 0
	centred    alignment = 0.5
	flushRight alignment = 1
)

// write places a line of text, with the middle of its capitals at the anchor's height.
func (d *drawing) write(text string, anchor point, align alignment, bold bool) {
	if text = d.spell(text); text != "" {
		at := point{snap(anchor.x), snap(anchor.y + 0.35*fontSize)}
		d.labels = append(d.labels, label{text, at, align, bold})
	}
}

// grid draws a labelled line across a plot at each tick.
func (d *drawing) grid(ticks []float64, y func(value float64) float64, left, right float64) {
	for _, tick := range ticks {
		d.line(gridPen, point{left, y(tick)}, point{right, y(tick)})
		d.write(tickText(tick), point{left - 3, y(tick)}, flushRight, false)
	}
}

// title writes text across the top, and returns where it ends.
func (d *drawing) title(text string) (bottom float64) {
	bottom = margin
	for _, line := range d.wrap(text, columnWidth-2*margin, titleLines, false) {
		d.write(line, point{margin, bottom + lineHeight/2}, flushLeft, false)
		bottom += lineHeight
	}
	return bottom + 2
}

const titleLines = 2
