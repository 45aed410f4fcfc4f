package source

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	tailBytes = 1000
	tailLines = 5
)

// A tail keeps the end of a run's standard error.
type tail struct{ text []byte }

func (t *tail) Write(more []byte) (int, error) {
	t.text = append(t.text, more[max(0, len(more)-tailBytes):]...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(more), nil
}

// explain adds the last lines to a failure, without what could steer a terminal.
func (t *tail) explain(err error) error {
	text := strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, string(t.text)))
	if err == nil || text == "" {
		return err
	}
	lines := strings.Split(text, "\n")
	return fmt.Errorf("%w\n  its standard error ended with:\n    %s", err, strings.Join(lines[max(0, len(lines)-tailLines):], "\n    "))
}
