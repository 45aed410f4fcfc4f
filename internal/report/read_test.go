package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

func TestCSVRoundTrip(t *testing.T) {
	var rows []result.Row
	for _, name := range awkwardNames {
		name = strings.TrimSpace(name)
		row := measured(name, "base", 1<<63-1)
		row.SetText(result.Function, name)
		row.SetText(result.Order, "0 2 1")
		row.SetText(result.Ref, name)
		row.SetReal(result.ExtTSP, 1e-7/3)
		rows = append(rows, row, failed(name, "new"))
	}
	read, err := merge(written(t, report.WriteCSV, compare(rows...)))
	require.NoError(t, err)
	assert.Equal(t, cells(compare(rows...).Results), cells(read))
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
		"rearranged":   "Ref,Leaf-Frames,ExtTSP,Cond Taken,Status,ICache,Sched,Program\nin,false,2.5,1200000,ok,512:2:32,hot,p",
	} {
		got, err := merge(text)
		require.NoError(t, err, name)
		assert.Equal(t, cells(want), cells(got), name)
	}
}

func TestBadRowsAndConflicts(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(header+line, from, to, 1) }
	for second, want := range map[string]string{
		changed("1200000", "1200001"):           `2.csv:2: this row conflicts with 1.csv:2: for "p" under "hot" and the same settings, cond_taken is "1200001" here and "1200000" there`,
		header + "p,hot,512:2:32,trap,,,false,": `status is "trap" here and "ok" there`,
		changed(",in\n", ",\n"):                 `ref is "" here and "in" there`,
		changed("512:2:32", ""):                 "of this row and 1.csv:2, both for \"p\", only one gives icache",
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
	read, err := merge(header+line, strings.Replace(header, "cond_taken", "taken", 1)+line, header+strings.Replace(line, ",in", ",other", 1))
	require.NoError(t, err)
	require.Len(t, read.Rows, 2)
	assert.Equal(t, read.Rows[0].Text(result.CondTaken), read.Rows[0].Text(result.Taken))
	assert.Equal(t, "p on other", compare(read.Rows...).Sections[0].Subjects[1].Name)
}

func TestThreeDecimalsAreNeverGuessed(t *testing.T) {
	const columns = "program;sched;status;taken;exttsp\n"
	for rows, want := range map[string]string{
		"p;a;ok;5;209.348":                    "",
		"p;a;ok;5;209,348":                    "",
		"p;a;ok;1.200;209.348\nq;a;ok;5;2.5":  "",
		"p;a;ok;5;209.348\nq;a;ok;5;2,5":      "",
		"p;a;ok;1.200;209,348\nq;a;ok;5;2,5":  "209.348",
		"p;a;ok;5;209.348\nq;a;ok;5;1209.348": "209.348",
		"p;a;ok;5;0,348":                      "0.348",
	} {
		read, err := merge(columns + rows)
		if want == "" {
			assert.ErrorContains(t, err, "1.csv:2: ", rows)
			assert.ErrorContains(t, err, "ambiguous", rows)
		} else if assert.NoError(t, err, rows) {
			assert.Equal(t, want, read.Rows[0].Text(result.ExtTSP), rows)
		}
	}
	ours := strings.ReplaceAll(columns, ";", ",")
	read, err := merge(ours + "p,a,ok,5,209.348")
	require.NoError(t, err)
	assert.Equal(t, "209.348", read.Rows[0].Text(result.ExtTSP))
	for _, row := range []string{`p,a,ok,5,"209,348"`, "p,a,ok,1.200,209.348"} {
		_, err = merge(ours + row)
		assert.ErrorContains(t, err, "ambiguous", row)
	}
}

func TestEveryColumnShowsWhatAMarkMeans(t *testing.T) {
	const columns = "program,sched,status,exttsp,taken,seed,energy\n"
	for _, rows := range []string{
		"p,a,ok,225.031,5,1.000,7",
		"p,a,ok,225.031,5,1,1.225.031",
		`p,a,ok,225.031,5,1,"1.225,5"`,
		`p,a,ok,225.031,"5,00",1,7`,
		"p,a,ok,225.031,5,1,7\n" + `q,a,ok,"1.225,5",5,1,7`,
		"p,a,ok,2.5,225.031,1,7", // a count, where points are decimal
	} {
		_, err := merge(columns + rows)
		assert.ErrorContains(t, err, `is "225.031": it is ambiguous`, rows)
	}
	read, err := merge(columns + "p,a,ok,2,5,1,225.031\nq,a,ok,2,5,1,1.225.031")
	require.NoError(t, err)
	assert.Equal(t, "225031", read.Rows[0].Text(read.Columns.Find("energy")))
	for _, cell := range []string{`"159,104.25"`, `"159.104,25"`, "159\u00a0104.25"} {
		read, err := merge(columns + "p,a,ok," + cell + ",5,1,7")
		require.NoError(t, err, cell)
		assert.Equal(t, "159104.25", read.Rows[0].Text(result.ExtTSP), cell)
	}
}

func TestSpacesDoNotMakeOneNameTwo(t *testing.T) {
	const columns = "program,function,sched,status,taken,train,ref\np,f,a,ok,5,t,r\n"
	want, err := merge(columns + "p,f,b,ok,4,t,r")
	require.NoError(t, err)
	got, err := merge(columns + "p ,\" f\",b ,ok,4,t\t,r\u00a0")
	require.NoError(t, err)
	assert.Equal(t, cells(want), cells(got))
}

func TestPartsMustHaveMeasuredTheSameProgram(t *testing.T) {
	const columns = "program,sched,status,taken,taken_bound,ref\n"
	_, err := merge(columns+"p.ir,a,ok,9,5,in", columns+"p.ir,b,ok,3,2,in")
	assert.ErrorContains(t, err, `2.csv:2: this row conflicts with 1.csv:2: taken_bound is 2 here and 5 there, so "p.ir" or its input has changed`)
	read, err := merge(columns+"./p.ir,a,ok,9,5,in", columns+"p.ir,b,ok,7,5,./in")
	require.NoError(t, err)
	assert.Len(t, compare(read.Rows...).Sections[0].Subjects, 1)
}

func TestAnotherEncodingDoesNotMakeOneProgramTwo(t *testing.T) {
	const columns = "program,sched,status,taken\n"
	_, err := merge(columns+"größe.ir,a,ok,5", columns+"gr\xf6\xdfe.ir,b,ok,4")
	assert.ErrorContains(t, err, `2.csv:2: "gr\xf6\xdfe.ir" is not UTF-8, and may be the "größe.ir" of 1.csv:2`)
	_, err = merge(columns + "gr\xf6\xdfe.ir,b,ok,4")
	assert.NoError(t, err, "a file's name need not be UTF-8")
}

func TestUnknownColumnsAreKeptAndNumbersAreMetrics(t *testing.T) {
	read, err := merge("program,sched,status,Energy,note,stalls\np,a,ok,0.5,good,8\np,b,ok,0.25,=1+1,NA\n", "program,sched,status,stalls\np,b,ok,6\n")
	require.NoError(t, err)
	view, err := report.NewView(read.Columns, "", "a", []string{"energy", "stalls"}, false)
	require.NoError(t, err)
	text := written(t, report.WriteMarkdown, report.Compare(read, view))
	assert.Regexp(t, `(?s)\| p \| 0.5000 \| \*\*0.2500\*\* \|.*-50.0%.*\| p \| 8 \| \*\*6\*\* \|.*-25.0%`, text)
	assert.Regexp(t, `,energy,note,stalls\n.*,0.5,good,8\n.*,0.25,'=1\+1,6\n`, written(t, report.WriteCSV, report.Compare(read, report.View{By: result.Sched})))
	_, err = read.Columns.Metric("note")
	assert.Error(t, err)
}

func TestPartsWithOtherMetricsAreNoted(t *testing.T) {
	read, err := merge("program,sched,status,taken,jumps\np,a,ok,8,4\np,b,ok,4,1\n", "program,sched,status,taken\nq,a,ok,8\nq,b,ok,2\n")
	require.NoError(t, err)
	for _, write := range []writer{report.WriteTable, report.WriteMarkdown, report.WriteLaTeX, report.WriteJSON} {
		assert.Contains(t, written(t, write, compare(read.Rows...)), "Some rows of q have no jumps")
	}
}

// Whatever is read can be written in every format, and its CSV reads as the same rows.
func FuzzRead(f *testing.F) {
	f.Add(header + line + "p,new,512:2:32,trap,,,false,\nq,new,,ok,0,0,,in\n")
	f.Add("program;sched;status;function;taken;taken_bound;transfers\n'=p;a;ok;f;1.000;0;3\n'=p;b;ok;f;0;0;3\n")
	f.Fuzz(func(t *testing.T, text string) {
		read, err := merge(text)
		if err != nil {
			return
		}
		c := report.Compare(read, report.View{By: result.Sched})
		for _, write := range []writer{report.WriteTable, report.WriteMarkdown, report.WriteLaTeX, report.WriteJSON} {
			written(t, write, c)
		}
		again, err := merge(written(t, report.WriteCSV, c))
		require.NoError(t, err)
		require.Equal(t, cells(read), cells(again))
	})
}
