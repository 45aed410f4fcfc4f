package csvfile

import (
	"encoding/csv"
	"io"
	"strings"
)

// A Writer writes rows of guarded cells.
type Writer struct {
	out    *csv.Writer
	record []string
}

// NewWriter returns a writer of comma-separated values.
func NewWriter(w io.Writer) *Writer { return &Writer{out: csv.NewWriter(w)} }

// Write adds a row.
func (w *Writer) Write(cells ...string) {
	w.record = w.record[:0]
	for _, cell := range cells {
		w.record = append(w.record, Guard(cell))
	}
	_ = w.out.Write(w.record) // Close reports it
}

// Close flushes the rows, and returns the first error.
func (w *Writer) Close() error {
	w.out.Flush()
	return w.out.Error()
}

// Guard puts an apostrophe before a cell that a spreadsheet would run as a
// formula, and before one that would otherwise seem to have been so guarded.
func Guard(cell string) string {
	if looksLikeFormula(cell) {
		return "'" + cell
	}
	return cell
}

// Unguard undoes [Guard].
func Unguard(cell string) string {
	if looksLikeFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

func looksLikeFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	return cell != "" && strings.ContainsRune("=+-@\t\r", rune(cell[0]))
}
