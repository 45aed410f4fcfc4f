package results_test

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/tracesched/tracesched/internal/report"
)

// A table over seeds follows a comment that holds a CSV and a view of it:
//
//	caches    misses of each layout in each cache
//	aimed     several metrics of each layout, in the cache that it aims at
//	programs  misses of each program, in the cache that the layout aims at
var localityTable = regexp.MustCompile(`(<!-- seeds: (.*) -->\n)(?:\n(?:\|.*\n)+)?`)

// A grid gathers ratios by row, column and seed.
type grid struct {
	rows, columns []string
	ratios        map[[2]string]map[string][]float64
}

func (g *grid) add(row, column, seed string, ratio float64) {
	if !slices.Contains(g.rows, row) {
		g.rows = append(g.rows, row)
	}
	if !slices.Contains(g.columns, column) {
		g.columns = append(g.columns, column)
	}
	key := [2]string{row, column}
	if g.ratios[key] == nil {
		g.ratios[key] = map[string][]float64{}
	}
	g.ratios[key][seed] = append(g.ratios[key][seed], ratio)
}

// cell gives the geometric mean over programs and seeds, and the range of the seeds' own means.
func (g *grid) cell(row, column string) string {
	var means []float64
	for _, ratios := range g.ratios[[2]string{row, column}] {
		means = append(means, stat.GeometricMean(ratios, nil))
	}
	slices.Sort(means)
	return fmt.Sprintf("%s (%s to %s)", report.Change(stat.GeometricMean(means, nil)), report.Change(means[0]), report.Change(means[len(means)-1]))
}

func overSeeds(t *testing.T, args []string) string {
	file, err := os.Open(args[0])
	require.NoError(t, err)
	defer file.Close()
	var saved report.Merger
	require.NoError(t, saved.Read(args[0], file))
	g := grid{ratios: map[[2]string]map[string][]float64{}}
	for _, section := range report.Compare(saved.Results, report.View{By: report.Sched}).Sections {
		for _, subject := range section.Subjects {
			for _, row := range subject.Rows[1:] {
				g.addRow(t, args[1], row, subject.Rows[0])
			}
		}
	}
	table := "| | " + strings.Join(g.columns, " | ") + " |\n|---|" + strings.Repeat("--:|", len(g.columns)) + "\n"
	for _, row := range g.rows {
		table += "| " + row + " |"
		for _, column := range g.columns {
			table += " " + g.cell(row, column) + " |"
		}
		table += "\n"
	}
	return table
}

func (g *grid) addRow(t *testing.T, view string, row, base *report.Row) {
	number := func(row *report.Row, metric report.Column) float64 {
		x, ok := row.Number(metric)
		require.True(t, ok, row[report.Status])
		return x
	}
	add := func(name, column string, metric report.Column) {
		g.add(name, column, row[report.Seed], number(row, metric)/number(base, metric))
	}
	size, _, _ := strings.Cut(row[report.ICache], ":")
	layout := strings.NewReplacer("locality+cache=", "aimed at ", ":8:64", "", "+", ", ").Replace(row[report.Sched])
	aimed, stressed := row[report.ICache] == row[report.AimedAt], 1000*number(base, report.ICacheMisses) > number(base, report.Instructions)
	switch {
	case view == "programs" && aimed:
		add(path.Base(row[report.Program]), size, report.ICacheMisses)
	case view == "caches" && stressed:
		add(layout, size, report.ICacheMisses)
	case view == "aimed" && aimed && stressed:
		for _, metric := range []report.Column{report.ICacheMisses, report.Taken, report.CodeBytes, report.Cycles} {
			add(layout, metric.Heading(), metric)
		}
	}
}
