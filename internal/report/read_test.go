package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tracesched/tracesched/internal/report"
)

func TestCSVRoundTrip(t *testing.T) {
	var rows []report.Row
	for _, name := range awkwardNames {
		row := measured(name, "base", 1<<63-1)
		row[report.Function], row[report.Order], row[report.Ref] = name, "0 2 1", name
		row.SetFloat(report.ExtTSP, 1e-7/3)
		rows = append(rows, row, failed(name, "new"))
	}
	saved, err := merge(written(t, report.WriteCSV, compare(rows...)))
	require.NoError(t, err)
	assert.Equal(t, report.Results{Rows: rows, PerFunction: true}, saved)
}

const (
	header = "program,sched,icache,status,cond_taken,exttsp,leaf_frames,ref\n"
	line   = "p,hot,512:2:32,ok,1200000,2.5,false,in\n"
)

func TestSpreadsheetForms(t *testing.T) {
	want, err := merge(header + line)
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(header+line, ",", "\t"))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(header+line, "\n", "\r\n"),
		"UTF-16":       wide,
		"title":        "My \"study\n\n" + header + ",,,,,,,\n" + line,
		"appended":     header + line + header + line,
		"English":      header + `p,hot,512:02:32,OK,"1,200,000.00",2.50,FALSE,in`,
		"German":       "sep=;\n" + strings.ReplaceAll(header, ",", ";") + "p;hot;512:2:32;ok;1.200.000;2,5;FALSE;in",
		"R":            `"",calls,` + header + `"1",NA,"p","hot","512:2:32","ok",1.2e+06,2.5,FALSE,"in"`,
		"rearranged":   "Ref,Leaf-Frames,ExtTSP,Cond Taken,Status,ICache,Sched,Program,note\nin,false,2.5,1200000,ok,512:2:32,hot,p,good",
	} {
		got, err := merge(text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestBadRowsAndConflicts(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(header+line, from, to, 1) }
	for second, want := range map[string]string{
		changed("1200000", "1200001"):           `2.csv:2: this row conflicts with 1.csv:2: for p under hot and the same settings, cond_taken is "1200001" here and "1200000" there`,
		header + "p,hot,512:2:32,trap,,,false,": `status is "trap" here and "ok" there`,
		changed(",in\n", ",\n"):                 `ref is "" here and "in" there`,
		changed("512:2:32", ""):                 "of this row and 1.csv:2, both for p, only one gives icache",
		changed("1200000", "1.2E+06"):           "may have rounded it",
		changed("1200000", "-3"):                `2.csv:2: cond_taken is "-3": want a whole number`,
		changed("2.5", "inf"):                   "want a plain number",
		changed("ok", "trap"):                   "the row has numbers",
		changed("p,hot", ",hot"):                "must not be empty",
		changed(",in\n", "\n"):                  "2.csv:2: the row has 7 cells, but the header has 8",
		changed("ref", "function"):              "cannot be merged",
		changed("ref", "exttsp"):                "2.csv:1: there are two columns",
		changed("p,hot", "\"p,hot"):             `2.csv:2: extraneous or missing "`,
		header:                                  "no rows",
		"":                                      "no line names the columns",
	} {
		_, err := merge(header+line, second)
		assert.ErrorContains(t, err, want)
	}
}

func TestMergeJoinsMetricsAndKeepsInputsApart(t *testing.T) {
	saved, err := merge(header+line, strings.Replace(header, "cond_taken", "taken", 1)+line, header+strings.Replace(line, ",in", ",other", 1))
	require.NoError(t, err)
	require.Len(t, saved.Rows, 2)
	assert.Equal(t, saved.Rows[0][report.CondTaken], saved.Rows[0][report.Taken])
	assert.Equal(t, "p on other", compare(saved.Rows...).Sections[0].Subjects[1].Name)
}

// Whatever is read can be written in every format, and its CSV reads as the same rows.
func FuzzRead(f *testing.F) {
	f.Add(header + line + "p,new,512:2:32,trap,,,false,\nq,new,,ok,0,0,,in\n")
	f.Add("program;sched;status;function;taken;taken_bound;transfers\n'=p;a;ok;f;1.000;0;3\n'=p;b;ok;f;0;0;3\n")
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := merge(text)
		if err != nil {
			return
		}
		c := report.Compare(saved, report.View{By: report.Sched})
		for _, write := range []writer{report.WriteTable, report.WriteMarkdown, report.WriteLaTeX, report.WriteJSON} {
			written(t, write, c)
		}
		again, err := merge(written(t, report.WriteCSV, c))
		require.NoError(t, err)
		require.Equal(t, saved, again)
	})
}
