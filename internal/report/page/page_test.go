package page_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

const (
	oddFile = `a_b%&<i>",c.jsonl`
	oddName = `f_%&<b>",</script><!--`
)

// experiment runs the command, and returns the path of its page and its CSV.
func experiment(t *testing.T, args ...string) (path, results string) {
	path = filepath.Join(t.TempDir(), "page.html")
	var out, messages strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &out, Stderr: &messages}
	require.Zero(t, app.Run(t.Context(), append(args, "-format=csv", "-html", path)), messages.String())
	return path, out.String()
}

func save(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil && name == oddFile && os.PathSeparator == '\\' {
		t.Skip("Windows has no such file names")
	} else {
		require.NoError(t, err)
	}
	return path
}

// rowsOf reads a CSV, by column.
func rowsOf(t *testing.T, results string) (rows []map[string]string) {
	lines, err := csv.NewReader(strings.NewReader(results)).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		rows = append(rows, map[string]string{})
		for i, column := range lines[0] {
			rows[len(rows)-1][column] = line[i]
		}
	}
	return rows
}

// diamond is a function whose hot arm comes second.
func diamond(name string, cold, hot int64) string {
	return fmt.Sprintf(`{"name":%q,"blocks":[{"size":16,"count":%[4]d},{"size":16,"count":%[2]d,"label":"</script>"},`+
		`{"size":16,"count":%[3]d,"label":"_%%&<b>\","},{"size":16,"count":%[4]d}],"edges":[[0,1,%[2]d],[0,2,%[3]d],[1,3,%[2]d],[2,3,%[3]d]]}`+"\n",
		name, cold, hot, cold+hot)
}

func TestDrawingWithOddNames(t *testing.T) {
	file := save(t, oddFile, diamond("cooler", 1, 2)+diamond(oddName, 10, 90))
	path, _ := experiment(t, "-baseline=source", "-sched=exttsp", file, save(t, "huge.jsonl", diamond("huge", 0, 1<<53+1)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {

		assert.Contains(t, b.texts("#tables td"), file)
		assert.Equal(t, file, b.texts("#program option")[0])
		assert.Equal(t, []string{oddName, "cooler"}, b.texts("#changes a"))
		b.chooseFunction(oddName)
		b.open(b.address())
		assert.Equal(t, []string{oddName, "97.1% of transfers"}, b.texts("#function, #share"))
		assert.True(t, eval[bool](b, `document.images.length > 0 && all("img").every(i => i.naturalWidth > 0)`), "figures appear")

		cold, hot := "</script>", `_%&<b>",`
		assert.ElementsMatch(t, []string{"0", cold, hot, "3"}, b.texts("#graph .block"))
		assert.ElementsMatch(t, []string{"10", "10", "90", "90"}, b.texts("#graph .weight"))
		assert.Equal(t, []string{"0", cold, hot, "3"}, b.texts(".layout:first-child .name"))
		assert.Equal(t, []string{"0", hot, "3", cold}, b.texts(".layout:last-child .name"))
		assert.Equal(t, []string{"100", "20"}, b.texts("#totals [data-column=taken]"))
		assert.Equal(t, []string{"20", "180"}, b.texts("#totals b")[:2])
		assert.ElementsMatch(t, []string{"0 → " + hot + ": 90 (branch)", cold + " → 3: 10 (jump)"}, b.texts(".layout:first-child g:is(.b, .j) title"))
		assert.Equal(t, []string{"90", "90"}, b.texts(".layout:last-child .f .weight"))
		assert.Equal(t, []string{"0 → " + hot, "90", "branch", "falls"}, b.texts("#differences tbody tr:first-child td"))
		assert.Empty(t, b.texts("#layouts .misses"), "a graph has no misses")

		b.point("#graph .block:last-of-type")
		assert.Equal(t, []string{"3", "3"}, b.texts(".lit .name"))
		b.point("h1")
		assert.Empty(t, b.texts(".lit"))
		b.click(".layout:last-child .block:nth-of-type(2)")
		b.point("h1")
		assert.Equal(t, []string{hot, hot}, b.texts(".lit .name"))
		assert.Equal(t, []string{hot}, b.texts("#graph .block.lit"))
		assert.Equal(t, []string{hot + " ran 90 times. It leads to 3 (90)."}, b.texts("#status"))
		assert.Equal(t, "rgb(255, 225, 77)", eval[string](b, `getComputedStyle(all(".lit .box")[0]).fill`), "the style applies")
		b.click("#totals input")
		assert.Len(t, b.texts(".layout"), 1)

		b.choose("#program", b.options("#program")[1])
		assert.Equal(t, []string{"9,007,199,254,740,993", "0"}, b.texts("#totals [data-column=taken]"))
	})
}

func TestNumbersEqualTheCSV(t *testing.T) {
	path, results := experiment(t, "-per-function", "-sched=exttsp+split", "-icache=256:1:16", "../../../bench/nested.ir")
	want := map[[3]string]string{}
	for _, record := range rowsOf(t, results) {
		for column, value := range record {
			want[[3]string{record["function"], record["sched"], column}] = value
		}
	}

	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.choose("#limit", "Infinity")
		functions := b.texts("#changes a")
		require.Greater(t, len(functions), 2)
		for _, function := range functions {
			b.chooseFunction(function)
			cells := eval[[][3]string](b, `all("#totals [data-column]").map(c =>
			[c.parentNode.firstChild.textContent, c.dataset.column, c.textContent.replaceAll(",", "")])`)
			require.Len(t, cells, 2*9)
			// The drawings must add up to the same: the arrows by their titles, the misses by what is said of each marked block.
			cells = append(cells, eval[[][3]string](b, `all(".layout").flatMap((layout, i) => {
			const sum = (texts, pattern) => String(texts.reduce((n, text) => n + Number(text.replaceAll(",", "").match(pattern)[1]), 0));
			const titles = s => all(s + " > title", layout).map(e => e.textContent), name = layout.firstChild.firstChild.data;
			const said = e => (e.dispatchEvent(new Event("mouseover", {bubbles: true})), all("#status")[0].textContent.split("Misses:")[1].split(";")[i]);
			return [[name, "fallthroughs", sum(titles(".f"), /: (\d+) /)], [name, "cond_taken", sum(titles(".b"), /: (\d+) /)],
				[name, "jumps", sum(titles(".j"), /: (\d+) /)], [name, "taken", sum(titles(".block"), /(\d+) taken$/)],
				[name, "icache_misses", sum(all(".missed", layout).map(said), /(\d+)\.?$/)]];
		})`)...)
			for _, cell := range cells {
				assert.Equal(t, want[[3]string{function, cell[0], cell[1]}], cell[2], "%s %v", function, cell)
			}
		}
	})
}

func TestLargeProgramIsCutOpenly(t *testing.T) {
	var blocks, edges []string
	for b := range 4000 { // a chain, with every other block never run
		blocks = append(blocks, fmt.Sprintf(`{"size":8,"count":%d}`, 5*(1-b%2)))
		if b%2 == 0 && b < 3998 {
			edges = append(edges, fmt.Sprintf("[%d,%d,0],[%[1]d,%[3]d,5],[%[2]d,%[3]d,0]", b, b+1, b+2))
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, `{"name":"big","blocks":[%s],"edges":[%s]}`+"\n", strings.Join(blocks, ","), strings.Join(edges, ","))
	for f := range 999 {
		text.WriteString(diamond("f"+strconv.Itoa(f), 1, 4))
	}
	path, _ := experiment(t, "-baseline=source", "-sched=greedy", save(t, "large.jsonl", text.String()))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(1<<20))

	inBrowsers(t, path, func(t *testing.T, b *browser) {
		assert.Equal(t, "1,000 functions; the first 100 are listed.", b.text("#found"))
		// (9,995 + 499×10) / (9,995 + 999×10)
		assert.Contains(t, b.texts("#program-note")[0], "Functions that ran: 1000 of 1000. The 500 that run or change most are drawn, with 75% of transfers.")
		assert.Equal(t, []string{"Blocks drawn: 30 of 4,000. Folded: 1,970 colder and 2,000 that never ran."}, b.texts("#cut"))
		assert.Len(t, b.texts("#graph .block"), 30)
		folds := b.texts(".layout:first-child .fold")
		assert.Equal(t, []string{"⋯ 1 block, 8 B", "⋯ 3,941 blocks"}, folds[len(folds)-2:])
		b.choose("#limit", "Infinity")
		assert.Len(t, b.texts("#graph .block"), 2000)

		b.open(b.page + "#function=f998")
		assert.Equal(t, []string{"5", "8"}, b.texts("#totals [data-column=taken]"), "a function that is not drawn still has its numbers")
		assert.Equal(t, []bool{true, false}, eval[[]bool](b, `all("#undrawn, #graph").map(e => e.checkVisibility())`))
	})
}

func TestDegenerateGraphs(t *testing.T) {
	path, _ := experiment(t, "-baseline=source", "-sched=random,greedy,hot,exttsp",
		save(t, "small.jsonl", diamond("f", 10, 90)+`{"name":"loose","blocks":[{"size":4,"count":0},{"size":4,"count":0},{"size":0,"count":0}],"edges":[[1,1,3],[1,2,2],[2,1,1]]}
{"name":"lone","blocks":[{"size":4,"count":1}],"edges":[]}`),
		save(t, "idle.jsonl", diamond("f", 0, 0)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		assert.Len(t, b.texts("#totals input"), 5)
		assert.Len(t, b.texts(".layout"), 3, "the baseline and the best two")
		b.chooseFunction("loose")
		assert.ElementsMatch(t, []string{"1", "2", "3"}, b.texts("#graph .weight"))
		b.chooseFunction("lone")
		assert.Equal(t, []string{"0"}, b.texts("#graph .block"))
		b.choose("#program", b.options("#program")[1])
		assert.Contains(t, b.texts("#program-note")[0], "Functions that ran: 0 of 1.")
		assert.False(t, eval[bool](b, `all("#graph")[0].checkVisibility()`))
	})
}

func TestSavedResultsGiveAPageWithNoScript(t *testing.T) {
	_, results := experiment(t, "-sched=exttsp", save(t, "one.jsonl", diamond("f", 10, 90)))
	path, _ := experiment(t, "report", save(t, "results.csv", results))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(text), "one.jsonl")
	assert.Contains(t, string(text), `http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;;`)
	assert.NotContains(t, string(text), "<script")
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		assert.Equal(t, "Taken transfers: lowest under exttsp, at 20 (-88.9%).", b.text(".finding"))
	})
}
