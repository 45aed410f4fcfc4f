package page_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/coder/websocket"
)

// firefox speaks WebDriver BiDi, on a port of the loopback address that it picks.
type firefox struct {
	socket *websocket.Conn
	tab    string
	lastID int
	seen   []string
}

// Tests need no network, and change the address faster than a reader could.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.navigation.navigationRateLimit.count", 0);
`

func startFirefox(path, profile string) (driver, *exec.Cmd, error) {
	cmd := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	messages, err := cmd.StderrPipe()
	if err = errors.Join(err, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666)); err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	defer time.AfterFunc(patience, func() { cmd.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go io.Copy(io.Discard, messages)
			f := &firefox{}
			if f.socket, _, err = websocket.Dial(context.Background(), address+"/session", nil); err != nil {
				return nil, cmd, err
			}
			f.socket.SetReadLimit(-1)
			return f, cmd, errors.Join(f.call(nil, "session.new", `{"capabilities":{}}`), f.call(nil, "session.subscribe", `{"events":["log.entryAdded"]}`))
		}
	}
	return nil, cmd, errors.New("Firefox ended before it listened")
}

// call sends a command, and notes the events that come before its reply.
func (f *firefox) call(result any, method, params string, args ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	f.lastID++
	err := f.socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"id":%d,"method":%q,"params":%s}`, f.lastID, method, fmt.Sprintf(params, args...)))
	for err == nil {
		var message struct {
			ID                     int
			Method, Error, Message string
			Result                 json.RawMessage
		}
		var text []byte
		if _, text, err = f.socket.Read(ctx); err == nil {
			err = json.Unmarshal(text, &message)
		}
		if message.Method == "log.entryAdded" {
			f.seen = append(f.seen, string(text))
		} else if message.ID == f.lastID {
			return decodeReply(message.Result, message.Error+message.Message, result)
		}
	}
	return err
}

func (f *firefox) newTab() error {
	var reply struct{ Context string }
	err := f.call(&reply, "browsingContext.create", `{"type":"tab"}`)
	if f.tab != "" {
		err = errors.Join(err, f.call(nil, "browsingContext.close", `{"context":%q}`, f.tab))
	}
	f.tab = reply.Context
	return errors.Join(err, f.call(nil, "browsingContext.activate", `{"context":%q}`, f.tab))
}

func (f *firefox) navigate(address string) error {
	return f.call(nil, "browsingContext.navigate", `{"context":%q,"url":%s,"wait":"complete"}`, f.tab, quote(address))
}

func (f *firefox) resize(width, height int) error {
	return f.call(nil, "browsingContext.setViewport", `{"context":%q,"viewport":{"width":%d,"height":%d}}`, f.tab, width, height)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var reply evaluation
	err := f.call(&reply, "script.evaluate", `{"target":{"context":%q},"awaitPromise":true,"expression":%s}`, f.tab, quote(expression))
	return reply.text(err)
}

func (f *firefox) perform(device, actions string) error {
	return f.call(nil, "input.performActions", `{"context":%q,"actions":[{"type":%q,"id":%[2]q,"actions":[%s]}]}`, f.tab, device, actions)
}

func (f *firefox) mouse(x, y int, click bool) error {
	actions := fmt.Sprintf(`{"type":"pointerMove","x":%d,"y":%d}`, x, y)
	if click {
		actions += `,{"type":"pointerDown","button":0},{"type":"pointerUp","button":0}`
	}
	return f.perform("pointer", actions)
}

func (f *firefox) press(k key) error {
	return f.perform("key", fmt.Sprintf(`{"type":"keyDown","value":%s},{"type":"keyUp","value":%[1]s}`, quote(cmp.Or(k.webDriver, k.text))))
}

func (f *firefox) problems() (seen []string) {
	seen, f.seen = f.seen, nil
	return seen
}

func (f *firefox) quit() {
	_ = f.call(nil, "browser.close", "{}") // it is killed if it stays
}
