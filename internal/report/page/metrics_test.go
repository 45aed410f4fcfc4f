package page_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func number(t *testing.T, text string) float64 {
	t.Helper()
	n, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	require.NoError(t, err)
	return n
}

func TestANumberLeadsToItsOwnMetric(t *testing.T) {
	metrics := strings.Fields("jumps cycles gap taken icache_misses fallthroughs mispredicts code_bytes trace_exits copied_bytes exttsp stack_loads")
	args := []string{"-sched=hot+dup=20", "-icache=256:1:16,1K:1:16", "-miss-cost=7,20", nested}
	path, _ := experiment(t, append(args, "-metrics="+strings.Join(metrics, ","))...)
	_, results := experiment(t, args...)
	rows := slices.DeleteFunc(rowsOf(t, results), func(row map[string]string) bool { return row["sched"] == "greedy" })
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.click("#settings summary")
		titles := b.texts(".answer h3")
		require.Len(t, titles, len(rows))
		for i, row := range rows {
			setting := fmt.Sprintf("icache=%s, miss_cost=%s", row["icache"], row["miss_cost"])
			require.Contains(t, titles[i], setting)
			answer := "#summary > .answer"
			if i > 0 {
				answer = fmt.Sprintf("#settings .answer:nth-of-type(%d)", i)
			}
			for m, metric := range metrics {
				if i > 0 && metric != "cycles" {
					continue
				}
				b.click(fmt.Sprintf("%s tbody tr:last-child td:nth-child(%d) a", answer, m+2))
				assert.Equal(t, []string{metric, setting, ""}, []string{b.value("#metric"), b.value("#setting"), b.text("#notice")})
				assert.True(t, eval[bool](b, "%s", isAtTop("#explorer")))
				want := number(t, row["taken"]) - number(t, row["taken_bound"])
				if metric != "gap" {
					want = number(t, row[metric])
				}
				assert.InDelta(t, want, number(t, b.text("#changes tfoot tr:last-child td:nth-child(3)")), 0.001, metric)

				// Every function that ran is listed, so only their bytes leave a rest.
				assert.Equal(t, metric == "exttsp" || metric == "stack_loads", strings.Contains(b.text("#changes caption"), "only for the whole program"))
				if metric != "code_bytes" {
					assert.NotContains(t, b.texts("#changes tfoot td"), "the other functions", metric)
				}
				b.travel(-1)
			}
		}
	})
}

func TestCopiesHaveTheirOwnCounts(t *testing.T) {
	const copying = "hot+dup=20"
	path, results := experiment(t, "-per-function", "-sched="+copying, "-icache=256:1:16", nested)
	rows := slices.DeleteFunc(rowsOf(t, results), func(row map[string]string) bool { return row["copies"] == "" })
	require.Greater(t, len(rows), 3)
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		b.choose("#limit", "Infinity")
		for _, row := range rows[:3] {
			b.chooseFunction(row["function"])
			copies := eval[[][]string](b, `all("#copies tbody tr").map(row => all("td", row).map(cell => cell.textContent))`)
			require.NotEmpty(t, copies)
			assert.Equal(t, []string{"0", strconv.Itoa(len(copies))}, b.texts("#totals [data-column=copies]"))
			assert.Equal(t, number(t, row["copied_bytes"]), number(t, b.texts("#totals [data-column=copied_bytes]")[1]))
			assert.Len(t, b.texts(".layout:last-child .copy"), len(copies))
			assert.Equal(t, row["taken"], eval[string](b,
				`String(all(".layout:last-child .block > title").reduce((n, e) => n + Number(e.textContent.replaceAll(",", "").match(/(\d+) taken$/)[1]), 0))`))

			// A block and its copies together ran as often as the block does with none.
			name, original, runs := copies[0][0], copies[0][1], copies[0][3]
			said := func(pane, block string) float64 {
				b.point(fmt.Sprintf(".layout:%s [aria-label=%q] .box", pane, block))
				b.waitFor(fmt.Sprintf(`all("#status b")[0]?.textContent == %q`, block))
				_, rest, _ := strings.Cut(b.text("#status"), " ran ")
				return number(t, strings.Fields(rest)[0])
			}
			sum := said("last-child", original)
			for _, c := range copies {
				if c[1] == original {
					assert.Equal(t, number(t, c[3]), said("last-child", c[0]))
					sum += number(t, c[3])
				}
			}
			assert.Equal(t, said("first-child", original), sum)
			assert.Greater(t, len(b.texts(".layout:last-child .block.lit")), 1, "a copy lights up with its original")

			b.click("#copies tbody tr")
			b.open(b.address())
			b.view()
			assert.Contains(t, b.text("#status"), fmt.Sprintf("%s, a copy of %s, ran %s time", name, original, runs))
			assert.Equal(t, name, eval[string](b, `all(".layout .own")[0].ariaLabel`))
		}
	})
}
