package cli_test

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/clock"
)

// timedBuilds writes timings that the release made, after a change to each row's cells. A row is dropped unless change keeps it.
func timedBuilds(t *testing.T, change func(cell func(column string) *string) (keep bool)) string {
	text, err := os.ReadFile("testdata/timed.csv")
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	header := rows[0]
	rows = slices.DeleteFunc(rows[1:], func(row []string) bool {
		return !change(func(column string) *string { return &row[slices.Index(header, column)] })
	})
	slices.Reverse(rows)
	var out strings.Builder
	require.NoError(t, csv.NewWriter(&out).WriteAll(append([][]string{header}, rows...)))
	path := filepath.Join(t.TempDir(), "timed.csv")
	require.NoError(t, os.WriteFile(path, []byte(out.String()), 0o666))
	return path
}

func calibrated(t *testing.T, files ...string) string {
	return succeed(t, append([]string{"calibrate", "-o", filepath.Join(t.TempDir(), "p.toml")}, files...)...)
}

func TestCalibrationIgnoresRowOrderAndEarlierCosts(t *testing.T) {
	text, _ := cpu.Text("zen3")
	host, err := cpu.Parse("host.toml", strings.Replace(text, "pages = 2000", "pages = 1", 1))
	require.NoError(t, err)
	mixed := timedBuilds(t, func(cell func(string) *string) bool {
		if *cell("program") == "python" {
			*cell("cpu") = host.String()
		}
		return true
	})
	assert.Equal(t, calibrated(t, "testdata/timed.csv"), calibrated(t, mixed))
}

func TestEachTimingHasItsOwnClock(t *testing.T) {
	isOurs := func(name string) bool { return strings.HasPrefix(name, "frontend") || name == "locality" }
	first := timedBuilds(t, func(cell func(string) *string) bool { return !isOurs(*cell("sched")) })
	second := func(slowdown float64) string {
		return timedBuilds(t, func(cell func(string) *string) bool {
			seconds, _ := strconv.ParseFloat(*cell("seconds"), 64)
			*cell("seconds"), *cell("icache") = fmt.Sprint(seconds*slowdown), "16K:8:64"
			return isOurs(*cell("sched")) || *cell("sched") == "bolt"
		})
	}
	printed := calibrated(t, first, second(2))
	assert.Contains(t, printed, "36 timed builds of 4 programs")
	assert.Equal(t, printed, calibrated(t, first, second(3)))
}

func TestAProgramOnTwoInputsIsLeftOutAsOne(t *testing.T) {
	printed := calibrated(t, timedBuilds(t, func(cell func(string) *string) bool {
		*cell("program"), *cell("ref") = "perl", *cell("program")+".pl"
		return true
	}))
	assert.Contains(t, printed, "32 timed builds of 1 program,")
	assert.NotContains(t, printed, "fitted on the other programs")
}

func TestCalibrationSaysWhatItCannotUse(t *testing.T) {
	output := "-o=" + filepath.Join(t.TempDir(), "p.toml")
	status, stdout, stderr := run(t.Context(), nil, "calibrate", output, "-cpu=zen3", timedBuilds(t, func(cell func(string) *string) bool {
		if *cell("program") != "python" {
			*cell("cpu") = "skylake"
		}
		return true
	}))
	assert.Zero(t, status)
	assert.Contains(t, stderr, "24 timed builds are left out")
	assert.Contains(t, stdout, "8 timed builds of 1 program,")
	assert.NotContains(t, stdout, "fitted on the other programs")

	_, _, stderr = run(t.Context(), nil, "calibrate", output, timedBuilds(t, func(cell func(string) *string) bool {
		*cell("cycles") = ""
		return true
	}))
	assert.Contains(t, stderr, "has no cycles")
}

func TestAProcessorFileIsAnInput(t *testing.T) {
	folder := t.TempDir()
	mine, results := filepath.Join(folder, "mine.toml"), filepath.Join(folder, "r.csv")
	require.NoError(t, os.WriteFile(mine, []byte(succeed(t, "cpu", "zen3")), 0o666))
	for _, use := range []string{"-cpu=zen4," + mine, "-sched=frontend+cpu=" + mine} {
		status, _, stderr := run(t.Context(), nil, use, "-o", mine, benchDir+"sieve.ir")
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, "is both an input and the output")
	}
	succeed(t, "-sched=hot", "-cpu="+mine, "-o", results, benchDir+"sieve.ir")
	manifest, err := os.ReadFile(results + ".manifest.json")
	require.NoError(t, err)
	text, _ := os.ReadFile(mine)
	assert.Contains(t, string(manifest), fmt.Sprintf("%x", sha256.Sum256(text)))
}

func TestCalibratingTheHostNamesItsFile(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	timedHere := timedBuilds(t, func(cell func(string) *string) bool {
		*cell("processor") = clock.Processor()
		return true
	})
	status, _, stderr := run(t.Context(), nil, "calibrate", timedHere)
	require.Zero(t, status, stderr)
	path, err := cpu.HostPath()
	require.NoError(t, err)
	assert.FileExists(t, path)
	assert.Contains(t, stderr, "wrote "+path)
}

func TestADamagedHostFileIsNamed(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	path, err := cpu.HostPath()
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte("format =\n"), 0o666))
	out := filepath.Join(t.TempDir(), "out")
	for _, args := range [][]string{{"optimize", "-o", out, "--", "true"}, {"native", "-out", out, "-exe=true", "-train-args=a", "-ref-args=b"}} {
		status, _, stderr := run(t.Context(), nil, args...)
		assert.Equal(t, 1, status, args[0])
		assert.Contains(t, stderr, path+":1", args[0])
	}
}
