package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// Labels map schedulers and programs to what tables and figures call them.
type Labels map[string]string

// ParseLabels reads texts of the form NAME=TEXT. Either side may hold a =, so NAME is the longest that is
// known. A program also goes by its file's name, with or without the ending. Respell may tidy a scheduler's name.
func ParseLabels(texts, rivals, programs []string, respell func(string) string) (Labels, error) {
	labels := Labels{}
	for _, text := range texts {
		var named []string
		cut := len(text)
		for len(named) == 0 {
			if cut = strings.LastIndex(text[:cut], "="); cut < 0 {
				return nil, fmt.Errorf("-label=%s: want NAME=TEXT, where NAME is one of %s", text, strings.Join(slices.Concat(rivals, programs), ", "))
			}
			named = bearers(text[:cut], rivals, programs, respell)
		}
		if len(named) > 1 {
			return nil, fmt.Errorf("-label=%s: that could be %s", text, strings.Join(named, " or "))
		} else if strings.TrimSpace(text[cut+1:]) == "" {
			return nil, fmt.Errorf("-label=%s: the text is empty", text)
		} else if earlier, again := labels[named[0]]; again && earlier != text[cut+1:] {
			return nil, fmt.Errorf("-label=%s: %s is called %s already", text, named[0], earlier)
		}
		labels[named[0]] = text[cut+1:]
	}
	for _, names := range [][]string{rivals, programs} {
		bearer := map[string]string{}
		for _, name := range names {
			if other, taken := bearer[labels.of(name)]; taken && other != name {
				return nil, fmt.Errorf("-label: %s and %s would both be called %s", other, name, labels.of(name))
			}
			bearer[labels.of(name)] = name
		}
	}
	return labels, nil
}

func bearers(name string, rivals, programs []string, respell func(string) string) []string {
	if slices.Contains(rivals, name) || slices.Contains(programs, name) {
		return []string{name}
	} else if tidy := respell(name); slices.Contains(rivals, tidy) {
		return []string{tidy}
	}
	return slices.DeleteFunc(slices.Clone(programs), func(program string) bool {
		base := path.Base(filepath.ToSlash(program))
		return base != name && strings.TrimSuffix(base, path.Ext(base)) != name
	})
}

func rivalName(by *result.Column, value string) string {
	if by == result.Sched {
		return value
	}
	return by.Name + "=" + value
}

func (l Labels) of(name string) string { return cmp.Or(l[name], name) }

// Label returns what reports call a scheduler or a program.
func (v View) Label(name string) string { return v.Labels.of(name) }
