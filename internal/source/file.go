// Package source loads what a study lays out, whatever its kind, and makes its
// runs: those to train on, and the one to measure.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/bench"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A File is a file as the user named it.
type File struct {
	Name       string
	Ledger     *Ledger // notes what is read, unless it is nil
	embedded   bool
	isListed   bool // it is a folder, and reads as a list of what is in it
	isStreamed bool // so it may have any size
}

// Stdin is the name of standard input.
const Stdin = "-"

// The embedded files go by the names that they have in a checkout.
const suiteDir = "bench/"

// Suite returns the programs of the embedded suite.
func (l *Ledger) Suite() (files []File) {
	names, _ := fs.Glob(bench.Files, "*.ir") // the pattern is well formed
	for _, name := range names {
		files = append(files, File{Name: suiteDir + name, Ledger: l, embedded: true})
	}
	return files
}

// Files names files. It expands the patterns that no shell has.
func (l *Ledger) Files(names ...string) (files []File) {
	for _, name := range names {
		matches := []string{name}
		if _, err := os.Stat(name); err != nil {
			if found, _ := filepath.Glob(name); len(found) > 0 {
				matches = found
			}
		}
		for _, match := range matches {
			files = append(files, File{Name: match, Ledger: l})
		}
	}
	return files
}

// Distinct drops the repeats, which would count twice in a mean.
func Distinct(files []File) []File {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		path, err := filepath.Abs(f.Name)
		if err != nil {
			path = f.Name
		}
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

const maxFileBytes = 1 << 30

func (f File) tooLarge() error {
	return fmt.Errorf("%s: the file is larger than the limit of 1 GiB", f.Name)
}

// Open opens the file. An error names the file and the cause, and nothing else.
func (f File) Open() (io.ReadCloser, error) {
	if f.Name == Stdin {
		return f.Ledger.watch(f.Name, io.NopCloser(os.Stdin), false), nil
	}
	if f.isListed {
		text, err := f.listing()
		return f.Ledger.watch(f.Name, io.NopCloser(strings.NewReader(text)), true), err
	}
	file, err := f.openUnwatched()
	if err != nil {
		if isMissing(err) {
			f.Ledger.note(f.Name, absent)
		}
		return nil, fmt.Errorf("%s: %w", f.Name, errors.Unwrap(err))
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("%s: is a folder, not a file", f.Name)
	case info.Size() > maxFileBytes && !f.isRecording() && !f.isStreamed:
		err = f.tooLarge()
	default:
		return f.Ledger.watch(f.Name, file, info.Mode().IsRegular()), nil
	}
	file.Close()
	return nil, err
}

func (f File) openUnwatched() (fs.File, error) {
	if f.embedded {
		return bench.Files.Open(strings.TrimPrefix(f.Name, suiteDir))
	}
	return os.Open(f.Name)
}

// Bytes returns the whole file.
func (f File) Bytes() ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	all, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	} else if len(all) > maxFileBytes {
		return nil, f.tooLarge()
	}
	return all, nil
}

// The endings of the files in an inputs folder.
const (
	trainSuffix     = "train.in"
	refSuffix       = "ref.in"
	expectedSuffix  = "ref.out"
	trainArgsSuffix = "train.args"
	refArgsSuffix   = "ref.args"
	trainDirSuffix  = "train.dir"
	refDirSuffix    = "ref.dir"
)

// companion returns DIR/inputs/NAME.suffix for DIR/NAME.ext.
func (f File) companion(suffix string) File {
	stem := strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	f.Name = filepath.ToSlash(filepath.Join(filepath.Dir(f.Name), "inputs", stem+"."+suffix))
	return f
}

// Sources returns f, and the files beside it that a study of it reads if they
// exist, when it trains on each of the words.
func (f File) Sources(words []string) []File {
	files := []File{f}
	for i := 0; i < len(words) && f.isRecording(); i++ {
		files = append(files, f.companion(words[i]+".rec"))
	}
	if !f.Traits().Has(setting.Compiled) {
		return files
	}
	suffixes := []string{trainSuffix, refSuffix, expectedSuffix, trainArgsSuffix, refArgsSuffix}
	for _, word := range words {
		suffixes = append(suffixes, word+".in", word+".args")
	}
	for _, suffix := range suffixes {
		files = append(files, f.companion(suffix))
	}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(append([]string{setting.OnTrain, setting.OnRef}, words...)))) {
		files = append(files, f.companion(word+".dir").Contents()...)
	}
	return Distinct(files)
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
	return err == nil && f.Name != Stdin && (info.Mode().IsRegular() || f.isListed)
}

func (f File) extension() string { return strings.ToLower(filepath.Ext(f.Name)) }
