package tracesched

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/figure"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study"
)

// Results are what a study measured.
type Results struct {
	Warnings []string

	outcome  *study.Outcome
	baseline string
}

// A Row is one program, or one function, under one scheduler and one value of each setting.
type Row struct {
	Program, Function, Scheduler string
	// Failure says why the row has no numbers, and is otherwise empty.
	Failure string

	row     *result.Row
	columns result.Schema
}

// Rows returns the rows, in the order of the CSV.
func (r *Results) Rows() []Row {
	rows := make([]Row, len(r.outcome.Rows))
	for i := range rows {
		row := &r.outcome.Rows[i]
		rows[i] = Row{Program: row.Text(result.Program), Function: row.Text(result.Function), Scheduler: row.Text(result.Sched), row: row, columns: r.outcome.Columns}
		if row.Failed() {
			rows[i].Failure = row.Text(result.Status)
		}
	}
	return rows
}

// Value returns a metric by the name of its column. It is an error if the row has none.
func (r Row) Value(metric string) (float64, error) {
	column, err := r.columns.Metric(metric)
	if err != nil {
		return 0, err
	}
	x, ok := r.row.Number(column)
	if !ok {
		return 0, fmt.Errorf("%s under %s has no %s: %s", r.Program, r.Scheduler, metric, cmp.Or(r.Failure, "it does not apply"))
	}
	return x, nil
}

// Count is [Row.Value] for a metric of whole numbers, which it gives exactly.
func (r Row) Count(metric string) (int64, error) {
	if _, err := r.Value(metric); err != nil {
		return 0, err
	}
	column, _ := r.columns.Metric(metric)
	n, ok := r.row.Count(column)
	if !ok {
		return 0, fmt.Errorf("%s is not a count", metric)
	}
	return n, nil
}

// Setting returns a column that is no metric, such as "icache", or "" if it does not apply.
func (r Row) Setting(name string) string {
	if column := r.columns.Find(strings.ReplaceAll(name, "-", "_")); column != nil {
		return r.row.Text(column)
	}
	return ""
}

// Order returns a function's blocks as they were laid out, if the study was per function.
// Where calls were inlined or promoted, the numbers are those of the graph that this made.
func (r Row) Order() (blocks []int) {
	for word := range strings.FieldsSeq(r.row.Text(result.Order)) {
		b, _ := strconv.Atoi(word) // the study wrote them
		blocks = append(blocks, b)
	}
	return blocks
}

// A Summary sets one scheduler against the baseline on one metric, over the programs.
type Summary struct {
	Scheduler string
	Settings  string // the values of those that are swept, as in "icache=8K:8:64"
	// Mean is the geometric mean of the ratios, Low and High its 95% interval, and
	// P Wilcoxon's. Each is NaN if there are too few pairs for it.
	Mean, Low, High, P float64
	Wins, Ties, Losses int
	LeftOut            int // programs that are not in the mean: they lack a number, or have a 0 on one side only
}

// Summaries returns one for each scheduler, the baseline first, under each combination of settings.
func (r *Results) Summaries(metric string) (summaries []Summary, err error) {
	c, err := r.compare(Report{Metrics: []string{metric}})
	if err != nil {
		return nil, err
	}
	orNaN := func(x float64, ok bool) float64 {
		if !ok {
			return math.NaN()
		}
		return x
	}
	for _, section := range c.Sections {
		for rival, name := range c.Rivals {
			s := section.Summarize(rival, c.Metrics[0])
			low, high, hasInterval := s.Interval()
			summaries = append(summaries, Summary{
				Scheduler: name, Settings: section.Title, Mean: orNaN(s.Mean()), Low: orNaN(low, hasInterval), High: orNaN(high, hasInterval), P: orNaN(s.P()),
				Wins: s.Wins, Ties: s.Ties, Losses: s.Losses, LeftOut: len(section.Subjects) - len(s.Ratios),
			})
		}
	}
	return summaries, nil
}

// Mean returns the geometric mean of a scheduler's ratios to the baseline. It is
// an error if a setting is swept, since each value has a mean of its own.
func (r *Results) Mean(scheduler, metric string) (float64, error) {
	summaries, err := r.Summaries(metric)
	if err != nil {
		return 0, err
	}
	for _, s := range summaries {
		if s.Settings != "" {
			return 0, fmt.Errorf("there is a mean with %s, and others: use Summaries", s.Settings)
		} else if s.Scheduler == scheduler && !math.IsNaN(s.Mean) {
			return s.Mean, nil
		}
	}
	return 0, fmt.Errorf("there is no mean of %s for %s", metric, scheduler)
}

// SchedulingTime returns the time spent in a scheduler's calls, if the study was timed.
func (r *Results) SchedulingTime(scheduler string) (total time.Duration) {
	for _, timing := range r.outcome.Timings {
		for _, call := range timing.Calls {
			if timing.Settings.Text(result.Sched) == scheduler {
				total += call.Took
			}
		}
	}
	return total
}

// A Report says what to show, as the flags of the same names do.
type Report struct {
	Format  string // "table" (the default), "csv", "markdown", "latex" or "json"
	Metrics []string
	By      string
	Labels  []string // each NAME=TEXT
	Changes bool
}

func (r *Results) compare(chosen Report) (*report.Comparison, error) {
	view, err := report.NewView(r.outcome.Columns, chosen.By, r.baseline, chosen.Metrics, chosen.Changes)
	if err != nil {
		return nil, err
	}
	return report.Labelled(r.outcome.Results, view, chosen.Labels, strings.TrimSpace)
}

// Write writes a report.
func (r *Results) Write(w io.Writer, chosen Report) error {
	c, viewErr := r.compare(chosen)
	format, formatErr := report.FindFormat(chosen.Format, "")
	if err := cmp.Or(viewErr, formatErr); err != nil {
		return err
	}
	return format.Write(w, c)
}

// WriteFigures writes the report's figures into a folder, as "svg" (the default),
// "pdf" or "png". It returns a note of each that the data does not allow.
func (r *Results) WriteFigures(folder string, chosen Report, formats ...string) (notes []string, err error) {
	c, err := r.compare(chosen)
	if err != nil {
		return nil, err
	}
	return figure.WriteFolder(context.Background(), folder, c, formats)
}
