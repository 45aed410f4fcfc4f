package native

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/source/record"
)

// findExe makes -exe absolute. An installed one may be on PATH.
func (r *round) findExe() (err error) {
	if r.Build == "" && !exists(r.Exe) {
		if r.Exe, err = exec.LookPath(r.Exe); err != nil {
			return fmt.Errorf("-exe: %w", err)
		}
	}
	if r.Exe, err = filepath.Abs(r.Exe); r.Exe == r.path("") {
		return fmt.Errorf("-out: the builds would go to the folder %s, which is -exe: name another", r.Exe)
	}
	return errors.Join(err, os.MkdirAll(r.builds[0].folder, 0o777))
}

// chooseTargets finds the files to lay out. By default that is what the build makes, or else the busiest beside the C library and the loader.
func (r *round) chooseTargets() error {
	run := r.recorded[r.Train[0].id()]
	var names []string
	for _, file := range run.Files {
		name := filepath.Base(file.Path)
		matches := func(pattern string) bool {
			isNamed, _ := path.Match(pattern, name)
			return isNamed || pattern == "main" && name == run.Program || pattern == "all" && file.Share >= 0.01
		}
		isUsual := r.targets == nil && (r.Build != "" && name == run.Program || r.Build == "" && !strings.HasPrefix(name, "libc.so") && !strings.HasPrefix(name, "ld-"))
		if names = append(names, name); r.Objects == "" && isUsual || slices.ContainsFunc(strings.Split(r.Objects, ","), matches) {
			r.targets = append(r.targets, r.targetOf(file))
			r.log(fmt.Sprintf("laying out %s, with %.1f%% of the instructions", name, 100*file.Share))
		}
	}
	if r.targets == nil {
		return fmt.Errorf("-objects=%s matches none of %q", r.Objects, names)
	}
	return nil
}

// targetOf returns the usual place of a file that the first build ran.
func (r *round) targetOf(file record.File) string {
	for target, standIn := range r.builds[0].files {
		if standIn == file.Path {
			return target
		}
	}
	return file.Path
}

// filesOf returns what a build has for each target and for -exe: its own file, or else the first build's.
func (r *round) filesOf(own standin.Files) standin.Files {
	files := standin.Files{}
	for _, target := range r.targets {
		files[target] = target
	}
	maps.Copy(files, r.builds[0].files)
	maps.Copy(files, own)
	return files
}

// command prepares a run of some files. Folder is where -before and the program run, or empty for the current one.
func (r *round) command(ctx context.Context, files standin.Files, in Input, folder string) (_ clock.Command, err error) {
	if r.Before != "" {
		before := exec.CommandContext(ctx, "sh", "-c", r.Before)
		before.Dir = folder
		before.Env = append(before.Environ(), "INPUT="+in.Name)
		if _, err := process.Run(before); err != nil {
			return clock.Command{}, fmt.Errorf("-before: %w", err)
		}
	}
	c := clock.Command{Cmd: exec.CommandContext(ctx, r.Exe, in.Args...)}
	c.Dir = folder
	if c.Env = c.Environ(); len(files) > 0 && standin.Work() {
		c.StandIns = files
	} else if err := r.runInOtherPlaces(c.Cmd, files); err != nil {
		return c, err
	}
	c.Stdin, err = in.open(folder)
	return c, err
}

// runInOtherPlaces does without a namespace: an executable runs where it is, and the loader is sent to the libraries. A child stays as it is.
func (r *round) runInOtherPlaces(command *exec.Cmd, files standin.Files) error {
	exe, _ := filepath.EvalSymlinks(r.Exe) // a missing one fails to start
	for _, target := range slices.Sorted(maps.Keys(files)) {
		if target == exe {
			command.Path = files[target]
			continue
		}
		library, err := elf.Open(files[target])
		if err != nil {
			return err
		}
		names, _ := library.DynString(elf.DT_SONAME) // without one, it goes by its own name
		library.Close()
		folder := filepath.Dir(files[target])
		for _, name := range names {
			_ = os.Symlink(filepath.Base(files[target]), filepath.Join(folder, filepath.Base(name))) // it may be there already
		}
		const variable = "LD_LIBRARY_PATH"
		command.Env = append(command.Env, variable+"="+strings.TrimSuffix(strings.Join(append([]string{folder}, filepath.SplitList(os.Getenv(variable))...), ":"), ":"))
	}
	return nil
}

// train runs an instrumented build, with more variables in its environment.
func (r *round) train(ctx context.Context, files standin.Files, in Input, env ...string) error {
	r.running.Lock()
	defer r.running.Unlock()
	command, err := r.command(ctx, files, in, "")
	if err == nil {
		command.Env = append(command.Env, env...)
		_, err = clock.Run(command)
	}
	return err
}
