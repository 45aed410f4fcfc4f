package llvm

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEstimates(t *testing.T) {
	b := handmade("f", "g")
	_, counts, err := b.Estimates()
	require.NoError(t, err)
	assert.Equal(t, []int64{100, 25, 75, 100}, counts[0].Blocks)
	assert.Equal(t, []int64{25, 75, 25, 75}, counts[0].Edges)

	b.funcs[0].EntryCount, b.funcs[1].EntryCount = math.MaxUint64, math.MaxUint64/2
	_, counts, err = b.Estimates()
	require.NoError(t, err)
	assert.InEpsilon(t, maxEstimate*2/9, counts[0].Blocks[0], 1e-9)
	assert.InEpsilon(t, maxEstimate/9, counts[1].Blocks[0], 1e-9)

	b.funcs[0].EntryCount, b.funcs[1].EntryCount = 0, 0
	_, _, err = b.Estimates()
	assert.ErrorContains(t, err, "-fprofile-use")
	b.funcs[1].HasEstimates = false
	_, _, err = b.Estimates()
	assert.ErrorContains(t, err, pgoFlags)
}

func TestTheToolMustKnowTheMap(t *testing.T) {
	need(t, "llvm-readobj"+"-19")
	path := build(t, "22", "pads.cpp", allFlags)
	_, err := Open(t.Context(), path, "llvm-readobj"+"-19")
	assert.ErrorContains(t, err, "unsupported SHT_LLVM_BB_ADDR_MAP version")

	folder := t.TempDir()
	for name, version := range map[string]string{"llvm-readobj" + "-99": "19", "llvm-readobj": "22"} {
		tool, err := exec.LookPath("llvm-readobj" + "-" + version)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(tool, filepath.Join(folder, name)))
	}
	t.Setenv("PATH", folder)
	assert.Len(t, mustOpen(t, path).funcs, 4, "the plain tool is tried after the versioned one")
	t.Setenv("PATH", t.TempDir())
	_, err = Open(t.Context(), path, "")
	assert.ErrorContains(t, err, "not on PATH")
}

func TestNamesThatRepeatOrAreMissing(t *testing.T) {
	t.Parallel()
	twin := filepath.Join(t.TempDir(), "twin.c")
	require.NoError(t, os.WriteFile(twin, []byte("__attribute__((used)) static int by_value(int x) { return x; }"), 0o666))
	b := mustOpen(t, build(t, "19", "shapes.c", "-fbasic-block-address-map", twin))
	symbols := map[string][]string{}
	for _, f := range b.funcs {
		symbols[f.name] = f.symbols
	}
	assert.Subset(t, symbols, map[string][]string{
		"another_name": {"another_name", "leaf"}, "next_door": {"next_door"}, "by_value": {"by_value"}, "by_value#2": {"by_value"},
	})
	for _, f := range mustOpen(t, build(t, "19", "shapes.c", mapFlags+" -s")).funcs {
		assert.True(t, strings.HasPrefix(f.name, "0x"), f.name)
	}
}
