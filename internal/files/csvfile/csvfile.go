// Package csvfile reads tables as programs, people and spreadsheets save them,
// and writes tables that are safe to open in a spreadsheet.
package csvfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/tracesched/tracesched/internal/files/textfile"
)

const maxBytes, maxTitleLines = 1 << 30, 20

// A Table is a file whose header has been found.
type Table struct {
	Columns   []string // in lower case, with _ between words
	Separator rune

	name       string
	headerLine int
	header     []string
	rest       string
}

// Open finds the first line that names the required columns, between commas, semicolons or tabs.
func Open(name string, r io.Reader, required ...string) (*Table, error) {
	text, err := textfile.ReadAll(r, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t := &Table{name: name, rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
	for t.headerLine = 1; t.headerLine <= maxTitleLines; t.headerLine++ {
		var line string
		line, t.rest, _ = strings.Cut(t.rest, "\n")
		for _, t.Separator = range ",;\t" {
			t.header, _ = t.records(line).Read() // a title need not be CSV
			t.Columns = nil
			for _, column := range t.header {
				t.Columns = append(t.Columns, strings.Join(strings.FieldsFunc(strings.ToLower(column), partsWords), "_"))
			}
			if !slices.ContainsFunc(required, func(column string) bool { return !slices.Contains(t.Columns, column) }) {
				return t, t.checkDistinct()
			}
		}
	}
	return nil, fmt.Errorf("%s: no line names the columns %s", name, strings.Join(required, ", "))
}

func partsWords(r rune) bool { return unicode.IsSpace(r) || r == '-' }

func (t *Table) checkDistinct() error {
	seen := map[string]bool{}
	for _, column := range t.Columns {
		if seen[column] && column != "" {
			return fmt.Errorf("%s:%d: there are two columns named %q", t.name, t.headerLine, column)
		}
		seen[column] = true
	}
	return nil
}

func (t *Table) records(text string) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = t.Separator, -1, t.Separator != '\t'
	return records
}

// Each hands over the rows, with their places as file:line, and adds the place
// to an error. It skips blank rows, and the header of a file that was appended.
func (t *Table) Each(take func(place string, cells []string) error) error {
	records, rows := t.records(t.rest), 0
	for {
		cells, err := records.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: %w", t.name, t.headerLine+fault.StartLine, fault.Err)
		} else if err != nil {
			break
		}
		if isBlank(cells) || slices.Equal(cells, t.header) {
			continue
		}
		line, _ := records.FieldPos(0)
		place := fmt.Sprintf("%s:%d", t.name, t.headerLine+line)
		if len(cells) < len(t.Columns) || !isBlank(cells[len(t.Columns):]) {
			return fmt.Errorf("%s: the row has %d cells, but the header has %d", place, len(cells), len(t.Columns))
		}
		if err := take(place, cells[:len(t.Columns)]); err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		rows++
	}
	if rows == 0 {
		return fmt.Errorf("%s: there are no rows below the header", t.name)
	}
	return nil
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
