package figure

import (
	"image/color"

	"github.com/tracesched/tracesched/internal/report"
)

const (
	widestBand   = 4 // panels
	headingLines = 3
	rowHeight    = 7.3
	panelGap     = 5.0
	valueWidth   = 26.0
	narrowest    = 40.0           // panel
	footHeight   = lineHeight + 3 // for the ticks' labels
)

var (
	barFill  = color.RGBA{140, 190, 228, 255} // light enough to write on
	meanFill = color.RGBA{213, 94, 0, 255}
)

// mostRows returns how many subjects fit on a page, if each band has that number of columns.
func (b *barChart) mostRows(columns int) int {
	bands := (len(b.panels) + columns - 1) / columns
	room := (pageHeight-margin-titleLines*lineHeight-2)/float64(bands) - headingLines*lineHeight - footHeight
	return int(room/rowHeight) - 2 // the mean's bar and its value
}

func (b *barChart) draw(d *drawing) {
	columns := float64(b.columns)
	names := 0.0
	for _, name := range b.rows {
		names = max(names, textWidth(d.spell(name), name == meanName))
	}
	names = snap(min(names, columnWidth/2, columnWidth-2*margin-columns*(narrowest+panelGap)))
	width := snap((columnWidth-2*margin-names)/columns - panelGap)
	left := func(column int) float64 { return margin + names + panelGap + float64(column)*(width+panelGap) }

	y := d.title(b.title)
	for first := 0; first < len(b.panels); first += b.columns {
		band := b.panels[first:min(first+b.columns, len(b.panels))]
		var headings [][]string
		lines := 0
		for _, name := range band {
			heading := d.wrap(name, width+2, headingLines, true)
			headings, lines = append(headings, heading), max(lines, len(heading))
		}
		y += float64(lines) * lineHeight
		for row, name := range b.rows {
			top, bold := y+float64(row)*rowHeight, name == meanName
			if row%2 == 0 {
				d.box(stripGrey, margin, top, left(len(band))-panelGap, top+rowHeight)
			}
			d.write(d.elide(name, names, bold), point{margin + names, top + rowHeight/2}, flushRight, bold)
		}
		bottom := y
		for column, heading := range headings {
			for i, line := range heading {
				d.write(line, point{left(column) + width/2, y - (float64(len(heading)-i)-0.4)*lineHeight}, centred, true)
			}
			p := panel{d, b.axis, left(column), y, width, width >= 70}
			if p.hasValues {
				p.width -= valueWidth
			}
			bottom = p.draw(b.bars[first+column])
		}
		y = bottom
	}
	d.height = y
}

// A panel is the place of one set of bars.
type panel struct {
	*drawing
	axis             axis
	left, top, width float64
	hasValues        bool // there is room for a column of them, to the right
}

func (p panel) x(change float64) float64 { return p.left + p.width*p.axis.share(change) }

func (p panel) draw(bars []bar) (bottom float64) {
	end := p.top + float64(len(bars))*rowHeight
	bottom = end
	if last := bars[len(bars)-1]; last.isMean && !p.hasValues {
		bottom += rowHeight
		p.write(last.text(), point{p.left + p.width/2, bottom - rowHeight/2}, centred, true)
	}
	p.ticks(end, bottom)
	for row, one := range bars {
		p.bar(one, p.top+(float64(row)+0.5)*rowHeight)
	}
	p.line(axisPen, point{p.x(0), p.top}, point{p.x(0), end})
	p.line(axisPen, point{p.left, bottom}, point{p.left + p.width, bottom})
	return bottom + footHeight
}

func (p panel) ticks(gridEnd, bottom float64) {
	const leastDistance = 15
	for _, tick := range p.axis.ticks((p.axis.high - p.axis.low) * leastDistance / p.width) {
		x, text := p.x(tick), tickText(tick)
		p.line(gridPen, point{x, p.top}, point{x, gridEnd})
		p.line(axisPen, point{x, bottom}, point{x, bottom + 1.5})
		half := textWidth(text, false) / 2
		x = min(max(x, p.left+half-1), p.left+p.width-half+1) // clear of the next panel's
		p.write(text, point{x, bottom + 1.5 + lineHeight/2}, centred, false)
	}
}

func (b bar) text() string {
	if b.note != "" {
		return b.note
	}
	return withMinus(report.Change(b.ratio))
}

func (p panel) bar(b bar, y float64) {
	const half, tip = 2.8, 3.0
	change, fill := percent(b.ratio), barFill
	if b.isMean {
		fill = meanFill
	}
	zero, end, right := p.x(0), p.x(change), p.left+p.width
	isCut := b.note == "" && change > p.axis.high
	if isCut {
		p.polygon(fill, pen{}, point{zero, y - half}, point{end - tip, y - half}, point{end + 1, y}, point{end - tip, y + half}, point{zero, y + half})
	} else if b.note == "" && change != 0 {
		p.box(fill, zero, y-half, end, y+half)
	}
	if b.hasInterval {
		p.interval(percent(b.low), percent(b.high), y)
	}
	switch text := b.text(); {
	case p.hasValues:
		p.write(text, point{right + valueWidth, y}, flushRight, b.isMean)
	case b.isMean: // its value stands beneath it
	case p.axis.share(0) < 0.05: // the bars only rise, so small ones leave room for their values
		p.write(text, point{right - 2, y}, flushRight, false)
	case isCut || b.note != "":
		// The other side of the zero line is free.
		if need := snap(textWidth(text, false) + 1); snap(zero-p.left) >= need-2 {
			p.write(text, point{zero - 1, y}, flushRight, false)
		} else {
			p.write(text, point{min(zero+1, right-need), y}, flushLeft, false)
		}
	}
}

func (p panel) interval(low, high, y float64) {
	ink := pen{color: black, width: 0.7}
	p.line(ink, point{p.x(low), y}, point{p.x(high), y})
	for _, end := range []float64{low, high} {
		x, back := p.x(end), 0.0
		if end > p.axis.high {
			back = -2
		} else if end < p.axis.low {
			back = 2
		}
		p.line(ink, point{x + back, y - 1.8}, point{x, y}, point{x + back, y + 1.8})
	}
}
