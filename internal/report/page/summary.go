package page

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// maxTableRows keeps a table of every function from swamping the page.
const maxTableRows = 300

// A table is a sheet whose numbers are links.
type table struct {
	ID, Title    string
	Header       []string
	Rows, Totals [][]cell
	Notes        []string
}

type cell struct {
	report.Cell
	Link template.URL
}

// An answer is one section at a glance: a row for each rival and a column for each metric, under what they come to.
type answer struct {
	table
	Findings []finding
}

// A finding names the best rivals by one metric.
type finding struct{ Metric, Extreme, Best, Value string }

// summarize returns each section's answer, and the tables behind those that are means.
func summarize(c report.Comparison, x *explorer) (answers []answer, tables []table) {
	c.Cells = report.CountsAndChanges
	sheets := c.Sheets()
	for i, section := range c.Sections {
		if len(section.Subjects) == 0 {
			continue
		}
		a := answer{table: table{Title: section.Subjects[0].Name, Header: []string{c.By.Name}, Rows: make([][]cell, len(c.Rivals))}}
		if n := len(section.Subjects); n > 1 {
			a.Title = fmt.Sprintf("Geometric means over %d %ss", n, sheets[0].Header[0])
		}
		a.Title = report.With(a.Title, section.Title)
		for r := range a.Rows {
			a.Rows[r] = []cell{{Cell: report.Cell{Text: report.Printable(c.Name(r))}}}
		}
		for _, sheet := range sheets[i*len(c.Metrics):][:len(c.Metrics)] {
			t := newTable(sheet, fmt.Sprint("table-", len(tables)+1), x)
			column := t.Rows[0][1:]
			if len(section.Subjects) > 1 {
				tables, column = append(tables, t), slices.Clone(t.Totals[0][1:])
				for r := range column {
					column[r].Link = template.URL("#" + t.ID)
				}
			}
			a.add(sheet, column, slices.Contains(headlines(c.Metrics), sheet.Metric))
		}
		answers = append(answers, a)
	}
	return answers, tables
}

// headlines are the metrics that say most about speed, or else the first.
func headlines(metrics []*result.Column) []*result.Column {
	telling := slices.DeleteFunc(slices.Clone(metrics), func(m *result.Column) bool {
		return !slices.Contains([]*result.Column{result.Seconds, result.OfCPU[0], result.Taken, result.ICacheMisses}, m.Stored())
	})
	if len(telling) == 0 {
		return metrics[:1]
	}
	return telling
}

// add takes a cell for each rival.
func (a *answer) add(sheet report.Sheet, column []cell, isHeadline bool) {
	a.Header = append(a.Header, sheet.Metric.Heading())
	for _, note := range sheet.Notes {
		if !slices.Contains(a.Notes, note) {
			a.Notes = append(a.Notes, note)
		}
	}
	f := finding{Metric: sheet.Metric.Caption, Extreme: "lowest"}
	if sheet.Metric.MoreIsBetter {
		f.Extreme = "highest"
	}
	var best []string
	for r, c := range column {
		if a.Rows[r] = append(a.Rows[r], c); c.Best {
			best, f.Value = append(best, a.Rows[r][0].Text), c.Text
		}
	}
	if f.Best = strings.Join(best, " and "); isHeadline && best != nil {
		a.Findings = append(a.Findings, f)
	}
}

func newTable(sheet report.Sheet, id string, x *explorer) table {
	t := table{ID: id, Title: sheet.Title, Header: sheet.Header, Notes: sheet.Notes}
	rows := sheet.Rows
	if len(rows) > maxTableRows {
		size := func(row []report.Cell) float64 {
			value, _ := row[0].Row.Number(sheet.Metric)
			return value
		}
		rows = slices.SortedStableFunc(slices.Values(rows), func(a, b []report.Cell) int { return cmp.Compare(size(b), size(a)) })[:maxTableRows]
		t.Notes = append(slices.Clip(t.Notes), fmt.Sprintf("These are the %d largest of %d rows. The statistics cover them all.", len(rows), len(sheet.Rows)))
	}
	linked := func(row []report.Cell) []cell {
		cells := []cell{{row[0], x.link(row[0].Row, nil)}}
		for _, c := range row[1:] {
			if cells = append(cells, cell{Cell: c}); c.Text != "" {
				cells[len(cells)-1].Link = x.link(c.Row, sheet.Metric)
			}
		}
		return cells
	}
	t.Rows, t.Totals = lists.Map(rows, linked), lists.Map(sheet.Totals, linked)
	return t
}
