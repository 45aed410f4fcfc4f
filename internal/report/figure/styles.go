package figure

import (
	"image/color"

	"github.com/tracesched/tracesched/internal/report/lists"
)

// A lineStyle differs from every other in its marker alone; colour and dashes help.
type lineStyle struct {
	color  color.RGBA
	dashes []float64
	marker []point
	hollow bool
}

// The darker colours of Okabe and Ito's palette for colour-blind readers.
var (
	blue      = color.RGBA{0, 114, 178, 255}
	vermilion = color.RGBA{213, 94, 0, 255}
	green     = color.RGBA{0, 158, 115, 255}
	purple    = color.RGBA{204, 121, 167, 255}
)

var (
	disc = []point{{2, 0}, {1.73, 1}, {1, 1.73}, {0, 2}, {-1, 1.73}, {-1.73, 1},
		{-2, 0}, {-1.73, -1}, {-1, -1.73}, {0, -2}, {1, -1.73}, {1.73, -1}}
	square   = []point{{-1.7, -1.7}, {1.7, -1.7}, {1.7, 1.7}, {-1.7, 1.7}}
	upward   = []point{{0, -2.4}, {2.1, 1.4}, {-2.1, 1.4}}
	downward = []point{{0, 2.4}, {2.1, -1.4}, {-2.1, -1.4}}
	diamond  = []point{{0, -2.6}, {1.8, 0}, {0, 2.6}, {-1.8, 0}}
	bowTie   = []point{{-2, -2}, {2, 2}, {2, -2}, {-2, 2}}

	dashed  = []float64{4, 1.5}
	dotted  = []float64{1, 1.2}
	dashDot = []float64{4, 1.2, 1, 1.2}
)

var lineStyles = []lineStyle{
	{black, nil, disc, false},
	{blue, dashed, square, true},
	{vermilion, dotted, upward, false},
	{green, dashDot, diamond, true},
	{purple, nil, downward, false},
	{black, dotted, upward, true},
	{blue, dashDot, diamond, false},
	{vermilion, dashed, disc, true},
	{green, nil, square, false},
	{purple, dashed, downward, true},
	{black, dashDot, bowTie, false},
	{blue, dotted, bowTie, true},
}

func (s lineStyle) pen() pen { return pen{s.color, 0.7, s.dashes} }

func (s lineStyle) mark(d *drawing, at point) {
	outline := lists.Map(s.marker, func(p point) point { return point{at.x + p.x, at.y + p.y} })
	fill := s.color
	if s.hollow {
		fill = white
	}
	d.polygon(fill, pen{color: s.color, width: 0.6}, outline...)
}
