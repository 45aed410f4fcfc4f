package wasm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/simulated/wasi"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/internal/attempt"
)

const nameSection = "name"

// readNames keeps the names up to any fault: one in a custom section leaves a module valid.
func (m *module) readNames(r reader) {
	const functionNames = 1
	_ = attempt.Catch[ir.Error](func() {
		for !r.done() {
			if kind, part := r.byte(), r.part(); kind == functionNames {
				for range part.count() {
					index := part.unsigned()
					m.names[index] = strings.ToValidUTF8(part.name(), "?")
				}
			}
		}
	})
}

// nameFunctions prefers the name section, then an export. A name that is taken gets the function's index.
func (l *linked) nameFunctions() {
	for _, export := range slices.Sorted(maps.Keys(l.exports)) {
		l.names[l.exports[export]] = cmp.Or(l.names[l.exports[export]], export)
	}
	taken := map[string]bool{ir.Main: true}
	for i := range l.funcs {
		f := &l.funcs[i]
		if f.signature = l.types[f.typeIndex]; i < l.imports {
			f.name = importedName(f)
			continue
		}
		f.name = cmp.Or(l.names[i], fmt.Sprint("func", i))
		// No module calls PrintErr, so a function may hide it, and keep the name that saved profiles know.
		if _, builtin := ir.Builtin(f.name); builtin && f.name != ir.PrintErr || strings.HasPrefix(f.name, dataPrefix) {
			f.name = "func." + f.name
		}
		for taken[f.name] {
			f.name = fmt.Sprint(f.name, ".", i)
		}
		taken[f.name] = true
	}
}

func importedName(f *function) string {
	params, results, known := wasi.Signature(f.name)
	if !known || slices.Contains(wasi.UnstableNames(), f.name) {
		unsupported(f.at, fmt.Sprintf("the import of %q, which is not part of WASI preview 1", f.name))
	}
	if f.signature != (signature{params, results}) {
		fail(f.at, fmt.Sprintf("the import of %s has other types than WASI gives it", f.name))
	}
	return wasi.Prefix + wasi.CallOf(f.module, f.name)
}
