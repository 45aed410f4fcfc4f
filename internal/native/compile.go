package native

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/clock/standin"
)

// A compiler runs the user's build again and again, with plain clang as $CC and $CXX.
// Clang takes our flags from its variable CCC_OVERRIDE_OPTIONS, so no tool of the build can lose them.
type compiler struct {
	*round
	clang, profdata string
	tree            *tree
	scratch         string // a folder whose path has no space, which would end an option
}

// Rewriters do best with symbols and relocations, and the profile's warnings must not trip -Werror. In that variable, + adds and x removes.
var (
	keepSymbols = []string{"x-s", "x-Wl,-s", "x-Wl,--strip-all", "+-Wl,--emit-relocs"}
	quiet       = []string{"+-Qunused-arguments", "+-Wno-backend-plugin", "+-Wno-profile-instr-unprofiled", "+-Wno-profile-instr-out-of-date"}
	extTSP      = []string{"+-mllvm", "+-enable-ext-tsp-block-placement"}
	extTSPInLTO = "+-Wl,-plugin-opt=-enable-ext-tsp-block-placement" // GNU ld refuses it in any other link
)

// newest returns the path of the first of some programs that is installed, or "".
func newest(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			path, _ = filepath.Abs(path)
			return path
		}
	}
	return ""
}

// compile makes clang's builds. It ends with a plain one, so that the user's tree is as their own build would leave it.
func (r *round) compile(ctx context.Context) (profile clangProfile, err error) {
	c := &compiler{round: r, clang: newest(cmp.Or(r.Clang, "clang-22"), cmp.Or(r.Clang, "clang-19"), cmp.Or(r.Clang, "clang"))}
	if c.clang == "" {
		return profile, fmt.Errorf("%s is not on PATH: install it, as with: apt-get install clang-22 llvm-22 libclang-rt-22-dev", cmp.Or(r.Clang, "clang"))
	}
	path, err := process.Output(ctx, c.clang, "-print-prog-name=llvm-profdata")
	if c.profdata = newest(strings.TrimSpace(path)); err != nil || c.profdata == "" {
		return profile, cmp.Or(err, fmt.Errorf("install the llvm package of %s's version, for llvm-profdata", c.clang))
	}
	if c.scratch, err = os.MkdirTemp("", "clang"); err != nil {
		return profile, err
	}
	defer os.RemoveAll(c.scratch)
	c.tree = openTree(r.path("made.json"), r.Out, r.Folders())
	if profile, err = c.instrument(ctx); err != nil {
		return profile, fmt.Errorf("the instrumented build: %w", err)
	}
	link := filepath.Join(c.scratch, "train.profdata")
	optimised := append([]string{"+-fprofile-use=" + link}, keepSymbols...)
	if err := cmp.Or(os.Symlink(profile.path, link), c.keep(ctx, r.builds[0], optimised...)); err != nil {
		return profile, fmt.Errorf("%s: %w", ClangPGO, err)
	}
	if b := r.find(ClangExtTSP); b != nil {
		edits := slices.Concat(optimised, extTSP)
		if b.err = c.keep(ctx, b, append(edits, extTSPInLTO)...); b.err != nil && strings.Contains(b.err.Error(), "plugin-opt") {
			c.log(ClangExtTSP + ": the link has no LTO, so it is built again without that option")
			b.err = c.keep(ctx, b, edits...)
		}
	}
	if err := c.run(ctx, "the plain program"); err != nil {
		return profile, fmt.Errorf("the plain build: %w", err)
	}
	c.tree.restore()
	return profile, nil
}

// keep makes a build, and copies its executable out of the tree.
func (c *compiler) keep(ctx context.Context, b *build, edits ...string) error {
	if err := c.run(ctx, b.name, edits...); err != nil {
		return err
	}
	file, err := elf.Open(c.Exe)
	if err != nil {
		return fmt.Errorf("-exe must be the executable itself, and not a script around it: %w", err)
	}
	defer file.Close()
	if file.Section("__llvm_prf_cnts") != nil {
		return errors.New("it has instrumented code from the build before: let -build start by cleaning")
	}
	target, err := filepath.EvalSymlinks(c.Exe)
	b.files = standin.Files{target: b.path(c.Name)}
	return cmp.Or(err, copyFile(target, b.files[target]))
}

// run runs the user's command. Only that knows its sources, flags and tools, so it runs even with -resume.
func (c *compiler) run(ctx context.Context, what string, edits ...string) error {
	c.log(what + ": building")
	cxx := filepath.Join(filepath.Dir(c.clang), strings.Replace(filepath.Base(c.clang), "clang", "clang++", 1))
	if !exists(cxx) || cxx == c.clang {
		cxx = c.clang + " --driver-mode=g++"
	}
	command := exec.CommandContext(ctx, "sh", "-c", "exec >&2; "+c.Build)
	command.Env = append(os.Environ(), "CC="+c.clang, "CXX="+cxx)
	if edits != nil { // a compiler cache does not see that variable
		command.Env = append(command.Env, "CCC_OVERRIDE_OPTIONS=# "+strings.Join(slices.Concat(quiet, edits), " "), "CCACHE_DISABLE=1", "SCCACHE_RECACHE=1", "LLVM_PROFILE_FILE="+os.DevNull)
	}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) } // so that make can clean up
	made, err := c.tree.rebuild(func() error {
		_, err := process.Run(command)
		return err
	})
	if exe, _ := filepath.EvalSymlinks(c.Exe); err == nil && !made[exe] {
		return fmt.Errorf("-build did not make %s: start from a clean tree", c.Exe)
	}
	return err
}
