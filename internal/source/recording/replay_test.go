package recording_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

const ref = "testdata/tiny.rec"

func run(t *testing.T, args ...string) (status int, output string) {
	var all strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdout: &all, Stderr: &all}
	status = app.Run(t.Context(), args)
	return status, all.String()
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, output := run(t, args...)
	require.Zero(t, status, output)
	return output
}

// column returns a column of a comparison, whose cells have no commas.
func column(t *testing.T, name string, args ...string) (cells []string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(succeed(t, append(args, "-format=csv")...)), "\n")
	for i, heading := range strings.Split(lines[0], ",") {
		for _, line := range lines[1:] {
			if heading == name {
				cells = append(cells, strings.Split(line, ",")[i])
			}
		}
	}
	return cells
}

// The instructions and misses are cachegrind's. The rest follow from tiny.s, with its 40 rounds.
func TestNumbersOfTheCommittedRecording(t *testing.T) {
	source := func(name, cache string) []string {
		return column(t, name, "-sched=source", "-baseline=source", "-train-on=train,ref", "-icache="+cache, ref)
	}
	for name, want := range map[string]string{
		"instructions":  "1350",
		"icache_misses": "182",
		"calls":         "80",
		"indirect":      "40",  // choose's; again's are tail calls
		"jumps":         "20",  // .Ljump, in two cases of four
		"cond_taken":    "114", // 35 past the rep, 39 back, and 40 in again
	} {
		assert.Equal(t, []string{want, want}, source(name, "128:1:32"), name)
	}
	assert.Equal(t, []string{"38", "38"}, source("icache_misses", "256:2:32"))
	assert.Equal(t, []string{"320", "0"}, source("unmoved_instructions", "256:2:32"), "training never calls again")
	assert.Equal(t, []string{"testdata/inputs/tiny.train.rec", ref}, source("train", "256:2:32"))
}

func TestOrdersWithInlinedCallsComeBackOrAreRefused(t *testing.T) {
	for _, passes := range []string{"+inline=100+promote", "+inline=100+promote+dup=100"} {
		args, orders := []string{"-train-on=ref", "-baseline=hot", "-per-function", ref}, filepath.Join(t.TempDir(), "orders.csv")
		made := append([]string{"-sched=hot" + passes}, args...)
		require.NoError(t, os.WriteFile(orders, []byte(succeed(t, append(made, "-format=csv")...)), 0o666))
		file := "-sched=file+path=" + orders + "+sched=hot" + strings.ReplaceAll(passes, "+", " ")

		status, said := run(t, append(args, file)...)
		assert.Equal(t, 1, status)
		assert.Contains(t, said, "a CSV does not hold inlined or promoted calls")
		for _, name := range []string{"order", "taken", "instructions", "copied_bytes"} {
			assert.Equal(t, column(t, name, made...), column(t, name, append(args, file+"+inline=100+promote")...), name)
		}
	}
}

func TestEveryOutputWorksOnARecording(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.html")
	table := succeed(t, "-sched=all", "-html="+page, ref)
	assert.Contains(t, table, "exttsp")
	html, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Contains(t, string(html), "tiny.rec")

	assert.Regexp(t, `"name":"choose","blocks":\[\{"size":7,"count":40`, succeed(t, "profile", ref))
	assert.Regexp(t, `(?s)digraph.*choose`, succeed(t, "dump", "-format=dot", "-sched=hot", ref))
	assert.Contains(t, succeed(t, "dump", "-format=dot", "-sched=hot+inline=100", "-train-on=ref", "-function=_start", ref), `label="again:0+0: 11 bytes`)
	sweep := column(t, "status", "-sched=locality,hot+align=0,32", "-baseline=source", "-icache=128:1:32,256:2:32", ref)
	assert.Equal(t, strings.Fields(strings.Repeat("ok ", 8)), sweep)

	status, said := run(t, "-objects=libc*", ref)
	assert.Equal(t, 1, status)
	assert.Contains(t, said, `matches none of ["tiny"]`)
}

func TestADamagedTrainingRunIsNamed(t *testing.T) {
	cut := filepath.Join(t.TempDir(), "cut.rec")
	require.NoError(t, os.WriteFile(cut, tiny(t)[:500], 0o666))
	status, said := run(t, "-train="+cut, ref)
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "cut.rec: the recording is cut short")
}
