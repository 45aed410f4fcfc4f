package llvm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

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
	if p.pending.call {
		unversioned, _, _ := strings.Cut(plainName(p.callee), "@")
		p.called[unversioned] += p.pendingCount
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
func (p *parser) position(text string) (int, error) {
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
		return p.address + int(n), nil
	case text[0] == '-':
		return p.address - int(n), nil
	}
	return int(n), nil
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
