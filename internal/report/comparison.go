// Package report turns rows of results into files and tables, and reads saved ones.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A View says what a report compares.
type View struct {
	// By is the scheduler, or another setting: the column whose values are compared.
	By *result.Column
	// Baseline is one of those values; by default the first.
	Baseline string
	// Metrics are by default the usual ones that some row has.
	Metrics []*result.Column
	Labels  Labels
	Cells   Cells
}

// A Comparison is results arranged against a baseline.
type Comparison struct {
	result.Results
	View
	Rivals   []string // the values of By, the baseline first
	Sections []Section
	swept    result.Schema     // the settings that take several values
	chosen   []*result.Column  // the metrics that the view names
	tested   []*result.Column  // the metrics whose statistics the text table gives
	refs     map[string]string // by program: its measured input, or several
	aims     map[string]string // by scheduler: what it aims at, or several
}

// Compare arranges results.
func Compare(results result.Results, view View) *Comparison {
	c := &Comparison{Results: results, View: view, chosen: view.Metrics}
	c.refs, c.aims = c.onlyValues(result.Program, refOf), c.onlyValues(result.Sched, aimOf)
	rivals := c.values(c.By)
	for i := 0; i < len(c.Rows) && !slices.Contains(rivals, view.Baseline); i++ {
		if row := &c.Rows[i]; row.Has(c.By) && (view.Baseline == "" || row.Text(c.By) == view.Baseline || c.By == result.Sched && withAim(row) == view.Baseline) {
			c.Baseline = c.value(row, c.By)
			break
		}
	}
	c.Rivals = append([]string{c.Baseline}, slices.DeleteFunc(rivals, func(rival string) bool { return rival == c.Baseline })...)
	if c.tested = c.Metrics; c.Metrics == nil {
		c.tested = append([]*result.Column{result.Taken, result.ICacheMisses}, c.Columns.Where(func(m *result.Column) bool { return m.Usual })...)
		c.Metrics = c.usualMetrics()
	}
	c.swept = c.Columns.Where(func(column *result.Column) bool {
		return column.IsSwept() && column != c.By && len(c.values(column)) > 1
	})
	c.findSections()
	return c
}

// Labelled is [Compare] for a view that a user chose, with labels as [ParseLabels] reads them. It refuses a view that compares nothing.
func Labelled(results result.Results, view View, labels []string, respell func(string) string) (c *Comparison, err error) {
	rivals := lists.Map(Values(results, view.By), func(value string) string { return rivalName(view.By, value) })
	if view.Labels, err = ParseLabels(labels, rivals, Values(results, result.Program), respell); err != nil {
		return nil, err
	}
	if c = Compare(results, view); c.Baseline == "" {
		return nil, fmt.Errorf("-by=%s: that setting applies to none of the rows", c.By)
	}
	return c, nil
}

// usualMetrics falls back on others for a CSV that was saved with none of the usual ones.
func (c *Comparison) usualMetrics() []*result.Column {
	usual := []*result.Column{result.Jumps, result.Fallthroughs, result.Taken, result.Gap, result.ICacheMisses, result.Cycles}
	if cycles := result.OfCPU[0]; !c.lacks(cycles) {
		usual = []*result.Column{result.Taken, result.Gap, result.ICacheMisses, result.Cycles, cycles}
	}
	if slices.ContainsFunc(c.Rows, isNative) { // the static predictor in cycles is nothing like a real processor's
		usual = slices.DeleteFunc(usual, func(m *result.Column) bool { return m == result.Cycles })
	}
	if !c.lacks(result.Seconds) {
		usual = []*result.Column{result.Seconds, result.Taken, result.ICacheMisses, result.Instructions, result.OfCPU[0]}
	}
	usual = slices.Concat(usual, result.OfMissKinds, c.Columns.Where(func(m *result.Column) bool { return m.Usual }))
	if usual = slices.DeleteFunc(usual, c.lacks); len(usual) > 0 {
		return usual
	}
	if others := slices.DeleteFunc(c.Columns.Where((*result.Column).IsMetric), c.lacks); len(others) > 0 {
		return others
	}
	return []*result.Column{result.Taken}
}

// isNative reports whether a row is of code that ran, and that we did not compile.
func isNative(row result.Row) bool { return row.Has(result.TakenCost) && !row.Has(result.Commute) }

func (c *Comparison) lacks(column *result.Column) bool {
	for i := range c.Rows {
		if has(&c.Rows[i], column) {
			return false
		}
	}
	return true
}

const several = "\x00"

// onlyValues maps each value of one column to the value that its rows have in another, or to several.
func (c *Comparison) onlyValues(of *result.Column, in func(*result.Row) string) map[string]string {
	only := map[string]string{}
	for i := range c.Rows {
		if key, value := c.Rows[i].Text(of), in(&c.Rows[i]); only[key] == "" {
			only[key] = value
		} else if value != "" && value != only[key] {
			only[key] = several
		}
	}
	return only
}

// value returns a row's setting. A scheduler that aimed at different caches or
// processors made different layouts, so it goes by a name for each.
func (c *Comparison) value(row *result.Row, column *result.Column) string {
	text := row.Text(column)
	if column == result.Sched && c.aims[text] == several {
		return withAim(row)
	}
	return text
}

func withAim(row *result.Row) string { return row.Text(result.Sched) + aimOf(row) }

// aimOf returns what a layout aimed at, as parameters.
func aimOf(row *result.Row) (params string) {
	if row.Has(result.AimedAt) {
		params = "+cache=" + row.Text(result.AimedAt)
	}
	if row.Has(result.AimedCPU) {
		params += "+cpu=" + row.Text(result.AimedCPU)
	}
	return params
}

func refOf(row *result.Row) string { return row.Text(result.Ref) }

func (c *Comparison) values(column *result.Column) []string {
	return distinct(c.Rows, func(row *result.Row) string { return c.value(row, column) })
}

// distinct returns the texts that are not empty, each once, in the order of the rows.
func distinct(rows []result.Row, text func(*result.Row) string) (values []string) {
	seen := map[string]bool{"": true}
	for i := range rows {
		if value := text(&rows[i]); !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// Values returns the distinct values in a column, in the order of the rows, and
// then the other names that tables give them.
func Values(r result.Results, column *result.Column) []string {
	values := distinct(r.Rows, func(row *result.Row) string { return row.Text(column) })
	if column != result.Sched {
		return values
	}
	return append(values, slices.DeleteFunc(naming(r).values(column), func(name string) bool { return slices.Contains(values, name) })...)
}

// naming returns as much of a comparison as names the rivals.
func naming(r result.Results) *Comparison {
	c := &Comparison{Results: r}
	c.aims = c.onlyValues(result.Sched, aimOf)
	return c
}

// Only keeps the rows that have one of the values of a setting, or to which it does not apply.
func Only(r result.Results, setting *result.Column, wanted []string) (result.Results, error) {
	known := Values(r, setting)
	for _, value := range wanted {
		if !slices.Contains(known, value) {
			return r, fmt.Errorf("no row has %s %q: there is %s", setting, value, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	c := naming(r)
	r.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row result.Row) bool {
		return row.Has(setting) && !slices.Contains(wanted, row.Text(setting)) && !slices.Contains(wanted, c.value(&row, setting))
	})
	return r, nil
}

// Name returns what reports call the rival with that index.
func (c *Comparison) Name(rival int) string {
	return c.Label(rivalName(c.By, c.Rivals[rival]))
}
