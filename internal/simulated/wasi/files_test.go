package wasi

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// Where the tests keep things in a guest's memory.
const root, vectorAt, resultAt, pathAt, otherPathAt, bufferAt, bufferBytes = 3, 0, 16, 128, 192, 256, 2048

var sampleFiles = fstest.MapFS{"a": {Data: []byte("first file")}, "d/a": {Data: []byte(strings.Repeat("second ", 9))}, "d/d/b": {}}

// A caller makes WASI calls on some memory.
type caller struct {
	memory memory
	call   func(name string, args ...int64) errno
}

func withFiles(t *testing.T, files fs.FS) (caller, *guest) {
	g := newGuest(t, "")
	g.memory = make(memory, 1<<16)
	require.NoError(t, g.Mount("/", files))
	t.Cleanup(g.Close)
	return caller{g.memory, g.call}, g
}

// withWazero calls its host functions for a module that has only a memory.
func withWazero(t *testing.T, folder string) caller {
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { engine.Close(t.Context()) })
	wasi_snapshot_preview1.MustInstantiate(t.Context(), engine)
	module, err := engine.InstantiateWithConfig(t.Context(), []byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01"),
		wazero.NewModuleConfig().WithFSConfig(wazero.NewFSConfig().WithDirMount(folder, "/")))
	require.NoError(t, err)
	bytes, _ := module.Memory().Read(0, 1<<16)
	functions := engine.Module(Preview1).ExportedFunctionDefinitions()
	return caller{bytes, func(name string, args ...int64) errno {
		var stack []uint64
		for _, arg := range args {
			stack = append(stack, uint64(arg))
		}
		functions[name].GoFunction().(api.GoModuleFunction).Call(t.Context(), module, stack)
		return errno(stack[0])
	}}
}

func (c caller) put(at int64, text string) (start, length int64) {
	return at, int64(copy(c.memory[at:], text))
}

func (c caller) onPath(name, path string) errno {
	at, n := c.put(pathAt, path)
	return c.call(name, root, at, n)
}

func (c caller) open(path string, flags, rights, fdFlags int64) (int64, errno) {
	at, n := c.put(pathAt, path)
	code := c.call("path_open", root, 1, at, n, flags, rights, 0, fdFlags, resultAt)
	return int64(le.Uint32(c.memory[resultAt:])), code
}

func (c caller) transfer(name string, fd int64, text string, offset ...int64) (string, errno) {
	at, n := c.put(bufferAt, text)
	le.PutUint64(c.memory[vectorAt:], uint64(at|n<<32))
	code := c.call(name, slices.Concat([]int64{fd, vectorAt, 1}, offset, []int64{resultAt})...)
	if code != 0 {
		return "", code
	}
	return string(c.memory[bufferAt:][:le.Uint32(c.memory[resultAt:])]), 0
}

func (c caller) link(target, path string) errno {
	targetAt, targetLength := c.put(otherPathAt, target)
	at, n := c.put(pathAt, path)
	return c.call("path_symlink", targetAt, targetLength, root, at, n)
}

func (c caller) list(path string) (names []string, _ errno) {
	fd, code := c.open(path, openDirectory, rightRead, 0)
	if code != 0 {
		return nil, code
	}
	defer c.call("fd_close", fd)
	code = c.call("fd_readdir", fd, bufferAt, bufferBytes, 0, resultAt)
	for rest := c.memory[bufferAt:][:le.Uint32(c.memory[resultAt:])]; len(rest) > 0; rest = rest[24+le.Uint32(rest[16:]):] {
		names = append(names, fmt.Sprint(string(rest[24:][:le.Uint32(rest[16:])]), ":", rest[20]))
	}
	return names, code
}

// status gives the type and, of a file, the links and the size.
func (c caller) status(code errno) string {
	if status := c.memory[resultAt:]; code == 0 && status[16] != typeDirectory {
		return fmt.Sprint(status[16], le.Uint64(status[24:]), le.Uint64(status[32:]))
	}
	return fmt.Sprint(code)
}

// randomCall returns a call's name, and the way to make it and to tell what came of it.
func randomCall(r *rand.Rand, step int) (string, func(caller) string) {
	path := func() string {
		return []string{"", "", "d/", "d/d/", "b/", "e/"}[r.IntN(6)] + []string{"a", "b", "d", "e"}[r.IntN(4)]
	}
	first, second, fd, n := path(), path(), 4+r.Int64N(3), r.Int64N(30)
	flags := []int64{0, 0, openCreate, openCreate | openExclusive, openCreate | openTruncate}[r.IntN(5)]
	rights, appends, whence := []int64{rightRead, rightWrite, rightRead | rightWrite}[r.IntN(3)], int64(r.IntN(4)/3), r.Int64N(3)
	text := strings.Repeat(string(rune('a'+step%26)), 1+int(n))
	if flags != 0 || appends != 0 { // wazero would open it for writing, whatever the rights
		rights |= rightWrite
	}
	calls := map[string]func(caller) string{
		"open": func(c caller) string {
			c.call("fd_close", fd)
			opened, code := c.open(first, flags, rights, appends)
			if code != 0 {
				return code.Error()
			} else if c.call("fd_filestat_get", opened, resultAt); c.memory[resultAt+16] == typeDirectory {
				c.call("fd_close", opened) // wazero finds an open directory by its old name
			}
			return fmt.Sprint(opened)
		},
		"read":     func(c caller) string { return fmt.Sprint(c.transfer("fd_read", fd, text)) },
		"write":    func(c caller) string { return fmt.Sprint(c.transfer("fd_write", fd, text)) },
		"pread":    func(c caller) string { return fmt.Sprint(c.transfer("fd_pread", fd, text, n/2)) },
		"truncate": func(c caller) string { return c.call("fd_filestat_set_size", fd, n).Error() },
		"fstat":    func(c caller) string { return c.status(c.call("fd_filestat_get", fd, resultAt)) },
		"mkdir":    func(c caller) string { return fmt.Sprint(c.onPath("path_create_directory", first) == 0) }, // wazero gives NOENT for NOTDIR
		"rmdir":    func(c caller) string { return c.onPath("path_remove_directory", first).Error() },
		"unlink":   func(c caller) string { return c.onPath("path_unlink_file", first).Error() },
		"symlink":  func(c caller) string { return c.link(filepath.Base(second), first).Error() },
		"pwrite": func(c caller) string {
			if c.call("fd_fdstat_get", fd, resultAt); c.memory[resultAt+2]&flagAppend != 0 { // which Go refuses
				return ""
			}
			return fmt.Sprint(c.transfer("fd_pwrite", fd, text, 2*n))
		},
		"seek": func(c caller) string {
			clear(c.memory[resultAt:][:8])
			return fmt.Sprint(c.call("fd_seek", fd, n-10, whence, resultAt), c.memory[resultAt:][:8])
		},
		"stat": func(c caller) string {
			at, length := c.put(pathAt, first)
			return c.status(c.call("path_filestat_get", root, n%2, at, length, resultAt))
		},
		"list": func(c caller) string {
			names, code := c.list(filepath.Dir(first))
			return fmt.Sprint(slices.Sorted(slices.Values(names)), code)
		},
		"rename": func(c caller) string {
			at, length := c.put(pathAt, first)
			otherAt, otherLength := c.put(otherPathAt, second+map[bool]string{true: "2"}[first == second]) // wazero does not look for it then
			return c.call("path_rename", root, at, length, root, otherAt, otherLength).Error()
		},
		"link": func(c caller) string {
			at, length := c.put(pathAt, first)
			otherAt, otherLength := c.put(otherPathAt, second)
			return c.call("path_link", root, 0, at, length, root, otherAt, otherLength).Error()
		},
	}
	names := strings.Fields("open open open read write pread pwrite truncate seek fstat stat list mkdir rmdir unlink rename link symlink")
	name := names[r.IntN(len(names))]
	return name, calls[name]
}

func TestRandomFileCallsGiveWhatWazerosDo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("wazero passes on the host's errors, and ours are those of Linux")
	}
	kinds := map[string]bool{}
	for seed := range uint64(60) {
		ourFolder, theirFolder := t.TempDir(), t.TempDir()
		require.NoError(t, errors.Join(os.CopyFS(ourFolder, sampleFiles), os.CopyFS(theirFolder, sampleFiles)))
		ours, _ := withFiles(t, os.DirFS(ourFolder))
		theirs, r := withWazero(t, theirFolder), rand.New(rand.NewPCG(seed, 1))
		for step := range 300 {
			name, call := randomCall(r, step)
			want := call(theirs)
			require.Equal(t, want, call(ours), "seed %d, step %d: %s on %q", seed, step, name, ours.memory[pathAt:][:8])
			kinds[name+want] = true
		}
		untouched, _ := withFiles(t, os.DirFS(ourFolder))
		names, _ := untouched.list(".")
		require.Equal(t, []string{".:3", "..:3", "a:4", "d:3"}, names)
		text, err := os.ReadFile(filepath.Join(ourFolder, "a"))
		require.NoError(t, err)
		require.Equal(t, sampleFiles["a"].Data, text)
	}
	assert.Greater(t, len(kinds), 1000, "different outcomes")
}

func TestNothingOutsideTheFolderCanBeReached(t *testing.T) {
	outer := t.TempDir()
	inner, secret := filepath.Join(outer, "inner"), filepath.Join(outer, "secret")
	require.NoError(t, errors.Join(os.CopyFS(inner, sampleFiles), os.WriteFile(secret, []byte("secret"), 0o666)))
	for name, target := range map[string]string{"up": "..", "relative": "../secret", "absolute": secret, "inside": "d/../a", "ring": "ring"} {
		if err := os.Symlink(target, filepath.Join(inner, name)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	c, _ := withFiles(t, os.DirFS(inner))
	require.Zero(t, c.link("../../secret", "d/made"))
	for _, path := range []string{"../secret", "d/../../secret", secret, "up/secret", "relative", "absolute", "d/made", "..", "../inner/a"} {
		_, code := c.open(path, 0, rightRead, 0)
		assert.Equal(t, errNotPermitted, code, path)
	}
	_, code := c.open("ring", 0, rightRead, 0)
	assert.Equal(t, errLoop, code)
	fd, _ := c.open("inside", 0, rightRead, 0)
	text, _ := c.transfer("fd_read", fd, "12345")
	assert.Equal(t, "first", text)
}

func TestOnlyChangesCountTowardMemory(t *testing.T) {
	c, g := withFiles(t, sampleFiles)
	used, errFull := int64(0), errors.New("full")
	g.Claim = func(bytes int64) error {
		if used+bytes > 1000 {
			return errFull
		}
		used += bytes
		return nil
	}
	fd, _ := c.open("a", 0, rightRead|rightWrite, 0)
	c.transfer("fd_read", fd, "12345")
	assert.Zero(t, used)
	c.transfer("fd_pwrite", fd, "x", 99)
	require.Zero(t, c.onPath("path_unlink_file", "a"))
	assert.EqualValues(t, 100, used, "it is still open")
	_, err := g.Call("fd_filestat_set_size", g.memory, []int64{fd, 1 << 35})
	assert.Equal(t, errFull, err)
	c.call("fd_close", fd)
	assert.Zero(t, used)
}

func TestStatusIsTheSameOnAnyMachine(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, sampleFiles))
	for _, files := range []fs.FS{sampleFiles, os.DirFS(folder)} {
		c, _ := withFiles(t, files)
		at, n := c.put(pathAt, "d/a")
		require.Zero(t, c.call("path_filestat_get", root, 0, at, n, resultAt))
		want := (&node{inode: 7, kind: typeFile, links: 1, size: 63, accessed: epoch, modified: epoch}).status()
		assert.Equal(t, want, []byte(c.memory[resultAt:][:64]))
	}
}

func TestTheOlderVersionHasItsOwnNumbersAndRecords(t *testing.T) {
	c, g := withFiles(t, sampleFiles)
	fd, _ := c.open("a", 0, rightRead, 0)
	for whence, want := range []uint64{2, 12, 2} { // from here, the end and the start
		require.Zero(t, c.call(CallOf(Unstable, "fd_seek"), fd, 2, int64(whence), resultAt))
		assert.Equal(t, want, le.Uint64(c.memory[resultAt:]))
	}
	require.Zero(t, c.call(CallOf(Unstable, "fd_filestat_get"), fd, resultAt))
	assert.Equal(t, []uint64{typeFile | 1<<32, 10}, []uint64{le.Uint64(c.memory[resultAt+16:]), le.Uint64(c.memory[resultAt+24:])})
	g.store(bufferAt, 1, 0, onClock, 0, 77, 0, 1, 0, 5000)
	require.Zero(t, c.call(CallOf(Unstable, "poll_oneoff"), bufferAt, pathAt, 1, resultAt))
	assert.EqualValues(t, 5000, g.elapsed)
}
