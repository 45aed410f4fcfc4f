package figure

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

// A curveChart has a line for each scheduler, over the bytes that it copied.
type curveChart struct {
	title  string
	names  []string
	curves [][]point
}

// Schedulers that differ only in how much they may copy, or only in how much they may inline, are on one line.
var (
	copyBudget   = regexp.MustCompile(`\+(dup|bytes|copies)=[^+]*`)
	inlineBudget = regexp.MustCompile(`\+(inline|calls)=[^+]*`)
)

// copyFigures sets a metric's mean change against the copied bytes, if some scheduler ran with several budgets.
func copyFigures(c *report.Comparison, s *report.Section, metric *result.Column) []Figure {
	return slices.Concat(budgetFigures(c, s, metric, "copies", copyBudget), budgetFigures(c, s, metric, "inlining", inlineBudget))
}

func budgetFigures(c *report.Comparison, s *report.Section, metric *result.Column, kind string, budget *regexp.Regexp) []Figure {
	chart := &curveChart{title: report.With("Change in "+metric.Heading()+" against "+c.Name(0)+" (%)", s.Title)}
	for rival, name := range c.Rivals {
		summary, kib := s.Summarize(rival, metric), 0.0
		for _, subject := range s.Subjects {
			bytes, _ := subject.Rows[rival].Number(result.CopiedBytes)
			kib += bytes / 1024 / float64(len(s.Subjects))
		}
		mean, ok := summary.Mean()
		if !ok || summary.Pairs() < len(s.Subjects) || !budget.MatchString(name) {
			continue
		}
		family := budget.ReplaceAllString(name, "+$1")
		at := slices.Index(chart.names, family)
		if at < 0 {
			at, chart.curves, chart.names = len(chart.curves), append(chart.curves, nil), append(chart.names, family)
		}
		chart.curves[at] = append(chart.curves[at], point{rounded(kib), percent(mean)})
	}
	if metric == result.CopiedBytes || metric == result.Gap || len(chart.curves) > len(lineStyles) ||
		!slices.ContainsFunc(chart.curves, func(curve []point) bool { return len(curve) > 1 }) {
		return nil
	}
	sentences := []string{chart.title + ", in the geometric mean, against the arithmetic mean of the bytes copied.", "A line joins the budgets of one scheduler."}
	return []Figure{{stem(kind, metric.Name, s.Title), caption(sentences), chart}}
}

func (c *curveChart) draw(d *drawing) {
	const plotHeight = 110
	var across, up axis
	for _, p := range slices.Concat(c.curves...) {
		across.high, up.low, up.high = max(across.high, p.x), min(up.low, p.y), max(up.high, p.y)
	}
	across.high, up = rounded(max(across.high*1.05, 0.01)), up.padded(20)
	top := d.title(c.title) + 3
	left, right, bottom := margin+24, columnWidth-margin, top+plotHeight
	at := func(p point) point {
		return point{left + (right-left)*across.share(p.x), bottom - plotHeight*up.share(p.y)}
	}
	d.grid(up.ticks((up.high-up.low)/8), func(change float64) float64 { return at(point{0, change}).y }, left, right)
	for _, tick := range across.ticks(across.high / 8) {
		x := at(point{tick, 0}).x
		d.line(axisPen, point{x, bottom}, point{x, bottom + 2})
		d.write(tickText(tick), point{x, bottom + 3 + lineHeight/2}, centred, false)
	}
	d.line(axisPen, point{left, top}, point{left, bottom}, point{right, bottom})
	d.write("KiB copied", point{(left + right) / 2, bottom + 4 + 1.5*lineHeight}, centred, false)
	for i, curve := range c.curves {
		slices.SortStableFunc(curve, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		for j := 1; j < len(curve); j++ {
			d.line(lineStyles[i].pen(), at(curve[j-1]), at(curve[j]))
		}
		for _, p := range curve {
			lineStyles[i].mark(d, at(p))
		}
	}
	d.height = d.legend(c.names, bottom+8+2*lineHeight) + margin
}
