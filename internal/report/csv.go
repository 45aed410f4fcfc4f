package report

import (
	"encoding/csv"
	"io"
	"strings"
)

// Results are rows, all for whole programs or all for functions.
type Results struct {
	Rows        []Row
	PerFunction bool
}

func (r Results) columns() []Column {
	return columnsWhere(func(c Column) bool { return r.PerFunction || c != Function && c != Order })
}

// WriteCSV writes a header and the rows.
func WriteCSV(w io.Writer, results Results) error {
	columns := results.columns()
	records := make([][]string, 1, 1+len(results.Rows))
	for _, c := range columns {
		records[0] = append(records[0], c.String())
	}
	for _, row := range results.Rows {
		record := make([]string, len(columns))
		for i, c := range columns {
			record[i] = AsText(row[c])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// AsText puts an apostrophe before a cell that a spreadsheet would run as a
// formula, and before one that would otherwise seem to have been so guarded.
func AsText(cell string) string {
	if looksLikeFormula(cell) {
		return "'" + cell
	}
	return cell
}

func looksLikeFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	return cell != "" && strings.ContainsRune("=+-@\t\r", rune(cell[0]))
}
