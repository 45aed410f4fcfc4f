package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type tools struct{ experiment, profdata, readobj, objdump string }

// findTools asks clang for LLVM's tools, so that all are of one version.
func findTools(ctx context.Context, o options) (tools, error) {
	t := tools{experiment: o.experiment}
	for _, name := range []string{o.clang, "valgrind"} {
		if _, err := exec.LookPath(name); err != nil {
			return t, err
		}
	}
	var linker string
	for _, tool := range []struct {
		name string
		path *string
	}{{"llvm-profdata", &t.profdata}, {"llvm-readobj", &t.readobj}, {"llvm-objdump", &t.objdump}, {"ld.lld", &linker}} {
		path, err := output(exec.CommandContext(ctx, o.clang, "-print-prog-name="+tool.name))
		if err != nil {
			return t, err
		}
		if *tool.path, err = exec.LookPath(strings.TrimSpace(path)); err != nil {
			return t, fmt.Errorf("install the llvm and lld packages of %s's version: %w", o.clang, err)
		}
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil {
		return t, err
	}
	if t.experiment != "" {
		_, err := exec.LookPath(t.experiment)
		return t, err
	}
	t.experiment = filepath.Join(o.out, "experiment")
	_, err := output(exec.CommandContext(ctx, "go", "build", "-o", t.experiment, "github.com/tracesched/tracesched/cmd/experiment"))
	return t, err
}

// output returns a command's standard output. Its standard error goes into the error, unless the caller has taken it.
func output(command *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	command.Stdout = &stdout
	if command.Stderr == nil {
		command.Stderr = &stderr
	}
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), nil
}
