package study

import (
	"strconv"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
)

// blankRow has the file's name and the settings that apply to it.
func (j *job) blankRow() (row report.Row) {
	row[report.Program] = j.file.Name
	if j.file.IsGraph() {
		return row
	}
	options := j.build.Frame
	row[report.Commute], row[report.Saves] = j.build.Commute.String(), options.Saves.String()
	if j.file.hasNestedFunctions() {
		row[report.Nonlocal] = options.Nonlocal.String()
	}
	row[report.LeafFrames] = strconv.FormatBool(options.LeafFrames)
	row.SetInt(report.ArgRegs, int64(options.ArgRegs))
	row.SetInt(report.Regs, int64(options.Regs))
	return row
}

func (j *job) rowOf(c *candidate) report.Row {
	row := j.blankRow()
	row[report.Sched], row[report.TrainOn], row[report.Seed] = c.spec.String(), c.training.On, strconv.FormatUint(c.training.Seed, 10)
	if c.spec.Scheduler().Temporal {
		row[report.AimedAt] = c.spec.Target(j.Caches[0]).String()
	}
	row.SetInt(report.Sample, c.training.Sample)
	return row
}

// eachMachine gives row the settings of each cache and set of penalties in
// turn. A graph has no use for either, and gets one call with no cache.
func (j *job) eachMachine(row report.Row, do func(row report.Row, cache int, penalties cost.Penalties)) {
	if j.file.IsGraph() {
		do(row, cfg.None, cost.Penalties{})
		return
	}
	for i, cache := range j.Caches {
		for _, penalties := range j.Penalties {
			row[report.ICache] = cache.String()
			row.SetInt(report.TakenCost, penalties.Taken)
			row.SetInt(report.MispredictCost, penalties.Mispredict)
			row.SetInt(report.MissCost, penalties.Miss)
			do(row, i, penalties)
		}
	}
}

func (j *job) addFailedRows(row report.Row, err error) {
	row.Fail(err)
	j.eachMachine(row, func(row report.Row, _ int, _ cost.Penalties) { j.rows = append(j.rows, row) })
}

func (j *job) addRows(row report.Row, m measurement, c *candidate) {
	row[report.Status] = report.OK
	tallies := m.tally(c)
	j.eachMachine(row, func(row report.Row, cache int, penalties cost.Penalties) {
		if !j.PerFunction {
			sum(tallies).write(&row, cache, penalties)
			if cache != cfg.None {
				row.SetInt(report.MaxStackBytes, m.result.MaxStackBytes)
			}
			j.rows = append(j.rows, row)
			return
		}
		for f, t := range tallies {
			row[report.Function], row[report.Order] = m.Graphs.Funcs[f].Name, spaced(c.orders[f])
			t.write(&row, cache, penalties)
			j.rows = append(j.rows, row)
		}
	})
}

func spaced(numbers []int) string {
	var text []byte
	for _, n := range numbers {
		text = append(strconv.AppendInt(text, int64(n), 10), ' ')
	}
	return string(text[:len(text)-1])
}
