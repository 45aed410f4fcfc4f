package native

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// A Program says how to build one, and what to run it on.
type Program struct {
	Name   string
	Build  string // a shell command that compiles and links with $CC and $CXX; empty for an installed program
	Exe    string // what it makes, and what is run
	Before string // a shell command to run before each run, untimed; $INPUT is train or ref
	Train  []Input
	Ref    Input

	isOurs bool // the build writes only beside Exe
}

// First returns the name of the build that the others are made from.
func (p *Program) First() string {
	if p.Build == "" {
		return Installed
	}
	return ClangPGO
}

// Folders returns those that the build is taken to write in.
func (p *Program) Folders() []string {
	folders := []string{filepath.Dir(p.Exe)}
	if current, err := os.Getwd(); err == nil && !p.isOurs {
		folders = append(folders, current)
	}
	return folders
}

// An Input is what one run is given.
type Input struct {
	Name  string // train or ref
	Stdin string // a file, or empty for none
	Args  []string
	Index int // among the training runs
}

func (in Input) isTraining() bool { return in.Name == "train" }

// Inputs returns the training inputs, and then the ref input.
func (p *Program) Inputs() []Input { return append(slices.Clone(p.Train), p.Ref) }

// id names the run in files and messages: ref, train, train2 and so on.
func (in Input) id() string {
	if in.Index == 0 {
		return in.Name
	}
	return fmt.Sprint(in.Name, in.Index+1)
}

// BOLT cannot follow some indirect jumps of position-independent code, and leaves their functions alone.
const fixedAddresses = "-fno-pie -no-pie"

// FromSources returns the program that one clang command builds, in a folder under out.
func (p Program) FromSources(out string, operands []string) Program {
	compiler := "$CC"
	if slices.ContainsFunc(operands, func(file string) bool {
		return slices.Contains(strings.Fields(".cc .cpp .cxx .c++ .C"), filepath.Ext(file))
	}) {
		compiler = "$CXX"
	}
	exe := filepath.Join(out, "program", "plain", "program")
	build := fmt.Sprintf("mkdir -p %s && %s -O2 %s %s", shellquote.Join(filepath.Dir(exe)), compiler, fixedAddresses, shellquote.Join(append(slices.Clip(operands), "-o", exe)...))
	p.Name, p.Exe, p.Build, p.isOurs = "program", exe, build, true
	return p
}

const suiteFolder = "bench/real"

// FromSuite returns the named programs of the real suite, or all.
func FromSuite(ctx context.Context, out string, names []string) (programs []Program, err error) {
	listed, err := process.Output(ctx, suiteFolder+"/build", "--list")
	if err != nil {
		return nil, fmt.Errorf("run -suite from the root of the checkout: %w", err)
	}
	all := strings.Fields(listed)
	if len(names) == 0 {
		names = all
	}
	for i, name := range names {
		if !slices.Contains(all, name) || slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("%q is unknown or repeated; the suite has: %s", name, strings.Join(all, " "))
		}
		folder, stem := filepath.Join(out, name), filepath.Join(suiteFolder, "inputs", name)
		programs = append(programs, Program{
			Name: name, Exe: filepath.Join(folder, "native", name), isOurs: true,
			Build: fmt.Sprintf(`CLANG="$CC" TARGETS=native NATIVE_FLAGS="%s $NATIVE_FLAGS" OUT=%s %s/build %s`, fixedAddresses, shellquote.Join(folder), suiteFolder, name),
			Train: []Input{{Name: "train", Stdin: stem + ".train.in"}}, Ref: Input{Name: "ref", Stdin: stem + ".ref.in"},
		})
	}
	return programs, nil
}

// label is for the columns train and ref. Two inputs may differ only in what -before does.
func (in Input) label() string {
	words := shellquote.Join(in.Args...)
	if in.Stdin != "" {
		words += " <" + in.Stdin
	}
	return fmt.Sprintf("%s (%s)", in.id(), strings.TrimSpace(words))
}

func (p *Program) trainLabel() string {
	var labels []string
	for _, in := range p.Train {
		labels = append(labels, in.label())
	}
	return strings.Join(labels, " and ")
}

// Files returns those that the program is known to need: the executable, the inputs, and any that a command names.
func (p *Program) Files() []string {
	files := []string{p.Exe}
	for _, command := range []string{p.Build, p.Before} {
		words, _ := shellquote.Split(command) // the shell will tell of a stray quote
		files = append(files, namedFiles(words)...)
	}
	for _, in := range p.Inputs() {
		files = append(files, in.files()...)
	}
	return slices.DeleteFunc(files, func(name string) bool { return name == "" })
}

// files returns the standard input, and the files that arguments name.
func (in Input) files() []string { return append([]string{in.Stdin}, namedFiles(in.Args)...) }

// namedFiles returns the plain files among arguments, as FILE or as OPTION=FILE.
func namedFiles(args []string) (files []string) {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		for _, name := range []string{arg, value} {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
	}
	return files
}

// open returns the standard input of a run in a folder.
func (in Input) open(folder string) (*os.File, error) {
	path := cmp.Or(in.Stdin, os.DevNull)
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if info, err := os.Stat(path); err == nil && in.Stdin != "" && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("-%s: %s is read many times, so it must be a plain file", in.Name, path)
	}
	return os.Open(path)
}
