package cli

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/emit/clang"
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
	list := flags.String("check", "", "write nothing, and fail if the block list in `FILE` no longer fits the binary")
	paths := outputPaths{}
	for _, e := range emit.Table {
		for _, o := range e.Outputs {
			if paths[o.Flag] == nil {
				paths[o.Flag] = flags.String(o.Flag, "", o.Usage)
			}
		}
	}
	return func(ctx context.Context, names []string) error {
		switch {
		case *list != "" && (len(names) != 1 || *specText != "" || paths.named() != nil):
			return usage("-check takes a block list and one binary, and no scheduler or output")
		case *list != "":
			return app.checkList(ctx, *list, names[0], common.inputs.Readobj)
		case *specText == "":
			return usage("name a scheduler, as in -sched=exttsp")
		}
		emitters, err := paths.emitters()
		if err != nil {
			return err
		}
		spec, err := app.catalog.ParseSpec("sched", *specText)
		if err != nil {
			return err
		}
		s, err := common.resolve(ctx, app, names, paths.of(emitters[0])...)
		if err != nil {
			return err
		}
		named := append(request.SpecFiles(unwatched, spec), request.ProcessorFiles(unwatched, &common.sweep, spec)...)
		if err := cmp.Or(checkNative(s.file, emitters[0]), checkOutputs(named, paths.of(emitters[0])...)); err != nil {
			return err
		}
		if err = s.export(ctx, spec, emitters, paths); err == nil {
			app.warn(common.inputs.Warnings([]source.File{s.file}, []sched.Spec{spec})...)
		}
		return err
	}
}

// outputPaths are by flag, and empty unless it is given.
type outputPaths map[string]*string

func (p outputPaths) named() []string {
	return slices.Sorted(func(yield func(string) bool) {
		for name, path := range p {
			if *path != "" && !yield(name) {
				return
			}
		}
	})
}

// emitters returns those that write all the named files.
func (p outputPaths) emitters() (able []*emit.Emitter, _ error) {
	for _, e := range emit.Table {
		written := 0
		for _, o := range e.Outputs {
			if *p[o.Flag] != "" && o.Needs != "" && *p[o.Needs] == "" {
				return nil, usage("-" + o.Flag + " needs -" + o.Needs)
			} else if *p[o.Flag] != "" {
				written++
			}
		}
		if written == len(p.named()) && (written > 0 || able == nil) {
			able = append(able, e)
		}
	}
	if able == nil {
		return nil, usage("-" + strings.Join(p.named(), " and -") + " do not go together")
	}
	return able, nil
}

// of returns an emitter's outputs. What -o would take goes to standard output by default.
func (p outputPaths) of(e *emit.Emitter) (outputs []overwrite.Output) {
	for _, o := range e.Outputs {
		if outputs = append(outputs, overwrite.Output{Path: *p[o.Flag]}); o.Flag == "o" {
			outputs[len(outputs)-1].Path = cmp.Or(*p[o.Flag], "-")
		}
	}
	return outputs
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

func (s *single) export(ctx context.Context, spec sched.Spec, emitters []*emit.Emitter, paths outputPaths) error {
	loaded, err := source.Load(ctx, s.file, s.Values, s.inputs)
	if err != nil {
		return err
	}
	e, part, err := loaded.Emitter(emitters)
	if err != nil {
		return err
	}
	profiled, err := s.learn(ctx, loaded, spec)
	if err != nil {
		return err
	}
	in, err := loaded.LayoutFor(part, spec, profiled, s.Values)
	if err != nil {
		return err
	}
	var wanted []bool
	for _, o := range paths.of(e) {
		wanted = append(wanted, o.Path != "")
	}
	files, warnings, err := e.Write(in, wanted)
	if s.app.warn(warnings...); err != nil {
		return fmt.Errorf("%s: %w", s.file.Name, err)
	}
	for i := range files {
		if !wanted[i] {
			files[i] = nil
		}
	}
	return s.app.writeTogether(ctx, paths.of(e), files)
}

func (app *App) checkList(ctx context.Context, list, path, readobj string) error {
	text, listErr := source.File{Name: list}.Bytes()
	file, err := source.File{Name: path}.Binary()
	if err := cmp.Or(listErr, err); err != nil {
		return err
	} else if file.ELF.SectionByType(binary.MapSection) == nil {
		return fmt.Errorf("%s: -check needs a build with -fbasic-block-address-map", path)
	}
	mapped, err := binary.ReadMap(ctx, path, readobj)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	funcs, err := clang.Check(list, bytes.NewReader(text), file, mapped)
	if err == nil {
		app.warn(fmt.Sprintf("all %d functions of %s fit %s", funcs, list, path))
	}
	return err
}
