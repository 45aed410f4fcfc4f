package native

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// WrapperWord starts the arguments of a wrapper's call of the command. The recipe's file and cc or c++ follow.
const WrapperWord = "native-compiler"

const wrapperPrefix = "tracesched-"

// installWrappers writes the compilers that the build is given. Their paths stay the same, since CMake remembers them.
func (r *round) installWrappers() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// An earlier round's cache may be of another compiler.
	err = errors.Join(os.RemoveAll(r.path("cache")), os.MkdirAll(r.path("cache"), 0o777), os.MkdirAll(r.path("bin"), 0o777))
	for _, name := range []string{"cc", "c++"} {
		script := fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", shellquote.Join(self, WrapperWord, r.path("recipe.json"), name))
		err = errors.Join(err, os.WriteFile(r.path("bin/"+wrapperPrefix+name), []byte(script), 0o777))
	}
	return err
}

// wrapperEnv names the wrappers. Make splits $CC at spaces, so a path that would need quotes goes on PATH instead.
func (r *round) wrapperEnv() []string {
	stem := r.path("bin/" + wrapperPrefix)
	if shellquote.Join(stem) == stem {
		return []string{"CC=" + stem + "cc", "CXX=" + stem + "c++"}
	}
	return []string{"CC=" + wrapperPrefix + "cc", "CXX=" + wrapperPrefix + "c++", "PATH=" + r.path("bin") + ":" + os.Getenv("PATH")}
}

// build runs the user's command under a recipe, which makes clang read files.
//
// Only the build knows its sources, flags and tools. So the instrumented builds and clang's own are
// made even with -resume, and any other is kept only if clang's own has come out the same.
func (r *round) build(ctx context.Context, l *layout, how recipe, files ...string) error {
	how.Clang, how.Cache, how.Outputs = r.tools.clang, r.path("cache"), r.path("outputs")
	how.Optimise, how.Link = slices.Concat(commonFlags, how.Optimise), slices.Concat(linkFlags, how.Link)
	work := func() error {
		r.log(l.String() + ": building")
		// Make builds again only what is gone.
		if err := errors.Join(r.removeOutputs(""), os.RemoveAll(how.Outputs), writeJSON(r.path("recipe.json"), how)); err != nil {
			return err
		}
		// Objects that stayed behind would get into the user's next build, or the next round's.
		return errors.Join(r.runBuild(ctx, l), r.removeOutputs(".o"))
	}
	if base := r.layouts[0]; l != base && slices.Contains(r.layouts, l) {
		return r.step(l.binary, []string{r.Build, fmt.Sprint(how)}, append(files, base.binary), work)
	}
	if err := os.MkdirAll(l.folder, 0o777); err != nil {
		return err
	}
	return work()
}

func (r *round) runBuild(ctx context.Context, l *layout) error {
	before, _ := os.Stat(r.Exe)
	command := exec.CommandContext(ctx, "sh", "-c", "exec >&2\n"+r.Build)
	command.Env = slices.Concat(os.Environ(), r.wrapperEnv(), []string{"LLVM_PROFILE_FILE=" + os.DevNull})
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) } // so that make can clean up
	if _, err := process.Run(command); err != nil {
		return err
	}
	switch after, err := os.Stat(r.Exe); {
	case !exists(r.path("outputs")):
		return errors.New("-build compiled nothing with $CC or $CXX: it must use them, and start from a clean tree")
	case err != nil || os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()):
		return fmt.Errorf("-build did not make %s", r.Exe)
	}
	return errors.Join(noteOutput(r.path("outputs"), r.Exe), copyFile(r.Exe, l.binary))
}

// removeOutputs takes away what the last build wrote, if its name has that ending.
func (r *round) removeOutputs(ending string) error {
	listed, err := os.ReadFile(r.path("outputs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for path := range strings.SplitSeq(string(listed), "\x00") {
		if info, statErr := os.Lstat(path); statErr == nil && info.Mode().IsRegular() && strings.HasSuffix(path, ending) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
