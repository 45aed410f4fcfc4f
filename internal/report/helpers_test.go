package report_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
)

func measured(program, sched string, taken int64) report.Row {
	row := report.Row{report.Program: program, report.Sched: sched, report.Status: report.OK, report.Train: "a.in", report.Ref: "b.in"}
	row.SetInt(report.Taken, taken)
	return row
}

func failed(program, sched string) report.Row {
	return report.Row{report.Program: program, report.Sched: sched, report.Status: "it trapped"}
}

func compare(rows ...report.Row) *report.Comparison {
	return report.Compare(report.Results{Rows: rows, PerFunction: rows[0][report.Function] != ""}, report.View{By: report.Sched})
}

type writer func(io.Writer, *report.Comparison) error

func written(t testing.TB, write writer, c *report.Comparison) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, write(&text, c))
	return text.String()
}

// merge reads the texts as the files 1.csv, 2.csv and so on.
func merge(texts ...string) (report.Results, error) {
	var m report.Merger
	for i, text := range texts {
		if err := m.Read(fmt.Sprintf("%d.csv", i+1), strings.NewReader(text)); err != nil {
			return report.Results{}, err
		}
	}
	return m.Results, nil
}

var awkwardNames = []string{
	`a_b%c&d<e>f"g,h`, `operator<<(std::ostream&, T const*)`, `[x]`, `*p`, `\end{table}$#^~|`, "`q'--,,!`", `=1+1`, `'@x`,
	"two\nlines", " padded ", "größe_λ_漢", "NA", strings.Repeat("Long<name>", 300),
}
