package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/report"
)

// A bar is a ratio, or a note that says why there is none.
type bar struct {
	ratio       float64
	note        string
	isMean      bool
	hasInterval bool
	low, high   float64
}

func percent(ratio float64) float64 { return rounded(100 * (ratio - 1)) }

// A barChart has panels side by side, with the same rows and the same axis.
// Names stand beside the bars, so it needs no legend.
type barChart struct {
	title        string
	panels, rows []string
	bars         [][]bar // by panel and row
	columns      int     // how many panels stand side by side
	axis         axis
}

const (
	mostPanels    = 12
	mostFunctions = 20
	meanName      = "geo. mean"
)

// barFigures returns the bars of one metric: in one figure, unless there are very many rivals.
func barFigures(c *report.Comparison, s *report.Section, metric report.Column) (figures []Figure) {
	var rivals []int
	pairs := 0
	for rival := range c.Rivals {
		if rival > 0 || metric == report.Gap {
			rivals, pairs = append(rivals, rival), pairs+s.Summarize(rival, metric).Pairs()
		}
	}
	if pairs == 0 {
		return nil
	}
	for some := range slices.Chunk(rivals, mostPanels) {
		figures = append(figures, barFigure(c, s, metric, some))
	}
	return figures
}

func barFigure(c *report.Comparison, s *report.Section, metric report.Column, rivals []int) Figure {
	noun, weight := "program", metric
	if c.PerFunction {
		noun = "function"
	}
	name, better := stem("bars", metric.String(), s.Title), "lower"
	if metric.MoreIsBetter() {
		better = "higher"
	}
	what := fmt.Sprintf("Change in %s against %s", metric.Heading(), c.Name(0))
	if metric == report.Gap {
		name, what, weight = stem("gap", s.Title), "Gap to the optimum: taken over its lower bound", report.Taken
	}
	chart := &barChart{title: with(what+" (%)", s.Title)}
	for _, rival := range rivals {
		chart.panels = append(chart.panels, c.Name(rival))
	}
	most := len(s.Subjects)
	if c.PerFunction {
		most = min(most, mostFunctions)
	}
	shown := chart.fit(s.Subjects, weight, most)
	for _, rival := range rivals {
		var bars []bar
		for _, subject := range shown {
			bars = append(bars, subjectBar(subject, rival, metric))
		}
		if len(s.Subjects) > 1 {
			bars = append(bars, meanBar(s.Summarize(rival, metric)))
		}
		chart.bars = append(chart.bars, bars)
	}
	if len(s.Subjects) <= 2 && len(chart.panels) > len(chart.rows) {
		chart.transpose()
	}

	sentences := []string{fmt.Sprintf("%s; %s is better.", with(what+", for each "+noun, s.Title), better)}
	if metric == report.Gap {
		sentences = append(sentences, "The bound is proven for the measured run, so the true gap is at most this.")
	}
	if len(shown) < len(s.Subjects) {
		sentences = append(sentences, fmt.Sprintf("Of %d %ss, the %d with the highest count of %s under %s are shown; the mean is not limited to them.",
			len(s.Subjects), noun, len(shown), weight.Heading(), c.Name(0)))
	}
	if len(s.Subjects) > 1 {
		sentences = append(sentences, "The dark bar is the geometric mean, with its 95% interval where two or more ratios give one.")
	}
	sentences = append(sentences, chart.scale()...)
	alone := *c
	alone.Metrics = []report.Column{metric}
	return Figure{name, caption(append(sentences, alone.Omissions(s)...)), chart}
}

// fit chooses the rows and the columns. If not all subjects fit a page, it keeps the heaviest.
func (b *barChart) fit(subjects []report.Subject, weight report.Column, most int) (shown []report.Subject) {
	if shown = subjects; len(subjects) > min(most, b.mostRows(widestBand)) {
		shown = slices.Clone(subjects)
		slices.SortStableFunc(shown, func(a, b report.Subject) int {
			x, _ := a.Rows[0].Number(weight)
			y, _ := b.Rows[0].Number(weight)
			return cmp.Compare(y, x)
		})
		shown = shown[:min(most, b.mostRows(widestBand-1))] // leave room for long names
	}
	for _, subject := range shown {
		b.rows = append(b.rows, subject.Name)
	}
	if len(subjects) > 1 {
		b.rows = append(b.rows, meanName)
	}
	b.columns = min(len(b.panels), 2)
	if len(b.panels)%3 == 0 && len(shown) == len(subjects) {
		b.columns = 3
	}
	for b.mostRows(b.columns) < len(shown) {
		b.columns++
	}
	return shown
}

// transpose gives each subject a panel, which reads better when there are few.
func (b *barChart) transpose() {
	bars := make([][]bar, len(b.rows))
	for _, panel := range b.bars {
		for row, one := range panel {
			bars[row] = append(bars[row], one)
		}
	}
	b.panels, b.rows, b.bars, b.columns = b.rows, b.panels, bars, 1
}

func subjectBar(subject report.Subject, rival int, metric report.Column) bar {
	row, baseRow, baseMetric := subject.Rows[rival], subject.Rows[0], metric
	if metric == report.Gap {
		baseRow, metric, baseMetric = row, report.Taken, report.TakenBound
	}
	value, hasValue := row.Number(metric)
	base, hasBase := baseRow.Number(baseMetric)
	switch {
	case row != nil && row[report.Status] != report.OK:
		return bar{note: "failed"}
	case !hasValue || !hasBase:
		return bar{note: "n/a"}
	case value == base:
		return bar{ratio: 1}
	case base == 0:
		return bar{note: "from 0"}
	}
	return bar{ratio: value / base}
}

func meanBar(summary report.Summary) bar {
	mean, ok := summary.Mean()
	if !ok {
		return bar{note: "n/a", isMean: true}
	}
	low, high, hasInterval := summary.Interval()
	return bar{ratio: rounded(mean), isMean: true, hasInterval: hasInterval, low: rounded(low), high: rounded(high)}
}

// scale sets the axis, and returns the sentences that explain what is not a plain bar.
func (b *barChart) scale() (sentences []string) {
	var values, ends []float64
	notes := map[string]bool{}
	for _, one := range slices.Concat(b.bars...) {
		if notes[one.note] = true; one.note == "" {
			values = append(values, percent(one.ratio))
		}
		if one.hasInterval {
			ends = append(ends, percent(one.low), percent(one.high))
		}
	}
	b.axis = changeAxis(values, ends)
	if slices.ContainsFunc(slices.Concat(values, ends), func(x float64) bool { return x < b.axis.low || x > b.axis.high }) {
		sentences = append(sentences, "A pointed bar, whose value is written out, or an arrow runs past the axis.")
	}
	if notes["from 0"] {
		sentences = append(sentences, "A rise from 0 has no ratio.")
	}
	if notes["n/a"] {
		sentences = append(sentences, "Where a number to compare is missing, it says n/a.")
	}
	return sentences
}
