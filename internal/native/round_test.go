package native_test

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	trainText = "the quick brown fox jumps over a lazy dog and then dozes in the breeze\n"
	refText   = "pack my box with five dozen liquor jugs! amazingly few quizzes provide jukeboxes\n"
)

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

func TestRound(t *testing.T) {
	if need(t, "19"); testing.Short() {
		t.Skip("builds programs")
	}
	experiment := filepath.Join(t.TempDir(), "experiment")
	mustRun(t, "", "go", "build", "-o", experiment, "../../cmd/experiment")
	for _, test := range []struct{ version, source string }{{"19", "words.c"}, {"22", "throws.cpp"}} {
		t.Run(test.source, func(t *testing.T) {
			need(t, test.version)
			t.Parallel()
			out, ref := filepath.Join(t.TempDir(), "a round"), strings.Repeat(refText, 20)
			_, log := mustRun(t, "", experiment, "native", "-clang=clang-"+test.version, "-out="+out, "-rivals=clang-exttsp", "-measure-train", "-prebuilt",
				"-rounds=2", "-estimated=random", "-sched=exttsp+split+funcs=cdsort", "-train="+write(t, strings.Repeat(trainText, 20)), "-ref="+write(t, ref),
				"--", filepath.Join("testdata", test.source))
			for _, folder := range []string{"random.estimated", "exttsp+split+funcs=cdsort.exact"} {
				checkOrder(t, test.version, filepath.Join(out, "program"), folder)
			}
			rows := readCSV(t, filepath.Join(out, "counts.csv"))
			require.Len(t, rows, 2*4)
			for _, row := range rows {
				if strings.HasPrefix(row["layout"], "clang-") {
					assert.Empty(t, row["predicted_taken"], row)
				} else {
					assert.InEpsilon(t, number(t, row["taken"]), number(t, row["predicted_taken"]), 0.02, "%v\n%s", row, log)
				}
				assert.Equal(t, row["input"] == "train" && row["counts"] == "estimated", row["estimated_taken"] != "", row)
			}
			last := rows[len(rows)-1]
			counted := countByCallgrind(t, test.version, filepath.Join(out, "program", "exttsp+split+funcs=cdsort.exact", "program"), ref)
			assert.InDelta(t, counted.taken(), number(t, last["taken"]), 10, "only the C runtime's jumps may be told apart differently")
			assert.Len(t, readCSV(t, filepath.Join(out, "times.csv")), 5)
		})
	}
}

func countByCallgrind(t *testing.T, version, binary, input string) jumps {
	records := filepath.Join(t.TempDir(), "records")
	mustRun(t, input, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file="+records, binary)
	recorded, err := readRecording(read(t, records), binary)
	require.NoError(t, err)
	listing, _ := mustRun(t, "", "llvm-objdump-"+version, "-d", "--show-all-symbols", "--section=.text", binary)
	return readListing(listing).count(recorded)
}

// checkOrder holds a build to its lists, apart from the round's own check.
func checkOrder(t *testing.T, version, round, folder string) {
	binary := filepath.Join(round, folder, "program")
	original, rebuilt := readBack(t, version, filepath.Join(round, "clang-pgo", "program")), readBack(t, version, binary)
	moved := 0
	for name, order := range askedOrders(t, read(t, filepath.Join(round, folder, "blocks.txt"))) {
		require.NotEmpty(t, rebuilt[name], name)
		assert.Equal(t, order, slices.Concat(rebuilt[name]...), "%s: %s", folder, name)
		if assert.ElementsMatch(t, original[name][0], order, name); !slices.Equal(order, original[name][0]) {
			moved++
		}
	}
	assert.NotZero(t, moved, "%s asks for clang's own order, so it shows nothing", folder)

	isPadding := func(symbol string) bool { return strings.HasPrefix(symbol, "tracesched.padding") }
	symbols := slices.DeleteFunc(strings.Fields(read(t, filepath.Join(round, folder, "symbols.txt"))), isPadding)
	linked, _ := mustRun(t, "", "llvm-nm-"+version, "--numeric-sort", "--format=just-symbols", binary)
	require.Contains(t, symbols, "main")
	assert.Equal(t, symbols, slices.DeleteFunc(strings.Fields(linked), func(s string) bool { return !slices.Contains(symbols, s) }), folder)
}

// askedOrders has the ids that clang's list gives for each function.
func askedOrders(t *testing.T, list string) map[string][]string {
	orders := map[string][]string{}
	var name string
	for line := range strings.Lines(list) {
		if rest, ok := strings.CutPrefix(line, "f "); ok {
			name = strings.TrimSpace(rest)
		} else if rest, ok := strings.CutPrefix(line, "c "); ok {
			orders[name] = append(orders[name], strings.Fields(rest)...)
		}
	}
	require.Contains(t, orders, "main")
	return orders
}

var mapField = regexp.MustCompile(`(?m)^ *(Name|Base Address|ID|Offset): (\S+)$`)

// readBack has, for each part of each function, the blocks' ids by address. It reads llvm-readobj's plain text, and
// uses nothing of profile/llvm.
func readBack(t *testing.T, version, binary string) map[string][][]string {
	parts := map[string][][]string{}
	var name, id string
	var last uint64
	text, _ := mustRun(t, "", "llvm-readobj-"+version, "--bb-addr-map", binary)
	for _, m := range mapField.FindAllStringSubmatch(text, -1) {
		switch m[1] {
		case "Name":
			name = m[2]
		case "Base Address":
			parts[name], last = append(parts[name], nil), 0
		case "ID":
			id = m[2]
		case "Offset":
			require.GreaterOrEqual(t, number(t, m[2]), last)
			last = number(t, m[2])
			part := &parts[name][len(parts[name])-1]
			*part = append(*part, id)
		}
	}
	return parts
}

func TestCopiesReachTheBinary(t *testing.T) {
	if need(t, "19"); testing.Short() {
		t.Skip("builds programs")
	}
	for version, source := range map[string]string{"19": "words.c", "22": "throws.cpp"} {
		t.Run(source, func(t *testing.T) {
			need(t, version)
			t.Parallel()
			out := t.TempDir()
			mustRun(t, "", "go", "run", "../../cmd/experiment", "native", "-clang=clang-"+version, "-out="+out, "-rounds=0", "-rivals=", "-sched=exttsp,exttsp+dup=40",
				"-train="+write(t, strings.Repeat(trainText, 20)), "-ref="+write(t, strings.Repeat(refText, 20)), "--", filepath.Join("testdata", source))
			assert.Regexp(t, `(?s)\np \d+ \d+.*\nc.* \d+\.1`, read(t, filepath.Join(out, "program", "exttsp+dup=40.exact", "blocks.txt")))
			rows := readCSV(t, filepath.Join(out, "counts.csv"))
			plain, copied := rows[1], rows[2]
			assert.InDelta(t, number(t, copied["predicted_taken"]), number(t, copied["taken"]), 10, "only the C runtime's jumps may differ")
			assert.Less(t, number(t, copied["taken"]), number(t, plain["taken"]))
		})
	}
}
