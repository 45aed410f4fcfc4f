package results_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

// A table of geometric means follows a comment that holds the arguments of experiment report.
var quotedTable = regexp.MustCompile(`(<!-- means: (.*) -->\n)(?:\n(?:\|.*\n)+)?`)

// meansTable has a row for each rival, and a column for each metric of each section.
func meansTable(t *testing.T, args string) string {
	var parsed struct {
		By, Baseline string
		Statistics   []struct {
			Settings map[string]json.RawMessage
			Metric   string
			Mean     float64  `json:"geometric_mean"`
			Zeros    int      `json:"one_sided_zeros"`
			LeftOut  int      `json:"without_pair"`
			Margin   *float64 `json:"clock_margin"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(experiment(t, "report -format=json "+args)), &parsed))
	text := func(value json.RawMessage) string { return strings.Trim(string(value), `"`) }
	var rivals, columns []string
	cells := map[[2]string]string{}
	for _, s := range parsed.Statistics {
		require.Zero(t, s.LeftOut, "a bare mean would hide a failure: %s", args)
		metric, err := result.Builtin().Metric(s.Metric)
		require.NoError(t, err)
		rival, column := text(s.Settings[parsed.By]), metric.Heading()
		if size, _, _ := strings.Cut(text(s.Settings["icache"]), ":"); size != "" && (metric == result.ICacheMisses || metric == result.Cycles) {
			column += " at " + size
		}
		if cpu := text(s.Settings["cpu"]); cpu != "" && s.Metric == "cpu_cycles" {
			column = cpu
		}
		if !slices.Contains(rivals, rival) {
			rivals = append(rivals, rival)
		}
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
		key, cell := [2]string{rival, column}, report.Change(s.Mean)
		if s.Margin != nil {
			cell += fmt.Sprintf(" ±%.1f", *s.Margin)
		}
		if s.Zeros > 0 {
			cell += fmt.Sprintf(" (without %d that have a 0)", s.Zeros)
		}
		require.Contains(t, []string{"", cell}, cells[key], "some other setting is swept: %s", args)
		cells[key] = cell
	}
	table := "| " + parsed.By + " | " + strings.Join(columns, " | ") + " |\n|---|" + strings.Repeat("--:|", len(columns)) + "\n"
	for _, rival := range rivals {
		table += "| `" + rival + "` |"
		for _, column := range columns {
			table += " " + cells[[2]string{rival, column}] + " |"
		}
		table += "\n"
	}
	return table
}
