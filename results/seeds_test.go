package results_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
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
//	misses    likewise, but only its misses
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

// A record is a row of a CSV, by column.
type record map[string]string

func readRecords(t *testing.T, path string) (records []record) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		r := record{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		records = append(records, r)
	}
	return records
}

func (r record) number(t *testing.T, metric string) float64 {
	x, err := strconv.ParseFloat(r[metric], 64)
	require.NoError(t, err, r["status"])
	return x
}

// baselines are the published function orders, the plain CDSort first.
type baselines []record

// beside returns those with the cache and the training of row.
func (all baselines) beside(row record) baselines {
	return slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r["icache"] != row["icache"] || r["train_on"] != row["train_on"] })
}

// stresses reports whether the first baseline has over one miss in 1000 instructions of the program.
func (all baselines) stresses(t *testing.T, program string) bool {
	first := all[slices.IndexFunc(all, func(r record) bool { return r["program"] == program })]
	return 1000*first.number(t, "icache_misses") > first.number(t, "instructions")
}

// strongest returns a program's metric under the baseline with the lowest mean of it.
func (all baselines) strongest(t *testing.T, program, metric string) float64 {
	logs := map[string]float64{}
	for _, r := range all {
		if all.stresses(t, r["program"]) {
			logs[r["sched"]] += math.Log(r.number(t, metric))
		}
	}
	own := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r["program"] != program })
	return slices.MinFunc(own, func(a, b record) int { return cmp.Compare(logs[a["sched"]], logs[b["sched"]]) }).number(t, metric)
}

func overSeeds(t *testing.T, args []string) string {
	published := baselines(readRecords(t, "results/real/baselines.csv"))
	g := grid{ratios: map[[2]string]map[string][]float64{}}
	for _, row := range readRecords(t, args[0]) {
		if strings.HasPrefix(row["sched"], "locality") {
			g.addRow(t, args[1], row, published.beside(row))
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

func (g *grid) addRow(t *testing.T, view string, row record, rivals baselines) {
	add := func(name, column, metric string) {
		g.add(name, column, row["seed"], row.number(t, metric)/rivals.strongest(t, row["program"], metric))
	}
	size, _, _ := strings.Cut(row["icache"], ":")
	layout := strings.NewReplacer("locality+cache=", "aimed at ", ":8:64", "", "+", ", ").Replace(row["sched"])
	aimed, stressed := row["icache"] == row["aimed_at"], rivals.stresses(t, row["program"])
	switch {
	case view == "programs" && aimed:
		add(path.Base(row["program"]), size, "icache_misses")
	case view == "caches" && stressed:
		add(layout, size, "icache_misses")
	case view == "misses" && aimed && stressed:
		add(layout, "misses", "icache_misses")
	case view == "aimed" && aimed && stressed:
		for _, metric := range []string{"icache_misses", "taken", "code_bytes", "cycles"} {
			add(layout, strings.TrimPrefix(metric, "icache_"), metric)
		}
	}
}
