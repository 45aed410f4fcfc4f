package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A View says what a report compares.
type View struct {
	// By is Sched, or a setting: the column whose values are compared.
	By Column
	// Baseline is one of those values; by default the first.
	Baseline string
	// Metrics are by default the usual ones that some row has.
	Metrics []Column
}

// A Comparison is results arranged against a baseline.
type Comparison struct {
	Results
	View
	Rivals   []string // the values of By, the baseline first
	Sections []Section
	swept    []Column          // the settings that take several values
	chosen   []Column          // the metrics that the view names
	tested   []Column          // the metrics whose statistics the text table gives
	refs     map[string]string // by program: its measured input, or several
}

// A Section holds the rows for one combination of the swept settings.
type Section struct {
	Title    string // empty if nothing is swept
	Subjects []Subject
	settings Row
	idle     int // how many subjects are idle
}

// A Subject is one program, or one function, under each rival.
type Subject struct {
	Name string
	Rows []*Row // as Comparison.Rivals; nil where there is none

	program string
}

// isIdle reports whether s is a function that crossed no edge. As ties, these
// would pull a mean toward no change by the amount of unused code.
func (s Subject) isIdle() bool {
	return slices.ContainsFunc(s.Rows, func(row *Row) bool { return row != nil && row[Function] != "" && row[Transfers] == "0" })
}

// Compare arranges results.
func Compare(results Results, view View) *Comparison {
	c := &Comparison{Results: results, View: view, chosen: view.Metrics}
	rivals := c.values(c.By)
	if c.Baseline == "" && len(rivals) > 0 {
		c.Baseline = rivals[0]
	}
	c.Rivals = append([]string{c.Baseline}, slices.DeleteFunc(rivals, func(rival string) bool { return rival == c.Baseline })...)
	if c.tested = c.Metrics; c.Metrics == nil {
		c.tested = []Column{Taken, ICacheMisses}
		c.Metrics = c.usualMetrics()
	}
	c.swept = columnsWhere(func(column Column) bool { return column.isSetting() && column != c.By && len(c.values(column)) > 1 })
	c.findRefs()
	c.findSections()
	for i := range c.Sections {
		c.fill(&c.Sections[i])
	}
	return c
}

// usualMetrics falls back on others for a CSV that was saved with none of the usual ones.
func (r Results) usualMetrics() []Column {
	if usual := slices.DeleteFunc([]Column{Jumps, Fallthroughs, Taken, Gap, ICacheMisses, Cycles}, r.lacks); len(usual) > 0 {
		return usual
	}
	if others := slices.DeleteFunc(columnsWhere(Column.isMetric), r.lacks); len(others) > 0 {
		return others
	}
	return []Column{Taken}
}

func (r Results) lacks(metric Column) bool {
	for i := range r.Rows {
		if _, ok := r.Rows[i].over(&r.Rows[i], metric); ok {
			return false
		}
	}
	return true
}

// values returns the distinct values in a column, in the order of the rows.
func (r Results) values(c Column) (values []string) {
	seen := map[string]bool{"": true}
	for i := range r.Rows {
		if value := r.Rows[i][c]; !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// Only keeps the rows that have one of the values of a setting, or to which it does not apply.
func (r Results) Only(setting Column, wanted []string) (Results, error) {
	known := r.values(setting)
	for _, value := range wanted {
		if !slices.Contains(known, value) {
			return r, fmt.Errorf("no row has %s %q: there is %s", setting, value, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	r.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row[setting] != "" && !slices.Contains(wanted, row[setting]) })
	return r, nil
}

// belongs reports whether row has the section's settings. A setting that does
// not apply to the row, such as a cache to a graph, is no obstacle.
func (c *Comparison) belongs(row, settings *Row) bool {
	return !slices.ContainsFunc(c.swept, func(column Column) bool { return row[column] != "" && row[column] != settings[column] })
}

const several = "\x00"

// findRefs finds the programs that merged results measure on several inputs. Each of those is a subject.
func (c *Comparison) findRefs() {
	c.refs = map[string]string{}
	for i := range c.Rows {
		if program, ref := c.Rows[i][Program], c.Rows[i][Ref]; c.refs[program] == "" {
			c.refs[program] = ref
		} else if ref != "" && ref != c.refs[program] {
			c.refs[program] = several
		}
	}
}

func (c *Comparison) findSections() {
	for i := range c.Rows {
		row := &c.Rows[i]
		if slices.ContainsFunc(c.Sections, func(s Section) bool { return c.belongs(row, &s.settings) }) {
			continue
		}
		c.Sections = slices.DeleteFunc(c.Sections, func(s Section) bool { return c.belongs(&s.settings, row) })
		var title []string
		for _, column := range c.swept {
			if row[column] != "" {
				title = append(title, column.String()+"="+row[column])
			}
		}
		c.Sections = append(c.Sections, Section{Title: strings.Join(title, ", "), settings: *row})
	}
}

func (c *Comparison) fill(s *Section) {
	index := map[string]int{}
	for i := range c.Rows {
		row := &c.Rows[i]
		if !c.belongs(row, &s.settings) || row[c.By] == "" {
			continue
		}
		name := row.subject()
		if c.refs[row[Program]] == several && row[Ref] != "" {
			name += " on " + row[Ref]
		}
		key := row[Program] + "\x00" + name
		at, seen := index[key]
		if !seen {
			at, index[key] = len(s.Subjects), len(s.Subjects)
			s.Subjects = append(s.Subjects, Subject{name, make([]*Row, len(c.Rivals)), row[Program]})
		}
		s.Subjects[at].Rows[slices.Index(c.Rivals, row[c.By])] = row
	}
	for _, subject := range s.Subjects {
		if subject.isIdle() {
			s.idle++
		}
	}
}

// Name returns what reports call the rival with that index.
func (c *Comparison) Name(rival int) string {
	if c.By == Sched {
		return c.Rivals[rival]
	}
	return c.By.String() + "=" + c.Rivals[rival]
}
