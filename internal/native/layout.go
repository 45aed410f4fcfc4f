package native

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

func (r *round) trainingRecordings() (files []source.File) {
	for _, in := range r.Train {
		files = append(files, r.builds[0].recording(in))
	}
	return files
}

func (r *round) loadRewritten(measured Input) (*source.Rewritten, error) {
	var originals []source.File
	for _, target := range r.targets {
		originals = append(originals, source.File{Name: r.filesOf(nil)[target]})
	}
	return source.LoadRewritten(r.builds[0].recording(measured), r.values(), source.Inputs{Recordings: r.trainingRecordings()}, originals...)
}

// rewrite makes one of our builds, and predicts its runs from those of the first build alone.
func (r *round) rewrite(ctx context.Context, b *build) (predicted [][]result.Row, _ error) {
	r.log(b.name + ": laying out")
	rewritten, err := r.rewritten()
	if err != nil {
		return nil, err
	}
	laid, err := optimize.LayOut(ctx, rewritten, *b.spec, r.values())
	if err != nil {
		return nil, err
	}
	b.place = func(_ context.Context, folder string, lines int) (standin.Files, error) {
		contents, err := rewritten.Write(laid, lines*optimize.LineBytes)
		files := standin.Files{}
		for i := 0; i < len(contents) && err == nil; i++ {
			files[r.targets[i]] = filepath.Join(folder, filepath.Base(r.targets[i]))
			err = writeExecutable(files[r.targets[i]], contents[i])
		}
		return files, err
	}
	if b.files, err = b.place(ctx, b.folder, 0); err != nil {
		return nil, err
	}
	b.left, b.remake = shareLeft(rewritten), r.optimizeCommand(b)
	for _, in := range r.measuredInputs() {
		files := append(slices.Sorted(maps.Values(b.files)), r.builds[0].recording(in).Name)
		rows, err := r.simulate(ctx, b.path(in.id()+".predicted"), r.Sweep.Without(result.CPU), files, func() (*source.Subject, source.LaidOut, error) {
			if !in.isTraining() {
				return rewritten.Subject, laid, nil
			}
			again, err := r.loadRewritten(in)
			if err != nil {
				return nil, laid, err
			}
			laid, err := optimize.LayOut(ctx, again, *b.spec, r.values())
			return again.Subject, laid, err
		})
		if predicted = append(predicted, rows); err != nil {
			return nil, err
		}
	}
	return predicted, nil
}

func shareLeft(r *source.Rewritten) float64 {
	var all, moved int64
	for _, plan := range r.Plans {
		summary := plan.Summary()
		all, moved = all+summary.Instructions(), moved+summary.Moved.Instructions
	}
	return 1 - float64(moved)/float64(all)
}

func (r *round) optimizeCommand(b *build) string {
	words := []string{"experiment", "optimize", "-sched=" + b.name}
	for _, file := range r.trainingRecordings() {
		words = append(words, "-train="+file.Name)
	}
	for _, s := range setting.Table {
		if v := r.values(); optimize.Takes(s) && r.Sweep.Gives(s) && s.Column == result.CPU {
			words = append(words, "-cpu="+cmp.Or(v.CPU.Path(), v.CPU.String()))
		} else if optimize.Takes(s) && r.Sweep.Gives(s) {
			words = append(words, "-"+s.Flag()+"="+s.Text(v))
		}
	}
	var commands []string
	for _, target := range r.targets {
		commands = append(commands, shellquote.Join(append(slices.Clip(words), "-o", b.files[target], r.filesOf(nil)[target])...))
	}
	return strings.Join(commands, " && ")
}
