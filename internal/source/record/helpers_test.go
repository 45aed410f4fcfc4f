package record_test

import (
	"encoding/csv"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/sched"
)

const addressMap = "-ffunction-sections -funique-internal-linkage-names -fbasic-block-address-map -mllvm -pgo-analysis-map=func-entry-count,bb-freq,br-prob"

var testdata, _ = filepath.Abs("testdata")

var originalEnv = os.Environ()

// actAsCommand is the variable that makes the test binary the experiment command.
const actAsCommand = "TRACESCHED_ACT_AS_COMMAND"

// TestMain gives the tests a cache of their own, so that they build the tool.
func TestMain(m *testing.M) {
	if os.Getenv(actAsCommand) != "" {
		tracesched.Main(sched.Builtin()...)
	}
	cache, err := os.MkdirTemp("", "cache")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("XDG_CACHE_HOME", cache)
	m.Run()
}

// enter moves to an empty folder. Without a tool it skips the test, but fails it in CI, where a skip would go unseen.
func enter(t *testing.T, tools ...string) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on x86-64")
	}
	for _, tool := range append(tools, "valgrind", "gcc") {
		if _, err := exec.LookPath(tool); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", tool)
			t.Skipf("%s is missing", tool)
		}
	}
	t.Chdir(t.TempDir())
}

func compile(t *testing.T, command, source, output string) {
	t.Helper()
	words := append(strings.Fields(command), "-O2", filepath.Join(testdata, source), "-o", output)
	messages, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	require.NoError(t, err, "%s", messages)
}

func run(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, messages strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &messages}
	status = app.Run(t.Context(), args)
	return status, out.String(), messages.String()
}

func succeed(t *testing.T, args string) (stdout, stderr string) {
	t.Helper()
	status, stdout, stderr := run(t, "", strings.Fields(args)...)
	require.Zero(t, status, stderr)
	return stdout, stderr
}

// A row is one of a CSV, by column.
type row map[string]string

func compare(t *testing.T, args string) []row {
	t.Helper()
	stdout, _ := succeed(t, "-format=csv "+args)
	return parseRows(t, stdout)
}

func parseRows(t *testing.T, text string) (rows []row) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(lines), 1)
	for _, line := range lines[1:] {
		r := row{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		rows = append(rows, r)
	}
	return rows
}

func (r row) number(t *testing.T, column string) int64 {
	t.Helper()
	n, err := strconv.ParseInt(r[column], 10, 64)
	require.NoError(t, err, column)
	return n
}

func header(t *testing.T, path string) *recording.Recording {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	r, err := recording.Read(path, file)
	require.NoError(t, err)
	return r
}

// checkSource holds source to the recording's own total, and to the same numbers
// under any training. It returns the functions, as trained on the run itself.
func checkSource(t *testing.T, train, ref string) map[string]row {
	t.Helper()
	_, total := header(t, ref).Totals()
	rows := compare(t, "-crashed -sched=source -baseline=source -icache=4K:2:64 -train-on=train,ref -train="+train+" "+ref)
	require.Len(t, rows, 2)
	for _, r := range rows {
		require.Equal(t, total, r.number(t, "instructions"), "trained on %s", r["train"])
	}
	for _, column := range []string{"taken", "jumps", "mispredicts", "calls", "icache_misses", "cycles"} {
		require.Equal(t, rows[0].number(t, column), rows[1].number(t, column), column)
	}
	functions := map[string]row{}
	for _, r := range compare(t, "-crashed -sched=source -baseline=source -per-function "+ref) {
		functions[r["function"]] = r
	}
	return functions
}
