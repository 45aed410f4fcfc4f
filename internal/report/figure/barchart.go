package figure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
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

// fit chooses the rows and the columns. If not all subjects fit a page, it keeps the heaviest.
func (b *barChart) fit(subjects []report.Subject, weight *result.Column, most int) (shown []report.Subject) {
	if shown = subjects; len(subjects) > min(most, b.mostRows(widestBand)) {
		shown = slices.Clone(subjects)
		slices.SortStableFunc(shown, func(a, b report.Subject) int {
			x, _ := a.Rows[0].Number(weight)
			y, _ := b.Rows[0].Number(weight)
			return cmp.Compare(y, x)
		})
		shown = shown[:min(most, b.mostRows(widestBand-1))] // leave room for long names
	}
	folder := sharedFolder(shown)
	b.rows = lists.Map(shown, func(subject report.Subject) string { return strings.TrimPrefix(subject.Name, folder) })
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

// sharedFolder returns the folder that holds all the subjects' programs, which labels need not repeat.
func sharedFolder(subjects []report.Subject) string {
	first, _, _ := strings.Cut(subjects[0].Name, ": ")
	for {
		folder := first[:strings.LastIndex(first, "/")+1]
		if !slices.ContainsFunc(subjects, func(s report.Subject) bool { return !strings.HasPrefix(s.Name, folder) }) {
			return folder
		}
		first = strings.TrimSuffix(folder, "/")
	}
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
