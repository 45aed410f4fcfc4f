package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

func defineExport(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	specText := flags.String("sched", "", "the `SCHEDULER` that lays the binary out")
	paths := map[string]*string{}
	for _, e := range emit.Table {
		for _, o := range e.Outputs {
			paths[o.Flag] = flags.String(o.Flag, "", o.Usage)
		}
	}
	return func(ctx context.Context, names []string) error {
		if *specText == "" {
			return usage("name a scheduler, as in -sched=exttsp")
		}
		emitter, outputs, err := chooseEmitter(paths)
		if err != nil {
			return err
		}
		spec, err := app.catalog.ParseSpec("sched", *specText)
		if err != nil {
			return err
		}
		s, err := common.resolve(ctx, app, names, outputs...)
		if err != nil {
			return err
		}
		named := append(request.SpecFiles(unwatched, spec), request.ProcessorFiles(unwatched, &common.sweep, spec)...)
		if err := cmp.Or(checkNative(s.file, emitter), checkOutputs(named, outputs...)); err != nil {
			return err
		}
		files, warnings, err := s.export(ctx, spec, emitter, outputs)
		if err != nil {
			return err
		}
		app.warn(append(common.inputs.Warnings([]source.File{s.file}, []sched.Spec{spec}), warnings...)...)
		return app.writeTogether(ctx, outputs, files)
	}
}

// chooseEmitter returns the one whose files are named, or else the first. Its first file goes to standard output by default.
func chooseEmitter(paths map[string]*string) (chosen *emit.Emitter, outputs []overwrite.Output, err error) {
	isNamed := func(o emit.Output) bool { return *paths[o.Flag] != "" }
	chosen = emit.Table[max(0, slices.IndexFunc(emit.Table, func(e *emit.Emitter) bool { return slices.ContainsFunc(e.Outputs, isNamed) }))]
	for _, o := range chosen.Outputs {
		if outputs = append(outputs, overwrite.Output{Path: *paths[o.Flag]}); isNamed(o) && o.Needs != "" && *paths[o.Needs] == "" {
			return nil, nil, usage("-" + o.Flag + " needs -" + o.Needs)
		}
	}
	outputs[0].Path = cmp.Or(outputs[0].Path, "-")
	return chosen, outputs, nil
}

// writeTogether replaces no file unless all are safe in drafts.
func (app *App) writeTogether(ctx context.Context, outputs []overwrite.Output, data [][]byte) error {
	last := len(outputs) - 1
	if last < 0 {
		return ctx.Err()
	}
	writeOthers := func() error { return app.writeTogether(ctx, outputs[:last], data) }
	if path := outputs[last].Path; path != "" && path != "-" {
		return atomicfile.WriteAfter(path, data[last], writeOthers)
	}
	if err := writeOthers(); err != nil {
		return err
	}
	return app.outputBytes(ctx, "-", data[last])
}

func checkNative(file source.File, e *emit.Emitter) error {
	if file.Traits().Has(setting.Native) {
		return nil
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	r.Close()
	return fmt.Errorf("%s: export needs %s", file.Name, e.Needs)
}

func (s *single) export(ctx context.Context, spec sched.Spec, e *emit.Emitter, outputs []overwrite.Output) (files [][]byte, warnings []string, err error) {
	loaded, err := source.Load(ctx, s.file, s.Values, s.inputs)
	if err != nil {
		return nil, nil, err
	}
	profiled, err := s.learn(ctx, loaded, spec)
	if err != nil {
		return nil, nil, err
	}
	in, err := loaded.LayoutFor(e, spec, profiled, s.Values)
	if err != nil {
		return nil, nil, err
	}
	var wanted []bool
	for _, o := range outputs {
		wanted = append(wanted, o.Path != "")
	}
	if files, warnings, err = e.Write(in, wanted); err != nil {
		err = fmt.Errorf("%s: %w", s.file.Name, err)
	}
	return files, warnings, err
}
