package sched

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A Spec is a scheduler with a value for each of its parameters.
type Spec struct {
	scheduler Scheduler
	params    Params
	settings  []string
	text      string
	cpu       *cpu.Processor // that of +cpu
	passes    []pass         // those that are on
}

var wellFormedName = regexp.MustCompile(`^[^\s,+=/]+$`)

// Check reports why s cannot be used.
func (s Scheduler) Check() error {
	for _, name := range append([]string{s.Name}, s.Aliases...) {
		if !wellFormedName.MatchString(name) || name == "all" {
			return fmt.Errorf(`scheduler %q: a name must not be empty or "all", nor hold a space or any of , + = /`, name)
		}
	}
	if (s.Func == nil) == (s.Program == nil) {
		return fmt.Errorf("scheduler %s: set exactly one of Func and Program", s.Name)
	}
	if (s.Temporal || s.UsesCPU) && (s.Func != nil || s.NoProfile) {
		return fmt.Errorf("scheduler %s: Temporal or UsesCPU needs Program, and a profile", s.Name)
	}
	if s.UsesPaths && s.NoProfile {
		return fmt.Errorf("scheduler %s: UsesPaths needs a profile", s.Name)
	}
	seen := map[string]bool{}
	for _, p := range s.AllParams() {
		if !wellFormedName.MatchString(p.Name) {
			return fmt.Errorf("scheduler %s: parameter %q: a name must not be empty, nor hold a space or any of , + = /", s.Name, p.Name)
		}
		if seen[p.Name] {
			return fmt.Errorf("scheduler %s: parameter name %q is already taken: rename it in the scheduler's Params", s.Name, p.Name)
		}
		seen[p.Name] = true
	}
	return nil
}

// AllParams returns every parameter that s takes: its own, for a
// per-function scheduler the [PlacementParams], and the [CopyParams].
func (s Scheduler) AllParams() []Param {
	all := slices.Clip(s.Params)
	if s.UsesCPU {
		all = append(all, cpuParam())
	}
	if s.Temporal {
		all = append(all, cacheParam())
	}
	return slices.Concat(all, s.passParams(placing), s.passParams(growing))
}

// With binds settings, each "param=value" or "param", and gives the other
// parameters their defaults.
func (s Scheduler) With(settings ...string) (_ Spec, err error) {
	if err := s.Check(); err != nil {
		return Spec{}, err
	}
	spec := Spec{scheduler: s, params: Params{}, settings: slices.Clone(settings), text: strings.Join(append([]string{s.Name}, settings...), "+")}
	for _, setting := range settings {
		if err := spec.bind(setting); err != nil {
			return Spec{}, fmt.Errorf("scheduler %s: %w", spec.text, err)
		}
	}
	for _, p := range s.AllParams() {
		if _, given := spec.params[p.Name]; given {
			continue
		}
		if p.Required {
			return Spec{}, fmt.Errorf("scheduler %s needs +%s=...: %s", s.Name, p.Name, p.Doc)
		}
		spec.params[p.Name] = p.Default
	}
	if name := spec.params[cpuParamName]; s.UsesCPU && name != "" {
		if spec.cpu, err = cpu.Load(name); err != nil {
			return Spec{}, fmt.Errorf("scheduler %s: %w", spec.text, err)
		}
	}
	for _, p := range passes {
		if p.suits(s) && (p.isOn == nil || p.isOn(spec.params)) {
			spec.passes = append(spec.passes, p)
		}
	}
	return spec, nil
}

func (s Spec) bind(setting string) error {
	name, value, hasValue := strings.Cut(setting, "=")
	if !hasValue {
		value = "true"
	}
	if _, given := s.params[name]; given {
		return fmt.Errorf("parameter %s is given twice", name)
	}
	var known []string
	for _, p := range s.scheduler.AllParams() {
		if p.Name != name {
			known = append(known, p.Name)
			continue
		}
		if p.Check != nil {
			if err := p.Check(value); err != nil {
				return fmt.Errorf("parameter %s: %w", name, err)
			}
		}
		s.params[name] = value
		return nil
	}
	return fmt.Errorf("unknown parameter %q: it takes %s", name, strings.Join(known, ", "))
}

// String returns the scheduler's name with the parameters that were given.
func (s Spec) String() string { return s.text }

// Settings returns what [Scheduler.With] was given.
func (s Spec) Settings() []string { return slices.Clone(s.settings) }

// Scheduler returns the scheduler that s was made from.
func (s Spec) Scheduler() Scheduler { return s.scheduler }

// Training returns the profile as the scheduler and its jump fix-ups may see it.
func (s Spec) Training(profile cfg.Profile) cfg.Profile {
	if s.scheduler.NoProfile {
		return nil
	}
	return profile
}
