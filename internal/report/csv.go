package report

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/tracesched/tracesched/internal/csvfile"
)

// Results are rows, all for whole programs or all for functions.
type Results struct {
	Rows        []Row
	PerFunction bool
}

// columns returns those that apply. If some metrics are chosen, they replace the others.
// What reports are made from comes with them, so that the file gives the same report again.
func (r Results) columns(chosen []Column) []Column {
	var needed []Column
	if slices.Contains(chosen, Gap) {
		needed = append(needed, Taken, TakenBound)
	}
	if r.PerFunction && chosen != nil {
		needed = append(needed, Transfers) // tells which functions are idle
	}
	for _, c := range needed {
		if !slices.Contains(chosen, c) {
			chosen = append(slices.Clip(chosen), c)
		}
	}
	columns := columnsWhere(func(c Column) bool {
		return (r.PerFunction || c != Function && c != Order) && (chosen == nil || !c.isMetric())
	})
	return slices.Insert(columns, slices.Index(columns, Commute), chosen...)
}

// WriteCSV writes a header and the rows. With no metrics chosen, it has them all.
func WriteCSV(w io.Writer, c *Comparison) error {
	columns := c.columns(c.chosen)
	records := make([][]string, 1, 1+len(c.Rows))
	for _, column := range columns {
		records[0] = append(records[0], column.String())
	}
	for _, row := range c.Rows {
		record := make([]string, len(columns))
		for i, column := range columns {
			record[i] = csvfile.Guard(row.text(column))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
