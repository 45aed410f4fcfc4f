package llvm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/textfile"
)

const (
	callgrindCommand = "valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes"
	maxLineBytes     = 1 << 24
	// maxEvents bounds the sum of a file's counts, so that no other sum can overflow.
	maxEvents = math.MaxInt64 / 4
)

// A run is what one of callgrind's files holds: a process, or some of its parts or threads.
type run struct {
	name    string
	pid     string
	dumps   []dump
	called  map[string]int64 // by the callee's name, in any object
	events  int64            // the sum of all counts, with those of earlier files
	jumps   bool
	command string
	objects map[string]*object // by path
}

// An object is a program or a library. Its addresses are those of its file.
type object struct {
	executed  map[int]int64
	transfers map[transfer]int64
}

// A transfer is a call or a taken jump. Callgrind takes any jump to a symbol for a call.
type transfer struct {
	from, to int
	call     bool
	foreign  string // the name of a callee in another object
}

type parser struct {
	run
	names         map[[2]string]string // by kind and number
	positions, ir int                  // how many columns are positions, and which event is Ir
	object        *object
	calleeObject  *object
	callee        string
	address       int

	pending      *transfer // waits for the line with its source
	pendingCount int64
	afterCall    bool  // the last record was a call from address
	doubtful     int64 // see cost

	ended bool
}

// parseCallgrind reads callgrind's format, as valgrind's manual gives it.
func parseCallgrind(name string, r io.Reader, earlierEvents int64) (*run, error) {
	p := &parser{run: run{name: name, events: earlierEvents, objects: map[string]*object{}, called: map[string]int64{}}, names: map[[2]string]string{}, ir: -1}
	p.object = p.objectAt("???")
	lines := bufio.NewScanner(textfile.NewReader(r))
	lines.Buffer(nil, maxLineBytes)
	n := 1
	for ; lines.Scan(); n++ {
		if err := p.line(strings.TrimSpace(lines.Text())); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, n, err)
		}
	}
	switch err := lines.Err(); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case n == 1:
		return nil, fmt.Errorf("%s: %w", name, errEmpty)
	case p.ir < 0:
		return nil, fmt.Errorf("%s: %w", name, errNotCallgrind)
	case !p.ended || p.pending != nil:
		return nil, fmt.Errorf(`%s: the file is cut short: it does not end with "totals:"`, name)
	}
	return &p.run, nil
}

var (
	errNotCallgrind = errors.New("this is not callgrind's output; make that with\n  " + callgrindCommand)
	errEmpty        = fmt.Errorf("the file is empty: %w", errNotCallgrind)
	errNoAddresses  = errors.New("the file has no instruction addresses; make it with\n  " + callgrindCommand)
)

func (p *parser) objectAt(path string) *object {
	if p.objects[path] == nil {
		p.objects[path] = &object{map[int]int64{}, map[transfer]int64{}}
	}
	return p.objects[path]
}

func (p *parser) line(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	if strings.IndexByte("0123456789+-*", line[0]) >= 0 {
		return p.cost(strings.Fields(line))
	}
	end := strings.IndexAny(line, "=:")
	switch {
	case end < 0 && p.ir < 0:
		return errNotCallgrind
	case end < 0:
		return fmt.Errorf("cannot read the line %.40q", line)
	case p.pending != nil:
		return errors.New("want the position of the call or jump on the line before")
	case line[end] == ':':
		return p.header(line[:end], strings.TrimSpace(line[end+1:]))
	case p.ir < 0:
		return errNotCallgrind
	}
	return p.specification(line[:end], line[end+1:])
}

func (p *parser) header(key, value string) error {
	switch fields := strings.Fields(value); key {
	case "cmd":
		p.command = value
	case "pid":
		p.pid = value
	case "part", "thread", "desc":
		return p.describe(key, value)
	case "positions":
		if p.positions = len(fields); p.positions == 0 || fields[0] != "instr" {
			return errNoAddresses
		}
	case "events":
		if p.ir = slices.Index(fields, "Ir"); p.ir < 0 {
			return errors.New("the events do not include Ir, the instructions executed")
		} else if p.positions == 0 {
			return errNoAddresses
		}
	case "totals":
		p.ended = true
	}
	return nil
}

func (p *parser) specification(key, value string) (err error) {
	var name string
	switch key {
	case "ob":
		name, err = p.name("ob", value)
		p.object, p.afterCall, p.doubtful = p.objectAt(name), false, 0
	case "cob":
		name, err = p.name("ob", value)
		p.calleeObject = p.objectAt(name)
	case "fn":
		_, err = p.name("fn", value)
		p.afterCall, p.doubtful = false, 0
	case "cfn":
		p.callee, err = p.name("fn", value)
	case "jfn", "frfn":
		_, err = p.name("fn", value)
	case "calls", "jump", "jcnd":
		return p.transfer(key, strings.Fields(value))
	case "fl", "fi", "fe", "cfi", "cfl", "jfi", "frfl", "rec", "frrec", "bb", "ln":
	default:
		return fmt.Errorf("unknown kind of line %.40q", key+"=")
	}
	return err
}

// name reads "(7) text", which defines a number, or "(7)", which uses it, or plain text.
func (p *parser) name(kind, value string) (string, error) {
	number, text, closed := strings.Cut(strings.TrimPrefix(value, "("), ")")
	if !closed || value[0] != '(' || number == "" || strings.Trim(number, "0123456789") != "" {
		return value, nil
	}
	key := [2]string{kind, number}
	if text = strings.TrimSpace(text); text != "" {
		p.names[key] = text
	} else if p.names[key] == "" {
		return "", fmt.Errorf("the name (%.40s) has not been defined", number)
	}
	return p.names[key], nil
}
