package llvm

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/emit/clang"
)

// nameFunctions takes names from the symbols. The tool gives just one for each
// function, which may be an alias that clang would not know in a block list.
func nameFunctions(file *elf.File, funcs []*function) {
	symbols, err := file.Symbols()
	if err != nil {
		symbols, _ = file.DynamicSymbols() // with none, addresses serve
	}
	type place struct {
		address uint64
		empty   bool // a function with no code shares its address with the next
	}
	at, uses := map[place][]string{}, map[string]int{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && s.Name != "" {
			p := place{s.Value, s.Size == 0}
			if name := strings.ToValidUTF8(s.Name, "?"); !slices.Contains(at[p], name) {
				at[p] = append(at[p], name)
			}
		}
	}
	for _, f := range funcs {
		f.symbols = slices.Sorted(slices.Values(at[place{f.address(), f.address() == f.end()}]))
		for _, name := range f.symbols {
			uses[name]++
		}
	}
	taken, tries := map[string]bool{}, map[string]int{}
	for _, f := range funcs {
		name := fmt.Sprintf("%#x", f.address())
		if len(f.symbols) > 0 {
			name = f.symbols[0]
		}
		for f.name = name; taken[f.name]; tries[name]++ {
			f.name = fmt.Sprintf("%s#%d", name, tries[name]+2)
		}
		taken[f.name] = true
		// A block list that repeats an id stops clang.
		if f.hasCopies || slices.ContainsFunc(f.symbols, func(name string) bool { return uses[name] > 1 || strings.ContainsFunc(name, clang.BreaksList) }) {
			f.symbols = nil
		}
	}
}
