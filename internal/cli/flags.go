package cli

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/study"
)

// parseAnywhere parses flags that stand before, between or after the files.
func parseAnywhere(flags *flag.FlagSet, args []string) (files []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(files, literal...), nil
		}
		files, args = append(files, flags.Arg(0)), flags.Args()[1:]
	}
}

// distinct drops the repeats, which would count twice in a mean.
func distinct(files []study.File) []study.File {
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(f study.File) bool {
		path, err := filepath.Abs(f.Name)
		if err != nil {
			path = f.Name
		}
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

// namedFiles expands the patterns that a Windows shell leaves alone.
func namedFiles(names []string) (files []study.File) {
	for _, name := range names {
		matches := []string{name}
		if _, err := os.Stat(name); err != nil {
			if found, _ := filepath.Glob(name); len(found) > 0 {
				matches = found
			}
		}
		for _, match := range matches {
			files = append(files, study.File{Name: match})
		}
	}
	return files
}

func oneFile(names []string) (study.File, error) {
	if len(names) != 1 {
		return study.File{}, usage(fmt.Sprintf("want one file, not %d", len(names)))
	}
	return study.File{Name: names[0]}, nil
}

// checkOutput refuses, before any work, a path that cannot or must not be written.
func checkOutput(path string, inputs []string) error {
	if path == "" || path == "-" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && existing.Mode().IsRegular() && os.SameFile(existing, info) {
			return usage(fmt.Sprintf("%s is both an input and the output", path))
		}
	}
	return nil
}

// A list is a flag that takes several values, between commas or by being repeated.
type list[T comparable] struct {
	values []T
	parse  func(string) (T, error)
	given  bool
}

func listFlag[T comparable](flags *flag.FlagSet, name string, byDefault T, parse func(string) (T, error), usage string) *list[T] {
	l := &list[T]{values: []T{byDefault}, parse: parse}
	flags.Var(l, name, usage)
	return l
}

func (l *list[T]) String() string {
	texts := make([]string, len(l.values))
	for i, value := range l.values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, ",")
}

func (l *list[T]) Set(text string) error {
	if !l.given {
		l.values, l.given = nil, true
	}
	for item := range strings.SplitSeq(text, ",") {
		value, err := l.parse(strings.TrimSpace(item))
		if err != nil {
			return err
		}
		if !slices.Contains(l.values, value) {
			l.values = append(l.values, value)
		}
	}
	return nil
}

// IsBoolFlag lets a list of booleans stand without a value.
func (l *list[T]) IsBoolFlag() bool {
	_, isBool := flag.Value(l).(*list[bool])
	return isBool
}

// vary returns each of the items with each of the values set in it.
func vary[Item, Value comparable](items []Item, l *list[Value], set func(*Item, Value)) (varied []Item) {
	for _, item := range items {
		for _, value := range l.values {
			set(&item, value)
			varied = append(varied, item)
		}
	}
	return varied
}

// between returns a parser of whole numbers in a range, which may be written as 1e9.
func between(low, high int64) func(string) (int64, error) {
	return func(text string) (int64, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		if x, floatErr := strconv.ParseFloat(text, 64); err != nil && floatErr == nil && x == math.Trunc(x) && math.Abs(x) < 1<<63 {
			n, err = int64(x), nil
		}
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	}
}

// choiceFlag defines a flag that takes one of the choices, and is empty unless given.
func choiceFlag(flags *flag.FlagSet, name string, choices []string, usage string) *string {
	var chosen string
	flags.Func(name, fmt.Sprintf("`%s`: %s", strings.Join(choices, "|"), usage), func(text string) error {
		chosen = text
		return checkChoice(text, choices)
	})
	return &chosen
}

func checkChoice(text string, choices []string) error {
	if !slices.Contains(choices, text) {
		return errors.New("want one of " + strings.Join(choices, ", "))
	}
	return nil
}
