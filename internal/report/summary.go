package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A Summary sets one rival against the baseline on one metric, over a section's subjects.
type Summary struct {
	// Ratios has one entry for each subject in the mean. Two zeros are a ratio of 1.
	Ratios []float64
	// Zeros counts the subjects where only one side is 0. They have no usable
	// ratio, but they win or lose, and the test ranks them above all others.
	Zeros              int
	Wins, Ties, Losses int
	changes            []change
	margins            []float64 // of the timed ratios, each in percent of its ratio
}

// Summarize compares the rival with that index to the baseline; for Gap, to the bound.
func (s *Section) Summarize(rival int, metric *result.Column) (summary Summary) {
	for _, subject := range s.Subjects {
		if value, base, ok := Pair(subject.Rows[rival], subject.Rows[0], metric); ok && !subject.isIdle() {
			summary.add(value, base, metric)
			if points, isTimed := Margin(subject.Rows[rival], subject.Rows[0], metric); isTimed && value > 0 && base > 0 {
				summary.margins = append(summary.margins, points/(value/base))
			}
		}
	}
	return summary
}

func (s *Summary) add(value, base float64, metric *result.Column) {
	if value == base {
		s.Ratios, s.Ties = append(s.Ratios, 1), s.Ties+1
		return
	}
	if (value > base) == metric.MoreIsBetter {
		s.Wins++
	} else {
		s.Losses++
	}
	s.changes = append(s.changes, change{max(value, base) / min(value, base), value > base})
	if value == 0 || base == 0 {
		s.Zeros++
	} else {
		s.Ratios = append(s.Ratios, value/base)
	}
}

// Pairs returns how many subjects have both numbers.
func (s Summary) Pairs() int { return s.Wins + s.Ties + s.Losses }

// Mean returns the geometric mean of the ratios, if there are any.
func (s Summary) Mean() (mean float64, ok bool) {
	if len(s.Ratios) == 0 {
		return 0, false
	}
	return stat.GeometricMean(s.Ratios, nil), true
}

// Margin returns, in points, half the mean's 95% interval, if every ratio was timed in pairs. Programs are a sample, so
// that is the interval across them. It is never less than the clock's noise leaves, whose relative errors add in squares.
func (s Summary) Margin() (points float64, ok bool) {
	mean, ok := s.Mean()
	if !ok || len(s.margins) < len(s.Ratios) {
		return 0, false
	}
	low, high, _ := s.Interval()
	return max(mean*floats.Norm(s.margins, 2)/float64(len(s.margins)), 100*(high-low)/2), true
}

// Interval returns Student's 95% interval for the mean, from the logarithms of at least two ratios.
func (s Summary) Interval() (low, high float64, ok bool) {
	n := float64(len(s.Ratios))
	if n < 2 {
		return 0, 0, false
	}
	mean, deviation := stat.MeanStdDev(lists.Map(s.Ratios, math.Log), nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdErr(deviation, n)
	return math.Exp(mean - margin), math.Exp(mean + margin), true
}

// P returns the two-sided p-value of Wilcoxon's signed-rank test, unless all pairs are ties.
func (s Summary) P() (p float64, ok bool) {
	if len(s.changes) == 0 {
		return 0, false
	}
	return signedRankTest(s.changes), true
}

// figures are a summary as tables write it.
type figures struct{ mean, low, high, record, p string }

const notAvailable = "n/a"

func (s Summary) figures() figures {
	f := figures{notAvailable, notAvailable, notAvailable, fmt.Sprintf("%d/%d/%d", s.Wins, s.Ties, s.Losses), notAvailable}
	if mean, ok := s.Mean(); ok {
		f.mean = Change(mean) + plusMinus(s.Margin())
	}
	if low, high, ok := s.Interval(); ok {
		f.low, f.high = Change(low), Change(high)
	}
	if p, ok := s.P(); ok && p < 0.001 {
		f.p = "<0.001"
	} else if ok {
		f.p = fmt.Sprintf("%.3f", p)
	}
	return f
}
