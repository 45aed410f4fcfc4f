//go:build linux

// Command speed times whole processes on the real suite: ours beside wazero's
// interpreter and beside cachegrind. Run it from the project's root, after
// bench/real/build:
//
//	go run ./bench/peers/speed [-rounds N] [-dir DIR] [NAME...]
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	rounds := flag.Int("rounds", 3, "keep the best time of `N` rounds")
	dir := flag.String("dir", "bench/real", "`DIR` holds NAME.wasm, native/NAME and inputs/")
	flag.Parse()
	if err := run(*dir, flag.Args(), *rounds); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run(dir string, names []string, rounds int) error {
	if rounds < 1 {
		return fmt.Errorf("-rounds is %d; want at least 1", rounds)
	}
	if _, err := exec.LookPath("valgrind"); err != nil {
		return fmt.Errorf("%w; run: apt-get install valgrind", err)
	}
	if len(names) == 0 {
		modules, err := filepath.Glob(filepath.Join(dir, "*.wasm"))
		if err != nil || len(modules) == 0 {
			return fmt.Errorf("%s has no modules; run bench/real/build", dir)
		}
		for _, module := range modules {
			names = append(names, strings.TrimSuffix(filepath.Base(module), ".wasm"))
		}
	}
	tools, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tools)
	build := exec.Command("go", "build", "-o", tools, "./cmd/experiment", "./bench/peers/wazero")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", build, err, output)
	}

	programs := make([]*program, len(names))
	for i, name := range names {
		if programs[i], err = newProgram(tools, dir, name); err != nil {
			return err
		}
	}
	// Contenders alternate, so that a busy spell slows them alike.
	for round := range rounds {
		for _, p := range programs {
			fmt.Fprintf(os.Stderr, "round %d of %d: %s\n", round+1, rounds, p.name)
			for _, j := range []*job{&p.run, &p.wazero, &p.compare, &p.cachegrind, &p.ready} {
				if err := j.measure(); err != nil {
					return err
				}
			}
		}
	}
	return printTable(os.Stdout, programs, rounds)
}
