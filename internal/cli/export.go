package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path/filepath"

	"github.com/tracesched/tracesched/internal/study"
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
		spec, err := app.parseSpec("sched", *specText)
		if err != nil {
			return err
		}
		s, err := common.resolve(app, names, *listPath)
		if err != nil {
			return err
		}
		if !s.file.IsBinary() {
			if _, err := s.file.Open(); err != nil {
				return err
			}
			return fmt.Errorf("%s: export needs an ELF binary, built by clang with -fbasic-block-address-map", s.file.Name)
		}
		if *orderPath != "" && filepath.Clean(*orderPath) == filepath.Clean(cmp.Or(*listPath, "-")) {
			return usage("-o and -symbol-order need a file each")
		}
		if err := checkOutput(*orderPath, fileNames(common.inputs.with([]study.File{s.file}, nil))); err != nil {
			return err
		}
		subject, err := study.Load(s.file, s.build, s.inputs)
		if err != nil {
			return err
		}
		lessons, err := s.learn(ctx, subject)
		if err != nil {
			return err
		}
		layout, err := s.layOut(spec, subject.Graphs, lessons)
		if err != nil {
			return err
		}
		export, err := subject.Binary.Export(layout, lessons.Profile, *orderPath != "")
		if err != nil {
			return err
		}
		for _, warning := range export.Warnings {
			app.warn(warning)
		}
		if *orderPath != "" {
			if err := app.outputBytes(ctx, *orderPath, export.SymbolOrder); err != nil {
				return err
			}
		}
		return app.outputBytes(ctx, *listPath, export.BlockList)
	}
}
