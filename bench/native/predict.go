package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// predict fills in the taken transfers that the model expects. For a scheduler it looks only at clangPGO's binary and
// runs, never at the rebuilt one. Each of clang's layouts is scored on its own graphs.
func (r *round) predict(ctx context.Context, result *row, in input) (err error) {
	l := result.layout
	graphs, sched := l, "source"
	var training []string
	if l.ours {
		graphs, sched = clangPGO, l.name
		saved, err := r.saveProfile(ctx, l)
		if err != nil {
			return err
		}
		training = []string{"-profile=" + saved}
	}
	if result.predicted, err = r.taken(ctx, graphs, sched, append(training, "-counts="+r.callgrindFile(graphs, in))...); err != nil {
		return err
	}
	if l.estimated && in.name == r.train.name {
		result.estimated, err = r.taken(ctx, graphs, sched)
	}
	return err
}

// saveProfile writes the counts that a layout was made from.
func (r *round) saveProfile(ctx context.Context, l layout) (path string, err error) {
	args := []string{"profile"}
	if !l.estimated {
		args = append(args, "-counts="+r.callgrindFile(clangPGO, r.train))
	}
	graphs, err := output(r.experiment(ctx, clangPGO, args...))
	if err != nil {
		return "", err
	}
	path = r.file(clangPGO, l.counts()+".jsonl")
	return path, os.WriteFile(path, []byte(graphs), 0o666)
}

func (r *round) taken(ctx context.Context, graphs layout, sched string, args ...string) (uint64, error) {
	command := r.experiment(ctx, graphs, append(args, "-format=csv", "-sched="+sched, "-baseline="+sched)...)
	text, err := output(command)
	if err != nil {
		return 0, err
	}
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) != 2 || !slices.Contains(records[0], "taken") {
		return 0, fmt.Errorf("%s: want one row with the column taken, got:\n%s", command, text)
	}
	return strconv.ParseUint(records[1][slices.Index(records[0], "taken")], 10, 64)
}
