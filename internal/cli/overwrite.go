package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/result/saved"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/ir"
)

// This file tells how each output knows its earlier versions.

// checkOutputs refuses, before any work, paths that cannot or must not be written.
func checkOutputs(inputs []source.File, outputs ...overwrite.Output) error {
	return refusedAsUsage(overwrite.Check(inputs, outputs...))
}

func refusedAsUsage(err error) error {
	if _, refused := errors.AsType[overwrite.Refusal](err); refused {
		return request.UsageError{Err: err}
	}
	return err
}

// checkSpares keeps a run that has failed from replacing anything.
func checkSpares(failure string, paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			return fmt.Errorf("%s, so %s stays as it is", failure, path)
		}
	}
	return nil
}

func isOfKind(kinds ...string) func(source.File) bool {
	return func(file source.File) bool { return slices.Contains(kinds, overwrite.KindOf(file)) }
}

// checkRecording is the check for record, whose inputs are the files that its command names.
func checkRecording(path string, command []string) error {
	var inputs []source.File
	for _, word := range command {
		inputs = append(inputs, source.File{Name: word})
	}
	return checkOutputs(inputs, overwrite.Output{Path: path, IsEarlier: isRecording})
}

// isRecording reads only the start that all versions of the format share, so a damaged one can be recorded again.
func isRecording(file source.File) bool {
	const magic = "tracesched.rec"
	r, err := os.Open(file.Name)
	if err != nil {
		return false
	}
	defer r.Close()
	start, _ := io.ReadAll(io.LimitReader(r, int64(len(magic))))
	return string(start) == magic
}

func isProcessor(file source.File) bool {
	_, err := cpu.Load(file.Name)
	return err == nil
}

func isManifest(file source.File) bool { return readManifest(file.Name).Command != nil }

func isReport(file source.File) bool {
	return isOfKind(overwrite.Results, overwrite.Report)(file) || readManifest(file.Name+manifestEnding).describes(file)
}

// isEarlierMerge accepts results only if the inputs have all that they hold, or report made them from these inputs.
func (app *App) isEarlierMerge(inputs []source.File, merged result.Results) func(source.File) bool {
	return func(file source.File) bool {
		if overwrite.KindOf(file) != overwrite.Results {
			return isReport(file)
		}
		if m := readManifest(file.Name + manifestEnding); m.describes(file) && m.isMergeOfOnly(inputs) {
			return true
		}
		earlier, _, err := app.mergeResults(file)
		return err == nil && saved.Covers(merged, earlier)
	}
}

// derivedFrom returns the output of dump or profile, which is itself a kind of input. An earlier one is as we print
// it. If it and the source are what a pattern such as dir/*.ir may have become, it also has the source's functions.
func derivedFrom(sources []string, path, ending string) overwrite.Output {
	return overwrite.Output{Path: path, IsEarlier: func(file source.File) bool {
		if !strings.EqualFold(filepath.Ext(file.Name), ending) {
			return false
		}
		functions, printed := functionsOf(file)
		if filepath.Dir(path) != filepath.Dir(sources[0]) || filepath.Ext(path) != filepath.Ext(sources[0]) {
			return printed
		}
		wanted, _ := functionsOf(source.File{Name: sources[0]})
		return printed && slices.Equal(functions, wanted)
	}}
}

func functionsOf(f source.File) (names []string, printed bool) {
	if !f.Traits().Has(setting.Compiled) {
		graphs, _, err := f.Graphs()
		for i := 0; err == nil && i < len(graphs.Funcs); i++ {
			names = append(names, graphs.Funcs[i].Name)
		}
		return names, err == nil
	}
	trees, err := f.Trees(setting.Defaults(0).Build)
	if err != nil {
		return nil, false
	}
	for _, proc := range trees.Procs {
		names = append(names, proc.Name)
	}
	var again strings.Builder
	text, err := f.Bytes()
	return names, cmp.Or(err, ir.Print(&again, trees)) == nil && withoutComments(string(text)) == withoutComments(again.String())
}

func withoutComments(text string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(strings.TrimSpace(line), "#")
	}), "")
}
