package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sweptPage(t *testing.T) string {
	path, _ := experiment(t, "-sched=source,hot,exttsp,hot+dup=20", "-icache=256:1:16,1K:1:16", "../../../bench/sieve.ir", nested)
	return path
}

// view is all that the choices decide. The pointer is first moved off the drawings.
func (b *browser) view() []string {
	b.must(b.mouse(1, 1, false))
	return append(b.texts(`option:checked, #function, #totals td, label:has(:checked), #changes td, #differences td, #copies td, .layout h3,
		#graph .block, .lit, #status, #program-note, #maps figcaption, details[open] > summary, #notice`), b.value("#find"))
}

func (b *browser) scrolled() float64 { return eval[float64](b, `scrollY`) }

func TestALinkShowsItsView(t *testing.T) {
	inBrowsers(t, sweptPage(t), func(t *testing.T, b *browser) {
		b.choose("#program", nested)
		function := b.texts("#changes a")[2]
		link := eval[string](b, `all("#changes a")[2].href`)
		b.open(link)
		assert.Equal(t, []string{function, ""}, []string{b.text("#function"), b.text("#notice")})
		assert.True(t, eval[bool](b, "%s", isAtTop("#one-function")))
		assert.True(t, eval[bool](b, `all(".panes")[0].getBoundingClientRect().bottom <= innerHeight`), "the drawings are on screen")

		for range 2 {
			b.chooseFunction(function)
			assert.True(t, eval[bool](b, "%s", isAtTop("#one-function")), "the same link scrolls again")
		}
		eval[bool](b, `new Promise(done => { addEventListener("scrollend", () => done(true)); scrollTo(0, 0) })`)
		b.must(b.navigate(b.address()))
		b.waitFor(isAtTop("#one-function")) // and so does the same address, entered again

		b.open(b.page + "#figures")
		assert.Positive(t, b.scrolled())
	})
}

func TestAnUnknownLinkSaysSo(t *testing.T) {
	inBrowsers(t, sweptPage(t), func(t *testing.T, b *browser) {
		for _, key := range strings.Fields("program setting rival metric order function layouts colouring limit block open show") {
			b.must(b.navigate(b.page + "#" + key + "=%3Cb%3E" + key))
			b.waitFor(`all("#notice")[0].textContent.includes("“<b>` + key + `”")`)
			assert.NotEmpty(t, b.texts("#graph .block"))
		}
		b.open(b.page + "#function=gone&colour=red")
		assert.Equal(t, "The link names what this page lacks: choice named “colour”, function “gone”. The default is shown instead.", b.text("#notice"))
		assert.True(t, eval[bool](b, `document.elementFromPoint(100, innerHeight - 5).id == "notice"`), "it is on screen")
		b.choose("#limit", "100")
		assert.Empty(t, b.text("#notice"))
	})
}

func TestBackReloadAndANewTabShowTheSame(t *testing.T) {
	inBrowsers(t, sweptPage(t), func(t *testing.T, b *browser) {
		steps := []func(){
			func() { b.click(`nav a:nth-child(2)`) },
			func() { b.choose("#program", nested) },
			func() { b.choose("#setting", "icache=1K:1:16") },
			func() { b.choose("#rival", "source") },
			func() { b.choose("#metric", "jumps") },
			func() { b.choose("#order", "count") },
			func() { b.chooseFunction(b.texts("#changes a")[1]) },
			func() { b.click("#totals input") },
			func() { b.choose("#colouring", "hot") },
			func() { b.choose("#limit", "100") },
			func() { b.click(`nav a:last-child`) },
			func() { b.click(`#tables summary`) },
		}
		views, addresses := [][]string{b.view()}, []string{b.address()}
		for _, step := range steps {
			step()
			views, addresses = append(views, b.view()), append(addresses, b.address())
		}
		for i, want := range slices.Backward(views[:len(steps)]) {
			b.travel(-1)
			require.Equal(t, want, b.view(), "back to step %d", i)
		}
		for i, want := range views[1:] {
			b.travel(1)
			require.Equal(t, want, b.view(), "forward to step %d", i+1)
		}
		for i := 4; i < len(views); i += 4 {
			b.open(addresses[i])
			require.Equal(t, views[i], b.view(), "a link to step %d", i)
		}

		b.click("#find")
		b.write("a")
		b.click("#graph .block")
		want := b.view()
		b.reload()
		assert.Equal(t, want, b.view())
	})
}

func TestBackReturnsToThePlace(t *testing.T) {
	inBrowsers(t, sweptPage(t), func(t *testing.T, b *browser) {
		want := b.view()
		b.click("nav a:last-child")
		assert.Positive(t, b.scrolled())
		b.travel(-1)
		assert.Zero(t, b.scrolled())
		assert.Equal(t, want, b.view())

		b.locate("#changes a")
		eval[bool](b, `scrollBy(0, 37); true`)
		place := b.scrolled()
		b.click("#changes a")
		require.NotEqual(t, place, b.scrolled())
		b.travel(-1)
		assert.InDelta(t, place, b.scrolled(), 1)
	})
}

func TestTheLayoutMenuAgreesWithWhatIsDrawn(t *testing.T) {
	inBrowsers(t, sweptPage(t), func(t *testing.T, b *browser) {
		for range 2 { // with the default ticks, and with the reader's
			for _, layout := range b.options("#rival") {
				b.choose("#rival", layout)
				panes := eval[[]string](b, `all(".layout").map(pane => pane.dataset.sched)`)
				assert.Contains(t, panes, layout)
				assert.Equal(t, panes, b.texts("#totals label:has(:checked)"))
				assert.Equal(t, []string{layout, layout}, []string{b.value("#colouring"), b.texts("#changes th")[2]})
				assert.Contains(t, b.texts("#maps b"), layout)
			}
			b.click("#totals input")
		}
	})
}

func TestASettingKeepsTheFunction(t *testing.T) {
	path, _ := experiment(t, "-sched=hot", "-icache=64:1:16,256:1:16,8K:4:64", nested)
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		settings, defaults := b.options("#setting"), map[string]bool{}
		for _, setting := range settings {
			b.open(b.page + "#setting=" + setting)
			defaults[b.text("#function")] = true
		}
		require.Greater(t, len(defaults), 1, "the hottest function differs between these settings")

		function := b.text("#function")
		for _, setting := range settings {
			b.choose("#setting", setting)
			assert.Equal(t, function, b.text("#function"))
		}
	})
}

func TestASecondEdgeReplacesTheFirst(t *testing.T) {
	path, _ := experiment(t, "-baseline=source", "-sched=exttsp", save(t, "p.jsonl", diamond("f", 10, 90)))
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		edges := b.texts("#differences td:first-child")
		var rows []string
		for i, edge := range edges {
			if strings.HasPrefix(edge, "0 → ") {
				rows = append(rows, fmt.Sprintf("#differences tbody tr:nth-child(%d)", i+1))
			}
		}
		require.Len(t, rows, 2, "both leave one block")
		for _, row := range rows {
			b.click(row)
			b.reload()
			b.view()
			assert.Equal(t, b.text(row+" td:first-child"), b.text("#status b"))
			assert.Equal(t, b.text(row), b.text("#differences .lit"))
			assert.Equal(t, b.text(row+" td:nth-child(2)"), b.text("#graph .lit .weight"))
		}
		b.click("#graph g:not(.lit) > .weight")
		b.view()
		assert.Contains(t, b.text("#status"), "was crossed 90 times", "an edge of a drawing can be chosen too")
		b.click("#graph .lit .weight")
		b.view()
		assert.Empty(t, b.texts(".lit"))
	})
}
