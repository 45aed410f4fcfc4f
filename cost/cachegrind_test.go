package cost_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
)

func TestCacheEqualsCachegrind(t *testing.T) {
	source, err := filepath.Abs("testdata/workload.c")
	require.NoError(t, err)
	dir := t.TempDir()
	run := func(args ...string) (string, error) {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		return string(output), err
	}
	_, err = exec.LookPath("valgrind")
	needTool(t, "valgrind", err)
	output, err := run("cc", "-O1", "-static", "-o", "workload", source)
	needTool(t, "a cc that links statically\n"+output, err)

	output, err = run("valgrind", "--tool=lackey", "--trace-mem=yes", "--log-file=trace", "./workload")
	require.NoError(t, err, output)
	trace := readFetches(t, filepath.Join(dir, "trace"))

	for _, g := range []cost.Geometry{{Size: 32 << 10, Ways: 8, Line: 64}, {Size: 4 << 10, Ways: 2, Line: 32}, {Size: 1 << 10, Ways: 1, Line: 64}} {
		report, err := run("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=counts",
			fmt.Sprintf("--I1=%d,%d,%d", g.Size, g.Ways, g.Line), "--D1=32768,8,64", "--LL=1048576,16,64", "./workload")
		require.NoError(t, err, report)
		cache, err := cost.NewCache(g)
		require.NoError(t, err)
		for _, f := range trace {
			cache.Fetch(f.addr, f.size)
		}
		assert.Equal(t, figure(t, report, `I\s+refs`), cache.Accesses, "cache %s", g)
		assert.Equal(t, figure(t, report, `I1\s+misses`), cache.Misses, "cache %s", g)
		t.Logf("cache %s: %d misses in %d accesses", g, cache.Misses, cache.Accesses)
	}
}

// needTool skips the test for a missing tool, but fails it in CI, where a skip would go unseen.
func needTool(t *testing.T, tool string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs %s: %v", tool, err)
	}
	require.NoError(t, err, "CI needs %s", tool)
}

type fetch struct {
	addr uint64
	size int
}

// readFetches reads the lines of a lackey trace that look like "I  00401530,2".
func readFetches(t *testing.T, path string) (fetches []fetch) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "I ") {
			var f fetch
			if _, err := fmt.Sscanf(line, "I %x,%d", &f.addr, &f.size); err != nil {
				t.Fatalf("%q: %v", line, err)
			}
			fetches = append(fetches, f)
		}
	}
	return fetches
}

func figure(t *testing.T, report, label string) int64 {
	match := regexp.MustCompile(label + `:\s+([\d,]+)`).FindStringSubmatch(report)
	require.NotNil(t, match, report)
	n, err := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
	require.NoError(t, err)
	return n
}
