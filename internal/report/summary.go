package report

import (
	"gonum.org/v1/gonum/stat"
)

// A Summary sets one rival against the baseline on one metric, over a section's subjects.
type Summary struct {
	// Ratios has one entry for each subject in the mean. Two zeros are a ratio of 1.
	Ratios []float64
	// Zeros counts the subjects where only one side is 0, which have no usable ratio.
	Zeros int
}

// Summarize compares the rival with that index to the baseline.
func (s *Section) Summarize(rival int, metric Column) (summary Summary) {
	for _, subject := range s.Subjects {
		base, hasBase := subject.Rows[0].Number(metric)
		value, hasValue := subject.Rows[rival].Number(metric)
		switch {
		case !hasBase || !hasValue || subject.isIdle():
		case value == base:
			summary.Ratios = append(summary.Ratios, 1)
		case value == 0 || base == 0:
			summary.Zeros++
		default:
			summary.Ratios = append(summary.Ratios, value/base)
		}
	}
	return summary
}

// Mean returns the geometric mean of the ratios, if there are any.
func (s Summary) Mean() (mean float64, ok bool) {
	if len(s.Ratios) == 0 {
		return 0, false
	}
	return stat.GeometricMean(s.Ratios, nil), true
}
