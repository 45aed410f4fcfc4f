package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFlagGivenTwiceLosesNoValue(t *testing.T) {
	program := benchDir + "queens.ir"
	for command, want := range map[string]string{
		"-baseline=hot FILE -baseline=loop":                    `-baseline takes one value, and is given both "hot" and "loop"`,
		"-suite -suite=false":                                  "-suite takes one value",
		"-format=csv -format=json FILE":                        "-format takes one value",
		"-args=a -args=b FILE":                                 "-args takes one value",
		"-env A=1 -env A=2 FILE":                               "the variable A is given two values",
		"-sched=hot -label=hot=A -label=hot=B FILE":            "hot is called A already",
		"run -ref=a -ref=b FILE":                               "-ref takes one value",
		"dump -sched=hot -sched=loop FILE":                     "-sched takes one value",
		"profile -seed=1 -seed=2 FILE":                         "only a comparison takes several values",
		"export -padding=a -padding=b FILE":                    "-padding takes one value",
		"record -exe=a -exe=b":                                 "-exe takes one value",
		"native -out=a -out=b":                                 "-out takes one value",
		"native -train=a -train=b -train-args=c -train-args=d": "name a folder with -out",
		"calibrate -cpu=a -cpu=b":                              "-cpu takes one value",
		"report -by=seed -by=sample":                           "-by takes one value",
	} {
		status, _, stderr := run(t.Context(), nil, strings.Fields(strings.ReplaceAll(command, "FILE", program))...)
		assert.Equal(t, 2, status, command)
		assert.Contains(t, stderr, want, command)
	}
	assert.Equal(t,
		compare(t, "-sched=hot,loop", "-seed=1,2", "-metrics=taken,jumps", "-env=A=1", program),
		compare(t, "-sched=hot", "-sched=loop", "-seed=1", "-seed=2", "-metrics=taken", "-metrics=jumps", "-env=A=1", "-env=A=1", "-format=csv", program))
}

func TestATrainingRecordingIsNeverIgnored(t *testing.T) {
	status, _, stderr := run(t.Context(), nil, "-train=t.rec", benchDir+"queens.ir")
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "trains only another recording")
}

func TestVariablesAreKnownOnlyByAHash(t *testing.T) {
	inFolderWith(t, map[string]string{"p.ir": appender, "data/x": "given"})
	args := []string{"-sched=hot", "-env", "A=hunter2", "--env=B=hunter2", "-dir=data", "-o=r.csv", "-html=r.html", "p.ir"}
	_, _, stderr := run(t.Context(), nil, append(args, "missing.ir")...) // a failure leaves the journal
	for _, name := range []string{"r.csv", "r.html", "r.csv.manifest.json", "r.csv.journal"} {
		text := contents(t, name)
		assert.Zero(t, strings.Count(text+stderr, "hunter2"), name)
		assert.Positive(t, strings.Count(text, "A=sha256:f52fbd32b2b3b86f"), name) // printf hunter2 | sha256sum
	}
	_, _, stderr = run(t.Context(), nil, append(args, "-env=A=hunter3")...)
	assert.Contains(t, stderr, "two values")
	assert.NotContains(t, stderr, "hunter")
}
