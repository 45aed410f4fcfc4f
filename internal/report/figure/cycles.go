package figure

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A stackChart has a bar of several parts for each rival.
type stackChart struct {
	title string
	parts []string
	rows  []series // values by part, in percent
}

// From light to dark, so that the order alone tells the parts apart in grey.
var partFills = []color.RGBA{{238, 238, 238, 255}, {198, 219, 239, 255}, {253, 174, 107, 255}, {66, 146, 198, 255}, {166, 54, 3, 255}, black}

const mostStacks = 40

// cycleFigures shows where a section's modelled cycles go, if it has them.
func cycleFigures(c *report.Comparison, s *report.Section) []Figure {
	chart, total := &stackChart{title: report.With("Where the modelled cycles go (% of "+c.Name(0)+"'s)", s.Title)}, result.OfCPU[0]
	var columns []*result.Column
	for _, part := range cpu.Parts() {
		columns, chart.parts = append(columns, c.Columns.Find(part.Name)), append(chart.parts, strings.ReplaceAll(strings.TrimSuffix(part.Name, "_cycles"), "_", " "))
	}
	complete := slices.DeleteFunc(slices.Clone(s.Subjects), func(subject report.Subject) bool {
		base, _ := subject.Rows[0].Number(total)
		return base == 0 || slices.ContainsFunc(subject.Rows, func(row *result.Row) bool { return !row.Has(columns[0]) })
	})
	if len(complete) == 0 || c.PerFunction {
		return nil
	}
	for rival := range min(len(c.Rivals), mostStacks) {
		row := series{name: c.Name(rival), values: make([]float64, len(columns))}
		for _, subject := range complete {
			base, _ := subject.Rows[0].Number(total)
			for part, column := range columns {
				cycles, _ := subject.Rows[rival].Number(column)
				row.values[part] += 100 * cycles / base / float64(len(complete))
			}
		}
		chart.rows = append(chart.rows, row)
	}
	names := lists.Map(complete, func(subject report.Subject) string { return subject.Name })
	return []Figure{{stem("cycles", s.Title), caption([]string{chart.title + ".", "The arithmetic mean over " + someOf(names) + ".", "The parts stand in the order of the legend."}), chart}}
}

func (s *stackChart) draw(d *drawing) {
	const left, right, barHeight = margin, columnWidth - margin - 18, 7.0
	top, most := d.title(s.title)+2, 0.0
	sum := func(values []float64) (total float64) {
		for _, v := range values {
			total += v
		}
		return total
	}
	for _, row := range s.rows {
		most = max(most, sum(row.values))
	}
	for _, row := range s.rows {
		d.write(d.elide(row.name, right-left, false), point{left, top + lineHeight/2}, flushLeft, false)
		top += lineHeight
		x := left
		for part, value := range row.values {
			width := (right - left) * value / most
			d.box(partFills[part], x, top, x+width, top+barHeight)
			x += width
		}
		d.write(strconv.FormatFloat(sum(row.values), 'f', 1, 64), point{x + 1, top + barHeight/2}, flushLeft, false)
		top += barHeight + 2
	}
	x := left
	for part, name := range s.parts {
		d.box(partFills[part], x, top+2, x+6, top+8)
		d.write(name, point{x + 8, top + 5}, flushLeft, false)
		x += 14 + textWidth(name, false)
	}
	d.height = top + 10 + margin
}
