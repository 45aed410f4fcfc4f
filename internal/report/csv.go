package report

import (
	"io"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// written returns the columns that apply. If some metrics are chosen, they replace the others.
// What reports are made from comes with them, so that the file gives the same report again.
func (c *Comparison) written() result.Schema {
	chosen := c.chosen
	var needed []*result.Column
	if slices.Contains(chosen, result.Gap) {
		needed = append(needed, result.Taken, result.TakenBound)
	}
	for _, metric := range chosen {
		if metric.RateOf != nil {
			needed = append(needed, metric.RateOf, result.Instructions)
		}
	}
	if c.PerFunction && chosen != nil {
		needed = append(needed, result.Transfers) // tells which functions are idle
	}
	for _, column := range needed {
		if !slices.Contains(chosen, column) {
			chosen = append(slices.Clip(chosen), column)
		}
	}
	columns := c.Columns.Where(func(column *result.Column) bool {
		return (c.PerFunction || !column.PerFunction) && (chosen == nil || !column.IsMetric()) && !(column.Optional && c.lacks(column))
	})
	return slices.Insert(columns, slices.Index(columns, result.Commute), chosen...)
}

// WriteCSV writes a header and the rows. With no metrics chosen, it has them all.
func WriteCSV(w io.Writer, c *Comparison) error {
	columns, out := c.written(), csvfile.NewWriter(w)
	record := lists.Map(columns, (*result.Column).String)
	out.Write(record...)
	for _, row := range c.Rows {
		for i, column := range columns {
			record[i] = row.Text(column)
		}
		out.Write(record...)
	}
	return out.Close()
}

// WriteTimings writes a CSV with the settings that a scheduler's input depends on.
func WriteTimings(w io.Writer, timings []result.Timing) error {
	settings := []*result.Column{
		result.Commute, result.Nonlocal, result.ArgRegs, result.Regs, result.LeafFrames, result.Saves, result.Seed, result.Sample, result.TrainOn,
		result.Infer, result.Match,
	}
	out := csvfile.NewWriter(w)
	out.Write(append([]string{"program", "sched", "function", "blocks", "seconds"}, lists.Map(settings, (*result.Column).String)...)...)
	for _, t := range timings {
		values := lists.Map(settings, t.Settings.Text)
		for _, call := range t.Calls {
			record := []string{
				t.Settings.Text(result.Program), t.Settings.Text(result.Sched), call.Function,
				strconv.Itoa(call.Blocks), strconv.FormatFloat(call.Took.Seconds(), 'f', 9, 64),
			}
			out.Write(append(record, values...)...)
		}
	}
	return out.Close()
}
