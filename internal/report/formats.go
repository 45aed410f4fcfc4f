package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// A Format is a form of report.
type Format struct {
	Name, Ending string
	Write        func(io.Writer, *Comparison) error
}

// Formats lists them, the default first.
var Formats = []Format{
	{"table", ".txt", WriteTable},
	{"csv", ".csv", WriteCSV},
	{"markdown", ".md", WriteMarkdown},
	{"latex", ".tex", WriteLaTeX},
	{"json", ".json", WriteJSON},
}

// FindFormat returns the format with that name. With no name, a file's ending chooses.
func FindFormat(name, ending string) (Format, error) {
	for _, f := range Formats {
		if name == f.Name || name == "" && strings.EqualFold(ending, f.Ending) {
			return f, nil
		}
	}
	if name != "" {
		return Format{}, fmt.Errorf("there is no format %q", name)
	}
	return Formats[0], nil
}

// NewView looks up names. The baseline is a scheduler; if another setting is compared, its first value is.
func NewView(columns result.Schema, by, baseline string, metrics []string, changes bool) (view View, err error) {
	if changes {
		view.Cells = Changes
	}
	if view.By = result.Sched; by != "" {
		if view.By, err = columns.Setting(by); err != nil {
			return view, fmt.Errorf("-by: %w", err)
		}
	}
	if view.By == result.Sched {
		view.Baseline = baseline
	}
	seen := map[string]bool{}
	for _, name := range metrics {
		metric, err := columns.Metric(strings.TrimSpace(name))
		if err != nil {
			return view, fmt.Errorf("-metrics: %w", err)
		}
		if !seen[metric.Name] {
			seen[metric.Name], view.Metrics = true, append(view.Metrics, metric)
		}
	}
	return view, nil
}
