package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func script(t *testing.T, interpreter, text string) string {
	if _, err := exec.LookPath(interpreter); err != nil || runtime.GOOS == "windows" {
		require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", interpreter)
		t.Skipf("%s is missing", interpreter)
	}
	path := filepath.Join(t.TempDir(), "mine")
	require.NoError(t, os.WriteFile(path, []byte("#!/usr/bin/env "+interpreter+"\n"+text), 0o755))
	return "-sched=command+run=" + path
}

func TestThePythonExampleLaysOutProgramsAndGraphs(t *testing.T) {
	example, err := os.ReadFile("../../sched/example/mine.py")
	require.NoError(t, err)
	rows := compare(t, script(t, "python3", string(example)), benchDir+"lisp.ir", benchDir+"cfg/bzip2.jsonl")
	require.Len(t, rows, 4)
	assert.Less(t, rows[1].number(t, "taken"), 0.8*rows[0].number(t, "taken"))
	assert.Less(t, rows[3].number(t, "taken"), 0.8*rows[2].number(t, "taken"))
}

// The script works out first touches from the timeline, so each side checks the other.
func TestACommandCanDoWhatFirstTouchDoes(t *testing.T) {
	rows := compare(t, "-baseline=source+funcs=first-touch", benchDir+"lisp.ir", script(t, "python3", `
import json, sys
header, *lines = map(json.loads, sys.stdin)
functions, steps, stretches = lines[:header["functions"]], lines[header["functions"]], lines[header["functions"] + 1:]
assert len(stretches) == header["stretches"] > 0 and header["cache"] == [1024, 2, 32]
for f in dict.fromkeys([steps[s][0] for stretch in stretches for s in stretch] + list(range(len(functions)))):
    print(json.dumps({"function": functions[f]["name"], "blocks": list(range(len(functions[f]["blocks"])))}))
`))
	assert.Equal(t, rows[0]["icache_misses"], rows[1]["icache_misses"])
	assert.NotEqual(t, rows[0]["icache_misses"], compare(t, "-baseline=source", "-sched=source", benchDir+"lisp.ir")[0]["icache_misses"])
}

func twoBlocks(t *testing.T) string {
	graph := filepath.Join(t.TempDir(), "f.jsonl")
	require.NoError(t, os.WriteFile(graph, []byte(`{"name":"f","blocks":[{"size":1,"count":1},{"size":1,"count":1}],"edges":[[0,1,1]]}`), 0o644))
	return graph
}

func TestACommandMayLeaveAChildBehind(t *testing.T) {
	// The child holds the answer's pipe for as long as the script's file is there, which is until this test ends.
	rows := compare(t, twoBlocks(t), script(t, "sh", `
while [ -e "$0" ]; do sleep 1; done 2>/dev/null &
echo '{"function":"f","blocks":[0,1]}'`))
	assert.Equal(t, "ok", rows[1]["status"])
}

func TestAWrongAnswerOfACommandFailsItsRow(t *testing.T) {
	graph := twoBlocks(t)
	for text, want := range map[string]string{
		`exit 3`:                                "mine: exit status 3",
		`true`:                                  "printed no layout",
		`echo oops`:                             `line 1 of its answer: want {"function": NAME`,
		`echo '{"function":"f","block":[0,1]}'`: "line 1 of its answer: want",
		`echo; echo '{"function":"g","blocks":[0]}'`:       `line 2 of its answer: there is no function "g"`,
		`echo '{"function":"f","blocks":[0]}'`:             "function f: block 1 is not placed",
		`echo '{"function":"f","blocks":[0,1],"align":3}'`: "alignment 3 is not a power of two",
		`yes '{"function":"f","blocks":[0]}'`:              "function f: block 0 is placed twice",
	} {
		status, _, stderr := run(t.Context(), nil, script(t, "sh", text), graph)
		assert.Equal(t, 1, status)
		assert.Contains(t, stderr, want)
	}
	_, _, stderr := run(t.Context(), nil, "-sched=command+run=sh", graph)
	assert.Contains(t, stderr, "/sh: no such file")
	_, _, stderr = run(t.Context(), nil, "-sched=hot+funcs=bp", graph)
	assert.Contains(t, stderr, "+funcs=bp needs the order of a run")
}

func TestPagesTouchedAreTheMissesOfACacheOfPages(t *testing.T) {
	for _, row := range compare(t, "-sched=random,hot+align=4096,hot+split+dup=5", "-icache=4M:1:4096", benchDir+"lisp.ir") {
		assert.Equal(t, row["icache_misses"], row["pages_touched"], row["sched"])
		assert.Greater(t, row.number(t, "pages_touched"), 1.0)
	}
}

func TestInferredRowsMergeWithOthers(t *testing.T) {
	exact, sampled := filepath.Join(t.TempDir(), "exact.csv"), filepath.Join(t.TempDir(), "sampled.csv")
	succeed(t, "-sched=hot", "-o", exact, benchDir+"factor.ir")
	succeed(t, "-sched=hot", "-sample=100", "-o", sampled, benchDir+"factor.ir")
	merged := succeed(t, "report", "-format=csv", exact, sampled)
	for _, row := range parseCSV(t, merged) {
		assert.Equal(t, "flow", row["infer"])
	}
}

func TestTimingsTellInferencesApart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "times.csv")
	succeed(t, "-sched=hot", "-sample=100", "-infer=flow,none", "-time="+path, benchDir+"factor.ir")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	rows := parseCSV(t, string(text))
	assert.Equal(t, []string{"flow", "none"}, []string{rows[0]["infer"], rows[len(rows)-1]["infer"]})
}
