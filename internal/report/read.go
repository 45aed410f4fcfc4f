package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tracesched/tracesched/internal/csvfile"
)

// A Merger gathers the rows of saved CSVs, in the order in which they first appear.
type Merger struct {
	Results
	places []string       // by row: its file and line
	index  map[Row]int    // by a row's identity
	firsts map[string]int // by program
	runs   map[Row][]int  // by program and settings: the first row with each input and status
}

// Read adds a CSV as [WriteCSV] wrote it, or as a spreadsheet saved it again.
// Unknown columns are ignored. A row that is already there is dropped, and one
// that contradicts another is an error.
func (m *Merger) Read(name string, r io.Reader) error {
	table, err := csvfile.Open(name, r, Program.String(), Sched.String(), Status.String())
	if err != nil {
		return err
	}
	perFunction := slices.Contains(table.Columns, Function.String())
	if m.index == nil {
		m.index, m.firsts, m.runs, m.PerFunction = map[Row]int{}, map[string]int{}, map[Row][]int{}, perFunction
	} else if m.PerFunction != perFunction {
		return fmt.Errorf("%s: rows for functions and rows for whole programs cannot be merged", name)
	}
	fields := make([]int, columnCount) // by column
	for c := range columnCount {
		fields[c] = slices.Index(table.Columns, c.String())
	}
	return table.Each(func(place string, cells []string) (err error) {
		var row Row
		for c := range columnCount {
			if fields[c] < 0 {
				continue
			}
			if row[c], err = c.restore(cells[fields[c]], table.Separator != ','); err != nil {
				return fmt.Errorf("%s is %.40q: %w", c, cells[fields[c]], err)
			}
		}
		if err := row.check(); err != nil {
			return err
		}
		return m.add(row, place)
	})
}

func (m *Merger) add(row Row, place string) error {
	var identity Row
	for c := range columnCount {
		if c.isSetting() || c == Program {
			identity[c] = row[c]
		}
	}
	if err := cmp.Or(m.checkSettings(&row), m.checkRun(&row, identity)); err != nil {
		return err
	}
	identity[Function], identity[Ref] = row[Function], row[Ref]
	at, seen := m.index[identity]
	if !seen {
		m.index[identity], m.Rows, m.places = len(m.Rows), append(m.Rows, row), append(m.places, place)
		return nil
	}
	// Files may have been written with different metrics.
	for c := range columnCount {
		if earlier := &m.Rows[at][c]; *earlier == "" {
			*earlier = row[c]
		} else if row[c] != "" && row[c] != *earlier {
			return m.conflict(&row, at, c)
		}
	}
	return nil
}

// checkSettings refuses a setting that only some of a program's rows have. They would share a cell of the table.
func (m *Merger) checkSettings(row *Row) error {
	first, seen := m.firsts[row[Program]]
	if !seen {
		m.firsts[row[Program]] = len(m.Rows)
		return nil
	}
	for c := range columnCount {
		if c.isSetting() && (row[c] == "") != (m.Rows[first][c] == "") {
			return fmt.Errorf("of this row and %s, both for %s, only one gives %s", m.places[first], printable(row[Program]), c)
		}
	}
	return nil
}

// checkRun finds the conflicts that identities miss, since a failure's row may name no function and no input.
func (m *Merger) checkRun(row *Row, run Row) error {
	for _, at := range m.runs[run] {
		switch other := &m.Rows[at]; {
		case other[Ref] != row[Ref] && other[Ref] != "" && row[Ref] != "":
		case other[Status] != row[Status]:
			return m.conflict(row, at, Status)
		case other[Ref] != row[Ref]:
			return m.conflict(row, at, Ref)
		default:
			return nil
		}
	}
	m.runs[run] = append(m.runs[run], len(m.Rows))
	return nil
}

func (m *Merger) conflict(row *Row, at int, c Column) error {
	return fmt.Errorf("this row conflicts with %s: for %s under %s and the same settings, %s is %q here and %q there",
		m.places[at], printable(row.subject()), printable(row[Sched]), c, row[c], m.Rows[at][c])
}

func (r *Row) check() error {
	if r[Program] == "" || r[Sched] == "" || r[Status] == "" {
		return errors.New("program, sched and status must not be empty")
	}
	for c := range columnCount {
		if c.isMetric() && r[c] != "" && r[Status] != OK {
			return fmt.Errorf("the row has numbers, but its status is %.40q and not %s", r[Status], OK)
		}
	}
	return nil
}
