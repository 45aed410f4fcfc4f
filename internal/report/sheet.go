package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/result"
)

// A Sheet is one metric as a paper shows it: a row for each subject, a column
// for each rival, and the statistics beneath. Its text is not escaped.
type Sheet struct {
	Title        string
	Caption      string // the title at more length
	Header       []string
	Rows, Totals [][]Cell
	Notes        []string

	Metric *result.Column
}

// A Cell is marked if no other value in its row is better, unless all are the same.
type Cell struct {
	Text string
	Best bool
	Row  *result.Row // that it comes from, if just one
}

// Cells says what a sheet gives for each subject.
type Cells uint8

// With Changes, only the baseline has counts.
const (
	Counts Cells = iota
	Changes
	CountsAndChanges
)

// Sheets returns a sheet for each section and metric.
func (c *Comparison) Sheets() (sheets []Sheet) {
	for i := range c.Sections {
		for _, metric := range c.Metrics {
			sheets = append(sheets, c.sheet(&c.Sections[i], metric))
		}
	}
	return sheets
}

func (c *Comparison) sheet(s *Section, metric *result.Column) Sheet {
	sheet := Sheet{
		Title: With(metric.Heading(), s.Title), Caption: With(caption(metric), s.Title),
		Header: []string{"program"}, Notes: c.Omissions(s, metric), Metric: metric,
	}
	if c.PerFunction {
		sheet.Header[0] = "function"
	}
	for i := range c.Rivals {
		sheet.Header = append(sheet.Header, Printable(c.Name(i)))
	}
	unit := c.unitOf(s, metric)
	for _, subject := range s.Subjects {
		row := contest{cells: []Cell{{Text: Printable(subject.Name), Row: cmp.Or(subject.Rows...)}}}
		for _, r := range subject.Rows {
			change := inPercent(r, subject.Rows[0], metric)
			switch value, ok := r.Number(ranking(metric)); {
			case r != nil && r.Text(result.Status) != result.OK:
				row.add("failed")
			case !ok:
				row.add("")
			case metric == result.Gap:
				row.enter(against(r, nil, result.Gap), value)
			case plusMinus(Margin(r, subject.Rows[0], metric)) != "":
				row.enter(against(r, subject.Rows[0], metric)+plusMinus(Margin(r, subject.Rows[0], metric)), value)
			case c.Cells == Changes && r != subject.Rows[0]:
				row.enter(cmp.Or(change, notAvailable), value)
			case c.Cells == CountsAndChanges && change != "":
				row.enter(unit.write(value)+" ("+change+")", value)
			default:
				row.enter(unit.write(value), value)
			}
			row.cells[len(row.cells)-1].Row = r
		}
		sheet.Rows = append(sheet.Rows, row.judge(metric))
	}
	sheet.Totals = c.totals(s, metric)
	return sheet
}

// unitOf fits the counts that a sheet shows.
func (c *Comparison) unitOf(s *Section, metric *result.Column) unit {
	var values []float64
	for _, subject := range s.Subjects {
		for i, row := range subject.Rows {
			if value, ok := row.Number(metric); ok && (i == 0 || c.Cells != Changes) {
				values = append(values, value)
			}
		}
	}
	return unitFor(values)
}

func (c *Comparison) totals(s *Section, metric *result.Column) [][]Cell {
	means := contest{cells: []Cell{{Text: "geometric mean"}}}
	others := [][]Cell{{{Text: "95% interval from"}}, {{Text: "95% interval to"}}, {{Text: "wins/ties/losses"}}, {{Text: "Wilcoxon p"}}}
	for i := range c.Rivals {
		summary := s.Summarize(i, metric)
		f := summary.figures()
		if mean, ok := summary.Mean(); ok {
			means.enter(f.mean, mean)
		} else {
			means.add(f.mean)
		}
		if i == 0 && metric != result.Gap {
			f = figures{}
		}
		for row, text := range []string{f.low, f.high, f.record, f.p} {
			others[row] = append(others[row], Cell{Text: text})
		}
	}
	if metric == result.Gap { // nothing wins against a bound
		others = others[:2]
	}
	if len(s.Subjects) < 2 {
		others = nil
	}
	return append([][]Cell{means.judge(metric)}, others...)
}

// BoldNote is the one of the [Comparison.SheetNotes] that holds only while rivals are columns.
const BoldNote = "The best value of a row is bold."

// SheetNotes returns the sentences that go with all sheets of some metrics.
func (c *Comparison) SheetNotes(metrics ...*result.Column) []string {
	notes := append(c.methodNotes(metrics), BoldNote)
	if slices.Equal(metrics, []*result.Column{result.Gap}) { // which is against a bound
		return notes
	}
	return slices.Insert(notes, 0, fmt.Sprintf("Percentages, wins, ties and losses are against %s.", c.Name(0)))
}

// A contest is a row of cells, of which some have values.
type contest struct {
	cells  []Cell
	at     []int
	values []float64
}

func (c *contest) add(text string) { c.cells = append(c.cells, Cell{Text: text}) }

func (c *contest) enter(text string, value float64) {
	c.at, c.values = append(c.at, len(c.cells)), append(c.values, value)
	c.add(text)
}

func (c *contest) judge(metric *result.Column) []Cell {
	if len(c.values) == 0 {
		return c.cells
	}
	best, worst := slices.Min(c.values), slices.Max(c.values)
	if metric.MoreIsBetter {
		best, worst = worst, best
	}
	for i, value := range c.values {
		c.cells[c.at[i]].Best = value == best && best != worst
	}
	return c.cells
}
