package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"
)

type program struct {
	name, folder string
	train, ref   input
	// compile builds the program as binary, with these flags added to its own.
	compile func(ctx context.Context, binary string, flags []string) error
}

type input struct {
	name  string
	stdin string // a file, or empty for none
	args  []string
}

func (p program) inputs() []input { return []input{p.train, p.ref} }

// file names one of the files that belong to a layout's build.
func (p program) file(l layout, name string) string { return filepath.Join(p.folder, l.folder(), name) }

func (p program) binary(l layout) string { return p.file(l, p.name) }

func choosePrograms(ctx context.Context, o options) ([]program, error) {
	if o.suite {
		return suitePrograms(ctx, o)
	}
	p, err := ownProgram(o)
	return []program{p}, err
}

func ownProgram(o options) (program, error) {
	p := program{name: "program", folder: filepath.Join(o.out, "program")}
	var err error
	if p.train, err = newInput("train", o.train, o.trainArgs); err != nil {
		return p, err
	}
	if p.ref, err = newInput("ref", o.ref, o.refArgs); err != nil {
		return p, err
	}
	defaults := []string{"-O2"}
	if slices.ContainsFunc(o.operands, isCXX) {
		defaults = append(defaults, "--driver-mode=g++")
	}
	p.compile = func(ctx context.Context, binary string, flags []string) error {
		_, err := output(exec.CommandContext(ctx, o.clang, slices.Concat(defaults, o.operands, flags, []string{"-o", binary})...))
		return err
	}
	return p, nil
}

func isCXX(file string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".c++", ".C"}, filepath.Ext(file))
}

func newInput(name, stdin, args string) (input, error) {
	words, err := shellquote.Split(args)
	if err != nil {
		return input{}, fmt.Errorf("-%s-args: %w", name, err)
	}
	if stdin != "" {
		if info, err := os.Stat(stdin); err != nil {
			return input{}, fmt.Errorf("-%s: %w", name, err)
		} else if !info.Mode().IsRegular() {
			return input{}, fmt.Errorf("-%s: %s is read many times, so it must be a plain file", name, stdin)
		}
	}
	return input{name, stdin, words}, nil
}

func suitePrograms(ctx context.Context, o options) ([]program, error) {
	const suite = "bench/real"
	if strings.ContainsFunc(o.out, unicode.IsSpace) {
		return nil, fmt.Errorf("%s/build splits its flags at spaces, so -out cannot be %q", suite, o.out)
	}
	listed, err := output(exec.CommandContext(ctx, suite+"/build", "--list"))
	if err != nil {
		return nil, fmt.Errorf("run -suite from the root of the checkout: %w", err)
	}
	all, names := strings.Fields(listed), o.operands
	if len(names) == 0 {
		names = all
	}
	var programs []program
	for i, name := range names {
		if !slices.Contains(all, name) || slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("%q is unknown or repeated; the suite has: %s", name, strings.Join(all, " "))
		}
		stem := filepath.Join(suite, "inputs", name)
		programs = append(programs, program{
			name: name, folder: filepath.Join(o.out, name),
			train: input{name: "train", stdin: stem + ".train.in"},
			ref:   input{name: "ref", stdin: stem + ".ref.in"},
			compile: func(ctx context.Context, binary string, flags []string) error {
				folder := filepath.Dir(binary)
				build := exec.CommandContext(ctx, suite+"/build", name)
				build.Env = append(os.Environ(), "CLANG="+o.clang, "TARGETS=native", "OUT="+folder, "NATIVE_FLAGS="+strings.Join(flags, " "))
				if _, err := output(build); err != nil {
					return err
				}
				if err := os.Rename(filepath.Join(folder, "native", name), binary); err != nil {
					return err
				}
				return os.Remove(filepath.Join(folder, "native"))
			},
		})
	}
	return programs, nil
}

// execute runs a command that ends in the program's binary on this input, and returns what it printed.
func (in input) execute(ctx context.Context, env []string, command ...string) (string, error) {
	process := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], in.args)...)
	process.Env = append(os.Environ(), env...)
	if in.stdin != "" {
		file, err := os.Open(in.stdin)
		if err != nil {
			return "", err
		}
		defer file.Close()
		process.Stdin = file
	}
	return output(process)
}
