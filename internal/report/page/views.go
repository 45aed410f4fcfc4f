package page

import (
	"encoding/json"
	"html/template"
	"net/url"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A view is a program under one value of each setting. Views that differ only in costs or processors share their data.
type view struct {
	Program string `json:"program"`
	Label   string `json:"label"`
	Setting string `json:"setting"` // those in which the program's views differ
	Note    string `json:"note"`
	Data    int    `json:"data"` // the index of its [program]
	// Costs are the cycles of an event, by the column that counts it.
	Costs map[string]int64 `json:"costs"`
	// Wholes has, by column and scheduler, the numbers that only the rows know.
	Wholes map[string]map[string]string `json:"wholes"`

	rows []*result.Row
}

// A metric is an entry of the script's menu.
type metric struct {
	Column       string `json:"column"`
	Caption      string `json:"caption"`
	MoreIsBetter bool   `json:"more_is_better"`
}

// An explorer is all that the script shows.
type explorer struct {
	Views   []*view       `json:"views"`
	Metrics []metric      `json:"metrics"`
	Labels  report.Labels `json:"labels"`

	programs []program
	viewOf   map[*result.Row]*view
}

func newExplorer(c *report.Comparison, descriptions [][]byte) (*explorer, error) {
	x := &explorer{Labels: c.Labels, programs: make([]program, len(descriptions)), viewOf: map[*result.Row]*view{}}
	for i, description := range descriptions {
		if err := json.Unmarshal(description, &x.programs[i]); err != nil {
			return nil, err
		}
	}
	var unscored result.Schema
	for _, m := range append(slices.Clip(c.Metrics), result.Cycles, result.Instructions) {
		if m = m.Stored(); !isScored(m) && !slices.Contains(unscored, m) {
			unscored = append(unscored, m)
		}
	}
	for _, m := range append(lists.Map(scorers, func(s scorer) *result.Column { return s.column }), unscored...) {
		if m.IsMetric() {
			x.Metrics = append(x.Metrics, metric{m.Name, m.Caption, m.MoreIsBetter})
		}
	}
	x.findViews(c)
	for _, v := range x.Views {
		v.readRows(unscored)
	}
	return x, nil
}

// findViews groups the rows by their program and settings, and keeps the groups that were described.
func (x *explorer) findViews(c *report.Comparison) {
	settings := c.Columns.Where(func(column *result.Column) bool { return column.IsSwept() && column != result.Sched })
	identity := append(result.Schema{result.Program}, settings...)
	byKey, byProgram := map[string]*view{}, map[string][]*view{}
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Failed() {
			continue
		}
		key := row.Key(identity)
		v, seen := byKey[key]
		if !seen {
			if data := slices.IndexFunc(x.programs, func(p program) bool { return p.describes(row, settings) }); data >= 0 {
				p := x.programs[data]
				v = &view{Program: p.Name, Label: c.Label(p.Name), Note: p.Note, Data: data}
				x.Views, byProgram[p.Name] = append(x.Views, v), append(byProgram[p.Name], v)
			}
			byKey[key] = v
		}
		if v != nil {
			v.rows, x.viewOf[row] = append(v.rows, row), v
		}
	}
	for _, views := range byProgram {
		differing := settings.Where(func(column *result.Column) bool {
			return slices.ContainsFunc(views, func(v *view) bool { return v.rows[0].Text(column) != views[0].rows[0].Text(column) })
		})
		for _, v := range views {
			v.Setting = report.TitleOf(v.rows[0], differing)
		}
	}
}

func (p program) describes(row *result.Row, settings result.Schema) bool {
	return p.Name == row.Text(result.Program) && !slices.ContainsFunc(settings, func(column *result.Column) bool {
		value, has := p.Settings[column.Name]
		return has && value != row.Text(column)
	})
}

// readRows takes what no description holds. Of rows for functions, only cycles and instructions are known to add up.
func (v *view) readRows(columns result.Schema) {
	v.Costs, v.Wholes = map[string]int64{}, map[string]map[string]string{}
	for event, price := range map[*result.Column]*result.Column{
		result.Taken: result.TakenCost, result.Mispredicts: result.MispredictCost, result.ICacheMisses: result.MissCost,
	} {
		v.Costs[event.Name], _ = strconv.ParseInt(v.rows[0].Text(price), 10, 64) // a row with no costs has no cycles
	}
	for _, column := range columns {
		texts, sums := map[string]string{}, map[string]int64{}
		for _, row := range v.rows {
			switch sched := row.Text(result.Sched); {
			case !row.Has(column):
			case !row.Has(result.Function):
				texts[sched] = row.Text(column)
			case column == result.Cycles || column == result.Instructions:
				n, _ := row.Count(column)
				sums[sched] += n
				texts[sched] = strconv.FormatInt(sums[sched], 10)
			}
		}
		if len(texts) > 0 {
			v.Wholes[column.Name] = texts
		}
	}
}

// link returns the address of what lies behind a number, or "" if the page lacks that. With no metric, it is that of the row's subject.
func (x *explorer) link(row *result.Row, metric *result.Column) template.URL {
	v := x.viewOf[row]
	if v == nil {
		return ""
	}
	address := url.Values{"program": {v.Program}, "show": {"explorer"}}
	if v.Setting != "" {
		address.Set("setting", v.Setting)
	}
	if metric != nil {
		if metric = metric.Stored(); v.Wholes[metric.Name] == nil && !isScored(metric) {
			return ""
		}
		address.Set("rival", row.Text(result.Sched))
		address.Set("metric", metric.Name)
	}
	if row.Has(result.Function) {
		address.Set("function", row.Text(result.Function))
		address.Set("show", "one-function")
	}
	return template.URL("#" + address.Encode())
}
