// Package native takes layouts to a real processor. It makes the builds of a
// program, records each, and has package clock time them all.
//
// The first build is the program as it is installed, or as clang makes it with a profile.
// Every layout is a rewrite of that one, by us or by BOLT, trained on the same runs.
package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// The builds that are no rewrite.
const (
	Installed   = "installed"
	ClangPGO    = "clang-pgo"
	ClangExtTSP = "clang-exttsp"
)

// Options say what a round builds and measures.
type Options struct {
	Clang    string   // empty for the newest
	Out      string   // an absolute folder, which has been through [Claim]
	Rivals   []string // nil for those that suit
	Specs    []sched.Spec
	Objects  string // patterns of the files to lay out; empty for the usual one
	Baseline string // the build that times are paired with
	Models   []cost.Model
	Sweep    setting.Sweep
	// MeasureTraining records every build on the training input too.
	MeasureTraining bool
	Clock           clock.Clock
	Resume          bool
	// Retime drops the timed runs of a round that did not finish, which Resume goes on from.
	Retime bool
	Log    func(message string)
}

// A build is one version of the program.
type build struct {
	name, folder string
	spec         *sched.Spec // of one of ours
	files        standin.Files
	// place writes the files into a folder, with their code that many cache lines further on. It is nil if the code cannot be moved.
	place  func(ctx context.Context, folder string, lines int) (standin.Files, error)
	remake string  // the command that makes its files again
	left   float64 // the share of the training runs that lay in functions which it could not lay out

	rows   []result.Row
	counts []count // by measured input
	err    error
}

func (b *build) path(name string) string { return filepath.Join(b.folder, name) }

// isExact reports whether it is made from counts of the machine code, and not from a compiler's estimates.
func (b *build) isExact() bool { return b.place != nil }

// A round takes one program through every build.
type round struct {
	Program
	*Options
	builds  []*build // the first is the one that the others are made from
	columns result.Schema

	running  sync.Mutex          // runs may share files, so there is one at a time
	recorded map[string]recorded // the first build's runs, by input
	targets  []string            // the files that are laid out
	// These are made when a build first needs them.
	rewritten   func() (*source.Rewritten, error)
	boltProfile func() (boltProfile, error)
}

func (r *round) path(name string) string { return filepath.Join(r.Out, r.Name, name) }

func (r *round) log(message string) { r.Log(r.Name + ": " + message) }

func (r *round) newBuild(name string) *build {
	return &build{name: name, folder: r.path(strings.ReplaceAll(url.PathEscape(name), "%", "_"))}
}

// find returns the build with a name, or nil.
func (r *round) find(name string) *build {
	if i := slices.IndexFunc(r.builds, func(b *build) bool { return b.name == name }); i >= 0 {
		return r.builds[i]
	}
	return nil
}

// An Outcome is what the rounds measured.
type Outcome struct {
	result.Results
	Counts, Controls [][]string // the lines of counts.csv and controls.csv
	Timings          []Timing
	Findings         []string // what the control shows, and which file is the fastest
	LayoutFailed     bool     // one of ours did
}

// Run takes each program in turn. After an error it leaves no process running, and the outcome has the timings so far.
func Run(ctx context.Context, programs []Program, o Options) (*Outcome, error) {
	outcome := &Outcome{}
	if err := adoptOrphans(); err != nil {
		return outcome, err
	}
	stop := context.AfterFunc(ctx, endDescendants)
	defer stop()
	err := run(ctx, programs, o, outcome)
	if err != nil {
		endDescendants()
	}
	return outcome, err
}

func run(ctx context.Context, programs []Program, o Options, outcome *Outcome) error {
	unlock, err := lock(o.Out)
	if err != nil {
		return err
	}
	defer unlock()
	if outcome.Columns, err = result.WithModels(o.Models); err != nil {
		return err
	}
	timed, err := openTimes(o)
	if err != nil {
		return err
	}
	defer timed.Close()
	for _, p := range programs {
		r := &round{Program: p, Options: &o, columns: outcome.Columns, recorded: map[string]recorded{}}
		err := r.buildAll(ctx)
		if err == nil && o.Clock.MaxRounds > 0 {
			err = r.time(ctx, timed, outcome)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		for _, b := range r.builds {
			outcome.Rows, outcome.Counts = append(outcome.Rows, b.rows...), append(outcome.Counts, r.countLines(b)...)
			outcome.LayoutFailed = outcome.LayoutFailed || b.err != nil && b.spec != nil
		}
	}
	outcome.FillCopiedBytes()
	return nil
}

func (r *round) chooseBuilds() error {
	r.builds = []*build{r.newBuild(r.First())}
	rivals := r.Rivals
	if rivals == nil && r.Build != "" {
		rivals = []string{ClangExtTSP}
	}
	if r.Rivals == nil && findBolt() != "" {
		rivals = append(rivals, Bolt)
	} else if r.Rivals == nil && r.Build != "" {
		r.Log("BOLT is left out: " + errNoBolt.Error())
	}
	for _, name := range rivals {
		if _, isBolt := boltOptions(name); !isBolt && name != r.First() && (name != ClangExtTSP || r.Build == "") {
			return fmt.Errorf("-rivals: want %s, or with a build %s, not %q", strings.Join(BoltRivals(), ", "), ClangExtTSP, name)
		} else if r.find(name) == nil {
			r.builds = append(r.builds, r.newBuild(name))
		}
	}
	for _, spec := range r.Specs {
		b := r.newBuild(spec.String())
		b.spec, b.folder, r.builds = &spec, b.folder+".exact", append(r.builds, b)
	}
	if r.find(r.Baseline) == nil {
		return fmt.Errorf("-baseline: %s is none of the builds", r.Baseline)
	}
	return nil
}

func (r *round) buildAll(ctx context.Context) error {
	if err := cmp.Or(r.chooseBuilds(), r.findExe()); err != nil {
		return err
	}
	first := r.builds[0]
	var profile clangProfile
	if r.Build != "" {
		var err error
		if profile, err = r.compile(ctx); err != nil {
			return err
		}
	}
	for _, in := range r.Inputs() {
		if err := r.record(ctx, first, in); err != nil {
			return fmt.Errorf("%s: %w", first.name, err)
		}
	}
	if err := cmp.Or(r.chooseTargets(), r.checkClangProfile(profile)); err != nil {
		return err
	}
	if r.Rivals == nil && r.Build == "" && r.Baseline != Bolt && r.suitsBolt() != nil {
		r.builds = slices.DeleteFunc(r.builds, func(b *build) bool { return b.name == Bolt })
	}
	r.rewritten = sync.OnceValues(func() (*source.Rewritten, error) { return r.loadRewritten(r.Ref) })
	r.boltProfile = sync.OnceValues(func() (boltProfile, error) { return r.trainBolt(ctx) })
	var workers errgroup.Group
	workers.SetLimit(mostAtOnce())
	for _, b := range slices.Backward(r.builds) { // the searches come last, and take longest
		workers.Go(func() error {
			if b.err == nil {
				b.err = r.make(ctx, b)
			}
			return nil
		})
	}
	_ = workers.Wait() // each build has its own error
	for _, b := range r.builds {
		if err := r.settle(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

// mostAtOnce bounds the builds in the making, since a large program's layout takes gigabytes.
func mostAtOnce() int { return min(runtime.GOMAXPROCS(0), 4) }

// make finishes a build, and measures it.
func (r *round) make(ctx context.Context, b *build) (err error) {
	var predicted [][]result.Row
	if _, isBolt := boltOptions(b.name); b.spec != nil {
		predicted, err = r.rewrite(ctx, b)
	} else if isBolt {
		err = r.runBolt(ctx, b)
	}
	if err != nil {
		return err
	} else if b.left >= 0.0005 {
		r.log(fmt.Sprintf("%s: %.1f%% of the training ran in functions that it could not lay out", b.name, 100*b.left))
	}
	return r.measure(ctx, b, predicted)
}

// settle gives a build that failed rows that say so. Only the failure of one that all others need ends the round.
func (r *round) settle(ctx context.Context, b *build) error {
	switch {
	case b.err == nil || ctx.Err() != nil:
		return ctx.Err()
	case b == r.builds[0] || b.name == r.Baseline:
		return fmt.Errorf("%s: %w", b.name, b.err)
	}
	r.log(b.name + " failed: " + b.err.Error())
	b.rows, b.counts = nil, nil
	for _, model := range r.builds[0].rows {
		var row result.Row
		for _, c := range r.columns.Where(func(c *result.Column) bool { return !c.IsMetric() }) {
			row.Copy(c, &model)
		}
		row.SetText(result.Sched, b.name)
		row.Fail(errors.New(strings.SplitN(b.err.Error(), "\n", 2)[0]))
		b.rows = append(b.rows, row)
	}
	return nil
}

func (r *round) values() setting.Values { return optimize.Aim(r.Sweep) }
