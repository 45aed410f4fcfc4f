// Package request turns a study as a person names it, with files, schedulers
// and settings as text, into a plan. The command and tracesched.Run share it.
package request

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// A UsageError is a fault of the request itself.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// Usage returns a [UsageError].
func Usage(text string) error { return UsageError{errors.New(text)} }

// A Study is a comparison of schedulers.
type Study struct {
	Catalog
	Compare  string // schedulers with their parameters; by default all
	Baseline string // by default greedy
	Models   []cost.Model
	Files    []string
	Suite    bool
	Sweep    setting.Sweep
	Inputs   Inputs

	PerFunction, Timed bool
	MissKinds          bool
	Shard, Shards      int
	LayoutMemory       int64
}

// Plan checks the study and reads its shared inputs. The baseline is the plan's first scheduler.
func (s *Study) Plan(ctx context.Context, ledger *source.Ledger) (*study.Plan, error) {
	plan := &study.Plan{Sweep: s.Sweep, PerFunction: s.PerFunction, MissKinds: s.MissKinds, Timed: s.Timed, Shard: s.Shard, Shards: s.Shards, LayoutMemory: s.LayoutMemory}
	if err := plan.SetModels(s.Models); err != nil {
		return nil, err
	}
	baseline, err := s.ParseSpec("baseline", cmp.Or(s.Baseline, "greedy"))
	if err != nil {
		return nil, err
	}
	others, err := s.ParseSpecs(cmp.Or(s.Compare, "all"))
	if err != nil {
		return nil, fmt.Errorf("-sched: %w", err)
	}
	plan.Specs = []sched.Spec{baseline}
	for _, spec := range others {
		plan.Specs = addSpec(plan.Specs, spec)
	}
	if plan.Files = ledger.Files(s.Files...); s.Suite {
		plan.Files = append(plan.Files, ledger.Suite()...)
	}
	if plan.Files, plan.SpecFiles = source.Distinct(plan.Files), SpecFiles(ledger, plan.Specs...); len(plan.Files) == 0 {
		return nil, Usage("name some files, or try -suite")
	}
	if err := s.Inputs.Check(plan.Files, &s.Sweep); err != nil {
		return nil, err
	}
	plan.ProcessorFiles = ProcessorFiles(ledger, &s.Sweep, plan.Specs...)
	if plan.Inputs, err = s.Inputs.Read(ctx, ledger); err != nil {
		return nil, err
	}
	if err := plan.Check(); err != nil {
		return nil, UsageError{err}
	}
	return plan, nil
}

// Warnings are those of the inputs, and one for each setting that is given in vain.
func (s *Study) Warnings(plan *study.Plan) []string {
	warnings := s.Inputs.Warnings(plan.Files, plan.Specs)
	for _, given := range setting.Table {
		applies := func(f source.File) bool { return plan.TraitsOf(f).Has(given.Needs) }
		switch {
		case !s.Sweep.Gives(given) || slices.ContainsFunc(plan.Files, applies):
		case given.Stage == setting.Measuring: // a scheduler may still aim at it
			warnings = append(warnings, "-"+given.Flag()+" measures nothing, since none of the inputs runs")
		default:
			warnings = append(warnings, "-"+given.Flag()+" applies to none of the inputs")
		}
	}
	return warnings
}

// Warnings speak up if functions are to be ordered by clang's estimates.
func (in Inputs) Warnings(files []source.File, specs []sched.Spec) []string {
	isEstimated := func(f source.File) bool { return f.Traits().Has(setting.Estimated) }
	estimated := len(in.Counts)+len(in.Train) == 0 && slices.ContainsFunc(files, isEstimated)
	if in.Profiles != nil {
		estimated = slices.ContainsFunc(in.Profiles, func(name string) bool { return isEstimated(source.File{Name: name}) })
	}
	ordersFunctions := func(setting string) bool { return strings.HasPrefix(setting, "funcs=") && setting != "funcs=source" }
	if estimated && slices.ContainsFunc(specs, func(spec sched.Spec) bool { return slices.ContainsFunc(spec.Settings(), ordersFunctions) }) {
		return []string{"clang's estimates have no call counts, so +funcs knows only how hot each function is: train on -counts"}
	}
	return nil
}
