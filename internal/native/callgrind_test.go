package native_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// This file counts taken jumps from the disassembly and callgrind's records alone. It shares nothing with profile/llvm
// and never reads the address map, because it is the check on the predictions that come from those.

// jumps counts the executed jump instructions that were taken.
type jumps struct {
	conditional, direct, indirect uint64 // within a function, its split parts included
	tailCalls                     uint64
}

func (j jumps) taken() uint64 { return j.conditional + j.direct + j.indirect }

// A transfer is a jump or a call that callgrind saw leave an instruction of the binary.
type transfer struct {
	from, to, count uint64
	leaves          bool // to is in another object
}

// A recording is what callgrind saw in the binary itself.
type recording struct {
	transfers []transfer
	executed  map[uint64]uint64 // by address
}

// readRecording takes calls too, since to callgrind a jump to the start of a function is one.
func readRecording(records, binary string) (*recording, error) {
	own, err := os.Stat(binary)
	if err != nil {
		return nil, err
	}
	var (
		r             = &recording{executed: map[uint64]uint64{}}
		pending       *transfer // its source is on the next line that has an address
		address       uint64
		isOwn         = map[string]bool{}
		inside, leave bool
		number        int
	)
	for line := range strings.Lines(records) {
		number++
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch {
		case key == "ob" || key == "cob":
			id, path, named := strings.Cut(value, " ")
			if named {
				info, err := os.Stat(path)
				isOwn[id] = err == nil && os.SameFile(info, own)
			}
			if key == "ob" {
				inside = isOwn[id]
			} else {
				leave = !isOwn[id]
			}
		case key == "jump" || key == "jcnd" || key == "calls":
			count, target, _ := strings.Cut(value, " ")
			count, _, _ = strings.Cut(count, "/") // jcnd has taken/executed
			pending = &transfer{leaves: leave}
			leave = false
			if pending.count, err = strconv.ParseUint(count, 10, 64); err == nil {
				pending.to, err = position(target, address)
			}
		case strings.ContainsAny(line[:1], "0123456789+-*"):
			address, err = position(line, address)
			if fields := strings.Fields(line); inside && pending != nil {
				pending.from = address
				r.transfers = append(r.transfers, *pending)
			} else if inside && err == nil && len(fields) == 3 { // address, source line, instructions
				var count uint64
				count, err = strconv.ParseUint(fields[2], 10, 64)
				r.executed[address] += count
			}
			pending = nil
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(r.executed) == 0 {
		return nil, fmt.Errorf("nothing ran in %s", binary)
	}
	return r, nil
}

// position reads the address that starts text, which may be relative to the last one.
func position(text string, last uint64) (uint64, error) {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if word == "*" {
		return last, nil
	}
	n, err := strconv.ParseInt(word, 0, 64)
	if err == nil && (word[0] == '+' || word[0] == '-') {
		return last + uint64(n), nil
	}
	return uint64(n), err
}

type symbol struct {
	address  uint64
	function string
}

type jumpKind int

const (
	conditional jumpKind = iota + 1
	direct
	indirect
)

// A listing is what llvm-objdump shows of x86-64 code.
type listing struct {
	symbols []symbol // by address
	kinds   map[uint64]jumpKind
	toNext  map[uint64]uint64 // the target of each jmp to the next instruction, which callgrind does not record
}

var (
	symbolLine = regexp.MustCompile(`^([0-9a-f]+) <(.*?)(?:\.cold|\.eh|\.__part\.[0-9]+)?>:`)
	jumpLine   = regexp.MustCompile(`^ *([0-9a-f]+):((?: [0-9a-f]{2})+)\s+(?:notrack\s+)?(j[a-z]+)\s+(\S+)`)
)

func readListing(text string) listing {
	l := listing{kinds: map[uint64]jumpKind{}, toNext: map[uint64]uint64{}}
	for line := range strings.Lines(text) {
		if m := symbolLine.FindStringSubmatch(line); m != nil && !strings.HasPrefix(m[2], "tracesched.padding") {
			address, _ := strconv.ParseUint(m[1], 16, 64)
			l.symbols = append(l.symbols, symbol{address, m[2]})
		} else if m := jumpLine.FindStringSubmatch(line); m != nil {
			address, _ := strconv.ParseUint(m[1], 16, 64)
			switch {
			case m[4][0] == '*':
				l.kinds[address] = indirect
			case strings.HasPrefix(m[3], "jmp"):
				l.kinds[address] = direct
				if next := address + uint64(len(strings.Fields(m[2]))); m[4] == fmt.Sprintf("%#x", next) {
					l.toNext[address] = next
				}
			default:
				l.kinds[address] = conditional
			}
		}
	}
	return l
}

func (l listing) function(address uint64) string {
	if i := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].address > address }); i > 0 {
		return l.symbols[i-1].function
	}
	return ""
}

func (l listing) count(r *recording) jumps {
	transfers := slices.DeleteFunc(slices.Clone(r.transfers), func(t transfer) bool { return l.toNext[t.from] != 0 })
	for from, to := range l.toNext {
		transfers = append(transfers, transfer{from: from, to: to, count: r.executed[from]})
	}
	var j jumps
	for _, t := range transfers {
		switch kind := l.kinds[t.from]; {
		case kind == 0: // a call, a return, or a string instruction that repeats
		case t.leaves || l.function(t.from) != l.function(t.to):
			j.tailCalls += t.count
		case kind == conditional:
			j.conditional += t.count
		case kind == direct:
			j.direct += t.count
		default:
			j.indirect += t.count
		}
	}
	return j
}
