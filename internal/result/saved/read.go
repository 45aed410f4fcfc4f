// Package saved reads CSVs of results, as we wrote them or as a spreadsheet
// saved them again, and merges the parts of a study.
package saved

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/result"
)

// A Merger gathers CSVs.
type Merger struct {
	known       result.Schema
	unknown     []string // the names of other columns, as they first appear
	perFunction bool
	lines       []line
	warnings    []string
}

// A line is a row as it was read.
type line struct {
	result.Row
	place   string
	unknown []string // by index in Merger.unknown
	marks   *marks   // of its file
	shard   int      // its index, which joinShards finds
}

// NewMerger returns an empty merger. It keeps the columns that it does not know too.
func NewMerger(known result.Schema) *Merger { return &Merger{known: known} }

// Read adds a CSV.
func (m *Merger) Read(name string, r io.Reader) error {
	table, err := csvfile.Open(name, r, result.Program.Name, result.Sched.Name, result.Status.Name)
	if err != nil {
		return err
	}
	perFunction := slices.Contains(table.Columns, result.Function.Name)
	if m.lines != nil && m.perFunction != perFunction {
		return fmt.Errorf("%s: rows for functions and rows for whole programs cannot be merged", name)
	}
	m.perFunction = perFunction
	columns, others := m.match(table.Columns)
	file := &marks{separator: table.Separator}
	err = table.Each(func(_ string, cells []string) error {
		for i, c := range columns {
			file.observe(c, cells[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return table.Each(func(place string, cells []string) error {
		l := line{place: place, marks: file, unknown: make([]string, len(m.unknown))}
		for i, c := range columns {
			if other, isOther := others[i]; isOther {
				l.unknown[other] = cells[i]
			} else if c != nil {
				if err := file.restore(&l.Row, c, cells[i]); err != nil {
					return fmt.Errorf("%s is %.40q: %w", c, cells[i], err)
				}
			}
		}
		m.lines = append(m.lines, l)
		return m.check(&l.Row)
	})
}

// match returns the known column of each field, and the indexes in m.unknown of
// the other fields. One with no name is a spreadsheet's count of rows, and the gap and rates are worked out anew.
func (m *Merger) match(names []string) (columns []*result.Column, others map[int]int) {
	others = map[int]int{}
	for i, name := range names {
		if columns = append(columns, m.known.Find(name)); columns[i] != nil || name == "" || name == result.Gap.Name || result.IsRateOfOne(name, names) {
			continue
		}
		if !slices.Contains(m.unknown, name) {
			m.unknown = append(m.unknown, name)
		}
		others[i] = slices.Index(m.unknown, name)
	}
	return columns, others
}

func (m *Merger) check(row *result.Row) error {
	if !row.Has(result.Program) || !row.Has(result.Sched) || !row.Has(result.Status) {
		return errors.New("program, sched and status must not be empty")
	}
	if row.Failed() && len(m.known.Where(func(c *result.Column) bool { return c.IsMetric() && row.Has(c) })) > 0 {
		return fmt.Errorf("the row has numbers, but its status is %.40q and not %s", row.Text(result.Status), result.OK)
	}
	return nil
}

// adoptUnknown gives each unknown column the first type that all its cells can have.
func (m *Merger) adoptUnknown() result.Schema {
	columns := m.known
	for i, name := range m.unknown {
		var fault error
		for _, c := range []result.Column{
			{Name: name, Caption: name, Role: result.Metric, Type: result.Whole},
			{Name: name, Caption: name, Role: result.Metric, Type: result.Real},
			{Name: name, Role: result.Remark, Type: result.Verbatim},
		} {
			trial := columns
			if err := m.fill(trial.Add(c), i); err != nil {
				fault = err
				continue
			}
			if columns = trial; c.Role == result.Remark && m.looksNumeric(i) {
				m.warnings = append(m.warnings, fault.Error())
			}
			break
		}
	}
	return columns
}

var numberLike = regexp.MustCompile(`^(?:\d[\d.,]*(?:[eE][-+]?\d+)?|NA|NaN|)$`)

// looksNumeric reports whether its owner may take an unknown column for a metric.
func (m *Merger) looksNumeric(unknown int) bool {
	return !slices.ContainsFunc(m.lines, func(l line) bool {
		return unknown < len(l.unknown) && !numberLike.MatchString(strings.TrimSpace(l.unknown[unknown]))
	})
}

// fill puts an unknown column's cells into the rows, if they all suit it.
func (m *Merger) fill(c *result.Column, unknown int) error {
	if c.IsMetric() {
		if err := m.checkMetric(c, unknown); err != nil {
			return err
		}
	}
	for i := range m.lines {
		if l := &m.lines[i]; unknown < len(l.unknown) && !(c.IsMetric() && l.Failed()) {
			_ = l.marks.restore(&l.Row, c, l.unknown[unknown]) // a metric has passed above, and any text will do
		}
	}
	return nil
}

// checkMetric says why an unknown column is no metric of c's type. One that differs
// between repeats of a row, as R's row numbers do, measures nothing of that row.
func (m *Merger) checkMetric(c *result.Column, unknown int) error {
	identity, values := identityColumns(), map[string]string{}
	for _, l := range m.lines {
		if unknown >= len(l.unknown) {
			continue
		}
		var scratch result.Row
		cell := l.unknown[unknown]
		err := l.marks.restore(&scratch, c, cell)
		if err == nil && c.Type == result.Whole && l.marks.mayBeFraction(cell) {
			err = errors.New("it may be a fraction")
		}
		if err == nil && scratch.Has(c) && !l.Failed() {
			key := l.Key(identity)
			if earlier, seen := values[key]; seen && earlier != scratch.Text(c) {
				err = fmt.Errorf("an earlier copy of the row has %s, which is kept", earlier)
			}
			values[key] = scratch.Text(c)
		}
		if err != nil {
			return fmt.Errorf("%s: %s is no metric, since it is %.40q here: %w", l.place, c, cell, err)
		}
	}
	return nil
}
