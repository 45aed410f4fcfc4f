package figure

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// barFigures returns the bars of one metric: in one figure, unless there are very many rivals.
func barFigures(c *report.Comparison, s *report.Section, metric *result.Column) (figures []Figure) {
	var rivals []int
	pairs := 0
	for rival := range c.Rivals {
		if rival > 0 || metric == result.Gap {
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

func barFigure(c *report.Comparison, s *report.Section, metric *result.Column, rivals []int) Figure {
	noun, weight := "program", metric
	if c.PerFunction {
		noun = "function"
	}
	name, better := stem("bars", metric.String(), s.Title), "lower"
	if metric.MoreIsBetter {
		better = "higher"
	}
	what := fmt.Sprintf("Change in %s against %s", metric.Heading(), c.Name(0))
	if metric == result.Gap {
		name, what, weight = stem("gap", s.Title), "Gap to the optimum: taken over its lower bound", result.Taken
	}
	chart := &barChart{title: report.With(what+" (%)", s.Title), panels: lists.Map(rivals, c.Name)}
	most := len(s.Subjects)
	if c.PerFunction {
		most = min(most, mostFunctions)
	}
	shown := chart.fit(s.Subjects, weight, most)
	for _, rival := range rivals {
		bars := lists.Map(shown, func(subject report.Subject) bar { return subjectBar(subject, rival, metric) })
		if len(s.Subjects) > 1 {
			bars = append(bars, meanBar(s.Summarize(rival, metric)))
		}
		chart.bars = append(chart.bars, bars)
	}
	if len(s.Subjects) <= 2 && len(chart.panels) > len(chart.rows) {
		chart.transpose()
	}

	sentences := []string{fmt.Sprintf("%s; %s is better.", report.With(what+", for each "+noun, s.Title), better)}
	if metric == result.Gap {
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
	return Figure{name, caption(append(sentences, c.Omissions(s, metric)...)), chart}
}

func subjectBar(subject report.Subject, rival int, metric *result.Column) bar {
	row, baseRow := subject.Rows[rival], subject.Rows[0]
	value, base, ok := report.Pair(row, baseRow, metric)
	switch {
	case row != nil && row.Text(result.Status) != result.OK:
		return bar{note: "failed"}
	case !ok:
		return bar{note: "n/a"}
	case value == base:
		return bar{ratio: 1}
	case base == 0:
		return bar{note: "from 0"}
	}
	if points, isTimed := report.Margin(row, baseRow, metric); isTimed {
		return bar{ratio: value / base, hasInterval: true, low: rounded(value/base - points/100), high: rounded(value/base + points/100)}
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
