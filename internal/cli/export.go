package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/atomicfile"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/profile/llvm"
	"github.com/tracesched/tracesched/sched"
)

func defineExport(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	specText := flags.String("sched", "", "the `SCHEDULER` that lays the binary out")
	listPath := flags.String("o", "", "write the block list, for clang's -fbasic-block-sections=list=, to `FILE`")
	orderPath := flags.String("symbol-order", "", "write the order of functions, for lld's --symbol-ordering-file=, to `FILE`")
	return func(ctx context.Context, names []string) error {
		if *specText == "" {
			return usage("name a scheduler, as in -sched=exttsp")
		}
		if *orderPath != "" && resolved(*orderPath) == resolved(cmp.Or(*listPath, "-")) {
			return usage("-o and -symbol-order need a file each")
		}
		spec, err := app.parseSpec("sched", *specText)
		if err != nil {
			return err
		}
		s, err := common.resolve(app, names, *listPath)
		if err != nil {
			return err
		}
		files, specs := []study.File{s.file}, []sched.Spec{spec}
		sources := fileNames(append(common.inputs.with(files, nil), namedBy(specs)...))
		if err := cmp.Or(checkBinary(s.file), checkOutput(*listPath, sources), checkOutput(*orderPath, sources)); err != nil {
			return err
		}
		export, err := s.export(ctx, spec, *orderPath != "")
		if err != nil {
			return err
		}
		common.inputs.warnOfMissingCalls(app, files, specs)
		for _, warning := range export.Warnings {
			app.warn(warning)
		}
		writeList := func() error { return app.outputBytes(ctx, *listPath, export.BlockList) }
		if *orderPath != "" && *orderPath != "-" {
			return atomicfile.WriteAfter(*orderPath, export.SymbolOrder, writeList)
		}
		if err := writeList(); err != nil {
			return err
		}
		return app.outputBytes(ctx, "-", export.SymbolOrder)
	}
}

// resolved gives two spellings of one path the same text.
func resolved(path string) string {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}

func checkBinary(file study.File) error {
	if file.IsBinary() {
		return nil
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	r.Close()
	return fmt.Errorf("%s: export needs an ELF binary, built by clang with -fbasic-block-address-map", file.Name)
}

func (s *single) export(ctx context.Context, spec sched.Spec, symbolOrder bool) (*llvm.Export, error) {
	subject, err := study.Load(s.file, s.build, s.inputs)
	if err != nil {
		return nil, err
	}
	lessons, err := s.learn(ctx, subject)
	if err != nil {
		return nil, err
	}
	layout, err := s.layOut(spec, subject.Graphs, lessons)
	if err != nil {
		return nil, err
	}
	return subject.Binary.Export(layout, lessons.Profile, symbolOrder)
}

// warnOfMissingCalls speaks up if functions are to be ordered by clang's estimates.
func (f *inputFlags) warnOfMissingCalls(app *App, files []study.File, specs []sched.Spec) {
	estimated := f.native.Counts == "" && slices.ContainsFunc(files, study.File.IsBinary)
	if f.profiles != nil {
		estimated = slices.ContainsFunc(namedFiles(f.profiles), study.File.IsBinary)
	}
	if estimated && slices.ContainsFunc(specs, func(spec sched.Spec) bool {
		return strings.Contains(spec.String(), "+funcs=") && !strings.Contains(spec.String(), "+funcs=source")
	}) {
		app.warn("clang's estimates have no call counts, so +funcs knows only how hot each function is: train on -counts")
	}
}
