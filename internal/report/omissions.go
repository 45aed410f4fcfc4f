package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// Omissions returns the sentences that say what a section's means of some metrics leave out.
func (c *Comparison) Omissions(s *Section, metrics ...*result.Column) (notes []string) {
	if s.idle > 0 {
		notes = append(notes, fmt.Sprintf("The means leave out functions that crossed no edge: %d of them.", s.idle))
	}
	missing := make([][]string, len(c.Rivals))
	for i := range c.Rivals {
		missing[i] = s.withoutNumbers(i)
	}
	for i := range c.Rivals {
		var alike []string
		for other := range c.Rivals {
			if slices.Equal(missing[other], missing[i]) {
				alike = append(alike, c.Name(other))
			}
		}
		if len(missing[i]) > 0 && alike[0] == c.Name(i) {
			verb := "has"
			if len(alike) > 1 {
				verb = "have"
			}
			notes = append(notes, fmt.Sprintf("%s %s no numbers for %s; the means leave that out.", someOf(alike), verb, someOf(missing[i])))
		}
		var zeros []string
		for _, metric := range metrics {
			if n := s.Summarize(i, metric).Zeros; n > 0 {
				zeros = append(zeros, fmt.Sprintf("%d for %s", n, metric))
			}
		}
		if len(zeros) > 0 {
			notes = append(notes, fmt.Sprintf("The means of %s leave out pairs with a 0 on one side only: %s.", c.Name(i), strings.Join(zeros, ", ")))
		}
	}
	for _, alike := range lists.GroupBy(metrics, s.unmeasured) {
		if names := s.unmeasured(alike[0]); names != "" {
			lacked := strings.Join(lists.Map(alike, (*result.Column).String), " or ")
			notes = append(notes, fmt.Sprintf("Some rows of %s have no %s; those means leave them out.", names, lacked))
		}
	}
	return notes
}

// unmeasured names the subjects whose rows lack a metric that others have: it
// does not apply to them, or their part of a study was saved without it.
func (s *Section) unmeasured(metric *result.Column) string {
	hasMetric := func(row *result.Row) bool { return has(row, metric) }
	var names []string
	for _, subject := range s.Subjects {
		if slices.ContainsFunc(subject.Rows, func(row *result.Row) bool { return row.Succeeded() && !hasMetric(row) }) {
			names = append(names, subject.Name)
		}
	}
	if names == nil || !slices.ContainsFunc(s.Subjects, func(other Subject) bool { return slices.ContainsFunc(other.Rows, hasMetric) }) {
		return ""
	}
	return someOf(names)
}

// withoutNumbers names the subjects on which a rival failed or was not run.
// Among rows for functions, a failure has one row for the whole program.
func (s *Section) withoutNumbers(rival int) (names []string) {
	failed, measured := map[string]bool{}, map[string]bool{}
	for _, subject := range s.Subjects {
		if row := subject.Rows[rival]; row != nil && !row.Has(result.Function) {
			failed[subject.program] = failed[subject.program] || row.Failed()
		} else if row != nil {
			measured[subject.program] = true
		}
	}
	for _, subject := range s.Subjects {
		switch row := subject.Rows[rival]; {
		case row.Succeeded():
		case row == nil && subject.isFunction() && failed[subject.program]:
		case row == nil && !subject.isFunction() && measured[subject.program]:
		default:
			names = append(names, subject.Name)
		}
	}
	return names
}

func (s Subject) isFunction() bool {
	return slices.ContainsFunc(s.Rows, func(row *result.Row) bool { return row.Has(result.Function) })
}
