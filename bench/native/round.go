package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Every build has commonFlags, and every measured one mapFlags, so that they differ in layout alone.
var (
	commonFlags = []string{"-fuse-ld=lld", "-ffunction-sections", "-funique-internal-linkage-names"}
	mapFlags    = []string{"-fbasic-block-address-map", "-mllvm", "-pgo-analysis-map=func-entry-count,bb-freq,br-prob"}
)

// A round takes one program through every layout.
type round struct {
	program
	tools   tools
	options options
	log     io.Writer
	printed map[string]string // by the instrumented build, for each input's name
}

// A row is what one build did on one input.
type row struct {
	program, input string
	layout         layout
	predicted      uint64 // taken transfers, from exact counts
	estimated      uint64 // the same from clang's estimates; 0 where it does not apply
	jumps
	instructions, misses uint64
}

func (r *round) run(ctx context.Context, layouts []layout) ([]row, error) {
	fmt.Fprintf(r.log, "%s: training\n", r.name)
	if err := r.instrument(ctx); err != nil {
		return nil, err
	}
	var rows []row
	for _, l := range layouts {
		fmt.Fprintf(r.log, "%s: %s\n", r.name, l)
		if err := r.buildLayout(ctx, l); err != nil {
			return nil, fmt.Errorf("%s: %w", l, err)
		}
		for _, in := range r.inputs() {
			measured, err := r.measure(ctx, l, in)
			if err == nil {
				err = r.predict(ctx, &measured, in)
			}
			if err != nil {
				return nil, fmt.Errorf("%s, on the %s input: %w", l, in.name, err)
			}
			rows = append(rows, measured)
		}
	}
	return rows, nil
}

func (r *round) profdata() string { return r.file(instrumented, "train.profdata") }

// instrument makes clang's profile, and learns what the program prints.
func (r *round) instrument(ctx context.Context) error {
	if err := r.build(ctx, instrumented, []string{"-fprofile-generate"}); err != nil {
		return err
	}
	binary := r.binary(instrumented)
	raw, err := os.MkdirTemp("", "profraw")
	if err != nil {
		return err
	}
	defer os.RemoveAll(raw)
	r.printed = map[string]string{}
	for _, in := range r.inputs() {
		env := []string{"LLVM_PROFILE_FILE=" + filepath.Join(raw, in.name)}
		// Valgrind's addresses are the same each time, so a program that hashes them still gives one profile.
		if r.printed[in.name], err = in.execute(ctx, env, "valgrind", "-q", "--tool=none", binary); err != nil {
			return err
		}
	}
	return r.step(r.profdata(), r.train.args, []string{binary, r.train.stdin}, func() error {
		_, err := output(exec.CommandContext(ctx, r.tools.profdata, "merge", "-o", r.profdata(), filepath.Join(raw, r.train.name)))
		return err
	})
}

func (r *round) buildLayout(ctx context.Context, l layout) error {
	flags, files := append([]string{"-fprofile-use=" + r.profdata()}, mapFlags...), []string{r.profdata()}
	switch {
	case l == clangExtTSP:
		flags = append(flags, "-mllvm", "-enable-ext-tsp-block-placement")
	case l.ours:
		blocks, symbols := r.file(l, "blocks.txt"), r.file(l, "symbols.txt")
		if err := os.MkdirAll(filepath.Dir(blocks), 0o777); err != nil {
			return err
		}
		args := []string{"export", "-sched=" + l.name, "-o", blocks, "-symbol-order=" + symbols}
		if !l.estimated {
			args = append(args, "-counts="+r.callgrindFile(clangPGO, r.train))
		}
		export := r.experiment(ctx, clangPGO, args...)
		export.Stderr = r.log // it warns of what clang cannot express
		if _, err := output(export); err != nil {
			return err
		}
		flags = append(flags, "-fbasic-block-sections=list="+blocks, "-Xlinker", "--symbol-ordering-file="+symbols)
		files = append(files, blocks, symbols)
	}
	return r.build(ctx, l, flags, files...)
}

// build compiles with flags, which make clang read files.
func (r *round) build(ctx context.Context, l layout, flags []string, files ...string) error {
	flags = slices.Concat(commonFlags, flags)
	words := append([]string{r.options.clang}, flags...)
	if !r.options.suite {
		words = append(words, r.options.operands...)
	}
	return r.step(r.binary(l), words, files, func() error { return r.compile(ctx, r.binary(l), flags) })
}

// experiment is that command on a layout's binary.
func (r *round) experiment(ctx context.Context, l layout, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, r.tools.experiment, append(args, "-readobj="+r.tools.readobj, r.binary(l))...)
}
