package page_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience bounds each wait for a browser.
const patience = 2 * time.Minute

// A driver works one tab of a headless browser, with real input.
type driver interface {
	newTab() error // in place of the one before
	navigate(address string) error
	resize(width, height int) error
	evaluate(expression string) (string, error) // which gives a string, or a promise of one
	mouse(x, y int, click bool) error
	press(key) error
	problems() []string // since the last call: script errors, and in Chromium breaches of the policy and requests
	quit()
}

// A key is known to each protocol in its own way.
type key struct {
	name, text, webDriver string
	code                  int
}

var (
	tab       = key{name: "Tab", webDriver: "\uE004", code: 9}
	enter     = key{name: "Enter", text: "\r", webDriver: "\uE007", code: 13}
	arrowDown = key{name: "ArrowDown", webDriver: "\uE015", code: 40}
)

// An engine is a browser, which starts once for all tests.
type engine struct {
	commands []string // that it may be installed as
	start    func(path, profile string) (driver, *exec.Cmd, error)

	driver
	cmd     *exec.Cmd
	profile string
	err     error
}

var engines = []*engine{
	{commands: []string{"chromium"}, start: startChromium},
	{commands: []string{"firefox", "firefox-esr"}, start: startFirefox},
}

func TestMain(m *testing.M) {
	m.Run()
	for _, e := range engines {
		if e.driver != nil && e.err == nil {
			e.quit()
		}
		if e.cmd != nil && e.cmd.Process != nil {
			time.AfterFunc(10*time.Second, func() { e.cmd.Process.Kill() })
			e.cmd.Wait()
		}
		os.RemoveAll(e.profile)
	}
}

// lookPath finds one of a tool's names. Without it the test is skipped, but fails in CI, where a skip would go unseen.
func lookPath(t testing.TB, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", names[0])
	t.Skipf("%s is missing", names[0])
	return ""
}

// A browser is a driver in the service of one test.
type browser struct {
	t testing.TB
	driver
	page string // its address, with no choice
}

// inBrowsers opens a page in each. The test fails if the page has had any problem by its end.
func inBrowsers(t *testing.T, path string, test func(*testing.T, *browser)) {
	for _, e := range engines {
		t.Run(e.commands[0], func(t *testing.T) {
			b := e.browser(t, path)
			b.open(b.page)
			test(t, b)
			assert.Empty(t, b.problems())
		})
	}
}

func (e *engine) browser(t testing.TB, path string) *browser {
	if runtime.GOOS == "windows" {
		t.Skip("a child process inherits no extra pipes on Windows")
	}
	if command := lookPath(t, e.commands...); e.profile == "" {
		if e.profile, e.err = os.MkdirTemp("", e.commands[0]); e.err == nil {
			e.driver, e.cmd, e.err = e.start(command, e.profile)
		}
	}
	require.NoError(t, e.err)
	return &browser{t, e.driver, (&url.URL{Scheme: "file", Path: path}).String()}
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func decodeReply(reply json.RawMessage, fault string, result any) error {
	if fault != "" {
		return errors.New(fault)
	} else if result == nil {
		return nil
	}
	return json.Unmarshal(reply, result)
}

// An evaluation is the same in both protocols.
type evaluation struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails json.RawMessage
}

func (e evaluation) text(err error) (text string, _ error) {
	if err == nil {
		err = decodeReply(e.Result.Value, string(e.ExceptionDetails), &text)
	}
	return text, err
}

// eval returns the value of some JavaScript statements, in which all(selector) lists elements.
func eval[T any](b *browser, format string, args ...any) (value T) {
	b.t.Helper()
	text, err := b.evaluate(asJSON(fmt.Sprintf(format, args...)))
	require.NoError(b.t, err)
	require.NoError(b.t, json.Unmarshal([]byte(text), &value))
	return value
}

// asJSON lets statements run in a block, whose value is that of the last.
func asJSON(statements string) string {
	return "{ const all = (s, root = document) => [...root.querySelectorAll(s)]; " + fmt.Sprintf("Promise.resolve(eval(%s))", quote(statements)) +
		".then(value => JSON.stringify(value ?? null)) }"
}

// waitFor returns once a JavaScript condition holds, and the page has drawn its address. A page that is loading may not answer.
func (b *browser) waitFor(condition string) {
	b.t.Helper()
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		text, err := b.evaluate(asJSON(`document.readyState == "complete" && document.body.ariaBusy != "true" && ` + condition))
		if text == "true" {
			return
		}
		require.Empty(b.t, b.problems())
		require.Less(b.t, time.Since(start), patience, "%s: %v", condition, err)
	}
}

func (b *browser) must(err error) {
	b.t.Helper()
	require.NoError(b.t, err)
	b.waitFor("true")
}

// open shows an address in a new tab.
func (b *browser) open(address string) {
	b.t.Helper()
	require.NoError(b.t, errors.Join(b.newTab(), b.resize(1400, 1000), b.navigate(address)))
	b.waitFor(`location.protocol == "file:"`)
}

func (b *browser) address() string { return eval[string](b, `location.href`) }

// travel goes back or forward in the history.
func (b *browser) travel(steps int) {
	b.t.Helper()
	eval[bool](b, `new Promise(done => { addEventListener("popstate", () => done(true)); history.go(%d) })`, steps)
	b.waitFor("true")
}

func (b *browser) reload() {
	b.t.Helper()
	eval[bool](b, `document.body.ariaBusy = "true"; setTimeout(() => location.reload()); true`)
	b.waitFor("true")
}

func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, `all(%q).map(e => e.textContent.trim())`, selector)
}

// text is that of the one element that a selector finds.
func (b *browser) text(selector string) string {
	b.t.Helper()
	texts := b.texts(selector)
	require.Len(b.t, texts, 1, selector)
	return texts[0]
}

func (b *browser) value(selector string) string { return eval[string](b, `all(%q)[0].value`, selector) }

// choose picks a menu's option by its value.
func (b *browser) choose(menu, value string) {
	b.t.Helper()
	require.Equal(b.t, value, eval[string](b, `const [menu] = all(%q); menu.value = %q; const chosen = menu.value; menu.dispatchEvent(new Event("change")); chosen`, menu, value))
	b.waitFor("true")
}

func (b *browser) options(menu string) []string {
	return eval[[]string](b, `all(%q).map(option => option.value)`, menu+" option")
}

// chooseFunction clicks its name in the table.
func (b *browser) chooseFunction(name string) {
	b.t.Helper()
	row := slices.Index(b.texts("#changes a"), name)
	require.GreaterOrEqual(b.t, row, 0, name)
	b.click(fmt.Sprintf("#changes tr:nth-child(%d) a", row+1))
}

// locate returns the middle of an element, which it scrolls to unless the pointer can reach it already.
func (b *browser) locate(selector string) (x, y int) {
	b.t.Helper()
	at := eval[[2]int](b, `const [e] = all(%q), middle = () => (r => [r.x + r.width/2, r.y + r.height/2].map(Math.floor))(e.getBoundingClientRect());
		if (!e.contains(document.elementFromPoint(...middle()))) e.scrollIntoView({block: "center", inline: "center"});
		middle()`, selector)
	return at[0], at[1]
}

func (b *browser) point(selector string) {
	b.t.Helper()
	x, y := b.locate(selector)
	b.must(b.mouse(x, y, false))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	x, y := b.locate(selector)
	b.must(b.mouse(x, y, true))
}

func (b *browser) write(text string) {
	for _, letter := range text {
		b.must(b.press(key{name: string(letter), text: string(letter)}))
	}
}

// isAtTop is the condition that the window starts with an element.
func isAtTop(selector string) string {
	return fmt.Sprintf(`Math.abs(all(%q)[0].getBoundingClientRect().top) < 2`, selector)
}
