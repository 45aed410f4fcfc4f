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

// Summarize compares the rival with that index to the baseline; for Gap, to the bound.
func (s *Section) Summarize(rival int, metric Column) (summary Summary) {
	for _, subject := range s.Subjects {
		switch f, ok := subject.Rows[rival].over(subject.Rows[0], metric); {
		case !ok || subject.isIdle():
		case f.value == f.base:
			summary.Ratios = append(summary.Ratios, 1)
		case f.value == 0 || f.base == 0:
			summary.Zeros++
		default:
			summary.Ratios = append(summary.Ratios, f.value/f.base)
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
