package cli

import (
	"context"
	"flag"
	"io"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/cli/dump"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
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
		s, err := common.resolve(ctx, app, names, derivedFrom(names, *path, ".ir"))
		if err != nil {
			return err
		}
		d := dumper{s, stage, spec, *format == "dot"}
		return app.output(ctx, *path, func(w io.Writer) error {
			if !s.file.Traits().Has(setting.Compiled) && d.asDOT {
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
	loaded, err := source.Load(ctx, d.file, d.Values, d.inputs)
	if err != nil {
		return err
	}
	profiled, err := d.learn(ctx, loaded, d.spec)
	drawing := dump.Graphs{Program: loaded.Graphs, Counts: profiled.Profile}
	if err == nil && d.stage == stageTraces {
		var laid source.LaidOut
		laid, err = loaded.Layout(d.spec, profiled, d.Values)
		drawing = dump.Graphs{Program: laid.Graphs, Counts: laid.Profile, Layout: laid.Layout}
	}
	if err != nil {
		return err
	}
	return drawing.WriteDOT(w)
}

func (d dumper) program(ctx context.Context, w io.Writer) error {
	trees, err := d.file.Trees(d.Build)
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
	program := machine.Build(canon.Linearize(trees, d.Build.Commute), d.Build.Frame)
	if d.stage == stageFrames {
		return dump.WriteFrames(w, program)
	}
	funcs := program.Funcs(program.CFG)
	drawing := dump.Graphs{Program: program.CFG, Code: func(f, b int) []ir.Stm {
		block := funcs[f].Blocks[b]
		return append(block.Body[:len(block.Body):len(block.Body)], block.End)
	}}
	if d.stage == stageTraces {
		profiled, err := d.profiled(ctx, trees, program.CFG)
		if err != nil {
			return err
		}
		laid, err := profiled.LayOut(program.CFG, d.spec, d.Values)
		if err != nil {
			return err
		}
		drawing.Program, drawing.Counts, drawing.Layout, funcs = laid.Graphs, laid.Profile, laid.Layout, program.Funcs(laid.Graphs)
	}
	switch {
	case d.asDOT:
		return drawing.WriteDOT(w)
	case d.stage == stageBlocks:
		return ir.Print(w, program.Blocks())
	case d.stage == stageTraces:
		return ir.Print(w, program.Traces(drawing.Program, drawing.Layout, d.spec.Training(drawing.Counts)))
	}
	return ir.Print(w, program.Linear)
}

// profiled returns what the scheduler trains on, or nothing if it has no use for that.
func (d dumper) profiled(ctx context.Context, trees *ir.Program, graphs *cfg.Program) (l source.Profiled, err error) {
	switch {
	case !d.spec.NeedsTraining():
		return l, nil
	case d.inputs.Profiles != nil && d.Training.On == setting.OnTrain:
		l.Profile, err = d.inputs.FitProfiles(d.file, graphs)
		return l.Sampled(graphs, d.Training), err
	}
	if err := ir.Verify(trees); err != nil {
		d.app.warn("the program cannot run, so all counts are 0: " + firstLine(err))
		return source.Profiled{Profile: cfg.NewProfile(graphs)}, nil
	}
	loaded, err := source.Compile(d.file, trees, d.Build, d.inputs)
	if err != nil {
		return l, err
	}
	return d.train(ctx, loaded, d.spec)
}
