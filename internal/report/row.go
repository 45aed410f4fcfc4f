// Package report turns rows of results into files and tables.
//
// A [Row] holds text, exactly as the CSV does. Every report is made from rows
// alone, so a saved CSV gives the same report as the run that wrote it.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Column is a column of the CSV.
type Column int

// The columns, in the order of the CSV.
const (
	Program Column = iota
	Sched
	ICache
	Status
	Function

	Transfers
	Fallthroughs
	Taken
	CondTaken
	Jumps
	Indirect
	Traces
	TraceExits
	Mispredicts
	Instructions
	CodeBytes
	ICacheAccesses
	ICacheMisses
	Cycles
	ExtTSP
	TakenBound
	Calls
	StackLoads
	StackStores
	MaxStackBytes

	Commute
	Nonlocal
	ArgRegs
	Regs
	LeafFrames
	Saves
	TakenCost
	MispredictCost
	MissCost
	Seed
	Sample
	TrainOn
	Train
	Ref
	AimedAt

	Order
	columnCount

	// Gap is Taken/TakenBound - 1. It is a metric for reports, which no row stores.
	Gap = columnCount
)

var columnNames = strings.Fields(`program sched icache status function
	transfers fallthroughs taken cond_taken jumps indirect traces trace_exits mispredicts instructions code_bytes
	icache_accesses icache_misses cycles exttsp taken_bound calls stack_loads stack_stores max_stack_bytes
	commute nonlocal arg_regs regs leaf_frames saves taken_cost mispredict_cost miss_cost seed sample train_on train ref aimed_at
	order gap`)

func (c Column) String() string { return columnNames[c] }

// isSetting reports whether c is a choice that a study may vary over all its programs.
func (c Column) isSetting() bool { return c == Sched || c == ICache || Commute <= c && c < Train }

func (c Column) isMetric() bool { return Transfers <= c && c < Commute || c == Gap }

// isText reports whether c holds neither numbers nor true and false.
func (c Column) isText() bool {
	return c < Transfers || slices.Contains([]Column{Commute, Nonlocal, Saves, TrainOn, Train, Ref, AimedAt, Order}, c)
}

// MoreIsBetter reports whether the best value of a metric is the highest.
func (c Column) MoreIsBetter() bool { return c == Fallthroughs || c == ExtTSP }

// ParseMetric returns the column of numbers with that name.
func ParseMetric(name string) (Column, error) { return parseColumn(name, Column.isMetric) }

// ParseSetting returns the column of a setting, by its name or that of its flag.
func ParseSetting(name string) (Column, error) { return parseColumn(name, Column.isSetting) }

func parseColumn(name string, eligible func(Column) bool) (Column, error) {
	var names []string
	for c := range Gap + 1 {
		if !eligible(c) {
			continue
		}
		if names = append(names, c.String()); c.String() == strings.ReplaceAll(name, "-", "_") {
			return c, nil
		}
	}
	return 0, fmt.Errorf("want one of %s, not %q", strings.Join(names, ", "), name)
}

func columnsWhere(keep func(Column) bool) (columns []Column) {
	for c := range columnCount {
		if keep(c) {
			columns = append(columns, c)
		}
	}
	return columns
}

// OK is the status of a row that has numbers.
const OK = "ok"

// NoInput stands in Train and Ref for an empty standard input.
const NoInput = "none"

// A Row is one line of results. A value that does not apply is empty.
type Row [columnCount]string

// SetInt sets a whole number.
func (r *Row) SetInt(c Column, n int64) { r[c] = strconv.FormatInt(n, 10) }

// SetFloat sets a number to 12 digits, which spreadsheets keep whole, with no exponent.
func (r *Row) SetFloat(c Column, x float64) { r[c] = floatText(x) }

func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return x
}

func floatText(x float64) string { return strconv.FormatFloat(rounded(x), 'f', -1, 64) }

// text returns a column as files hold it.
func (r *Row) text(c Column) string {
	if c != Gap {
		return r[c]
	}
	switch f, ok := r.over(nil, Gap); {
	case ok && f.value == f.base:
		return "0"
	case ok && f.base > 0:
		return floatText(f.value/f.base - 1)
	}
	return ""
}

// Fail gives the first line of err as the reason why the row has no numbers.
func (r *Row) Fail(err error) { r[Status], _, _ = strings.Cut(err.Error(), "\n") }

// Number returns a stored metric, if the row is there and has it.
func (r *Row) Number(c Column) (x float64, ok bool) {
	if r == nil || r[c] == "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(r[c], 64)
	return x, err == nil
}

// A fraction is a value over what it is compared with.
type fraction struct{ value, base float64 }

// over compares a metric with that of base; for Gap, with the row's own bound.
func (r *Row) over(base *Row, metric Column) (f fraction, ok bool) {
	baseMetric := metric
	if metric == Gap {
		base, metric, baseMetric = r, Taken, TakenBound
	}
	value, hasValue := r.Number(metric)
	baseValue, hasBase := base.Number(baseMetric)
	return fraction{value, baseValue}, hasValue && hasBase
}

// subject names what the row measures.
func (r *Row) subject() string {
	if r[Function] == "" {
		return r[Program]
	}
	return fmt.Sprintf("%s: %s", r[Program], r[Function])
}

// stored returns the column by which a metric ranks the rows of one subject.
func (c Column) stored() Column {
	if c == Gap {
		return Taken
	}
	return c
}
