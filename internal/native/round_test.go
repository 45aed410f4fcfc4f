package native_test

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/sched"
)

const (
	trainText = "the quick brown fox jumps over a lazy dog and then dozes in the breeze\n"
	refText   = "pack my box with five dozen liquor jugs! amazingly few quizzes provide jukeboxes\n"
)

// TestMain puts this test binary on PATH as the command, so that a change to the product outdates a cached result.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"experiment": func() { tracesched.Main(sched.Builtin()...) }})
}

func need(t *testing.T, version string) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the round needs x86-64 Linux")
	}
	for _, tool := range []string{"clang-" + version, "ld.lld-" + version, "llvm-objdump-" + version, "valgrind"} {
		if _, err := exec.LookPath(tool); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", tool)
			t.Skipf("%s is missing", tool)
		}
	}
}

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func mustRun(t *testing.T, stdin string, words ...string) (stdout, stderr string) {
	var out, messages strings.Builder
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &messages
	require.NoError(t, command.Run(), &messages)
	return out.String(), messages.String()
}

func readCSV(t *testing.T, path string) []map[string]string {
	records, err := csv.NewReader(strings.NewReader(read(t, path))).ReadAll()
	require.NoError(t, err)
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func number(t *testing.T, text string) uint64 {
	n, err := strconv.ParseUint(text, 0, 64)
	require.NoError(t, err)
	return n
}

// forEachCompiler runs a test on one program with each version of clang.
func forEachCompiler(t *testing.T, test func(t *testing.T, version, source string)) {
	if need(t, "19"); testing.Short() {
		t.Skip("builds programs")
	}
	t.Parallel()
	for version, source := range map[string]string{"19": "words.c", "22": "throws.cpp"} {
		t.Run(source, func(t *testing.T) {
			need(t, version)
			t.Parallel()
			test(t, version, filepath.Join("testdata", source))
		})
	}
}

func TestRound(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, version, source string) {
		out, ref := filepath.Join(t.TempDir(), "a round"), strings.Repeat(refText, 20)
		_, log := mustRun(t, "", "experiment", "native", "-clang=clang-"+version, "-out="+out, "-rivals=clang-exttsp", "-measure-train", "-rounds=2",
			"-sched=random,exttsp+dup=40,exttsp", "-train="+write(t, strings.Repeat(trainText, 20)), "-ref="+write(t, ref), "--", source, "-Wl,-z,now")
		rows := readCSV(t, filepath.Join(out, "counts.csv"))
		require.Len(t, rows, 2*5, log)
		for _, row := range rows {
			if strings.HasPrefix(row["layout"], "clang-") {
				assert.Empty(t, row["predicted_taken"], row)
			} else {
				assert.InEpsilon(t, number(t, row["taken"]), number(t, row["predicted_taken"]), 0.02, "%v\n%s", row, log)
			}
		}
		copied, plain := rows[len(rows)-3], rows[len(rows)-1]
		assert.Less(t, number(t, copied["taken"]), number(t, plain["taken"]))
		counted := countByCallgrind(t, version, filepath.Join(out, "program", "clang-pgo", "program"), ref)
		assert.InDelta(t, counted.taken(), number(t, rows[1]["taken"]), 10, "only the C runtime's jumps may be told apart differently")
		assert.Len(t, readCSV(t, filepath.Join(out, "times.csv")), 5+1)
	})
}

func countByCallgrind(t *testing.T, version, binary, input string) jumps {
	records := filepath.Join(t.TempDir(), "records")
	mustRun(t, input, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file="+records, binary)
	recorded, err := readRecording(read(t, records), binary)
	require.NoError(t, err)
	listing, _ := mustRun(t, "", "llvm-objdump-"+version, "-d", "--show-all-symbols", "--section=.text", binary)
	return readListing(listing).count(recorded)
}
