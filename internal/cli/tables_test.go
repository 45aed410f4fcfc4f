package cli_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const savedForTables = `program,sched,status,taken,instructions
d/a.ir,greedy,ok,2000000,10000000
d/a.ir,exttsp+funcs=c3,ok,1500000,6000000
d/b.ir,greedy,ok,3000000000,4000000000
d/b.ir,exttsp+funcs=c3,ok,900000000000,4000000000
`

func TestTablesAreReadyToPaste(t *testing.T) {
	inFolderWith(t, map[string]string{"r.csv": savedForTables})
	table := func(flags ...string) string {
		return succeed(t, append(flags, "-format=markdown", "r.csv")...)
	}
	assert.Contains(t, table("report", "-metrics=taken"), "| d/a.ir | 2.000M | **1.500M** |\n| d/b.ir | **3000.000M** | 900000.000M |\n")
	assert.Contains(t, table("report", "-metrics=taken", "-changes", "-label=exttsp+funcs=c3=C³ (k=1)", "-label=a=First"),
		"| program | greedy | C³ (k=1) |\n|---|--:|--:|\n| First | 2.000M | **-25.0%** |\n| d/b.ir | **3000.000M** | +29900.0% |\n")
	assert.Contains(t, table("report", "-metrics=taken_pki"), "| d/a.ir | **200** | 250 |\n")

	succeed(t, "report", "-metrics=taken_pki", "-label=greedy=Greedy", "-o=rates.csv", "r.csv")
	text, err := os.ReadFile("rates.csv")
	require.NoError(t, err)
	row := parseCSV(t, string(text))[0]
	assert.Equal(t, []string{"200", "greedy"}, []string{row["taken_pki"], row["sched"]})
	assert.Equal(t, table("report", "-metrics=taken_pki"), succeed(t, "report", "-metrics=taken_pki", "-format=markdown", "rates.csv"))

	for label, want := range map[string]string{"gredy=G": "NAME is one of greedy", "greedy=": "the text is empty", "a=d/b.ir": "would both be called"} {
		status, _, messages := run(t.Context(), nil, "report", "-label="+label, "r.csv")
		assert.NotZero(t, status)
		assert.Contains(t, messages, want)
	}
}

func TestLabelsReachFiguresWhoseBytesRepeat(t *testing.T) {
	inFolderWith(t, map[string]string{"r.csv": savedForTables})
	figure := func(ending string) string {
		succeed(t, "report", "-metrics=taken", "-label=exttsp+funcs=c3=Ours", "-label=b.ir=Second", "-figures=f", "-figure-format="+ending, "r.csv")
		data, err := os.ReadFile("f/bars-taken." + ending)
		require.NoError(t, err)
		return string(data)
	}
	assert.Regexp(t, "(?s)>Ours<.*>Second<|>Second<.*>Ours<", figure("svg"))
	first := figure("pdf")
	assert.Contains(t, first, "D:19700101")
	for range 8 {
		require.True(t, first == figure("pdf"))
	}
}

func TestNotesNameRealFiles(t *testing.T) {
	notes := succeed(t, "-sched=greedy", "-format=markdown", "-metrics=taken", benchDir+"nested.ir", benchDir+"sieve.ir")
	assert.Contains(t, notes, "inputs/nested.ref.in; and likewise of "+benchDir+"sieve.ir.")
}

func TestTablesShowTheKindsOfMissIfTheyWereCounted(t *testing.T) {
	study := []string{"-sched=hot", "../../bench/sieve.ir"}
	assert.NotContains(t, succeed(t, study...), "conflict_misses")
	assert.Regexp(t, `cycles +first_touch_misses +capacity_misses +conflict_misses +belady_misses\n`, succeed(t, append(study, "-miss-kinds")...))
}
