package cli_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplitStudyGivesTheTablesOfOneRun(t *testing.T) {
	axes := map[string][]string{
		"files":      {writeGraphs(t, fork("f", 1, 2)+fork("g", 0, 5))[0], benchDir + "queens.ir", "../../docs/examples/sum.tig missing.ir"},
		"schedulers": {"-sched=hot", "-sched=loop", "-sched=source,hot+split"},
		"caches":     {"-icache=512:1:16", "-icache=1K:2:32", "-icache=4K:4:64"},
	}
	// The missing file fails its rows, which must merge like the others.
	output := func(words ...string) string {
		status, stdout, stderr := run(t.Context(), nil, strings.Fields(strings.Join(words, " "))...)
		assert.LessOrEqual(t, status, 1, stderr)
		return stdout
	}
	for _, rows := range []string{"", "-per-function"} {
		whole := map[string]string{}
		for _, format := range []string{"table", "markdown", "latex", "csv"} {
			whole[format] = output(slices.Concat(axes["files"], axes["schedulers"], axes["caches"], []string{rows, "-format=" + format})...)
			assert.Contains(t, whole[format], "missing.ir")
		}
		for split, parts := range axes {
			t.Run(split+rows, func(t *testing.T) {
				dir, common := t.TempDir(), rows
				for axis, values := range axes {
					if axis != split {
						common += " " + strings.Join(values, " ")
					}
				}
				for i, part := range parts {
					run(t.Context(), nil, append(strings.Fields(common+" "+part), "-o", filepath.Join(dir, fmt.Sprint(i, ".csv")))...)
				}
				for format, want := range whole {
					status, got, _ := run(t.Context(), nil, "report", filepath.Join(dir, "*.csv"), "-format="+format)
					assert.Equal(t, 1, status)
					if format == "csv" && split != "files" { // the same rows, part by part
						want, got = sortedLines(want), sortedLines(got)
					}
					assert.Equal(t, want, got, format)
				}
			})
		}
	}
}

func sortedLines(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
