package figure

import "github.com/tracesched/tracesched/internal/report/lists"

// A ScatterPanel is one plot of points, whose ideal is the diagonal.
type ScatterPanel struct {
	Title  string
	Series []ScatterSeries // the same names in every panel
}

// A ScatterSeries is points with one kind of marker.
type ScatterSeries struct {
	Name   string
	Points [][2]float64
}

type scatter struct {
	title  string
	panels []ScatterPanel
}

// Scatter returns a figure of the panels, two in a row.
func Scatter(title string, panels []ScatterPanel) Figure {
	return Figure{Name: "scatter", Caption: title, chart: &scatter{title, panels}}
}

// axis covers 0 and all points of a panel, along x or y.
func (p ScatterPanel) axis(along int) (a axis) {
	for _, s := range p.Series {
		for _, point := range s.Points {
			a.low, a.high = min(a.low, point[along]), max(a.high, point[along])
		}
	}
	return a.padded(15)
}

func (s *scatter) draw(d *drawing) {
	const side, gutter, perRow = 92.0, 22.0, 2
	top := d.title(s.title)
	for i, panel := range s.panels {
		left := margin + gutter + float64(i%perRow)*(side+gutter+2)
		s.drawPanel(d, panel, left, top+float64(i/perRow)*(side+4*lineHeight)+2*lineHeight+3, side)
	}
	names := lists.Map(s.panels[0].Series, func(own ScatterSeries) string { return own.Name })
	d.height = d.legend(names[:min(len(names), len(lineStyles))], top+float64((len(s.panels)+1)/perRow)*(side+4*lineHeight)+3) + margin
}

func (s *scatter) drawPanel(d *drawing, panel ScatterPanel, left, top, side float64) {
	across, up := panel.axis(0), panel.axis(1)
	at := func(x, y float64) point { return point{left + side*across.share(x), top + side*(1-up.share(y))} }
	lines := d.wrap(panel.Title, side, 2, false)
	for i, line := range lines {
		d.write(line, point{left, top - 2 - (float64(len(lines)-i)-0.5)*lineHeight}, flushLeft, false)
	}
	for _, tick := range across.ticks((across.high - across.low) / 6) {
		d.line(gridPen, at(tick, up.low), at(tick, up.high))
		d.write(tickText(tick), point{at(tick, 0).x, top + side + 1 + lineHeight/2}, centred, false)
	}
	for _, tick := range up.ticks((up.high - up.low) / 6) {
		d.line(gridPen, at(across.low, tick), at(across.high, tick))
		d.write(tickText(tick), point{left - 2, at(0, tick).y}, flushRight, false)
	}
	d.line(axisPen, point{left, top}, point{left, top + side}, point{left + side, top + side})
	from, to := max(across.low, up.low), min(across.high, up.high)
	d.line(axisPen, at(from, from), at(to, to))
	for i, own := range panel.Series {
		for _, p := range own.Points {
			lineStyles[i%len(lineStyles)].mark(d, at(p[0], p[1]))
		}
	}
}
