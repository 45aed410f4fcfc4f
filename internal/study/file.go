// Package study runs an experiment: it loads programs, trains on one input,
// lets each scheduler lay the code out, and measures all layouts in one run on
// another input. Nothing that shapes a layout sees the measured run.
package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tracesched/tracesched/bench"
	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/tiger"
	"github.com/tracesched/tracesched/ir/wasm"
	"github.com/tracesched/tracesched/profile"
)

// A File is a file as the user named it.
type File struct {
	Name     string
	embedded bool
}

// Stdin is the name of standard input.
const Stdin = "-"

// The embedded files go by the names that they have in a checkout.
const suiteDir = "bench/"

// Suite returns the programs of the embedded suite.
func Suite() (files []File) {
	names, _ := fs.Glob(bench.Files, "*.ir") // the pattern is well formed
	for _, name := range names {
		files = append(files, File{suiteDir + name, true})
	}
	return files
}

// Open opens the file. An error names the file and the cause, and nothing else.
func (f File) Open() (io.ReadCloser, error) {
	if f.Name == Stdin {
		return io.NopCloser(os.Stdin), nil
	}
	var file fs.File
	var err error
	if f.embedded {
		file, err = bench.Files.Open(strings.TrimPrefix(f.Name, suiteDir))
	} else {
		file, err = os.Open(f.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, errors.Unwrap(err))
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		file.Close()
		return nil, fmt.Errorf("%s: is a folder, not a file", f.Name)
	}
	return file, nil
}

const maxFileBytes = 1 << 30

// Bytes returns the whole file.
func (f File) Bytes() ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var all bytes.Buffer
	if n, err := all.ReadFrom(io.LimitReader(r, maxFileBytes+1)); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	} else if n > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 1 GiB", f.Name)
	}
	return all.Bytes(), nil
}

// The endings of the files in an inputs folder.
const (
	trainSuffix     = "train.in"
	refSuffix       = "ref.in"
	expectedSuffix  = "ref.out"
	trainArgsSuffix = "train.args"
	refArgsSuffix   = "ref.args"
)

// companion returns DIR/inputs/NAME.suffix for DIR/NAME.ext.
func (f File) companion(suffix string) File {
	stem := strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	return File{filepath.ToSlash(filepath.Join(filepath.Dir(f.Name), "inputs", stem+"."+suffix)), f.embedded}
}

// Sources returns f, and the files beside it that a study of it reads if they exist.
func (f File) Sources(trainings []Training) []File {
	files := []File{f}
	if f.IsGraph() {
		return files
	}
	suffixes := []string{trainSuffix, refSuffix, expectedSuffix, trainArgsSuffix, refArgsSuffix}
	for _, t := range trainings {
		suffixes = append(suffixes, t.On+".in", t.On+".args")
	}
	for _, suffix := range suffixes {
		files = append(files, f.companion(suffix))
	}
	return files
}

func (f File) stat() (fs.FileInfo, error) {
	if f.embedded {
		return fs.Stat(bench.Files, strings.TrimPrefix(f.Name, suiteDir))
	}
	return os.Stat(f.Name)
}

// Exists reports whether there is something to open.
func (f File) Exists() bool {
	_, err := f.stat()
	return err == nil || f.Name == Stdin
}

// IsRegular reports whether the file can be read more than once.
func (f File) IsRegular() bool {
	info, err := f.stat()
	return err == nil && f.Name != Stdin && info.Mode().IsRegular()
}

func (f File) extension() string { return strings.ToLower(filepath.Ext(f.Name)) }

// IsGraph reports whether the file holds weighted graphs, and no program to run.
func (f File) IsGraph() bool { return f.extension() == ".jsonl" || f.IsBinary() }

// MayTakeArguments reports whether the file is of a kind that can call WASI.
func (f File) MayTakeArguments() bool { return !f.embedded && !f.IsGraph() && !f.hasNestedFunctions() }

func (f File) hasNestedFunctions() bool { return f.extension() == ".tig" }

// A Build is the choices that turn a source file into blocks.
type Build struct {
	Commute canon.Commute
	Frame   frame.Options
}

// Trees reads a program. It is not yet verified.
func (f File) Trees(build Build) (*ir.Program, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	switch {
	case f.IsBinary():
		return nil, fmt.Errorf("%s: this is a native binary: it has graphs, which dump -format=dot draws, but no program that can be run or printed", f.Name)
	case f.extension() == ".ir" || f.Name == Stdin:
		return ir.Parse(f.Name, r)
	case f.hasNestedFunctions():
		return tiger.Translate(f.Name, r, build.Frame)
	case f.extension() == ".wasm":
		return wasm.Translate(f.Name, r)
	case f.IsGraph():
		return nil, fmt.Errorf("%s: this is a profile: it has graphs, but no program", f.Name)
	}
	return nil, fmt.Errorf("%s: unknown kind of file: want .ir, .tig, .wasm or .jsonl, or an ELF binary", f.Name)
}

// Graphs reads weighted graphs.
func (f File) Graphs() (*cfg.Program, cfg.Profile, error) {
	r, err := f.Open()
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	return profile.Read(f.Name, r)
}
