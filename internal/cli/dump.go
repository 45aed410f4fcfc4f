package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"slices"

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
	var wanted dump.Selection
	listFlag(flags, "function", "print only the function `NAME`; give the flag again for another", func(name string) error {
		wanted = append(wanted, name)
		return nil
	})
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
		d := dumper{s, stage, spec, *format == "dot", wanted}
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
	stage  string
	spec   sched.Spec
	asDOT  bool
	wanted dump.Selection
}

// checkWanted refuses a selection that is not among the file's functions.
func (d dumper) checkWanted(functions []string) error {
	for _, name := range d.wanted {
		if !slices.Contains(functions, name) {
			return usage(fmt.Sprintf("-function: %s has no function %s; it has %s", d.file.Name, ir.Quote(name), someNames(functions, name)))
		}
	}
	return nil
}

func (d dumper) graphs(ctx context.Context, w io.Writer) error {
	loaded, err := source.Load(ctx, d.file, d.Values, d.inputs)
	if err != nil {
		return err
	}
	var functions []string
	for _, g := range loaded.Graphs.Funcs {
		functions = append(functions, g.Name)
	}
	if err := d.checkWanted(functions); err != nil {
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
	return drawing.WriteDOT(w, d.wanted)
}

func (d dumper) program(ctx context.Context, w io.Writer) error {
	trees, err := d.file.Trees(d.Build)
	if err != nil {
		return err
	}
	if err := cmp.Or(ir.VerifyFragment(trees), d.checkWanted(procNames(trees))); err != nil {
		return err
	}
	switch {
	case d.stage == stageTree && d.asDOT:
		return dump.WriteTreesDOT(w, d.wanted.Of(trees))
	case d.stage == stageTree:
		return ir.Print(w, d.wanted.Of(trees))
	}
	program := machine.Build(canon.Linearize(trees, d.Build.Commute), d.Build.Frame)
	if d.stage == stageFrames {
		return dump.WriteFrames(w, program, d.wanted)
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
		return drawing.WriteDOT(w, d.wanted)
	case d.stage == stageBlocks:
		return ir.Print(w, d.wanted.Of(program.Blocks()))
	case d.stage == stageTraces:
		return ir.Print(w, d.wanted.Of(program.Traces(drawing.Program, drawing.Layout, d.spec.Training(drawing.Counts))))
	}
	return ir.Print(w, d.wanted.Of(program.Linear))
}

// profiled returns what the scheduler trains on, or nothing if it has no use for that.
func (d dumper) profiled(ctx context.Context, trees *ir.Program, graphs *cfg.Program) (l source.Profiled, err error) {
	switch {
	case !d.spec.NeedsTraining():
		return l, nil
	case d.inputs.Profiles != nil && d.Training.On == setting.OnTrain:
		if l.Profile, err = d.inputs.FitProfiles(d.file, graphs); err != nil {
			return l, err
		}
		return d.inputs.Sampled(l, graphs, d.Training)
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
