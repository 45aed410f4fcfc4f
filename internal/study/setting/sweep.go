package setting

import (
	"maps"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// A Sweep is the values that a study gives its settings. The zero one leaves each at its default.
type Sweep struct {
	given map[*Setting][]func(*Values)
	seen  map[[2]string]bool // by column and value
}

// Add gives a setting more values, between commas. A repeat counts once.
func (w *Sweep) Add(s *Setting, texts string) error {
	if w.given == nil {
		w.given, w.seen = map[*Setting][]func(*Values){}, map[[2]string]bool{}
	}
	values := strings.Split(texts, ",")
	if s.takesCommas {
		values = []string{texts}
	}
	for _, text := range values {
		put, err := s.parse(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		var v Values
		put(&v)
		if key := [2]string{s.Column.Name, s.text(&v)}; !w.seen[key] {
			w.seen[key], w.given[s] = true, append(w.given[s], put)
		}
	}
	return nil
}

// First returns the first value of each setting, for an input with these traits.
func (w *Sweep) First(t Traits) Values {
	v := Defaults(t)
	for s, values := range w.given {
		if s.Stage != Building || t.Has(s.Needs) { // graphs too may aim at the first cache
			values[0](&v)
		}
	}
	return v
}

// Count returns how many combinations [Sweep.Expand] gives. It is a float, since that may be vast.
func (w *Sweep) Count(stage Stage, t Traits) float64 {
	n := 1.0
	for s, values := range w.given {
		if s.Stage == stage && t.Has(s.Needs) {
			n *= float64(len(values))
		}
	}
	return n
}

// Expand returns base under each combination of the settings of one stage that apply.
func (w *Sweep) Expand(base Values, stage Stage, t Traits) []Values {
	all := []Values{base}
	for _, s := range Table {
		values := w.given[s]
		if s.Stage != stage || !t.Has(s.Needs) || values == nil {
			continue
		}
		varied := make([]Values, 0, len(all)*len(values))
		for _, v := range all {
			for _, put := range values {
				put(&v)
				varied = append(varied, v)
			}
		}
		all = varied
	}
	return all
}

// Each returns the defaults with each value that one setting was given.
func (w *Sweep) Each(c *result.Column) (all []Values) {
	s, _ := Find(c.Name)
	for _, put := range w.given[s] {
		all = append(all, Defaults(0))
		put(&all[len(all)-1])
	}
	return all
}

// Gives reports whether a setting was given a value.
func (w *Sweep) Gives(s *Setting) bool { return w.given[s] != nil }

// IsSingle reports whether no setting has several values.
func (w *Sweep) IsSingle() bool { return len(w.seen) == len(w.given) }

// Without returns a copy in which a setting has no value.
func (w *Sweep) Without(c *result.Column) Sweep {
	without := Sweep{maps.Clone(w.given), maps.Clone(w.seen)}
	s, _ := Find(c.Name)
	delete(without.given, s)
	maps.DeleteFunc(without.seen, func(key [2]string, _ bool) bool { return key[0] == c.Name })
	return without
}

// With returns a copy in which a setting that had no value has this one.
func (w *Sweep) With(c *result.Column, value string) (Sweep, error) {
	with := Sweep{maps.Clone(w.given), maps.Clone(w.seen)}
	s, _ := Find(c.Name)
	err := with.Add(s, value)
	return with, err
}
