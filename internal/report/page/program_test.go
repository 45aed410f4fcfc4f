package page_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

const tiny = "../../source/recording/testdata/tiny.rec"

func TestThePageLeadsWithTheAnswer(t *testing.T) {
	path, _ := experiment(t, "-baseline=source", "-sched=greedy,exttsp", "-metrics=jumps,taken", save(t, "p.jsonl", diamond("f", 10, 90)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		assert.Equal(t, "Taken transfers: lowest under exttsp, at 20 (-80.0%).", b.text(".finding"))
		assert.Len(t, b.texts("#summary table, #tables table"), 1)
		assert.Equal(t, "exttsp", b.value("#rival"))
	})
}

func TestFewStopsComeBeforeTheDrawings(t *testing.T) {
	path, _ := experiment(t, "-sched=all", "-icache=64:1:16,1K:2:32", tiny)
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		tabsTo := func(selector string) (n int) {
			for ; !eval[bool](b, `document.activeElement.matches(%q)`, selector); n++ {
				require.Less(t, n, 50)
				b.must(b.press(tab))
			}
			return n
		}
		assert.Equal(t, 1, tabsTo(".skip"))
		assert.True(t, eval[bool](b, `document.activeElement.getBoundingClientRect().top >= 0`), "it comes into sight")
		b.must(b.press(enter))
		assert.True(t, eval[bool](b, "%s", isAtTop("#explorer")))
		assert.Equal(t, 1, tabsTo("#program"))

		b.open(b.page)
		stops := tabsTo("#summary a")
		first := b.text(":focus")
		b.must(b.press(arrowDown))
		assert.True(t, eval[bool](b, `document.activeElement.matches("tr:nth-child(2) td:nth-child(2) a")`), "the arrows move on from %s", first)
		assert.LessOrEqual(t, stops+tabsTo("#program"), 6)
		assert.LessOrEqual(t, tabsTo("#graph .block"), 16)
	})
}

func TestAFunctionCanBeFound(t *testing.T) {
	var text strings.Builder
	for f := range 150 {
		text.WriteString(diamond(fmt.Sprint("Parse::rule", f), 1, int64(4+f)))
	}
	path, _ := experiment(t, "-baseline=source", "-sched=exttsp", save(t, "p.jsonl", text.String()))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		require.NotContains(t, b.texts("#changes a"), "Parse::rule13")
		whole := b.text("#changes tfoot tr:last-child")
		b.click("#find")
		b.write("e13 parse")
		assert.Equal(t, "11 functions.", b.text("#found"))
		assert.Contains(t, b.texts("#changes a"), "Parse::rule13")
		assert.Equal(t, whole, b.text("#changes tfoot tr:last-child"))
		b.must(b.press(enter))
		assert.Equal(t, "Parse::rule139", b.text("#function"), "of those found, it changed most")
		assert.True(t, eval[bool](b, "%s", isAtTop("#one-function")))
		b.click("#find")
		b.write("zz")
		assert.Equal(t, "No listed function has that in its name.", b.text("#found"))
	})
}

func TestTheMapShowsHeatBeforeAndAfter(t *testing.T) {
	path, _ := experiment(t, "-baseline=source", "-sched=exttsp+split", save(t, "p.jsonl", diamond("f", 0, 900)+diamond("g", 0, 1)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		// All 128 bytes are in one row, and each of the 8 blocks is an eighth of it.
		middleOf := func(figure, block int) string {
			return fmt.Sprintf(`const cells = all("#maps .cells")[%d]; cells.scrollIntoView({block: "center"}); const r = cells.getBoundingClientRect();
				const at = [r.x + r.width * (%d + 0.4) / 8, r.y + r.height / 2].map(Math.floor);`, figure, block)
		}
		for figure, want := range []string{"70775055", "77755500"} {
			got := ""
			for block := range 8 {
				got += eval[string](b, `%s document.elementFromPoint(...at).getAttribute("class").at(-1)`, middleOf(figure, block))
			}
			assert.Equal(t, want, got)
		}
		assert.Equal(t, "source: 99% of the heat is in 12 cells, or 48 bytes", b.texts("#maps figcaption")[0])

		marked := func() float64 {
			return eval[float64](b, `all("#maps .here")[1].getBBox().x - all("#maps .cells")[1].getBBox().x`)
		}
		assert.Zero(t, marked())
		at := eval[[2]int](b, `%s at`, middleOf(1, 3))
		b.must(b.mouse(at[0], at[1], false))
		assert.Equal(t, "0x34: g", b.texts(".pointed")[1])
		b.must(b.mouse(at[0], at[1], true))
		assert.Equal(t, "g", b.text("#function"))
		assert.EqualValues(t, 512*3/8, marked())
	})
}

func TestAddressesAreThoseOfObjdump(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on x86-64")
	}
	lookPath(t, "valgrind")
	output := func(tool string, args ...string) string {
		text, err := exec.Command(lookPath(t, tool), args...).CombinedOutput()
		require.NoError(t, err, "%s", text)
		return string(text)
	}
	program := filepath.Join(t.TempDir(), "program")
	output("gcc", "-O1", "-fPIE", "-pie", "-Wl,-z,separate-code", "-o", program,
		save(t, "p.c", "volatile int n; int main(void) { for (int i = 0; i < 999; i++) if (i % 3) n += i; else n--; return 0; }"))
	listing := output("objdump", "--disassemble=main", program)
	entry := regexp.MustCompile(`0*([0-9a-f]+) <main>:`).FindStringSubmatch(listing)[1]
	output("strip", program)
	var messages strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &messages, Stderr: &messages}
	require.Zero(t, app.Run(t.Context(), []string{"record", "-o", program + ".rec", "--", program}), &messages)

	path, results := experiment(t, "-baseline=source", "-sched=hot", "-objects=main", "-per-function", "-metrics=taken", program+".rec")
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.open(b.page + "#function=program%2B0x" + entry)
		require.Equal(t, "program+0x"+entry, b.text("#function"))
		titles := b.texts(".layout:first-child .block > title")
		require.Greater(t, len(titles), 3)
		for i, title := range titles {
			b.point(fmt.Sprintf(".layout:first-child .block:nth-of-type(%d) .box", i+1))
			code := b.text("#code")
			assert.Contains(t, title, " at 0x"+strings.Fields(code)[0]+",")
			for line := range strings.Lines(code) {
				words := strings.Fields(line)
				want := `(?m)^ +` + words[0] + `:\t.*\t` + words[1][:1]
				if words[1][0] == 'j' {
					want += `\w+ +` + strings.TrimPrefix(words[2], "0x") + ` `
				}
				assert.Regexp(t, want, listing)
			}
		}
	})
	_, again := experiment(t, "-baseline=source", "-objects=main", "-per-function", "-metrics=taken", program+".rec", "-sched=file+sched=hot+path="+save(t, "orders.csv", results))
	orders := func(results string) (all []string) {
		for _, row := range rowsOf(t, results) {
			all = append(all, row["function"], row["order"])
		}
		return all
	}
	assert.Equal(t, orders(results), orders(again))
}

// BenchmarkOpen times the page that $TRACESCHED_PAGE names, from a new tab until it has been drawn and painted.
func BenchmarkOpen(b *testing.B) {
	path := os.Getenv("TRACESCHED_PAGE")
	if path == "" {
		b.Skip("TRACESCHED_PAGE names no page")
	}
	for _, e := range engines {
		b.Run(e.commands[0], func(b *testing.B) {
			tab := e.browser(b, path)
			for b.Loop() {
				tab.open(tab.page + "#one-function")
				require.True(b, eval[bool](tab, `new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, all("#graph .block").length > 0)))`))
			}
		})
	}
}
