package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/textfile"
)

const maxCSVBytes = 1 << 30

// A Merger gathers the rows of saved CSVs, in the order in which they first appear.
type Merger struct {
	Results
	places []string    // by row: its file and line
	index  map[Row]int // by a row's identity
}

// Read adds a CSV as [WriteCSV] wrote it, or as a spreadsheet saved it again.
// Unknown columns are ignored. A row that is already there is dropped, and one
// that contradicts another is an error.
func (m *Merger) Read(name string, r io.Reader) error {
	text, err := textfile.ReadAll(r, maxCSVBytes)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	h, found := findHeader(text)
	if !found {
		return fmt.Errorf("%s: not a CSV of results: no line names the columns program, sched and status", name)
	}
	if h.repeated != "" {
		return fmt.Errorf("%s:%d: there are two columns named %s", name, h.line, h.repeated)
	}
	perFunction := slices.Contains(h.columns, Function)
	if m.index == nil {
		m.index, m.PerFunction = map[Row]int{}, perFunction
	} else if m.PerFunction != perFunction {
		return fmt.Errorf("%s:%d: rows for functions and rows for whole programs cannot be merged", name, h.line)
	}
	records := newRecords(h.rest, h.separator)
	for rows := 0; ; {
		record, err := records.Read()
		if errors.Is(err, io.EOF) && rows == 0 {
			return fmt.Errorf("%s: there are no rows below the header", name)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: %w", name, h.line+fault.StartLine, fault.Err)
		}
		if strings.TrimSpace(strings.Join(record, "")) == "" || slices.Equal(record, h.names) {
			continue // a blank row, or the header of a file that was appended
		}
		line, _ := records.FieldPos(0)
		place := fmt.Sprintf("%s:%d", name, h.line+line)
		row, err := h.parse(record)
		if rows++; err == nil {
			err = m.add(row, place)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
	}
}

func (m *Merger) add(row Row, place string) error {
	var identity Row
	for c := range columnCount {
		if c.isSetting() || c == Program || c == Function || c == Ref {
			identity[c] = row[c]
		}
	}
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
			return fmt.Errorf("this row conflicts with %s: for %s under %s and the same settings, %s is %s here and %s there",
				m.places[at], printable(row.subject()), printable(row[Sched]), c, printable(row[c]), printable(*earlier))
		}
	}
	return nil
}

// A header is the line that names the columns.
type header struct {
	line      int
	rest      string
	separator rune
	names     []string
	columns   []Column // by field; Gap, which no row stores, stands for any that is ignored
	repeated  string
}

func newRecords(text string, separator rune) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, separator != '\t'
	return records
}

// findHeader looks past a few lines of title.
func findHeader(text string) (h header, found bool) {
	const maxTitleLines = 20
	for h.line, h.rest = 1, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text); h.line <= maxTitleLines; h.line++ {
		var line string
		line, h.rest, _ = strings.Cut(h.rest, "\n")
		for _, h.separator = range ",;\t" {
			h.names, _ = newRecords(line, h.separator).Read() // a title need not be CSV
			if h.nameColumns(); slices.Contains(h.columns, Program) && slices.Contains(h.columns, Sched) && slices.Contains(h.columns, Status) {
				return h, true
			}
		}
	}
	return h, false
}

func (h *header) nameColumns() {
	h.columns, h.repeated = nil, ""
	var seen [columnCount]bool
	for _, name := range h.names {
		c := Gap
		if i := slices.Index(columnNames[:columnCount], strings.ToLower(strings.TrimSpace(name))); i >= 0 {
			if c = Column(i); seen[c] {
				h.repeated = c.String()
			}
			seen[c] = true
		}
		h.columns = append(h.columns, c)
	}
}

func (h *header) parse(record []string) (row Row, err error) {
	if len(record) != len(h.columns) && (len(record) < len(h.columns) || strings.Join(record[len(h.columns):], "") != "") {
		return row, fmt.Errorf("the row has %d cells, but the header has %d", len(record), len(h.columns))
	}
	for i, c := range h.columns {
		if c == Gap {
			continue
		}
		if row[c], err = c.restore(record[i], h.separator != ','); err != nil {
			return row, fmt.Errorf("%s is %.40q: %w", c, record[i], err)
		}
	}
	if row[Program] == "" || row[Sched] == "" || row[Status] == "" {
		return row, errors.New("program, sched and status must not be empty")
	}
	for c := range columnCount {
		if c.isMetric() && row[c] != "" && row[Status] != OK {
			return row, fmt.Errorf("the row has numbers, but its status is %.40q and not %s", row[Status], OK)
		}
	}
	return row, nil
}
