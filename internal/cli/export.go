package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

func defineExport(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	specText := flags.String("sched", "", "the `SCHEDULER` that lays the binary out")
	listPath := flags.String("o", "", "write the block list, for clang's -fbasic-block-sections=list=, to `FILE`")
	orderPath := flags.String("symbol-order", "", "write the order of functions, for lld's --symbol-ordering-file=, to `FILE`")
	paddingPath := flags.String("padding", "", "write assembly to link in, which carries the layout's alignment, to `FILE`; needs -symbol-order")
	return func(ctx context.Context, names []string) error {
		if *specText == "" {
			return usage("name a scheduler, as in -sched=exttsp")
		}
		reach := clang.Blocks
		switch {
		case *paddingPath != "" && *orderPath == "":
			return usage("-padding needs -symbol-order")
		case *paddingPath != "":
			reach = clang.Addresses
		case *orderPath != "":
			reach = clang.Pieces
		}
		spec, err := app.catalog.ParseSpec("sched", *specText)
		if err != nil {
			return err
		}
		outputs := []output{{path: cmp.Or(*listPath, "-")}, {path: *orderPath}, {path: *paddingPath}}
		s, err := common.resolve(ctx, app, names, outputs...)
		if err != nil {
			return err
		}
		named := append(request.SpecFiles(unwatched, spec), request.ProcessorFiles(unwatched, &common.sweep, spec)...)
		if err := cmp.Or(checkNative(s.file), checkOutputs(named, outputs...)); err != nil {
			return err
		}
		export, err := s.export(ctx, spec, reach)
		if err != nil {
			return err
		}
		app.warn(common.inputs.Warnings([]source.File{s.file}, []sched.Spec{spec})...)
		app.warn(export.Warnings...)
		return app.writeTogether(ctx, outputs, [][]byte{export.BlockList, export.SymbolOrder, export.Padding})
	}
}

// writeTogether replaces no file unless all are safe in drafts.
func (app *App) writeTogether(ctx context.Context, outputs []output, data [][]byte) error {
	last := len(outputs) - 1
	if last < 0 {
		return ctx.Err()
	}
	writeOthers := func() error { return app.writeTogether(ctx, outputs[:last], data) }
	if path := outputs[last].path; path != "" && path != "-" {
		return atomicfile.WriteAfter(path, data[last], writeOthers)
	}
	if err := writeOthers(); err != nil {
		return err
	}
	return app.outputBytes(ctx, "-", data[last])
}

func checkNative(file source.File) error {
	if file.Traits().Has(setting.Native) {
		return nil
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	r.Close()
	return fmt.Errorf("%s: export needs an ELF binary, built by clang with -fbasic-block-address-map, or a recording of one", file.Name)
}

func (s *single) export(ctx context.Context, spec sched.Spec, reach clang.Reach) (*clang.Export, error) {
	loaded, err := source.Load(ctx, s.file, s.Values, s.inputs)
	if err != nil {
		return nil, err
	}
	profiled, err := s.learn(ctx, loaded, spec)
	if err != nil {
		return nil, err
	}
	return loaded.Export(spec, profiled, s.Values, reach)
}
