package cli

import (
	"context"
	"flag"
	"io"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/dump"
	"github.com/tracesched/tracesched/internal/machine"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/sched"
)

func defineDump(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	stages := defineStage(flags, []string{stageTree, stageLinear, stageBlocks, stageTraces, stageFrames}, stageLinear)
	format := choiceFlag(flags, "format", []string{"ir", "dot"}, "text that runs again, or a drawing for Graphviz (default ir)")
	path := flags.String("o", "", "write to `FILE`")
	return func(ctx context.Context, names []string) error {
		stage, spec, err := stages.resolve(app, stageLinear)
		if err != nil {
			return err
		}
		if stage == stageFrames && *format != "" {
			return usage("-stage=frames is drawn as plain text, and takes no -format")
		}
		s, err := common.resolve(app, names, *path)
		if err != nil {
			return err
		}
		d := dumper{s, stage, spec, *format == "dot"}
		return app.output(ctx, *path, func(w io.Writer) error {
			if s.file.IsGraph() && d.asDOT {
				return d.graphs(ctx, w)
			}
			return d.program(ctx, w)
		})
	}
}

type dumper struct {
	*single
	stage string
	spec  sched.Spec
	asDOT bool
}

func (d dumper) graphs(ctx context.Context, w io.Writer) error {
	subject, err := study.Load(d.file, d.build, d.inputs)
	if err != nil {
		return err
	}
	lessons, err := d.learn(ctx, subject)
	drawing := dump.Graphs{Program: subject.Graphs, Counts: lessons.Profile}
	if err == nil && d.stage == stageTraces {
		drawing.Layout, err = d.layOut(d.spec, subject.Graphs, lessons)
	}
	if err != nil {
		return err
	}
	return drawing.WriteDOT(w)
}

func (d dumper) program(ctx context.Context, w io.Writer) error {
	trees, err := d.file.Trees(d.build)
	if err != nil {
		return err
	}
	if err := ir.VerifyFragment(trees); err != nil {
		return err
	}
	switch {
	case d.stage == stageTree && d.asDOT:
		return dump.WriteTreesDOT(w, trees)
	case d.stage == stageTree:
		return ir.Print(w, trees)
	}
	program := machine.Build(canon.Linearize(trees, d.build.Commute), d.build.Frame)
	if d.stage == stageFrames {
		return dump.WriteFrames(w, program)
	}
	drawing := dump.Graphs{Program: program.CFG, Code: func(f, b int) []ir.Stm {
		block := program.Procs[f].Blocks[b]
		return append(block.Body[:len(block.Body):len(block.Body)], block.End)
	}}
	if d.stage == stageTraces {
		lessons, err := d.lessons(ctx, trees, program.CFG)
		if err != nil {
			return err
		}
		drawing.Counts = lessons.Profile
		if drawing.Layout, err = d.layOut(d.spec, program.CFG, lessons); err != nil {
			return err
		}
	}
	switch {
	case d.asDOT:
		return drawing.WriteDOT(w)
	case d.stage == stageBlocks:
		return ir.Print(w, program.Blocks())
	case d.stage == stageTraces:
		return ir.Print(w, program.Traces(drawing.Layout, d.spec.Training(drawing.Counts)))
	}
	return ir.Print(w, program.Linear)
}

// lessons returns what the scheduler trains on, or nothing if it has no use for that.
func (d dumper) lessons(ctx context.Context, trees *ir.Program, graphs *cfg.Program) (l study.Lessons, err error) {
	switch {
	case !d.spec.NeedsTraining():
		return l, nil
	case d.inputs.Profiles != nil && d.training.On == study.OnTrain:
		l.Profile, err = d.inputs.FitProfiles(d.file, graphs)
		return l.Thinned(graphs, d.training), err
	}
	if err := ir.Verify(trees); err != nil {
		d.app.warn("the program cannot run, so all counts are 0: " + firstLine(err))
		return study.Lessons{Profile: cfg.NewProfile(graphs)}, nil
	}
	subject, err := study.Compile(d.file, trees, d.build, d.inputs)
	if err != nil {
		return l, err
	}
	return d.train(ctx, subject, d.spec)
}
