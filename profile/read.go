// Package profile reads and writes weighted control-flow graphs as JSON Lines,
// one function a line:
//
//	{"name":"f","blocks":[{"size":8,"count":9},{"size":4,"count":9}],"edges":[[0,1,9]]}
//
// Such a file is a saved profile, which [Fit] applies to a program, and also
// the way in for another compiler's graphs. docs/profiles.md has the format.
package profile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/files/textfile"
)

// Read returns the functions in r and their counts. An error has the form
// "name:line: cause".
func Read(name string, r io.Reader) (*cfg.Program, cfg.Profile, error) {
	var (
		program cfg.Program
		profile cfg.Profile
		decoder decoder
		lineOf  = map[string]int{}
	)
	// A bufio.Scanner would search a long line from its start after every read.
	lines := bufio.NewReader(textfile.NewReader(r))
	for line, atEnd := 1, false; !atEnd; line++ {
		data, err := lines.ReadBytes('\n')
		if atEnd = err == io.EOF; err != nil && !atEnd {
			return nil, nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		if len(bytes.TrimSpace(data)) == 0 {
			continue
		}
		object, err := parseLine(bytes.TrimRight(data, "\r\n"))
		if err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		g, counts, err := decoder.function(object)
		if err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		if first, ok := lineOf[g.Name]; ok {
			return nil, nil, fmt.Errorf("%s:%d: function %q is already on line %d", name, line, g.Name, first)
		}
		lineOf[g.Name] = line
		program.Funcs, profile = append(program.Funcs, g), append(profile, counts)
	}
	if len(program.Funcs) == 0 {
		return nil, nil, fmt.Errorf("%s:1: the file has no functions", name)
	}
	return &program, profile, nil
}

// parseLine checks the syntax with encoding/json, whose messages are good, and
// leaves the decoding to gjson, which keeps the case of keys and shows repeated ones.
func parseLine(line []byte) (gjson.Result, error) {
	if !utf8.Valid(line) {
		return gjson.Result{}, errors.New("the text is not UTF-8")
	}
	if !json.Valid(line) {
		return gjson.Result{}, syntaxError(line)
	}
	object := gjson.ParseBytes(line)
	if object.IsArray() {
		return gjson.Result{}, errors.New("this is a JSON array: put each function on a line of its own, as jq -c '.[]' does")
	}
	return object, nil
}

func syntaxError(line []byte) error {
	if errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
		return errors.New("the line ends inside a JSON value: the file is cut short or pretty-printed " +
			"(each function must be on one line, as jq -c writes it)")
	}
	err := json.Unmarshal(line, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("bad JSON at byte %d of the line: %w", syntax.Offset, err)
	}
	return err
}
