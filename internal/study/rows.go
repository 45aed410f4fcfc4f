package study

import (
	"strconv"

	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// rowOf has the file's name, and the settings that shape a candidate's layout.
func (j *job) rowOf(c *candidate) (row result.Row) {
	row.SetText(result.Ref, c.ref)
	row.SetText(result.Train, c.train)
	row.SetText(result.Program, j.file.Name)
	row.SetText(result.Sched, c.spec.String())
	c.values.Label(&row, setting.Building, j.traits)
	c.values.Label(&row, setting.Learning, j.traits)
	LabelAim(&row, c.spec, c.values)
	return row
}

// LabelAim writes into a row the cache and the processor that a scheduler aims at, if it does.
func LabelAim(row *result.Row, spec sched.Spec, v setting.Values) {
	if spec.Scheduler().Temporal {
		row.SetText(result.AimedAt, spec.Target(v.Cache).String())
	}
	if spec.Scheduler().UsesCPU {
		row.SetText(result.AimedCPU, spec.TargetCPU(v.CPU).String())
	}
}

func (j *job) failedRows(c *candidate, err error) (rows []result.Row) {
	for _, machine := range j.machines {
		row := j.rowOf(c)
		row.Fail(err)
		machine.Label(&row, setting.Measuring, j.traits)
		rows = append(rows, row)
	}
	return rows
}

func (j *job) measuredRows(c *candidate, m *measurement) (rows []result.Row) {
	parts := j.talliedRows(c, m)
	for _, machine := range j.machines {
		var labels result.Row
		machine.Label(&labels, setting.Measuring, j.traits)
		settings := j.Columns().Where(labels.Has)
		for i := range parts {
			row := parts[i].Clone()
			for _, column := range settings {
				row.Copy(column, &labels)
			}
			for _, model := range machine.models {
				for metric, column := range j.models[model].columns {
					row.SetCount(column, c.placed.counts[model][metric][i])
				}
			}
			addCycles(&row, machine.Penalties)
			rows = append(rows, row)
		}
	}
	return rows
}

// talliedRows returns the program's row, or those of its functions, without what depends on the machine.
func (j *job) talliedRows(c *candidate, m *measurement) (rows []result.Row) {
	whole, functions := j.rowOf(c), m.functions(c.placed)
	whole.SetText(result.Status, result.OK)
	if !j.PerFunction {
		if m.tally(&whole, j.traits, functions, c.placed); j.traits.Has(setting.Compiled) {
			whole.SetCount(result.MaxStackBytes, m.run.MaxStackBytes)
		}
		if j.traits.Has(setting.Runs) {
			whole.SetCount(result.PagesTouched, c.placed.pagesTouched())
		}
		return []result.Row{whole}
	}
	for f, g := range c.placed.image.Program.Funcs {
		row := whole.Clone()
		row.SetText(result.Function, g.Name)
		row.SetText(result.Order, spaced(c.placed.orders[f]))
		if len(g.Origins) > 0 {
			row.SetText(result.Copies, copies.Format(g))
		}
		m.tally(&row, j.traits, functions[f:f+1], c.placed)
		rows = append(rows, row)
	}
	return rows
}

func spaced(numbers []int) string {
	var text []byte
	for _, n := range numbers {
		text = append(strconv.AppendInt(text, int64(n), 10), ' ')
	}
	return string(text[:len(text)-1])
}
