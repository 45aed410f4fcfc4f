// Package overwrite decides what any form of the command may write over.
//
// An output never replaces an input or another output. It replaces a file that
// holds something only if that is an earlier version of the same output, or if
// the user named it and it is of no kind that is known here.
//
// The usual slip is -o dir/*.ir, where the shell makes the first program the output.
package overwrite

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
)

// An Output is a file that will be written or removed.
type Output struct {
	Path string // empty for none, or - for standard output
	// IsEarlier reports whether the file at Path is an earlier version of this output. It may be nil.
	IsEarlier func(source.File) bool
	Unnamed   bool // we chose the name, so the user may not know that it is taken
}

// A Refusal is an output that could be written, but must not be.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Check refuses outputs that cannot or must not be written.
func Check(inputs []source.File, outputs ...Output) error {
	seen := map[string]bool{}
	for _, o := range outputs {
		if o.Path == "" {
			continue
		}
		if seen[Resolved(o.Path)] {
			return Refusal("two outputs would both go to " + o.Path + ": they need a file each")
		}
		if seen[Resolved(o.Path)] = true; o.Path == "-" {
			continue
		}
		if err := cmp.Or(o.checkReplaces(inputs), atomicfile.Check(o.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (o Output) checkReplaces(inputs []source.File) error {
	existing, err := os.Stat(o.Path)
	if err != nil || !existing.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if info, err := os.Stat(input.Name); err == nil && os.SameFile(existing, info) {
			return Refusal(o.Path + " is both an input and the output")
		}
	}
	file := source.File{Name: Resolved(o.Path)}
	if existing.Size() == 0 || o.IsEarlier != nil && o.IsEarlier(file) {
		return nil
	}
	if kind := KindOf(file); kind != "" || o.Unnamed {
		return Refusal(fmt.Sprintf("the output would replace %s, which is %s, and no earlier version of it: write elsewhere, or remove that file first",
			o.Path, cmp.Or(kind, "another's file")))
	}
	return nil
}

// Some of what [KindOf] returns.
const (
	Results = "a table of results"
	Timings = "a table of timings"
	Report  = "a report"
)

// ManifestEnding names the file that stands beside a report.
const ManifestEnding = ".manifest.json"

// KindOf says what a file is, as in "a profile", or is empty if that is not known.
func KindOf(file source.File) string {
	switch ending := strings.ToLower(filepath.Ext(file.Name)); {
	case file.KindName() != "":
		return file.KindName()
	case slices.Contains([]string{".in", ".out", ".args"}, ending) && filepath.Base(filepath.Dir(file.Name)) == "inputs":
		return "a program's input"
	case slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".go"}, ending):
		return "source code"
	case ending == ".toml":
		return "a file of settings"
	}
	switch columns := columnsOf(file); {
	case slices.Contains(columns, result.Status.Name):
		return Results
	case slices.Contains(columns, result.Seconds.Name):
		return Timings
	case source.File{Name: file.Name + ManifestEnding}.Exists():
		return Report
	}
	return ""
}

// columnsOf returns those of a CSV about programs and schedulers, or nil.
func columnsOf(file source.File) []string {
	r, err := file.Open()
	if err != nil {
		return nil
	}
	defer r.Close()
	table, err := csvfile.Open(file.Name, r, result.Program.Name, result.Sched.Name)
	if err != nil {
		return nil
	}
	return table.Columns
}

// Resolved gives two spellings of one path the same text.
func Resolved(path string) string {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}
