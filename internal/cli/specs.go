package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/sched"
)

func checkSchedulers(schedulers []sched.Scheduler) error {
	seen := map[string]bool{}
	for _, s := range schedulers {
		if err := s.Check(); err != nil {
			return err
		}
		for _, name := range append([]string{s.Name}, s.Aliases...) {
			if seen[name] {
				return fmt.Errorf("two schedulers are named %s", name)
			}
			seen[name] = true
		}
	}
	return nil
}

// findScheduler knows the default baseline even if the command was not given it.
func (app *App) findScheduler(name string) (sched.Scheduler, bool) {
	for _, s := range append(slices.Clip(app.Schedulers), sched.Greedy()) {
		if s.Name == name || slices.Contains(s.Aliases, name) {
			return s, true
		}
	}
	return sched.Scheduler{}, false
}

// parseSpecs reads a list such as "hot,loop+param=1". In it, "all" is every
// scheduler that needs no parameter.
func (app *App) parseSpecs(text string) (specs []sched.Spec, err error) {
	for item := range strings.SplitSeq(text, ",") {
		parts := strings.Split(strings.TrimSpace(item), "+")
		schedulers, err := app.selected(parts[0])
		if err != nil {
			return nil, err
		}
		for _, s := range schedulers {
			spec, err := s.With(parts[1:]...)
			if err != nil {
				return nil, usageError{err}
			}
			specs = addSpec(specs, spec)
		}
	}
	return specs, nil
}

func addSpec(specs []sched.Spec, spec sched.Spec) []sched.Spec {
	if slices.ContainsFunc(specs, func(other sched.Spec) bool { return other.String() == spec.String() }) {
		return specs
	}
	return append(specs, spec)
}

func (app *App) selected(name string) ([]sched.Scheduler, error) {
	if name == "all" {
		return slices.DeleteFunc(slices.Clone(app.Schedulers), func(s sched.Scheduler) bool {
			return slices.ContainsFunc(s.Params, func(p sched.Param) bool { return p.Required })
		}), nil
	}
	if s, ok := app.findScheduler(name); ok {
		return []sched.Scheduler{s}, nil
	}
	var names []string
	for _, s := range app.Schedulers {
		names = append(names, s.Name)
	}
	return nil, usage(fmt.Sprintf("unknown scheduler %q: want all, or some of %s", name, strings.Join(names, ", ")))
}

func (app *App) parseSpec(flagName, text string) (sched.Spec, error) {
	specs, err := app.parseSpecs(text)
	if err != nil {
		return sched.Spec{}, fmt.Errorf("-%s: %w", flagName, err)
	}
	if len(specs) != 1 {
		return sched.Spec{}, usage(fmt.Sprintf("-%s takes one scheduler here, not %d", flagName, len(specs)))
	}
	return specs[0], nil
}
