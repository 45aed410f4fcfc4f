package cli_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fork is a function that branches to two returns. Source takes the branch
// far times, and hot the lesser of near and far.
func fork(name string, near, far int) string {
	return fmt.Sprintf(`{"name":%q,"blocks":[{"size":4,"count":%d},{"size":4,"count":%d},{"size":4,"count":%d}],"edges":[[0,1,%[3]d],[0,2,%[4]d]]}`+"\n",
		name, near+far, near, far)
}

func writeGraphs(t *testing.T, texts ...string) (paths []string) {
	dir := t.TempDir()
	for i, text := range texts {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i, ".jsonl")))
		require.NoError(t, os.WriteFile(paths[i], []byte(text), 0o666))
	}
	return paths
}

func assertTakenMean(t *testing.T, want float64, table string) {
	t.Helper()
	cells := strings.Fields(table)
	assert.Equal(t, fmt.Sprintf("%+.1f%%", 100*(want-1)), cells[len(cells)-2], table)
}

func TestMeansWithZerosAndFailures(t *testing.T) {
	halved, eighth, bothZero, oneZero := fork("f", 10, 20), fork("f", 10, 80), fork("f", 9, 0), fork("f", 0, 9)
	files := writeGraphs(t, halved, eighth, bothZero, oneZero, "broken")
	status, table, _ := run(t.Context(), nil, append(files, "-baseline=source", "-sched=hot")...)
	assert.Equal(t, 1, status)
	assertTakenMean(t, math.Cbrt(1.0/2*1/8*1), table)
	assert.Regexp(t, `0 on one side only: .*1 for taken`, table)
	assert.Contains(t, table, "source, hot have no numbers for")
}

func TestUnusedFunctionsDoNotDiluteTheMeans(t *testing.T) {
	files := writeGraphs(t, fork("f", 10, 20)+fork("g", 10, 80)+fork("unused", 0, 0))
	table := succeed(t, files[0], "-baseline=source", "-sched=hot", "-per-function")
	assertTakenMean(t, math.Sqrt(1.0/2*1/8), table)
	assert.Contains(t, table, "crossed no edge: 1 ")
}
