package record

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// The messages and definitions of tool/recorder.c.
const (
	processMessage = iota + 1
	definitionsMessage
	exitsMessage
	wholeMessage
	execMessage
	killedMessage
)

const mappingDefinition = 1

const isComputed = math.MaxUint32

// A process is what one stream has said so far.
type process struct {
	started      string
	isWhole      bool
	next         string // the program that it became by an exec
	signal       int    // that killed it
	instructions int64
	stream       *os.File

	standIns standin.Files
	mappings []*mapping
	current  *mapping
	exits    []exit   // by the tool's number
	direct   []uint32 // by the tool's number: isComputed, or 1 more than the index of its passage once it is taken
	passages []passage
	counts   []int64              // by passage
	computed map[[2]uint64]uint32 // by exit and target: the passage
	recent   [1 << 15]jump        // some of those, by a hash, since the map is slow
}

// A jump is a passage with a computed target.
type jump struct {
	target        uint64
	exit, passage uint32
}

// A mapping is a range of addresses with code.
type mapping struct {
	start, end, offset uint64
	path               string
	file               *os.File // opened at once, since it may be gone by the end
}

func (m *mapping) holds(address uint64) bool { return m.start <= address && address < m.end }

// A translation is a straight run of instructions.
type translation struct {
	*mapping
	address     uint64
	sizes, code []byte
}

// An exit leaves a translation after some of its instructions.
type exit struct {
	*translation
	instructions int    // 0 for a fault, whose computed target is the instruction that faulted
	target       uint64 // 0 if it is computed
}

// to returns a computed exit with its target. A fault leads nowhere, and its last instruction is the one that faulted.
func (e exit) to(target uint64) exit {
	if e.instructions > 0 {
		return exit{e.translation, e.instructions, target}
	}
	for at := e.address; e.instructions == 0 || at <= target && e.instructions < len(e.sizes); e.instructions++ {
		at += uint64(e.sizes[e.instructions])
	}
	return e
}

// A passage is an exit that was taken, with where it led. It becomes a range of the recording.
type passage struct {
	exit
	into *mapping
}

// readProcess reads a stream to its end. One that breaks off, as after SIGKILL, is no error, but is not whole.
func readProcess(pipe io.Reader, folder string, standIns standin.Files) (p *process, err error) {
	p = &process{standIns: standIns, exits: make([]exit, 1), direct: make([]uint32, 1), computed: map[[2]uint64]uint32{}}
	if p.stream, err = os.CreateTemp(folder, "stream"); err != nil {
		return p, err
	}
	out := recording.NewStreamWriter(p.stream)
	var header [8]byte
	var body []byte
	var passages []uint32
	for {
		if _, err := io.ReadFull(pipe, header[:]); err != nil {
			break
		}
		kind, size := binary.LittleEndian.Uint32(header[:]), int(binary.LittleEndian.Uint32(header[4:]))
		body = slices.Grow(body[:0], size)[:size]
		if _, err := io.ReadFull(pipe, body); err != nil {
			break
		}
		switch kind {
		case processMessage:
			p.started = string(body)
		case definitionsMessage:
			p.define(slices.Clone(body))
		case exitsMessage:
			passages = p.number(passages[:0], body)
			out.Write(passages)
		case wholeMessage:
			p.isWhole = true
		case execMessage:
			p.isWhole, p.next = true, string(body)
		case killedMessage:
			p.signal = int(binary.LittleEndian.Uint32(body))
		}
	}
	for i, n := range p.counts {
		p.instructions += n * int64(p.passages[i].instructions)
	}
	return p, out.Close()
}

func (p *process) define(data []byte) {
	take := func(n uint64) []byte {
		taken := data[:n:n]
		data = data[n:]
		return taken
	}
	number := func() uint64 { return binary.LittleEndian.Uint64(take(8)) }
	for len(data) > 0 {
		if number() == mappingDefinition {
			p.enter(mapping{start: number(), end: number(), offset: number(), path: string(take(number()))})
			continue
		}
		t := &translation{mapping: p.current, address: number(), sizes: take(number())}
		t.code = take(uint64(total(t.sizes)))
		for range number() {
			e, direct := exit{t, int(number()), number()}, uint32(0)
			if e.target == 0 {
				direct = isComputed
			}
			p.exits, p.direct = append(p.exits, e), append(p.direct, direct)
		}
	}
}

func total(sizes []byte) (n int) {
	for _, size := range sizes {
		n += int(size)
	}
	return n
}

func (p *process) enter(m mapping) {
	m.path = cmp.Or(p.standIns[m.path], m.path) // where we find it, outside the process's namespace
	if p.current = p.mappingAt(m.start); p.current != nil && p.current.start == m.start && p.current.end == m.end && p.current.path == m.path {
		return
	}
	if p.current != nil && p.current.path != m.path { // it takes the place of unloaded code
		maps.DeleteFunc(p.computed, func(key [2]uint64, _ uint32) bool { return m.holds(key[1]) })
		clear(p.recent[:])
	}
	if isFile(m.path) {
		m.file, _ = os.Open(m.path) // code whose file cannot be read is taken to be in none
	}
	p.current, p.mappings = &m, append(p.mappings, &m)
}

// mappingAt returns the latest that holds an address, or nil.
func (p *process) mappingAt(address uint64) *mapping {
	for _, m := range slices.Backward(p.mappings) {
		if m.holds(address) {
			return m
		}
	}
	return nil
}

// number turns the tool's words into passages.
func (p *process) number(passages []uint32, words []byte) []uint32 {
	for len(words) >= 4 {
		e := binary.LittleEndian.Uint32(words)
		words = words[4:]
		index := p.direct[e] - 1
		switch p.direct[e] {
		case isComputed:
			index, words = p.passageTo(e, binary.LittleEndian.Uint64(words)), words[8:]
		case 0:
			index = p.addPassage(p.exits[e])
			p.direct[e] = index + 1
		}
		p.counts[index]++
		passages = append(passages, index)
	}
	return passages
}

func (p *process) passageTo(e uint32, target uint64) uint32 {
	j := &p.recent[(uint64(e)<<32^target)*0x9e3779b97f4a7c15>>40%uint64(len(p.recent))]
	if j.exit != e || j.target != target {
		key := [2]uint64{uint64(e), target}
		index, known := p.computed[key]
		if !known {
			index = p.addPassage(p.exits[e].to(target))
			p.computed[key] = index
		}
		*j = jump{target, e, index}
	}
	return j.passage
}

func (p *process) addPassage(e exit) uint32 {
	p.passages, p.counts = append(p.passages, passage{e, p.mappingAt(e.target)}), append(p.counts, 0)
	return uint32(len(p.passages) - 1)
}

// executable returns the program's own mapping, which valgrind loads below all others.
func (p *process) executable() (lowest *mapping) {
	for _, m := range p.mappings {
		if m.path != "" && (lowest == nil || m.start < lowest.start) {
			lowest = m
		}
	}
	return lowest
}

// undecoded says which instruction valgrind could not run, if there was one. It gives such an instruction no bytes.
func (p *process) undecoded() string {
	for _, passed := range p.passages {
		if passed.sizes[passed.instructions-1] == 0 {
			return fmt.Sprintf("valgrind does not know an instruction of %s, at %#x, and raised SIGILL: "+
				"build for an older processor, as with -march=x86-64-v3", cmp.Or(passed.path, p.started), passed.fileAddress(passed.target))
		}
	}
	return ""
}

func (p *process) release() {
	for _, m := range p.mappings {
		m.file.Close()
	}
	if p.stream != nil {
		p.stream.Close()
		os.Remove(p.stream.Name())
	}
}
