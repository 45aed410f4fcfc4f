package llvm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/textfile"
)

const (
	callgrindCommand = "valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes"
	maxLineBytes     = 1 << 24
	// maxEvents bounds the sum of a file's counts, so that no other sum can overflow.
	maxEvents = math.MaxInt64 / 4
)

// A run is what callgrind saw of one process.
type run struct {
	command string
	objects map[string]*object // by path
}

// An object is a program or a library. Its addresses are those of its file.
type object struct {
	executed  map[uint64]int64
	transfers map[transfer]int64
}

// A transfer is a call or a taken jump. Callgrind takes any jump to a symbol for a call.
type transfer struct {
	from, to uint64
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
	address       uint64

	pending      *transfer // waits for the line with its source
	pendingCount int64
	afterCall    bool  // the last record was a call from address
	doubtful     int64 // see cost

	events       int64
	jumps, ended bool
}

// parseCallgrind reads callgrind's format, as valgrind's manual gives it.
func parseCallgrind(name string, r io.Reader) (*run, error) {
	p := &parser{run: run{objects: map[string]*object{}}, names: map[[2]string]string{}, ir: -1}
	p.object = p.objectAt("???")
	lines := bufio.NewScanner(textfile.NewReader(r))
	lines.Buffer(nil, maxLineBytes)
	for n := 1; lines.Scan(); n++ {
		if err := p.line(strings.TrimSpace(lines.Text())); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, n, err)
		}
	}
	switch err := lines.Err(); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case p.ir < 0:
		return nil, fmt.Errorf("%s: %w", name, errNotCallgrind)
	case !p.ended || p.pending != nil:
		return nil, fmt.Errorf(`%s: the file is cut short: it does not end with "totals:"`, name)
	case !p.jumps:
		return nil, fmt.Errorf("%s: the file has no jumps; make it with\n  %s", name, callgrindCommand)
	}
	return &p.run, nil
}

var (
	errNotCallgrind = errors.New("this is not callgrind's output; make that with\n  " + callgrindCommand)
	errNoAddresses  = errors.New("the file has no instruction addresses; make it with\n  " + callgrindCommand)
)

func (p *parser) objectAt(path string) *object {
	if p.objects[path] == nil {
		p.objects[path] = &object{map[uint64]int64{}, map[transfer]int64{}}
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

func (p *parser) transfer(kind string, fields []string) (err error) {
	if len(fields) != 1+p.positions {
		return fmt.Errorf("want a count and %d positions after %s=", p.positions, kind)
	}
	taken, _, _ := strings.Cut(fields[0], "/") // a conditional jump has taken/executed
	if p.pendingCount, err = p.count(taken); err != nil {
		return err
	}
	p.pending = &transfer{call: kind == "calls"}
	if p.pending.call && p.calleeObject != nil && p.calleeObject != p.object {
		p.pending.foreign = plainName(p.callee)
	}
	p.calleeObject, p.jumps = nil, p.jumps || !p.pending.call
	p.pending.to, err = p.position(fields[1])
	return err
}

// plainName drops the marks of recursion and of callers, as in f'2 and f'main.
func plainName(name string) string {
	if name, _, _ = strings.Cut(name, "'"); name == "" {
		return "???"
	}
	return strings.ToValidUTF8(name, "?")
}

// cost reads a line that starts with a position.
//
// What ran in a PLT stub is charged to the call, on a line of its own after the
// call's records. Such a line is told from another execution of the call in that no record follows it.
func (p *parser) cost(fields []string) error {
	if p.ir < 0 {
		return errNotCallgrind
	} else if len(fields) < p.positions {
		return fmt.Errorf("want %d positions", p.positions)
	}
	address, err := p.position(fields[0])
	if err != nil {
		return err
	}
	moved, doubtful := address != p.address, p.doubtful
	p.address, p.doubtful, p.ended = address, 0, false
	if t := p.pending; t != nil {
		if t.from = address; !moved && doubtful > 0 {
			p.object.executed[address] += doubtful
		}
		p.object.transfers[*t] += p.pendingCount
		p.pending, p.afterCall = nil, t.call
		return nil
	}
	var count int64
	if column := p.positions + p.ir; column < len(fields) {
		count, err = p.count(fields[column])
	}
	if p.afterCall = p.afterCall && !moved; p.afterCall {
		p.doubtful = count
	} else if count > 0 {
		p.object.executed[address] += count
	}
	return err
}

// position reads an address, which may be relative to that of the last line of costs.
func (p *parser) position(text string) (uint64, error) {
	if text == "*" {
		return p.address, nil
	}
	digits := text
	if text[0] == '+' || text[0] == '-' {
		digits = text[1:]
	}
	n, err := number(digits)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%.40q is not an address", text)
	case text[0] == '+':
		return p.address + n, nil
	case text[0] == '-':
		return p.address - n, nil
	}
	return n, nil
}

func (p *parser) count(text string) (int64, error) {
	n, err := number(text)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a count", text)
	} else if n > uint64(maxEvents-p.events) {
		return 0, errors.New("the counts add up to more than the limit of 2^61")
	}
	p.events += int64(n)
	return int64(n), nil
}

func number(text string) (uint64, error) {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return strconv.ParseUint(digits, 16, 64)
	}
	return strconv.ParseUint(text, 10, 64)
}
