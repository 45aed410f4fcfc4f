package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

func TestFailuresAndZerosShowInEveryFormat(t *testing.T) {
	c := compare(measured("half", "base", 10), measured("half", "new", 5), measured("zero", "base", 3), measured("zero", "new", 0),
		measured("bad", "base", 7), failed("bad", "new"), measured("absent", "base", 9))
	for _, format := range []struct {
		write writer
		cells []string
	}{
		{report.WriteTable, []string{`new failed: it trapped`, `new +0 +-100%`, `new +-50\.0% .* 2/0/0`}},
		{report.WriteMarkdown, []string{`\| bad \| 7 \| failed \|`, `\| zero \| 3 \| \*\*0\*\* \|`, `mean \| 0\.0% \| \*\*-50\.0%`}},
		{report.WriteLaTeX, []string{`bad & 7 & failed`, `zero & 3 & \\textbf\{0\}`, `& 2/0/0`}},
		{report.WriteJSON, []string{`"status": "it trapped"`, `"taken": 0,`, `"taken": null`, `"one_sided_zeros": 1`, `"without_pair": 2`}},
	} {
		text := written(t, format.write, c)
		for _, want := range append(format.cells, "new has no numbers for bad, absent", "0 on one side only: 1 for taken") {
			assert.Regexp(t, want, text)
		}
	}
	assert.Regexp(t, `zero,new,,ok,,,0,.*\nbad,base.*\nbad,new,,it trapped,,,,`, written(t, report.WriteCSV, c))
}

func TestATableGivesEachCauseOnceAndNoMeanOfNothing(t *testing.T) {
	other := failed("bad", "other")
	other.SetText(result.Status, "no layout")
	text := written(t, report.WriteTable, compare(failed("bad", "base"), other, failed("bad", "new")))
	assert.Regexp(t, `\nbad\n  base, new failed: it trapped\n  other failed: no layout\n$`, text)
}

func TestATableGivesSecondsThreeDigits(t *testing.T) {
	for seconds, want := range map[float64]string{0.26: "0.260", 1.26: "1.26", 9.999: "10.0", 12.34: "12.3"} {
		row := measured("p", "base", 1)
		row.SetReal(result.Seconds, seconds)
		c := report.Compare(result.Results{Columns: result.Builtin(), Rows: []result.Row{row}}, report.View{By: result.Sched, Metrics: []*result.Column{result.Seconds}})
		assert.Contains(t, written(t, report.WriteTable, c), " "+want+"\n")
	}
}

func TestMissingFunctionsAreNoted(t *testing.T) {
	function := func(program, sched, name string) result.Row {
		row := measured(program, sched, 1)
		row.SetText(result.Function, name)
		return row
	}
	c := compare(function("p", "base", "f"), function("p", "new", "f"), function("q", "base", "g"), function("r", "base", "h"), failed("r", "new"))
	assert.Equal(t, []string{"new has no numbers for q: g, r; the means leave that out."}, c.Omissions(&c.Sections[0], c.Metrics...))
}

func TestProgramsWithoutTheComparedSettingAreNoted(t *testing.T) {
	program := measured("p.ir", "base", 1)
	program.SetText(result.Saves, "caller")
	c := report.Compare(result.Results{Columns: result.Builtin(), Rows: []result.Row{program, measured("g.jsonl", "base", 1)}}, report.View{By: result.Saves})
	assert.Contains(t, c.Notes(), "Left out, since saves does not apply: g.jsonl.")
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	text := written(t, report.WriteMarkdown, compare(measured("a|b\\|`c`\n<i>&lt;", "*x*_y_", 1), measured("[l](u) $m$ ~~s~~", "*x*_y_", 2)))
	assert.Contains(t, text, `| program | \*x\*\_y\_ |`)
	assert.Contains(t, text, "| a\\|b\\\\\\|\\`c\\`�\\<i\\>\\&lt; | 1 |")
	assert.Contains(t, text, `| \[l\](u) \$m\$ \~\~s\~\~ | 2 |`)
}

func TestChosenMetricsAreEnoughForTheSameReport(t *testing.T) {
	used, unused := measured("p", "base", 12), measured("p", "base", 0)
	used.SetText(result.Function, "used")
	used.SetCount(result.Transfers, 20)
	used.SetCount(result.TakenBound, 8)
	unused.SetText(result.Function, "unused")
	unused.SetCount(result.Transfers, 0)
	unused.SetCount(result.TakenBound, 0)
	view := report.View{By: result.Sched, Metrics: []*result.Column{result.Gap}}
	c := report.Compare(result.Results{Columns: result.Builtin(), Rows: []result.Row{used, unused}, PerFunction: true}, view)
	read, err := merge(written(t, report.WriteCSV, c))
	require.NoError(t, err)
	text := written(t, report.WriteMarkdown, report.Compare(read, view))
	assert.Equal(t, written(t, report.WriteMarkdown, c), text)
	assert.Contains(t, text, "| geometric mean | +50.0% |")
	assert.NotContains(t, text, "against base", "a gap is against the bound")
}

func TestDefaultMetricsAreThoseThatTheRowsHave(t *testing.T) {
	read, err := merge("program,sched,status,calls\np,base,ok,3\n")
	require.NoError(t, err)
	assert.Equal(t, []*result.Column{result.Calls}, compare(read.Rows...).Metrics)
}
