package ir

import (
	"strings"

	"github.com/tracesched/tracesched/internal/simulated/wasi"
)

// PrintErr names the built-in that writes a string to standard error. No Tiger
// name holds a dot, so it displaces none of a program's own functions.
const PrintErr = "rt.print_err"

// builtins gives the number of arguments of each procedure that a program may
// call without defining it.
var builtins = map[string]int{
	"print": 1, "printi": 1, "putc": 1, "getc": 0, "readi": 0, "alloc": 1, "exit": 1, PrintErr: 1,

	"memory.size": 1, "memory.grow": 2, "memory.fill": 4, "memory.copy": 4, "memory.init": 4,
}

// Builtin returns the number of arguments of the built-in with that name, if there is one.
func Builtin(name string) (args int, ok bool) {
	if call, isWASI := strings.CutPrefix(name, wasi.Prefix); isWASI {
		params, _, ok := wasi.Signature(call)
		return len(params), ok
	}
	args, ok = builtins[name]
	return args, ok
}
