package interp

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/bytesize"
	"github.com/tracesched/tracesched/internal/simulated/wasi"
	"github.com/tracesched/tracesched/ir"
)

// A world is the memory and the streams of one run. Both interpreters share it.
type world struct {
	flat     []byte // the stack, data and heap
	base     int64  // the address of flat[0]
	memories []memory
	used     int64 // bytes of all that

	config Config
	stdin  *bufio.Reader
	stdout *bufio.Writer
	system wasi.System
}

type memory struct {
	name  string
	bytes []byte
	max   int64
}

const (
	initialStack = 64 << 10
	// Main too has a word for a static link above its frame.
	initialSP = stackTop - ir.WordSize
)

func newWorld(p *Program, config Config) (*world, error) {
	if config.MaxSteps < 0 || config.MaxMemory < 0 {
		return nil, fmt.Errorf("a limit is negative: MaxSteps is %d and MaxMemory is %d", config.MaxSteps, config.MaxMemory)
	}
	config.MaxSteps, config.MaxMemory = cmp.Or(config.MaxSteps, DefaultMaxSteps), cmp.Or(config.MaxMemory, DefaultMaxMemory)
	if config.Stdin == nil {
		config.Stdin = strings.NewReader("")
	}
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	w := &world{base: stackTop - initialStack, config: config, stdout: bufio.NewWriter(config.Stdout)}
	w.stdin = bufio.NewReader(prompting{config.Stdin, w.stdout})
	w.system = wasi.System{Args: config.Args, Env: config.Env, Claim: w.claim, Stdin: w.stdin, Stdout: w.stdout, Stderr: io.Discard, Interactive: config.Interactive}
	if config.Stderr != nil {
		w.system.Stderr = following{config.Stderr, w.stdout}
	}
	source := p.machine.Linear
	for _, folder := range config.Folders {
		if err := w.system.Mount(cmp.Or(folder.Guest, "/"), folder.Files); err != nil {
			return nil, fmt.Errorf("%s: its folder %s: %w", source.File, folder.Guest, err)
		}
	}
	total := initialStack + p.symbols.dataSize
	for _, m := range source.Memories {
		total += m.Size
	}
	if err := w.claim(total); err != nil {
		return nil, &Trap{File: source.File, Cause: err.Error()}
	}
	w.flat = make([]byte, initialStack+p.symbols.dataSize)
	for _, d := range source.Data {
		at := w.flat[p.symbols.globals[d.Name]-w.base:]
		copy(at, d.Bytes)
		for _, ref := range d.Refs {
			binary.LittleEndian.PutUint64(at[ref.Offset:], uint64(p.symbols.globals[ref.Name]))
		}
	}
	for _, m := range source.Memories {
		bytes := make([]byte, m.Size)
		for _, s := range m.Segments {
			copy(bytes[s.Offset:], s.Bytes)
		}
		w.memories = append(w.memories, memory{m.Name, bytes, m.Max})
	}
	return w, nil
}

// prompting shows what the program wrote before it waits for input.
type prompting struct {
	in  io.Reader
	out *bufio.Writer
}

func (p prompting) Read(buffer []byte) (int, error) {
	if err := p.out.Flush(); err != nil {
		return 0, err
	}
	return p.in.Read(buffer)
}

// following keeps standard error in order with the buffered standard output.
type following struct {
	stderr io.Writer
	out    *bufio.Writer
}

func (f following) Write(text []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.stderr.Write(text)
}

// finish flushes the output, and sorts what stopped the run into an exit code,
// a trap at the place that locate gives, or an error from outside the program.
func (w *world) finish(stop error, locate func() *Trap) (exitCode int64, err error) {
	w.system.Close()
	flushErr := w.stdout.Flush()
	if code, ok := errors.AsType[exit](stop); ok {
		return int64(code), flushErr
	}
	if cause, ok := errors.AsType[fault](stop); ok {
		trap := locate()
		trap.Cause = string(cause)
		return 0, trap
	}
	return 0, cmp.Or(stop, flushErr)
}

func (w *world) claim(bytes int64) error {
	if bytes > w.config.MaxMemory-w.used {
		return fault(fmt.Sprintf("memory limit of %s reached (-max-memory raises it)", bytesize.Format(w.config.MaxMemory)))
	}
	w.used += bytes
	return nil
}

// extend adds n zero bytes. Capacity doubles, and its spare part has never been written.
func extend(bytes []byte, n int64) []byte {
	if int(n) > cap(bytes)-len(bytes) {
		bytes = append(make([]byte, 0, max(2*len(bytes), len(bytes)+int(n))), bytes...)
	}
	return bytes[:len(bytes)+int(n)]
}

// reachStack makes the stack reach down to sp.
func (w *world) reachStack(sp int64) error {
	if stackTop-sp > MaxStackBytes {
		return errStackOverflow
	}
	if sp >= w.base {
		return nil
	}
	base := w.base
	for sp < base {
		base -= stackTop - base
	}
	if w.claim(w.base-base) != nil {
		return fault("stack overflow: the memory limit is reached (-max-memory raises it)")
	}
	grown := make([]byte, int(w.base-base)+len(w.flat))
	copy(grown[w.base-base:], w.flat)
	w.flat, w.base = grown, base
	return nil
}

// at returns n bytes of the flat memory.
func (w *world) at(addr, n int64) ([]byte, error) {
	if bytes, ok := within(w.flat, addr-w.base, n); ok {
		return bytes, nil
	}
	return nil, fault(fmt.Sprintf("bad address: %d bytes at %d lie outside the program's memory", n, addr))
}

func (m *memory) at(addr, n int64) ([]byte, error) {
	if bytes, ok := within(m.bytes, addr, n); ok {
		return bytes, nil
	}
	return nil, fault(fmt.Sprintf("out of bounds memory access: %d bytes at %d, but %s has %d", n, addr, ir.Quote(m.name), len(m.bytes)))
}

func within(bytes []byte, start, n int64) ([]byte, bool) {
	if start < 0 || n < 0 || start > int64(len(bytes))-n {
		return nil, false
	}
	return slices.Clip(bytes[start : start+n]), true
}

// cell returns the bytes that m denotes when its address operand gives addr.
func (w *world) cell(s *symbols, m *ir.Mem, addr int64) ([]byte, error) {
	if m.Memory == "" {
		return w.at(addr, int64(m.Size))
	}
	return w.memories[s.globals[m.Memory]-memoryBase].at(int64(uint32(addr))+int64(m.Offset), int64(m.Size))
}

func decode(cell []byte, signed bool) int64 {
	var word [ir.WordSize]byte
	copy(word[:], cell)
	value := int64(binary.LittleEndian.Uint64(word[:]))
	if unused := 64 - 8*len(cell); signed {
		return value << unused >> unused
	}
	return value
}

func encode(cell []byte, value int64) {
	var word [ir.WordSize]byte
	binary.LittleEndian.PutUint64(word[:], uint64(value))
	copy(cell, word[:])
}

// stackWord returns a word of a frame that is known to exist.
func (w *world) stackWord(addr int64) []byte { return w.flat[addr-w.base:][:ir.WordSize] }
