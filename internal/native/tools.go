package native

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/clock/process"
)

type tools struct{ clang, profdata, readobj, bolt string }

// findTools asks clang for LLVM's tools, so that all are of one version. BOLT may be missing, or of another.
func findTools(ctx context.Context, clang string) (t tools, err error) {
	if t.clang, err = exec.LookPath(clang); err != nil {
		return t, fmt.Errorf("%w: install it, as with: apt-get install clang-19 lld-19 llvm-19 libclang-rt-19-dev", err)
	}
	t.clang, _ = filepath.Abs(t.clang)
	var linker string
	for _, tool := range []struct {
		name string
		path *string
	}{{"llvm-profdata", &t.profdata}, {"llvm-readobj", &t.readobj}, {"ld.lld", &linker}} {
		path, err := process.Output(ctx, t.clang, "-print-prog-name="+tool.name)
		if err != nil {
			return t, err
		}
		if *tool.path, err = exec.LookPath(strings.TrimSpace(path)); err != nil {
			return t, fmt.Errorf("install the llvm and lld packages of %s's version: %w", clang, err)
		}
	}
	installed, _ := filepath.Glob("/usr/lib/llvm-*/bin/llvm-bolt")
	slices.Reverse(installed)
	for _, name := range slices.Concat([]string{filepath.Join(filepath.Dir(t.profdata), "llvm-bolt"), "llvm-bolt"}, installed) {
		if path, err := exec.LookPath(name); err == nil {
			t.bolt, _ = filepath.EvalSymlinks(path) // it looks for its run-time library beside itself
			break
		}
	}
	return t, nil
}
