package interp

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/internal/simulated/wasi"
	"github.com/tracesched/tracesched/ir"
)

// A builtin gets as many arguments as [ir.Builtin] says.
type builtin func(w *world, args []int64) (int64, error)

var builtins = withWASI(map[string]builtin{
	"print":  func(w *world, args []int64) (int64, error) { return 0, w.print(w.stdout, args[0]) },
	"printi": (*world).printi,
	"putc":   func(w *world, args []int64) (int64, error) { return 0, w.stdout.WriteByte(byte(args[0])) },
	"getc":   func(w *world, _ []int64) (int64, error) { return w.getc() },
	"readi":  (*world).readi,
	"alloc":  (*world).alloc,
	"exit":   func(_ *world, args []int64) (int64, error) { return 0, exit(args[0]) },

	ir.PrintErr: func(w *world, args []int64) (int64, error) { return 0, w.print(w.system.Stderr, args[0]) },

	"memory.size": onMemory(func(_ *world, m *memory, _ []int64) (int64, error) { return int64(len(m.bytes)), nil }),
	"memory.grow": onMemory(growMemory),
	"memory.fill": onMemory(fillMemory),
	"memory.copy": onMemory(func(_ *world, m *memory, args []int64) (int64, error) { return copyInto(m, m.at, args) }),
	"memory.init": onMemory(func(w *world, m *memory, args []int64) (int64, error) { return copyInto(m, w.at, args) }),
})

// withWASI adds the calls of WASI, which act on the program's first MEMORY.
func withWASI(all map[string]builtin) map[string]builtin {
	for _, name := range append(wasi.Names(), wasi.UnstableNames()...) {
		all[wasi.Prefix+name] = func(w *world, args []int64) (int64, error) {
			var guest []byte
			if len(w.memories) > 0 {
				guest = w.memories[0].bytes
			} else if wasi.NeedsMemory(name) {
				return 0, fault(wasi.Prefix + name + " needs a MEMORY, and the program has none")
			}
			errno, err := w.system.Call(name, guest, args)
			if code, ok := errors.AsType[wasi.Exit](err); ok {
				return 0, exit(code)
			}
			return errno, err
		}
	}
	return all
}

// A program can print a built-in's address, so none may move: a new one goes at the end of this list.
var appendedBuiltins = []string{
	ir.PrintErr, "wasi.unstable.fd_filestat_get", "wasi.unstable.fd_seek", "wasi.unstable.path_filestat_get", "wasi.unstable.poll_oneoff",
}

// A built-in's address gives its place in these lists.
var (
	builtinNames = append(slices.DeleteFunc(slices.Sorted(maps.Keys(builtins)), func(name string) bool {
		return slices.Contains(appendedBuiltins, name)
	}), appendedBuiltins...)
	builtinsInOrder = func() (list []builtin) {
		for _, name := range builtinNames {
			list = append(list, builtins[name])
		}
		return list
	}()
)

func (w *world) print(to io.Writer, addr int64) error {
	length, err := w.at(addr, ir.WordSize)
	if err != nil {
		return err
	}
	text, err := w.at(addr+ir.WordSize, decode(length, true))
	if err == nil {
		_, err = to.Write(text)
	}
	return err
}

func (w *world) printi(args []int64) (int64, error) {
	_, err := w.stdout.Write(strconv.AppendInt(w.stdout.AvailableBuffer(), args[0], 10))
	return 0, err
}

func (w *world) getc() (int64, error) {
	c, err := w.stdin.ReadByte()
	if errors.Is(err, io.EOF) {
		return -1, nil
	}
	return int64(c), err
}

// readi skips to the next digit, and leaves the byte after the number unread.
func (w *world) readi([]int64) (int64, error) {
	var digits []byte
	for previous := int64(0); ; {
		c, err := w.getc()
		switch {
		case err != nil:
			return 0, err
		case '0' <= c && c <= '9' && len(digits) <= maxNumberLength:
			if digits == nil && previous == '-' {
				digits = append(digits, '-')
			}
			digits = append(digits, byte(c))
		case digits != nil:
			if c >= 0 {
				_ = w.stdin.UnreadByte() // it cannot fail after a read
			}
			n, err := strconv.ParseInt(string(digits), 10, 64)
			if err != nil || len(digits) > maxNumberLength {
				return 0, fault(fmt.Sprintf("readi: %.30s does not fit in a word", digits))
			}
			return n, nil
		case c < 0:
			return 0, nil
		}
		previous = c
	}
}

const maxNumberLength = 4096

func (w *world) alloc(args []int64) (int64, error) {
	if args[0] < 0 {
		return 0, fault(fmt.Sprintf("alloc of a negative size, %d", args[0]))
	}
	size := max(args[0], alignWord(args[0])) // rounding up may wrap
	if err := w.claim(size); err != nil {
		return 0, err
	}
	addr := w.base + int64(len(w.flat))
	w.flat = extend(w.flat, size)
	return addr, nil
}

// onMemory makes a built-in whose first argument is the NAME of a MEMORY.
func onMemory(run func(w *world, m *memory, args []int64) (int64, error)) builtin {
	return func(w *world, args []int64) (int64, error) {
		i := uint64(args[0] - memoryBase)
		if i >= uint64(len(w.memories)) {
			return 0, fault("the first argument is not the NAME of a MEMORY")
		}
		return run(w, &w.memories[i], args[1:])
	}
}

// growMemory returns the old size, or -1 past the memory's own maximum. The
// run's limit is a trap instead, so that it never changes what a program does.
func growMemory(w *world, m *memory, args []int64) (int64, error) {
	size, more := int64(len(m.bytes)), args[0]
	if more < 0 || more > m.max-size {
		return -1, nil
	}
	if err := w.claim(more); err != nil {
		return 0, err
	}
	m.bytes = extend(m.bytes, more)
	return size, nil
}

func fillMemory(_ *world, m *memory, args []int64) (int64, error) {
	to, err := m.at(args[0], args[2])
	for i := range to {
		to[i] = byte(args[1])
	}
	return 0, err
}

func copyInto(m *memory, source func(addr, n int64) ([]byte, error), args []int64) (int64, error) {
	to, err := m.at(args[0], args[2])
	if err != nil {
		return 0, err
	}
	from, err := source(args[1], args[2])
	copy(to, from)
	return 0, err
}
