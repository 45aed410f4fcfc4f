package calibrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
)

const leastBuilds = 4

// A Build is one timed layout of a program.
type Build struct {
	Name    string
	Seconds float64
	Events  map[string]float64 // by column; with cycles and icache_misses, which the fit is set against
	Row     *result.Row
}

// A Program is the builds of one timing, the one that they were timed against first.
// A program that was timed twice, or on two inputs, is two of the same name, which are left out of a fit together.
type Program struct {
	Name   string
	Builds []Build
}

// timings tells the rows of one file apart by the timing that they are of. One timing has a row for each cache and processor, all with the same seconds.
func timings(file result.Results) (rows []*result.Row, keys []string) {
	settings := file.Columns.Where(func(c *result.Column) bool {
		return c.Role == result.Subject || c.Role == result.Setting && !c.Derived && c != result.Sched || c == result.TimedAgainst
	})
	baselines := map[string]float64{}
	for i := range file.Rows {
		if row := &file.Rows[i]; row.Text(result.Sched) == row.Text(result.TimedAgainst) {
			baselines[row.Key(settings)], _ = row.Number(result.Seconds)
		}
	}
	for i := range file.Rows {
		row := &file.Rows[i]
		if seconds, _ := row.Number(result.Seconds); seconds > 0 && !strings.HasSuffix(row.Text(result.Sched), "-copy") {
			rows, keys = append(rows, row), append(keys, fmt.Sprintln(row.Text(result.Program), row.Text(result.Ref), row.Text(result.TimedAgainst), baselines[row.Key(settings)]))
		}
	}
	return rows, keys
}

// Programs returns the timed builds that have the processor's events, and how many have only another's.
// The files are not merged, since two may hold other builds or other timings under the same names.
func Programs(files []result.Results, processor *cpu.Processor) (programs []Program, leftOut int, err error) {
	var rows []*result.Row
	var keys []string
	for _, file := range files {
		own, ownKeys := timings(file)
		rows, keys = append(rows, own...), append(keys, ownKeys...)
	}
	places, isUsed, builds := map[string]int{}, map[string]bool{}, 0
	for i, row := range rows {
		name, timing, build := row.Text(result.Program), keys[i], keys[i]+" "+row.Text(result.Sched)
		if isUsed[build] {
			continue
		}
		if isUsed[build] = processor.CountsLike(row.Text(result.CPU)); !isUsed[build] {
			continue
		}
		b, err := buildOf(row, result.Builtin())
		if err != nil {
			return nil, 0, err
		}
		if _, known := places[timing]; !known {
			places[timing], programs = len(programs), append(programs, Program{Name: name})
		}
		p, at := &programs[places[timing]], 0
		if builds++; b.Name != row.Text(result.TimedAgainst) {
			at = len(p.Builds)
		}
		p.Builds = slices.Insert(p.Builds, at, b)
	}
	if builds < leastBuilds {
		return nil, 0, fmt.Errorf("there are %d timed builds with -cpu=%s; want at least %d from experiment native, and better 30", builds, processor, leastBuilds)
	}
	return programs, len(isUsed) - builds, nil
}

func buildOf(row *result.Row, columns result.Schema) (Build, error) {
	b := Build{Name: row.Text(result.Sched), Events: map[string]float64{}, Row: row}
	b.Seconds, _ = row.Number(result.Seconds)
	needed := []string{result.Cycles.Name, result.ICacheMisses.Name}
	for _, event := range cpu.Events() {
		// Results of format 1 may lack these, which then count for nothing.
		if event.Name != "returns" && event.Name != "indirect_branches" || row.Has(columns.Find(event.Name)) {
			needed = append(needed, event.Name)
		}
	}
	for _, name := range needed {
		var ok bool
		if b.Events[name], ok = row.Number(columns.Find(name)); !ok {
			return b, fmt.Errorf("%s under %s has no %s: save the results with all metrics", row.Text(result.Program), b.Name, name)
		}
	}
	return b, nil
}

// Count returns how many builds there are, and of how many programs.
func Count(programs []Program) (builds, distinct int) {
	names := map[string]bool{}
	for _, p := range programs {
		builds, names[p.Name] = builds+len(p.Builds), true
	}
	return builds, len(names)
}
