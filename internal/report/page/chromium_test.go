package page_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// chromium speaks the DevTools protocol over a pipe, so no port is opened.
type chromium struct {
	commands, replies *os.File
	reader            *bufio.Reader
	target, session   string
	lastID            int
	seen              []string
}

func startChromium(path, profile string) (driver, *exec.Cmd, error) {
	cmd := exec.Command(path, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	input, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer input.Close()
	replies, output, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer output.Close()
	cmd.ExtraFiles = []*os.File{input, output}
	return &chromium{commands: commands, replies: replies, reader: bufio.NewReader(replies)}, cmd, cmd.Start()
}

// call sends a command, and notes the events that come before its reply.
func (c *chromium) call(result any, method, params string, args ...any) error {
	c.lastID++
	_, err := fmt.Fprintf(c.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", c.lastID, c.session, method, fmt.Sprintf(params, args...))
	for err = errors.Join(err, c.replies.SetReadDeadline(time.Now().Add(patience))); err == nil; {
		var message struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct {
				Type    string
				Request struct{ URL string }
			}
		}
		var text string
		if text, err = c.reader.ReadString(0); err == nil {
			err = json.Unmarshal([]byte(text[:len(text)-1]), &message)
		}
		switch message.Method {
		case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
			c.seen = append(c.seen, text)
		case "Network.requestWillBeSent":
			if address := message.Params.Request.URL; message.Params.Type != "Document" && !strings.HasPrefix(address, "data:") {
				c.seen = append(c.seen, address)
			}
		}
		if message.ID == c.lastID {
			return decodeReply(message.Result, string(message.Error), result)
		}
	}
	return err
}

func (c *chromium) newTab() error {
	var reply struct{ TargetID, SessionID string }
	old := c.target
	c.session = ""
	err := c.call(&reply, "Target.createTarget", `{"url":"about:blank"}`)
	err = errors.Join(err, c.call(&reply, "Target.attachToTarget", `{"flatten":true,"targetId":%q}`, reply.TargetID))
	if old != "" {
		err = errors.Join(err, c.call(nil, "Target.closeTarget", `{"targetId":%q}`, old))
	}
	c.target, c.session = reply.TargetID, reply.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		err = errors.Join(err, c.call(nil, domain+".enable", "{}"))
	}
	return err
}

func (c *chromium) navigate(address string) error {
	return c.call(nil, "Page.navigate", `{"url":%s}`, quote(address))
}

func (c *chromium) resize(width, height int) error {
	return c.call(nil, "Emulation.setDeviceMetricsOverride", `{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":false}`, width, height)
}

func (c *chromium) evaluate(expression string) (string, error) {
	var reply evaluation
	err := c.call(&reply, "Runtime.evaluate", `{"awaitPromise":true,"expression":%s}`, quote(expression))
	return reply.text(err)
}

func (c *chromium) mouse(x, y int, click bool) (err error) {
	events := []string{"mouseMoved"}
	if click {
		events = append(events, "mousePressed", "mouseReleased")
	}
	for _, event := range events {
		err = errors.Join(err, c.call(nil, "Input.dispatchMouseEvent", `{"type":%q,"x":%d,"y":%d,"button":"left","clickCount":1}`, event, x, y))
	}
	return err
}

func (c *chromium) press(k key) error {
	const event = `{"type":%q,"key":%q,"windowsVirtualKeyCode":%d,"text":%q}`
	return errors.Join(c.call(nil, "Input.dispatchKeyEvent", event, "keyDown", k.name, k.code, k.text), c.call(nil, "Input.dispatchKeyEvent", event, "keyUp", k.name, k.code, ""))
}

func (c *chromium) problems() (seen []string) {
	seen, c.seen = c.seen, nil
	return seen
}

// quit closes the pipe, which asks Chromium to end.
func (c *chromium) quit() { c.commands.Close() }
