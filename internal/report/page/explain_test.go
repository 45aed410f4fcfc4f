package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

const nested = "../../../bench/nested.ir"

func TestABlockShowsItsCode(t *testing.T) {
	program := save(t, "p.tig", "let var n := 0 in\nfor i := 1 to 9 do\n  n := n + 1234 /* <b> */\nend")
	path, _ := experiment(t, "-sched=hot", program, tiny)
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		listings := func() string {
			return eval[string](b, `all("#graph .block").map(e => (e.dispatchEvent(new Event("mouseover", {bubbles: true})),
			all("#listing pre").map(pre => pre.textContent).join("|"))).join("\n\n")`)
		}
		assert.Regexp(t, `CONST 1234[^|]*\|(2: for .*\n)?3: n := n \+ 1234 /\* <b> \*/`, listings())
		b.choose("#program", b.options("#program")[1])
		assert.Regexp(t, `(?m)^[0-9a-f]+  j[a-z]+ 0x[0-9a-f]+\|`, listings())
		assert.Contains(t, b.text("#program-note"), "addresses count from the start", "the release recorded no origins")
	})
}

func TestTheSummaryLeadsToTheFunctionThatLost(t *testing.T) {
	path, _ := experiment(t, "-baseline=exttsp", "-sched=greedy,source", "-metrics=taken", "-label=source=As written", save(t, "other.jsonl", diamond("g", 1, 2)),
		save(t, "p.jsonl", diamond("hot", 500, 500)+diamond("loser", 10, 90)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.click("#summary tbody tr:last-child a")
		assert.Equal(t, "1100 (+7.8%)", b.text("#table-1 tbody tr:last-child td:last-child"))
		b.click("#table-1 tbody tr:last-child td:last-child a")
		assert.Equal(t, b.options("#program")[1], b.value("#program"))
		assert.Equal(t, []string{"function", "exttsp", "As written", "change", "of the program"}, b.texts("#changes th"))
		assert.Equal(t, []string{
			"loser", "20", "100", "+80", "+7.8%", "hot", "1,000", "1,000", "0", "0.0%", "the whole program", "1,020", "1,100", "+80", "+7.8%",
		}, b.texts("#changes td"))
		b.click("#changes a")
		assert.Equal(t, "loser", b.text("#function"))
		assert.Equal(t, []string{"20", "180", "100"}, b.texts("#totals [data-column=taken]"))
	})
}

// ladder is a function of so many rungs, each of which the hot path skips.
func ladder(rungs int) string {
	blocks, edges := `{"size":8,"count":9}`, ""
	for i := range rungs {
		blocks += `,{"size":8,"count":0},{"size":8,"count":9}`
		edges += fmt.Sprintf(",[%d,%d,0],[%[1]d,%[3]d,9],[%[2]d,%[3]d,0]", 2*i, 2*i+1, 2*i+2)
	}
	return fmt.Sprintf(`{"name":"ladder","blocks":[%s],"edges":[%s]}`+"\n", blocks, edges[1:])
}

func TestTheDrawingsAreEasyToUse(t *testing.T) {
	path, _ := experiment(t, "-baseline=source", "-sched=exttsp,greedy", save(t, "p.jsonl", ladder(11)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.choose("#rival", "exttsp")
		b.choose("#colouring", "source")
		assert.Len(t, b.texts("#differences tbody tr"), 11)

		eval[bool](b, `all("#colouring")[0].focus()`)
		for i := 0; !eval[bool](b, `document.activeElement.matches("#graph .block")`); i++ {
			require.Less(t, i, 5, "Tab reaches a block")
			b.must(b.press(tab))
		}
		b.must(b.press(arrowDown))
		name := b.texts(":focus")[0]
		b.must(b.press(enter))
		eval[bool](b, `document.activeElement.blur()`)
		assert.NotEqual(t, "0", name)
		assert.Equal(t, []string{name}, b.texts("#graph .block.lit"))

		look := func(selector string) []string {
			return eval[[]string](b, `const style = getComputedStyle(all(%q)[0]); [style.stroke, style.strokeDasharray]`, "#graph "+selector+":not(.lit) .edge")
		}
		never, dimmed := look(".f.never"), look(".b:not(.never)")
		assert.NotEqual(t, never[0], dimmed[0])
		assert.NotEqual(t, never[1], dimmed[1])

		eval[bool](b, `all("#totals")[0].scrollIntoView({block: "center"}); all(".layout")[0].scrollTop = 70; true`)
		const positions = `[scrollY, all(".layout")[0].scrollTop, all(".panes")[0].offsetTop]`
		before := eval[[]float64](b, positions)
		require.EqualValues(t, 70, before[1])
		for _, panes := range []int{2, 3} {
			b.click("#totals tr:last-child input")
			assert.Len(t, b.texts(".layout"), panes)
			assert.Equal(t, before, eval[[]float64](b, positions))
		}

		const isStacked = `all("#layouts")[0].getBoundingClientRect().top >= all("#graph")[0].getBoundingClientRect().bottom`
		assert.False(t, eval[bool](b, isStacked))
		b.must(b.resize(600, 800))
		assert.True(t, eval[bool](b, isStacked))
		assert.True(t, eval[bool](b, `document.documentElement.scrollWidth <= innerWidth`))
	})
}

func TestFailuresAndUnbalancedCountsAreShown(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &strings.Builder{}, Stderr: &strings.Builder{}}
	require.NotZero(t, app.Run(t.Context(), []string{
		"-sched=hot", "-html", path, save(t, "trap.ir", `PROC main() TRAP("<gone>") END`), save(t, "fine.jsonl", diamond("f", 1, 2)),
		save(t, "leaky.jsonl", strings.Replace(diamond("f", 1, 2), "[2,3,2]", "[2,3,7]", 1)),
	}))
	_, err := os.Stat(path)
	require.NoError(t, err)
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		assert.Regexp(t, `^\[Failed: \S*trap.ir:1:13: <gone>\]$`, fmt.Sprint(b.texts(".failure")))
		assert.Regexp(t, `^\[\S*leaky.jsonl: The counts do not balance in 1 of 1 functions.* count of 2, and its edges out have 7.\]$`, fmt.Sprint(b.texts("#summary .warning")))
	})
}
