// Package native takes layouts to a real processor. It builds a program with
// clang's own layouts, with BOLT's and with each scheduler's, records each
// build, and has package clock time them all.
//
// Schedulers see a recording of clang's build on the training input. All builds
// share that build's profile and optimised code, so they differ in layout alone.
package native

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// The rivals.
const (
	ClangPGO    = "clang-pgo"
	ClangExtTSP = "clang-exttsp"
	Bolt        = "bolt"
)

// Options say what a round builds and measures.
type Options struct {
	Clang     string
	Out       string // an absolute folder, which has been through [Claim]
	Rivals    []string
	Exact     []sched.Spec // trained on a recording
	Estimated []sched.Spec // trained on clang's estimates
	Baseline  string       // the layout that times are paired with
	Models    []cost.Model
	Sweep     setting.Sweep
	// MeasureTraining records every build on the training input too.
	MeasureTraining bool
	// Prebuilt allows code in the executable that the wrappers did not compile.
	Prebuilt bool
	Clock    clock.Clock
	Resume   bool
	// Retime drops the timed runs of a round that did not finish, which Resume goes on from.
	Retime bool
	Log    func(message string)
}

// A kind says where a layout comes from.
type kind uint8

const (
	rival kind = iota
	exact
	estimated
)

// A layout is one build of the program.
type layout struct {
	name           string
	kind           kind
	spec           sched.Spec
	folder, binary string
	pieces         []clang.Piece // of one of ours
}

func (l *layout) String() string {
	if l.kind == estimated {
		return l.name + " (estimated)"
	}
	return l.name
}

// isExact reports whether it is made from counts of the machine code, and not from clang's estimates.
func (l *layout) isExact() bool {
	return l.kind == exact || l.kind == rival && l.name != ClangPGO && l.name != ClangExtTSP
}

func (l *layout) path(name string) string { return filepath.Join(l.folder, name) }

// A round takes one program through every layout.
type round struct {
	Program
	*Options
	tools     tools
	profile   clangProfile
	optimised recipe
	layouts   []*layout           // clang's own first
	printed   map[string]string   // by input
	libraries map[string][]string // by name: the hashes of those that the first build ran with
	// takenOutside is how many of the first build's taken transfers are not the executable's own, by input.
	takenOutside map[string]int64
	// ranInside is how many instructions the first build ran in the executable, by input.
	ranInside   map[string]int64
	trained     *source.Subject
	boltProfile string
}

func (r *round) path(name string) string { return filepath.Join(r.Out, r.Name, name) }

func (r *round) log(message string) { r.Log(r.Name + ": " + message) }

func (r *round) newLayout(name string, k kind) *layout {
	folder := strings.ReplaceAll(url.PathEscape(name), "%", "_") + map[kind]string{exact: ".exact", estimated: ".estimated"}[k]
	return &layout{name: name, kind: k, folder: r.path(folder), binary: filepath.Join(r.path(folder), r.Name)}
}

// An Outcome is what the rounds measured.
type Outcome struct {
	result.Results
	Counts  [][]string // the lines of counts.csv
	Timings []Timing
}

// Run builds and records all programs, and only then times them, so that nothing else is running.
// After an error it leaves no process running, and the outcome has the timings so far.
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
	tools, err := findTools(ctx, o.Clang)
	if err != nil {
		return err
	}
	if o.Rivals == nil {
		if o.Rivals = []string{ClangExtTSP, Bolt}; tools.bolt == "" {
			o.Rivals = o.Rivals[:1]
			o.Log("BOLT is left out, since it is not installed: apt-get install bolt-19 libbolt-19-dev")
		}
	}
	unlock, err := lock(o.Out)
	if err != nil {
		return err
	}
	defer unlock()
	if outcome.Columns, err = result.WithModels(o.Models); err != nil {
		return err
	}
	o.Sweep = o.Sweep.With(result.Objects, "main") // only the executable is laid out
	var rounds []*round
	for _, p := range programs {
		r := &round{
			Program: p, Options: &o, tools: tools, printed: map[string]string{}, libraries: map[string][]string{},
			takenOutside: map[string]int64{}, ranInside: map[string]int64{},
		}
		if err := r.chooseLayouts(); err != nil {
			return err
		}
		if err := r.buildAll(ctx, outcome); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		r.trained, rounds = nil, append(rounds, r)
	}
	timed, err := openTimes(o)
	if err != nil {
		return err
	}
	defer timed.Close()
	for i := 0; i < len(rounds) && o.Clock.MaxRounds > 0; i++ {
		if err := rounds[i].time(ctx, timed, outcome); err != nil {
			return fmt.Errorf("%s: %w", rounds[i].Name, err)
		}
	}
	outcome.FillCopiedBytes()
	return nil
}

func (r *round) chooseLayouts() error {
	for _, name := range append([]string{ClangPGO}, r.Rivals...) {
		isBolt := strings.HasPrefix(name+"+", Bolt+"+")
		switch {
		case name != ClangPGO && name != ClangExtTSP && !isBolt:
			return fmt.Errorf("-rivals: want %s, %s or %s, not %q", ClangPGO, ClangExtTSP, Bolt, name)
		case isBolt && r.tools.bolt == "":
			return errors.New("BOLT is not installed: apt-get install bolt-19 libbolt-19-dev")
		case r.find(name) == nil:
			r.layouts = append(r.layouts, r.newLayout(name, rival))
		}
	}
	for i, specs := range [][]sched.Spec{r.Estimated, r.Exact} {
		for _, spec := range specs {
			l := r.newLayout(spec.String(), []kind{estimated, exact}[i])
			l.spec, r.layouts = spec, append(r.layouts, l)
		}
	}
	if r.find(r.Baseline) == nil {
		return fmt.Errorf("-baseline: %s is none of the builds", r.Baseline)
	}
	return nil
}

func (r *round) find(name string) *layout {
	if i := slices.IndexFunc(r.layouts, func(l *layout) bool { return l.String() == name }); i >= 0 {
		return r.layouts[i]
	}
	return nil
}

func (r *round) buildAll(ctx context.Context, outcome *Outcome) (err error) {
	if r.Exe, err = filepath.Abs(r.Exe); err != nil {
		return err
	}
	if r.Exe == r.path("") {
		return fmt.Errorf("-out: the builds would go to the folder %s, which is -exe: name another", r.Exe)
	}
	if err := errors.Join(os.MkdirAll(r.path(""), 0o777), r.installWrappers()); err != nil {
		return err
	}
	if err := r.instrument(ctx); err != nil {
		return fmt.Errorf("the instrumented build: %w", err)
	}
	for _, l := range r.layouts {
		err := r.buildLayout(ctx, l)
		if err == nil {
			err = r.measure(ctx, l, outcome)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", l, err)
		}
	}
	return nil
}

func (r *round) buildLayout(ctx context.Context, l *layout) error {
	withEstimates := r.optimised.withLLVM("-pgo-analysis-map=func-entry-count", "-pgo-analysis-map=bb-freq", "-pgo-analysis-map=br-prob")
	switch {
	case l.kind != rival:
		export, err := r.export(ctx, l)
		if err != nil {
			return err
		}
		for _, warning := range export.Warnings {
			r.log(l.String() + ": " + warning)
		}
		l.pieces = export.Pieces
		return r.buildExport(ctx, l, export)
	case l.name == ClangExtTSP:
		return r.build(ctx, l, withEstimates.withLLVM("-enable-ext-tsp-block-placement"))
	case l.name == ClangPGO:
		return r.build(ctx, l, withEstimates)
	}
	return r.buildBolt(ctx, l)
}

// values returns the first of each setting.
func (r *round) values() setting.Values {
	return r.Sweep.First(setting.Runs | setting.Native | setting.Recorded)
}

// loadEstimates reads a binary with clang's estimates of its counts.
func (r *round) loadEstimates(ctx context.Context, l *layout) (*source.Subject, error) {
	return source.Load(ctx, source.File{Name: l.binary}, r.values(), source.Inputs{Native: source.Native{Readobj: r.tools.readobj}})
}

func (r *round) export(ctx context.Context, l *layout) (_ *clang.Export, err error) {
	v, s := r.values(), r.trained
	if l.kind == estimated {
		s, err = r.loadEstimates(ctx, r.layouts[0])
	} else if s == nil {
		recordings := filesOf(r.trainingRecordings(), nil)
		s, err = source.Load(ctx, recordings[0], v, source.Inputs{Recordings: recordings})
		r.trained = s
	}
	if err != nil {
		return nil, err
	}
	profiled, err := s.Train(ctx, setting.OnRef, l.spec)
	if err != nil {
		return nil, err
	}
	in, err := s.LayoutFor(emit.Clang, l.spec, profiled.Sampled(s.Graphs, v.Training), v)
	if err != nil {
		return nil, err
	}
	return clang.New(clang.Funcs(in.Program.Funcs, in.Funcs), in.Layout, in.Train, clang.Addresses)
}
