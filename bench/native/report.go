package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/csvfile"
)

func countsCSV(rows []row, icache string) string {
	records := [][]string{{"program", "layout", "counts", "input", "estimated_taken", "predicted_taken", "taken",
		"cond_taken", "jumps", "indirect", "tail_calls", "instructions", "icache", "icache_misses"}}
	for _, r := range rows {
		estimated := ""
		if r.estimated > 0 {
			estimated = whole(r.estimated)
		}
		records = append(records, []string{r.program, csvfile.Guard(r.layout.name), r.layout.counts(), r.input, estimated,
			whole(r.predicted), whole(r.taken()), whole(r.conditional), whole(r.direct), whole(r.indirect), whole(r.tailCalls),
			whole(r.instructions), icache, whole(r.misses)})
	}
	return csvText(records)
}

func timesCSV(timings []timing) string {
	records := [][]string{{"program", "layout", "counts", "rounds", "min_ms", "q1_ms", "median_ms", "q3_ms", "max_ms",
		"q1_ratio", "median_ratio", "q3_ratio"}}
	for _, t := range timings {
		record := []string{t.program, csvfile.Guard(t.layout.name), t.layout.counts(), strconv.Itoa(len(t.ratios))}
		for _, q := range []float64{0, 0.25, 0.5, 0.75, 1} {
			record = append(record, fmt.Sprintf("%.3f", quantile(t.milliseconds, q)))
		}
		for _, q := range []float64{0.25, 0.5, 0.75} {
			record = append(record, fmt.Sprintf("%.4f", quantile(t.ratios, q)))
		}
		records = append(records, record)
	}
	return csvText(records)
}

// A measure is a column that is compared with clangPGO's.
type measure func(row) uint64

func predicted(r row) uint64    { return r.predicted }
func counted(r row) uint64      { return r.taken() }
func misses(r row) uint64       { return r.misses }
func instructions(r row) uint64 { return r.instructions }

// ratio is r's measure over that of clangPGO for the same program and input.
func (m measure) ratio(r row, rows []row) float64 {
	base := slices.IndexFunc(rows, func(b row) bool { return b.layout == clangPGO && b.program == r.program && b.input == r.input })
	return float64(m(r)) / float64(m(rows[base]))
}

func countsTable(rows []row, input string) string {
	table := header(2, "program", "layout", "predicted on "+input, "change", "counted", "change", "I1 misses", "change")
	for _, r := range rows {
		if r.input != input {
			continue
		}
		cells := []string{r.program, label(r.layout)}
		for _, m := range []measure{predicted, counted, misses} {
			cells = append(cells, grouped(m(r)), change(m.ratio(r, rows)))
		}
		table += line(cells...)
	}
	return table
}

func meansTable(rows []row, layouts []layout) string {
	table := header(1, "layout", "train: predicted", "counted", "ref: predicted", "counted", "I1 misses", "instructions")
	for _, l := range layouts[1:] {
		mean := func(input string, m measure) string {
			var ratios []float64
			for _, r := range rows {
				if r.layout == l && r.input == input {
					ratios = append(ratios, m.ratio(r, rows))
				}
			}
			return change(geometricMean(ratios))
		}
		table += line(label(l), mean("train", predicted), mean("train", counted),
			mean("ref", predicted), mean("ref", counted), mean("ref", misses), mean("ref", instructions))
	}
	return table
}

func timesTable(timings []timing) string {
	table := header(2, "program", "layout", "median ms", "quartiles", "change", "quartiles")
	var layouts []layout
	medians := map[layout][]float64{}
	for _, t := range timings {
		table += line(t.program, label(t.layout), fmt.Sprintf("%.1f", quantile(t.milliseconds, 0.5)),
			fmt.Sprintf("%.1f to %.1f", quantile(t.milliseconds, 0.25), quantile(t.milliseconds, 0.75)),
			change(quantile(t.ratios, 0.5)), change(quantile(t.ratios, 0.25))+" to "+change(quantile(t.ratios, 0.75)))
		if medians[t.layout] == nil {
			layouts = append(layouts, t.layout)
		}
		medians[t.layout] = append(medians[t.layout], quantile(t.ratios, 0.5))
	}
	if len(timings) > len(layouts) {
		for _, l := range layouts[1:] {
			table += line("**geometric mean**", label(l), "", "", change(geometricMean(medians[l])), "")
		}
	}
	return table
}

func geometricMean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// change is empty where there was nothing to compare with.
func change(ratio float64) string {
	if math.IsNaN(ratio) || math.IsInf(ratio, 0) {
		return ""
	}
	if percent := (ratio - 1) * 100; math.Abs(percent) >= 0.05 {
		return fmt.Sprintf("%+.1f%%", percent)
	}
	return "0.0%"
}

func whole(n uint64) string { return strconv.FormatUint(n, 10) }

func grouped(n uint64) string {
	if n < 1000 {
		return whole(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func label(l layout) string {
	return "`" + strings.ReplaceAll(l.name, "|", `\|`) + "`" + strings.TrimPrefix(l.String(), l.name)
}

// header starts a Markdown table whose first columns hold words, and the rest numbers.
func header(words int, names ...string) string {
	return line(names...) + "|" + strings.Repeat("---|", words) + strings.Repeat("--:|", len(names)-words) + "\n"
}

func line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func csvText(records [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // a Builder never fails
	return text.String()
}
