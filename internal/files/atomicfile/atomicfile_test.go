package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assertHolds(t *testing.T, path, want string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(data))
}

func assertEntries(t *testing.T, dir string, want int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, want)
}

func TestWriteCreatesAndReplaces(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.csv")
	for _, text := range []string{"a long first version", "short", ""} {
		require.NoError(t, Write(path, []byte(text)))
		assertHolds(t, path, text)
		assertEntries(t, dir, 1)
	}
}

func TestWriteNeverTouchesTheOldBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.csv")
	require.NoError(t, Write(path, []byte("old")))
	require.NoError(t, os.Link(path, path+".old"))
	require.NoError(t, Write(path, []byte("new")))
	assertHolds(t, path+".old", "old")
}

func TestWriteKeepsLinksAndPrivacy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	require.NoError(t, os.WriteFile(target, []byte("old"), 0o600))
	require.NoError(t, os.Symlink("target", link))
	require.NoError(t, Write(link, []byte("new")))
	assertHolds(t, target, "new")
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

func TestFailureNamesThePathAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		filepath.Join(dir, "missing", "out.csv"),
		filepath.Join(dir, strings.Repeat("x", 300)), // the draft is written, and the rename fails
		dir,
	} {
		err := Write(path, []byte("data"))
		require.ErrorContains(t, err, path)
		assert.NotContains(t, err.Error(), ".tmp")
		assertEntries(t, dir, 0)
	}
}
