package llvm

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// callgrindFiles returns all the files of a run, in the order of their names.
func callgrindFiles(t *testing.T, path string, options ...string) (files []CountFile) {
	t.Helper()
	need(t, "valgrind")
	out := filepath.Join(t.TempDir(), "counts")
	execute(t, "valgrind", slices.Concat(strings.Fields(callgrindCommand)[1:], options, []string{"--callgrind-out-file=" + out + ".%p", path})...)
	paths, err := filepath.Glob(out + "*")
	require.NoError(t, err)
	for _, name := range paths {
		files = append(files, CountFile{name, func() (io.ReadCloser, error) { return os.Open(name) }})
	}
	return files
}

func TestPartsAndThreadsAddUp(t *testing.T) {
	t.Parallel()
	path := build(t, "19", "pieces.c", allFlags+" -DTHREADS=1")
	b := mustOpen(t, path)
	program, profile := mustCount(t, b, callgrind(t, path))
	for _, options := range []string{
		"--dump-after=work", "--dump-before=work --combine-dumps=yes", "--dump-every-bb=5000",
		"--separate-threads=yes", "--separate-threads=yes --dump-after=work",
	} {
		files := callgrindFiles(t, path, strings.Fields(options)...)
		got, err := b.CountFiles(files...)
		require.NoError(t, err, options)
		assert.Equal(t, &Counted{Program: program, Profile: profile}, got, options)

		_, err = b.CountFiles(append(files, files[len(files)-1])...)
		assert.ErrorContains(t, err, "repeats the counts", options)
		for i, file := range files {
			if info, _ := os.Stat(file.Name); info.Size() > 0 && len(files) > 1 {
				_, err = b.CountFiles(file)
				assert.ErrorContains(t, err, "not a whole run", "%s: only %s", options, file.Name)
				_, err = b.CountFiles(slices.Delete(slices.Clone(files), i, i+1)...)
				assert.Error(t, err, "%s: without %s", options, file.Name)
			}
		}
	}
}

func TestThreadsThatShareANumberDrawAWarning(t *testing.T) {
	t.Parallel()
	path := build(t, "19", "pieces.c", allFlags+" -DTHREADS=2")
	got, err := mustOpen(t, path).CountFiles(callgrindFiles(t, path, "--separate-threads=yes")...)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(got.Warnings, ""), "had 3 threads and the files are of 2")
}

func TestForks(t *testing.T) {
	t.Parallel()
	path := build(t, "19", "pieces.c", allFlags+" -DFORK")
	b := mustOpen(t, path)
	assertNotExact := func(files ...CountFile) {
		t.Helper()
		got, err := b.CountFiles(files...)
		assert.True(t, err != nil || len(got.Warnings) > 0, "%v", files)
	}
	alone, err := count(b, callgrind(t, path))
	require.NoError(t, err)
	assert.Contains(t, strings.Join(alone.Warnings, ""), "the program forked")
	files := callgrindFiles(t, path)
	require.Len(t, files, 2)
	assertNotExact(files...)
	assertNotExact(files[0])
	assertNotExact(files[1])

	files = callgrindFiles(t, path, "--dump-before=fork")
	require.Len(t, files, 3)
	for i := range files {
		assertNotExact(files[i])
		assertNotExact(slices.Delete(slices.Clone(files), i, i+1)...)
	}
	got, err := b.CountFiles(files...)
	require.NoError(t, err)
	assert.Empty(t, got.Warnings)
	require.Equal(t, "work", got.Program.Funcs[0].Name)
	assert.EqualValues(t, 3, got.Profile[0].Blocks[0])
}
