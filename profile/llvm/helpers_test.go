package llvm

import (
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

const allFlags = mapFlags + " " + pgoFlags

func need(t *testing.T, tools ...string) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the fixtures are for Linux on x86-64")
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", tool)
			t.Skip(tool, "is missing")
		}
	}
}

func execute(t *testing.T, tool string, args ...string) string {
	t.Helper()
	output, err := exec.Command(tool, args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// build compiles a fixture with one version of clang, and returns the binary's path.
func build(t *testing.T, version, source, flags string, more ...string) string {
	t.Helper()
	clang := "clang-" + version
	if filepath.Ext(source) == ".cpp" {
		clang = "clang++-" + version
	}
	need(t, clang, "llvm-readobj"+"-"+version)
	path := filepath.Join(t.TempDir(), "prog")
	execute(t, clang, slices.Concat([]string{"-O2", "-o", path, filepath.Join("testdata", source)}, strings.Fields(flags), more)...)
	return path
}

func mustOpen(t *testing.T, path string) *Binary {
	t.Helper()
	b, err := Open(t.Context(), path, "")
	require.NoError(t, err)
	return b
}

func callgrind(t *testing.T, path string, options ...string) string {
	t.Helper()
	need(t, "valgrind")
	out := filepath.Join(t.TempDir(), "counts")
	execute(t, "valgrind", slices.Concat(strings.Fields(callgrindCommand)[1:], options, []string{"--callgrind-out-file=" + out, path})...)
	text, err := os.ReadFile(out)
	require.NoError(t, err)
	return string(text)
}

func mustCount(t *testing.T, b *Binary, text string) (*cfg.Program, cfg.Profile) {
	t.Helper()
	counted, err := count(b, text)
	require.NoError(t, err)
	require.Empty(t, counted.Warnings)
	return counted.Program, counted.Profile
}

func count(b *Binary, text string) (*Counted, error) {
	return b.CountFiles(CountFile{"counts", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
}

// handmade is a binary of functions that stand 0x100 apart from 0x100. Each has
// a diamond of 16-byte blocks, whose ids are 0, 30, 20 and 10.
func handmade(names ...string) *Binary {
	b := &Binary{path: "prog", text: elf.SectionHeader{Size: 1 << 20}}
	for i, name := range names {
		f := &function{name: name, symbols: []string{name}, Mapped: binary.Mapped{HasSuccessors: true, HasEstimates: true, EntryCount: 100}}
		for k, successors := range [][]int{{2, 1}, {3}, {3}, nil} {
			f.Blocks = append(f.Blocks, binary.Block{
				Offset: 0x100*(i+1) + 16*k, Size: 16, ID: (4 - k) % 4 * 10, EndsRange: k == 3, Frequency: []uint64{4, 1, 3, 4}[k] << 61,
				Successors: successors, Odds: [][]uint64{{3 << 29, 1 << 29}, {1 << 31}, {1 << 31}, nil}[k],
			})
		}
		b.funcs = append(b.funcs, f)
	}
	return b
}
