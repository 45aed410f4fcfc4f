package tracesched

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/profile/stale"
	"github.com/tracesched/tracesched/sched"
)

// A Study is what the command's flags say, as a value. The zero Study compares
// all built-in schedulers on the embedded suite.
type Study struct {
	// Files are programs and profiles, or patterns of them. With none, or with
	// Suite, the study has the embedded suite.
	Files []string
	Suite bool

	// Schedulers are one's own. The built-in ones are known too, unless these take their names.
	Schedulers []sched.Scheduler
	// Compare names schedulers with their parameters, as -sched does:
	// "mine,exttsp+forward=512,1024". By default it is Schedulers, or else all.
	Compare  string
	Baseline string // "greedy" by default
	Models   []cost.Model
	// These are for the settings infer and match, beside the built-in ones.
	Inferences []infer.Inference
	Matchers   []stale.Matcher

	// Settings has values for each flag that can be swept, by its name:
	// {"icache": {"8K:8:64", "32K:8:64"}, "seed": {"1", "2"}}.
	Settings map[string][]string

	// These replace the inputs folder beside each program, as the flags of their names do.
	Train, Profiles  []string
	Ref              string
	Args             []string
	Dirs, Env        []string // each FOLDER[:GUEST], and each NAME=VALUE
	Counts, Binaries []string
	Stale            bool // let recordings of an older build train
	Crashed          bool // take recordings of runs that a fault killed
	// Limits on a run, and on the layouts that are in memory at once; 0 is the default.
	MaxSteps, MaxMemory, LayoutMemory int64

	PerFunction bool
	MissKinds   bool // count first-touch, capacity, conflict and Belady's misses too
	// Timed runs one scheduler at a time, for [Results.SchedulingTime].
	Timed bool

	// Shard and Shards choose one part of the study, counted from 1.
	Shard, Shards int
	// Journal names a file that keeps finished work. What it holds already is
	// reused, if the inputs, the settings and the executable are the same.
	Journal string
}

// Run runs a study. If some rows fail, it returns the results with an error that gives each cause.
func Run(ctx context.Context, s Study) (*Results, error) {
	named, err := s.request()
	if err != nil {
		return nil, err
	}
	var ledger *source.Ledger
	if s.Journal != "" {
		ledger = source.NewLedger()
	}
	plan, err := named.Plan(ctx, ledger)
	if err == nil && s.Journal != "" {
		plan.Journal, err = journal.Open(s.Journal, true)
	}
	if err != nil {
		return nil, err
	}
	defer plan.Journal.Close()
	outcome, err := plan.Run(ctx, func(int, int) {})
	if err != nil {
		return nil, err
	}
	warnings := append(named.Warnings(plan), outcome.Warnings...)
	return &Results{Warnings: warnings, outcome: outcome, baseline: plan.Specs[0].String()}, errors.Join(outcome.Failures...)
}

func (s Study) request() (named *request.Study, err error) {
	named = &request.Study{
		Compare: s.Compare, Baseline: s.Baseline, Models: s.Models, Files: s.Files, Suite: s.Suite || len(s.Files) == 0,
		PerFunction: s.PerFunction, MissKinds: s.MissKinds, Timed: s.Timed, Shard: s.Shard, Shards: s.Shards, LayoutMemory: s.LayoutMemory,
		Inputs: request.Inputs{
			Train: s.Train, Profiles: s.Profiles, Ref: s.Ref, Counts: s.Counts, Crashed: s.Crashed, Stale: s.Stale, Binaries: s.Binaries,
			Methods: source.Methods{Inferences: s.Inferences, Matchers: s.Matchers},
			Limits:  source.Limits{MaxSteps: s.MaxSteps, MaxMemory: s.MaxMemory},
		},
	}
	if s.Args != nil {
		named.Inputs.Args = new(source.Arguments(s.Args))
	}
	for _, dir := range s.Dirs {
		err = errors.Join(err, named.Inputs.AddMount(dir))
	}
	for _, variable := range s.Env {
		err = errors.Join(err, named.Inputs.AddVariable(variable))
	}
	if err != nil {
		return nil, err
	}
	var own, names []string
	for _, scheduler := range s.Schedulers {
		names = append(append(names, scheduler.Name), scheduler.Aliases...)
		if !slices.ContainsFunc(scheduler.Params, func(p sched.Param) bool { return p.Required }) {
			own = append(own, scheduler.Name)
		}
	}
	if named.Compare == "" {
		named.Compare = strings.Join(own, ",")
	}
	builtin := slices.DeleteFunc(sched.Builtin(), func(b sched.Scheduler) bool { return slices.Contains(names, b.Name) })
	if named.Catalog, err = request.NewCatalog(append(builtin, s.Schedulers...)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		swept, err := setting.Find(name)
		for _, value := range s.Settings[name] {
			if err == nil {
				err = named.Sweep.Add(swept, value)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("setting %s: %w", name, err)
		}
	}
	return named, nil
}
