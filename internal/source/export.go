package source

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// Export lays out a binary, or the one mapped object of a recording, for clang and lld to build again.
func (s *Subject) Export(spec sched.Spec, p Profiled, v setting.Values, reach clang.Reach) (*clang.Export, error) {
	funcs, first, err := s.Linkable()
	if err != nil {
		return nil, err
	}
	whole, err := s.Layout(spec, p, v)
	if err != nil {
		return nil, err
	}
	var layout cfg.Layout
	for _, slot := range whole.Layout {
		if slot.Func -= first; 0 <= slot.Func && slot.Func < len(funcs) {
			layout = append(layout, slot)
		}
	}
	for f := range funcs {
		if g := whole.Graphs.Funcs[first+f]; funcs[f].Graph != nil {
			funcs[f].Graph = g
		}
	}
	export, err := clang.New(funcs, layout, whole.Profile[first:], reach)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File.Name, err)
	}
	return export, nil
}

// Linkable returns the functions of the object that can be built again, and the index of the first in Graphs.
func (s *Subject) Linkable() (funcs []clang.Func, first int, err error) {
	if s.Binary != nil {
		for f, symbols := range s.Binary.Symbols() {
			funcs = append(funcs, clang.Func{Name: s.Graphs.Funcs[f].Name, Symbols: symbols, Graph: s.Graphs.Funcs[f]})
		}
		return funcs, 0, nil
	}
	for i := 0; s.Recorded != nil && i < len(s.Recorded.Parts); i++ {
		part := s.Recorded.Parts[i]
		own := make([]clang.Func, len(part.Funcs))
		for f, g := range part.Funcs {
			if own[f] = (clang.Func{Name: g.Name, Symbols: part.Sources[f].Symbols, IsForeign: !part.Sources[f].IsMapped}); g.Blocks[0].HasID {
				own[f].Graph = g
			}
		}
		if !slices.ContainsFunc(own, func(f clang.Func) bool { return !f.IsForeign }) {
			continue
		} else if funcs != nil {
			return nil, 0, fmt.Errorf("%s: several objects have an address map: choose one with -objects", s.File.Name)
		}
		funcs, first = own, part.First
	}
	if funcs == nil {
		return nil, 0, fmt.Errorf("%s: export needs an ELF binary, built by clang with -fbasic-block-address-map, or a recording of one", s.File.Name)
	}
	clang.KeepUsableSymbols(funcs)
	return funcs, first, nil
}

// Recording reads the header of a .rec file.
func (f File) Recording() (*recording.Recording, error) {
	r := replayed{file: f}
	err := r.read()
	return r.Recording, err
}

// ExecutableSymbols returns the functions of a recording's executable, with their symbols alone.
func (f File) ExecutableSymbols() (funcs []clang.Func, err error) {
	r, err := f.Recording()
	for i := 0; err == nil && i < len(r.Objects[0].Funcs); i++ {
		funcs = append(funcs, clang.Func{Symbols: r.Objects[0].Funcs[i].Symbols})
	}
	clang.KeepUsableSymbols(funcs)
	return funcs, err
}
