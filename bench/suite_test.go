package bench_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/sched"
)

var (
	defaultBuild = study.Build{Frame: frame.Default()}
	smallCache   = cost.Geometry{Size: 1 << 10, Ways: 2, Line: 32}
)

// compare runs the suite, which also checks each output, against the first scheduler.
func compare(t testing.TB, schedulers ...sched.Scheduler) *report.Section {
	plan := study.Plan{
		Files: study.Suite(), Builds: []study.Build{defaultBuild}, Trainings: []study.Training{{On: study.OnTrain}},
		Caches: []cost.Geometry{smallCache}, Penalties: []cost.Penalties{cost.DefaultPenalties()},
	}
	for _, s := range schedulers {
		spec, err := s.With()
		require.NoError(t, err)
		plan.Specs = append(plan.Specs, spec)
	}
	outcome, err := plan.Run(t.Context(), func() {})
	require.NoError(t, err)
	require.Empty(t, outcome.Failures)
	return &report.Compare(outcome.Results, report.View{By: report.Sched}).Sections[0]
}

func mean(t testing.TB, s *report.Section, sched int, metric report.Column) float64 {
	ratio, ok := s.Summarize(sched, metric).Mean()
	require.True(t, ok)
	return ratio
}

func TestProfilesPayOnTheSuite(t *testing.T) {
	section := compare(t, sched.Greedy(), sched.Source(), sched.Hot(), sched.Loop())
	for _, guided := range []int{2, 3} {
		taken := mean(t, section, guided, report.Taken)
		assert.LessOrEqual(t, taken, 0.75)
		assert.Less(t, taken, mean(t, section, 1, report.Taken))
	}
}

// A program holds one of the suite at every stage.
type program struct {
	text, input []byte
	trees       *ir.Program
	compiled    *interp.Program
	train       cfg.Profile
}

func loadSuite(b *testing.B) (suite []program) {
	for _, file := range study.Suite() {
		var p program
		var err error
		p.text, err = file.Bytes()
		require.NoError(b, err)
		p.input = []byte(inputFile(b, strings.TrimSuffix(strings.TrimPrefix(file.Name, "bench/"), ".ir")+".train.in"))
		p.trees, err = file.Trees(defaultBuild)
		require.NoError(b, err)
		subject, err := study.Compile(file, p.trees, defaultBuild, study.Inputs{})
		require.NoError(b, err)
		p.compiled = subject.Program
		lessons, err := subject.Train(b.Context(), study.OnTrain)
		p.train = lessons.Profile
		require.NoError(b, err)
		suite = append(suite, p)
	}
	return suite
}

func timeOnSuite(b *testing.B, suite []program, do func(p program) error) {
	for b.Loop() {
		for _, p := range suite {
			require.NoError(b, do(p))
		}
	}
}

// BenchmarkStage times each stage over the whole suite, on the training inputs.
func BenchmarkStage(b *testing.B) {
	suite := loadSuite(b)
	source, err := sched.Source().With()
	require.NoError(b, err)
	stage := func(name string, do func(p program) error) {
		b.Run(name, func(b *testing.B) { timeOnSuite(b, suite, do) })
	}
	stage("parse", func(p program) error {
		_, err := ir.Parse("", bytes.NewReader(p.text))
		return err
	})
	stage("verify", func(p program) error { return ir.Verify(p.trees) })
	stage("linearize", func(p program) error {
		canon.Linearize(p.trees, canon.Precise)
		return nil
	})
	stage("blocks", func(p program) error {
		for _, proc := range p.compiled.Linear().Procs {
			canon.BasicBlocks(proc)
		}
		return nil
	})
	stage("compile", func(p program) error {
		_, err := interp.Compile(p.trees, canon.Precise, frame.Default())
		return err
	})
	stage("evaluate", func(p program) error {
		_, err := p.compiled.Evaluate(b.Context(), p.trees, interp.Config{Stdin: bytes.NewReader(p.input)})
		return err
	})
	stage("run", func(p program) error {
		_, err := p.compiled.Run(b.Context(), interp.Config{Stdin: bytes.NewReader(p.input)})
		return err
	})
	stage("run+simulate", func(p program) error {
		layout, err := source.Layout(sched.ProgramInput{Program: p.compiled.CFG()})
		require.NoError(b, err)
		replay, err := cost.NewReplay(cost.Place(p.compiled.CFG(), layout, nil), p.compiled.Steps(), smallCache)
		require.NoError(b, err)
		_, err = p.compiled.Run(b.Context(), interp.Config{Stdin: bytes.NewReader(p.input), OnSteps: replay.Feed})
		return err
	})
}

// BenchmarkScheduler times each scheduler over the whole suite, and reports its
// geometric means as ratios to greedy's.
func BenchmarkScheduler(b *testing.B) {
	suite := loadSuite(b)
	baseline := sched.Greedy()
	baseline.Name = "baseline"
	for _, s := range sched.Builtin() {
		spec, err := s.With()
		if err != nil {
			continue // it needs a parameter
		}
		b.Run(s.Name, func(b *testing.B) {
			timeOnSuite(b, suite, func(p program) error {
				_, err := spec.Layout(sched.ProgramInput{Program: p.compiled.CFG(), Profile: p.train})
				return err
			})
			section := compare(b, baseline, s)
			for _, metric := range []report.Column{report.Jumps, report.Taken, report.ICacheMisses, report.Cycles} {
				b.ReportMetric(mean(b, section, 1, metric), metric.String()+"/greedy")
			}
		})
	}
}
