// Package setting is the table of choices that a study can sweep. One entry
// makes a flag, a key of Study.Settings, and the values of a column.
package setting

import (
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/profile/stale"
)

// Values hold one value of each setting.
type Values struct {
	Build
	Training
	Machine
}

// A Build is the choices that turn a source file into blocks.
type Build struct {
	Commute canon.Commute
	Frame   frame.Options
	Objects string // patterns, between commas
}

// A Training is one way to get the counts that schedulers see.
type Training struct {
	On     string
	Sample int64 // the sampling period: one event in Sample is kept
	Seed   uint64
	// These name the inference and the matcher.
	Infer, Match string
}

// What to train on. Any other word W means DIR/inputs/NAME.W.in.
const (
	OnTrain = "train" // the training inputs or saved profiles
	OnRef   = "ref"   // the measured input itself
)

// A Machine is what a layout is measured on.
type Machine struct {
	Cache     cost.Geometry
	Penalties cost.Penalties
	CPU       *cpu.Processor // nil for none
}

// A Stage is the part of Values that a setting belongs to, and so the work that a new value repeats.
type Stage uint8

// The stages, the costliest first.
const (
	Building Stage = iota
	Learning
	Measuring
)

// Traits are what a kind of input can do. A setting applies to the kinds that have what it needs.
type Traits uint16

// The traits.
const (
	Runs           Traits = 1 << iota // it gives a stream of steps
	Compiled                          // we build it from trees, and run it on standard input
	Nested                            // it has nested functions
	TakesArguments                    // it can call WASI
	Native                            // it is a real processor's code
	Recorded                          // its graphs depend on what it is trained on
	Estimated                         // its counts are a compiler's estimates, unless -counts gives a run's
	// These come from a study's training, and not from the kind.
	Inferred // the counts are incomplete
	Matched  // they are of another build
)

// Has reports whether t holds all the wanted traits.
func (t Traits) Has(wanted Traits) bool { return t&wanted == wanted }

// Defaults returns the values of a study that sets none. The cache is small
// enough for the bench suite to exercise, and a real one for native code.
func Defaults(t Traits) Values {
	v := Values{
		Build{Commute: canon.Precise, Frame: frame.Default(), Objects: "all"},
		Training{On: OnTrain, Sample: 1, Seed: 1, Infer: infer.FlowName, Match: stale.ContentsName},
		Machine{Cache: cost.Geometry{Size: 1 << 10, Ways: 2, Line: 32}, Penalties: cost.DefaultPenalties()},
	}
	if t.Has(Native) {
		v.Cache = cost.Geometry{Size: 32 << 10, Ways: 8, Line: 64}
	}
	return v
}

const (
	maxPenalty      = 100_000 // keeps cycles far from overflow
	maxSamplePeriod = 1_000_000_000
)

// Table lists the settings. Rows vary the later ones faster.
var Table = []*Setting{
	define(result.Commute, Building, Compiled, func(v *Values) *canon.Commute { return &v.Commute }, canon.ParseCommute,
		"`precise|book|never`: when a statement may be lifted over an operand"),
	define(result.Nonlocal, Building, Nested, func(v *Values) *frame.Nonlocal { return &v.Frame.Nonlocal }, frame.ParseNonlocal,
		"`static-link|display|lambda-lift`: how Tiger reaches outer variables"),
	define(result.ArgRegs, Building, Compiled, func(v *Values) *int { return &v.Frame.ArgRegs }, Between(0, frame.MaxRegs),
		"the first `K` arguments travel in registers"),
	define(result.Regs, Building, Compiled, func(v *Values) *int { return &v.Frame.Regs }, Between(0, frame.MaxRegs),
		"`N` registers can hold temps"),
	define(result.LeafFrames, Building, Compiled, func(v *Values) *bool { return &v.Frame.LeafFrames }, strconv.ParseBool,
		"give a frame even to a leaf that needs none"),
	define(result.Saves, Building, Compiled, func(v *Values) *frame.Saves { return &v.Frame.Saves }, frame.ParseSaves,
		"`caller|callee|windows|interproc`: who preserves registers"),
	define(result.Objects, Building, Recorded, func(v *Values) *string { return &v.Objects }, parsePatterns,
		"lay out only these of a recording's executable and libraries: `PATTERNS` such as main,libLLVM*; give the flag again to sweep").takingCommas(),

	define(result.TrainOn, Learning, 0, func(v *Values) *string { return &v.On }, parseInputWord,
		"`train|ref|WORD`: train on the training input, on the measured one, or on DIR/inputs/NAME.WORD.in"),
	define(result.Sample, Learning, 0, func(v *Values) *int64 { return &v.Sample }, Between[int64](1, maxSamplePeriod),
		"keep one in `N` of the training run's events, as a sampling profiler would"),
	define(result.Seed, Learning, 0, func(v *Values) *uint64 { return &v.Seed }, parseSeed,
		"`N` seeds all that is random"),
	define(result.Infer, Learning, Inferred, func(v *Values) *string { return &v.Infer }, parseMethod,
		"`flow|none|NAME`: how sampled or stale counts are completed"),
	define(result.Match, Learning, Matched, func(v *Values) *string { return &v.Match }, parseMethod,
		"`contents|NAME`: how -stale matches two builds"),

	define(result.ICache, Measuring, Runs, func(v *Values) *cost.Geometry { return &v.Cache }, cost.ParseGeometry,
		"the instruction cache, as `SIZE:WAYS:LINE`; for native code 32K:8:64 unless given"),
	define(result.TakenCost, Measuring, Runs, func(v *Values) *int64 { return &v.Penalties.Taken }, Between[int64](0, maxPenalty),
		"`CYCLES` for each taken transfer"),
	define(result.MispredictCost, Measuring, Runs, func(v *Values) *int64 { return &v.Penalties.Mispredict }, Between[int64](0, maxPenalty),
		"`CYCLES` for each mispredicted branch"),
	define(result.MissCost, Measuring, Runs, func(v *Values) *int64 { return &v.Penalties.Miss }, Between[int64](0, maxPenalty),
		"`CYCLES` for each cache miss"),
	define(result.CPU, Measuring, Runs, func(v *Values) **cpu.Processor { return &v.CPU }, cpu.Load,
		"also model the front end of the processor `NAME|FILE`: host, "+strings.Join(cpu.Presets(), ", ")),
}

// A Setting is one entry of the table.
type Setting struct {
	Column *result.Column
	Stage  Stage
	Needs  Traits
	Usage  string

	takesCommas bool // within one value
	// parse returns what puts the value into Values.
	parse func(text string) (func(*Values), error)
	text  func(*Values) string
}

func define[T comparable](c *result.Column, stage Stage, needs Traits, field func(*Values) *T, parse func(string) (T, error), usage string) *Setting {
	return &Setting{
		Column: c, Stage: stage, Needs: needs, Usage: usage,
		parse: func(text string) (func(*Values), error) {
			value, err := parse(text)
			return func(v *Values) { *field(v) = value }, err
		},
		text: func(v *Values) string { return fmt.Sprint(*field(v)) },
	}
}

func (s *Setting) takingCommas() *Setting {
	s.takesCommas = true
	return s
}

// Find returns the setting with that name, or that of its flag.
func Find(name string) (*Setting, error) {
	var names []string
	for _, s := range Table {
		if names = append(names, s.Flag()); name == s.Flag() || name == s.Column.Name {
			return s, nil
		}
	}
	return nil, errors.New("want one of " + strings.Join(names, ", "))
}

// Flag returns the name of the setting's flag.
func (s *Setting) Flag() string { return strings.ReplaceAll(s.Column.Name, "_", "-") }

// Text returns the setting's value as a row holds it.
func (s *Setting) Text(v Values) string { return s.text(&v) }

// Key returns a text that differs if any value does.
func (v Values) Key() string {
	var key strings.Builder
	for _, s := range Table {
		key.WriteString(s.text(&v) + "\n")
	}
	return key.String()
}

// Label writes into a row the settings of one stage that apply.
func (v Values) Label(row *result.Row, stage Stage, t Traits) {
	for _, s := range Table {
		if s.Stage == stage && t.Has(s.Needs) {
			row.SetText(s.Column, s.text(&v))
		}
	}
}

// Between returns a parser of whole numbers in a range, which may be written as 1e9.
func Between[T int | int64](low, high T) func(string) (T, error) {
	return func(text string) (T, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		if x, floatErr := strconv.ParseFloat(text, 64); err != nil && floatErr == nil && x == math.Trunc(x) && math.Abs(x) < 1<<63 {
			n, err = int64(x), nil
		}
		if err != nil || n < int64(low) || n > int64(high) {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return T(n), nil
	}
}

var inputWord = regexp.MustCompile(`^[\pL\d_-]+$`)

func parseInputWord(word string) (string, error) {
	if !inputWord.MatchString(word) {
		return "", errors.New("want train, ref, or the WORD of DIR/inputs/NAME.WORD.in; -train takes a file")
	}
	return word, nil
}

func parseMethod(name string) (string, error) {
	if !inputWord.MatchString(name) {
		return "", errors.New("want a name of letters, digits, _ and -")
	}
	return name, nil
}

func parsePatterns(text string) (string, error) {
	patterns := strings.Split(text, ",")
	for i := range patterns {
		patterns[i] = strings.TrimSpace(patterns[i])
		if _, err := path.Match(patterns[i], ""); err != nil || patterns[i] == "" {
			return "", errors.New("want all, main, or patterns of file names")
		}
	}
	return strings.Join(patterns, ","), nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("want a whole number, 0 or more")
	}
	return seed, nil
}
