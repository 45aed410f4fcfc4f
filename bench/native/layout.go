package main

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// A layout is one way to order the program's blocks: one of clang's own, or a scheduler's.
type layout struct {
	name      string
	ours      bool
	estimated bool // it is made from clang's estimates, not from exact counts
}

var (
	clangPGO     = layout{name: "clang-pgo", estimated: true}
	clangExtTSP  = layout{name: "clang-exttsp", estimated: true}
	instrumented = layout{name: "instrumented"}
)

// chooseLayouts puts clangPGO first, since the others are made from it and compared with it.
func chooseLayouts(o options) ([]layout, error) {
	layouts := []layout{clangPGO, clangExtTSP}
	for i, list := range []string{o.estimated, o.exact} {
		for _, name := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
			l := layout{name: strings.TrimSpace(name), ours: true, estimated: i == 0}
			if l.name == "all" || slices.Contains(layouts, l) {
				return nil, fmt.Errorf("%q: name each scheduler, and only once", list)
			}
			layouts = append(layouts, l)
		}
	}
	return layouts, nil
}

func (l layout) counts() string {
	if l.estimated {
		return "estimated"
	}
	return "exact"
}

func (l layout) String() string {
	if l.ours && l.estimated {
		return l.name + ", estimated"
	}
	return l.name
}

// folder has no slash, which a parameter may hold, and no percent sign, which valgrind would expand.
func (l layout) folder() string {
	if !l.ours {
		return l.name
	}
	return strings.ReplaceAll(url.PathEscape(l.name), "%", "_") + "." + l.counts()
}
