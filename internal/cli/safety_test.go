package cli_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched"
)

// hooked is the scheduler source, which first calls hook on each main.
func hooked(hook func()) []sched.Scheduler {
	return []sched.Scheduler{{Name: "hooked", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		if in.Graph.Name == "main" {
			hook()
		}
		return sched.Source().Func(in)
	}}}
}

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestResumeDoesOnlyWhatIsMissing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	dir := t.TempDir()
	table, page := filepath.Join(dir, "r.csv"), filepath.Join(dir, "r.html")
	args := []string{"-sched=hooked,hot", "-o", table, "-html", page, benchDir + "queens.ir", benchDir + "sieve.ir", benchDir + "factor.ir"}
	var calls atomic.Int64
	counting := hooked(func() { calls.Add(1) })
	run(t.Context(), counting, args...)
	want := contents(t, table) + contents(t, page)
	require.NoError(t, os.Remove(table))

	ctx, interrupt := context.WithCancel(t.Context())
	calls.Store(0)
	status, _, _ := run(ctx, hooked(func() {
		if calls.Add(1) == 3 {
			interrupt()
		}
	}), args...)
	require.Equal(t, 130, status)
	require.NoFileExists(t, table)

	calls.Store(0)
	status, _, stderr := run(t.Context(), counting, append(args, "-resume")...)
	require.Zero(t, status, stderr)
	assert.EqualValues(t, 1, calls.Load())
	assert.Contains(t, stderr, "6 of 9 layouts")
	assert.Equal(t, want, contents(t, table)+contents(t, page))
	assert.NoFileExists(t, table+".journal")
}

func TestManifestHashesWhatWasMeasured(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("p.tig", []byte("printi(1)"), 0o666))
	status, _, stderr := run(t.Context(), hooked(func() { _ = os.WriteFile("p.tig", []byte("printi(2)"), 0o666) }), "-sched=hooked", "-o", "r.csv", "p.tig")
	require.Zero(t, status, stderr)
	require.Equal(t, "printi(2)", contents(t, "p.tig"))
	assert.Contains(t, contents(t, "r.csv.manifest.json"), fmt.Sprintf("%x", sha256.Sum256([]byte("printi(1)"))))
}

func TestAByteOrderMarkInAnInputIsWarnedOf(t *testing.T) {
	input := filepath.Join(t.TempDir(), "wide.in")
	require.NoError(t, os.WriteFile(input, []byte("\xff\xfe5\x00"), 0o666))
	for _, form := range []string{"-sched=hot", "profile"} {
		_, _, stderr := run(t.Context(), nil, form, "-train", input, "../../docs/examples/triangle.ir")
		assert.Equal(t, 1, strings.Count(stderr, "wide.in starts with the byte-order mark of UTF-16"), stderr)
	}
}

func allocatedBy(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	huge := filepath.Join(t.TempDir(), "huge.ir")
	require.NoError(t, os.WriteFile(huge, nil, 0o666))
	require.NoError(t, os.Truncate(huge, 1<<30+1))
	for _, args := range [][]string{{huge}, {"report", huge}, {"-train", huge, benchDir + "sieve.ir"}, {"-sched=file+path=" + huge, benchDir + "cfg/bzip2.jsonl"}} {
		assert.Less(t, allocatedBy(func() {
			_, _, stderr := run(t.Context(), nil, args...)
			assert.Contains(t, stderr, "larger than the limit")
		}), uint64(50<<20), args)
	}
}

func TestManyLocalsTakeLittleMemory(t *testing.T) {
	const funcs = "\xe7\x07" // 999
	body := "\x06\x01\xd0\x86\x03\x7e\x0b"
	module := "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00" + "\x03\xe9\x07" + funcs + strings.Repeat("\x00", 999) +
		"\x07\x0a\x01\x06_start\x00\x00" + "\x0a\xd3\x36" + funcs + strings.Repeat(body, 999)
	path := filepath.Join(t.TempDir(), "locals.wasm")
	require.NoError(t, os.WriteFile(path, []byte(module), 0o666))
	assert.Less(t, allocatedBy(func() { succeed(t, "-sched=hot", path) }), uint64(600<<20), "12 bytes a local, most of it garbage")
}

func TestAUsersSchedulerCannotHideABuiltInOne(t *testing.T) {
	own := sched.Source()
	own.Name = "fisher"
	status, stdout, stderr := run(t.Context(), []sched.Scheduler{own}, "-baseline=source", "-sched=fisher", "-format=csv", benchDir+"queens.ir")
	assert.NotZero(t, status, stdout)
	assert.Contains(t, stderr, "two schedulers are named fisher")
}

// The recipe is taken from the page, so that it cannot go stale.
func TestGNUParallelRecipe(t *testing.T) {
	if _, err := exec.LookPath("parallel"); testing.Short() || err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs GNU parallel")
	}
	dir := t.TempDir()
	bench, err := filepath.Abs(benchDir)
	require.NoError(t, err)
	require.NoError(t, os.Symlink(bench, filepath.Join(dir, "bench")))
	require.NoError(t, exec.Command("go", "build", "-o", dir, "../../cmd/experiment").Run())
	recipe := regexp.MustCompile(`(?m)^    mkdir -p parts\n    parallel .*\n.*\n`).FindString(contents(t, "../../docs/comparing.md"))
	shell := exec.CommandContext(t.Context(), "bash", "-ec", recipe+"experiment -sched=hot,exttsp -o whole.csv bench/*.ir")
	shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Equal(t, contents(t, filepath.Join(dir, "whole.csv")), contents(t, filepath.Join(dir, "all.csv")))
}
