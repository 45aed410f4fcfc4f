package main

import (
	"encoding/csv"
	"io"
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

	_ "github.com/tracesched/tracesched" // so that a change to the command runs these tests again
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

func mustRun(t *testing.T, command ...string) string {
	printed, err := output(exec.CommandContext(t.Context(), command[0], command[1:]...))
	require.NoError(t, err)
	return printed
}

func mustParse(t *testing.T, args ...string) options {
	o, err := parseOptions(args, io.Discard)
	require.NoError(t, err)
	return o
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
	need(t, "19")
	experiment := filepath.Join(t.TempDir(), "experiment")
	mustRun(t, "go", "build", "-o", experiment, "../../cmd/experiment")
	for _, version := range []string{"19", "22"} {
		for source, prints := range map[string]string{"words.c": "shout after", "throws.cpp": "rethrown 40, errors 40, shouts 80\n"} {
			t.Run(source+"/clang-"+version, func(t *testing.T) {
				need(t, version)
				t.Parallel()
				checkRound(t, version, prints, mustParse(t, "-clang=clang-"+version, "-experiment="+experiment,
					"-out="+filepath.Join(t.TempDir(), "a round"), "-rounds=2", "-estimated=random", "-sched=exttsp+split+funcs=cdsort",
					"-train="+write(t, strings.Repeat(trainText, 20)), "-ref="+write(t, strings.Repeat(refText, 20)),
					"--", filepath.Join("testdata", source)))
			})
		}
	}
}

func checkRound(t *testing.T, version, prints string, o options) {
	var log strings.Builder
	require.NoError(t, run(t.Context(), o, io.Discard, &log))
	p, err := ownProgram(o)
	require.NoError(t, err)
	layouts, err := chooseLayouts(o)
	require.NoError(t, err)

	plain := filepath.Join(t.TempDir(), "plain")
	require.NoError(t, p.compile(t.Context(), plain, nil))
	want, err := p.ref.execute(t.Context(), nil, plain)
	require.NoError(t, err)
	require.Contains(t, want, prints)

	original := readBack(t, version, p.binary(clangPGO))
	for _, l := range layouts {
		got, err := p.ref.execute(t.Context(), nil, p.binary(l))
		require.NoError(t, err)
		assert.Equal(t, want, got, l)
		if !l.ours {
			continue
		}
		asked, rebuilt := askedOrders(t, read(t, p.file(l, "blocks.txt"))), readBack(t, version, p.binary(l))
		moved, split := 0, 0
		for name, order := range asked {
			require.NotEmpty(t, rebuilt[name], name)
			assert.Equal(t, order, rebuilt[name][0], "%s: %s", l, name)
			assert.ElementsMatch(t, original[name][0], slices.Concat(rebuilt[name]...), "%s: %s", l, name)
			if !slices.Equal(order, original[name][0]) {
				moved++
			}
			split += len(rebuilt[name]) - 1
		}
		assert.NotZero(t, moved, "%s asks for clang's own order, so it shows nothing", l)
		assert.Equal(t, strings.Contains(l.name, "+split"), split > 0, l)

		symbols := strings.Fields(read(t, p.file(l, "symbols.txt")))
		linked := strings.Fields(mustRun(t, "llvm-nm-"+version, "--numeric-sort", "--format=just-symbols", p.binary(l)))
		require.Contains(t, symbols, "main")
		assert.Equal(t, symbols, slices.DeleteFunc(linked, func(s string) bool { return !slices.Contains(symbols, s) }), l)
	}

	rows := readCSV(t, filepath.Join(o.out, "counts.csv"))
	require.Len(t, rows, 2*len(layouts))
	const startup = 10 // at most, in the C runtime, which has no map
	for _, row := range rows {
		taken, predicted := number(t, row["taken"]), number(t, row["predicted_taken"])
		if strings.Contains(row["layout"], "+split") && strings.Contains(log.String(), "landing pads") {
			assert.InEpsilon(t, taken, predicted, 0.04, row) // the pads that export moved must jump back
		} else {
			assert.InDelta(t, taken, predicted, startup, row)
		}
		assert.NotZero(t, number(t, row["icache_misses"]))
	}
	assert.Len(t, readCSV(t, filepath.Join(o.out, "times.csv")), len(layouts)+1)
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
	for _, m := range mapField.FindAllStringSubmatch(mustRun(t, "llvm-readobj-"+version, "--bb-addr-map", binary), -1) {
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
