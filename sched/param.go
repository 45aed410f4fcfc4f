package sched

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/cfg"
)

// A Param is a setting that follows a scheduler's name, as in name+param=value.
// Written without a value, it is "true".
type Param struct {
	Name, Doc string
	Default   string
	// Required parameters have no default, so "all" leaves their scheduler out.
	Required bool
	// Check, if set, refuses a value before anything runs.
	Check func(value string) error
}

// IntParam returns a parameter that takes a whole number from low to high.
func IntParam(name string, byDefault, low, high int, doc string) Param {
	return Param{Name: name, Doc: doc, Default: strconv.Itoa(byDefault), Check: func(value string) error {
		if n, err := strconv.Atoi(value); err != nil || n < low || n > high {
			return fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return nil
	}}
}

// FloatParam returns a parameter that takes a number from low to high.
func FloatParam(name string, byDefault, low, high float64, doc string) Param {
	return Param{Name: name, Doc: doc, Default: strconv.FormatFloat(byDefault, 'g', -1, 64), Check: func(value string) error {
		if x, err := strconv.ParseFloat(value, 64); err != nil || !(low <= x && x <= high) {
			return fmt.Errorf("want a number from %g to %g", low, high)
		}
		return nil
	}}
}

// ChoiceParam returns a parameter that takes one of the choices, by default the first.
func ChoiceParam(name string, choices []string, doc string) Param {
	return Param{Name: name, Doc: doc, Default: choices[0], Check: func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		return nil
	}}
}

// BoolParam returns a parameter that is true or false.
func BoolParam(name string, byDefault bool, doc string) Param {
	p := ChoiceParam(name, []string{"false", "true"}, doc)
	p.Default = strconv.FormatBool(byDefault)
	return p
}

// alignParam returns a parameter that takes an alignment in bytes, by default none.
func alignParam(name, doc string) Param {
	return Param{Name: name, Doc: doc, Default: "0", Check: func(value string) error {
		if n, err := strconv.Atoi(value); err != nil || n < 0 || n > cfg.MaxAlign || n&(n-1) != 0 {
			return fmt.Errorf("want a power of two up to %d, or 0 for none", cfg.MaxAlign)
		}
		return nil
	}}
}

// Params holds the value of each parameter that a scheduler declares. Its
// methods panic on an undeclared name or a value of another type, which fails
// the scheduler's row.
type Params map[string]string

// Text returns a parameter as it was written.
func (p Params) Text(name string) string {
	value, ok := p[name]
	if !ok {
		panic(fmt.Sprintf("parameter %s is not declared", name))
	}
	return value
}

// Int returns a parameter that is a whole number.
func (p Params) Int(name string) int { return parsed(p, name, strconv.Atoi) }

// Bool returns a parameter that is true or false.
func (p Params) Bool(name string) bool { return parsed(p, name, strconv.ParseBool) }

// Float returns a parameter that is a number.
func (p Params) Float(name string) float64 {
	return parsed(p, name, func(value string) (float64, error) { return strconv.ParseFloat(value, 64) })
}

func parsed[T int | bool | float64](p Params, name string, parse func(string) (T, error)) T {
	value, err := parse(p.Text(name))
	if err != nil {
		panic(fmt.Sprintf("parameter %s: %v", name, err))
	}
	return value
}
