// Package linker writes an order of whole functions, for a program from any compiler that was built with -ffunction-sections.
package linker

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// An Order is the functions that ran, each with its symbols.
type Order struct {
	funcs   [][]string
	symbols map[string]bool // of the whole object
}

// Neither linker can be told a name with other characters.
var plainSymbol = regexp.MustCompile(`^[\pL\pN_.$]+$`)

// New takes each function where the layout has its entry. Those that never ran are left to the linker.
func New(funcs []*binary.Func, layout cfg.Layout, train cfg.Profile) (*Order, error) {
	o, isListed := &Order{symbols: map[string]bool{}}, map[string]bool{}
	for _, slot := range layout {
		if slot.Block != 0 {
			continue
		}
		var names []string
		for _, name := range funcs[slot.Func].Symbols {
			ran := train == nil || slices.Max(train[slot.Func].Blocks) > 0
			if o.symbols[name] = true; ran && !isListed[name] && plainSymbol.MatchString(name) { // static functions of one name move together
				isListed[name], names = true, append(names, name)
			}
		}
		if names != nil {
			o.funcs = append(o.funcs, names)
		}
	}
	if o.funcs == nil {
		return nil, errors.New("no function that ran has a symbol: do not strip the binary")
	}
	return o, nil
}

// Symbols is for lld's --symbol-ordering-file.
func (o *Order) Symbols() (list []byte) {
	for _, names := range o.funcs {
		list = fmt.Appendln(list, names[0])
	}
	return list
}

// Script is for the -T of GNU ld and of lld. It adds to their own script.
func (o *Order) Script() []byte {
	script := []byte("SECTIONS {\n  .text.hot : {\n")
	for _, names := range o.funcs {
		var sections []string
		for _, name := range names {
			sections = append(sections, o.sections(name)...)
		}
		script = fmt.Appendf(script, "    *(%s)\n", strings.Join(sections, " "))
	}
	return append(script, "  }\n} INSERT BEFORE .text;\n"...)
}

// sections returns those in which a compiler may put a symbol. GCC's f.cold has the section that f would have if all of it were cold.
func (o *Order) sections(name string) (all []string) {
	prefixes := []string{".text.", ".text.hot.", ".text.startup.", ".text.exit."}
	if whole, isCold := strings.CutSuffix(name, ".cold"); isCold {
		name, prefixes = whole, []string{".text.unlikely.", ".text.split."}
	} else if !o.symbols[name+".cold"] {
		prefixes = append(prefixes, ".text.unlikely.")
	}
	for _, prefix := range prefixes {
		all = append(all, prefix+name)
	}
	return all
}
