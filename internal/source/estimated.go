package source

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/estimate"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// Estimates reports whether a file may be trained on other tools' profiles, or on another build.
func (given Inputs) Estimates(f File) bool {
	return (given.Foreign != nil || given.Stale) && f.Traits().Has(setting.Native)
}

// Binary reads an ELF file.
func (f File) Binary() (*binary.File, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	file, err := binary.Read(f.Name, bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return file, nil
}

// findBinary returns the file of a recorded object: one of -binary, or that at its own path, or at another. Its code must be the same.
func (given Inputs) findBinary(o *binary.Object, otherPath string) (*binary.File, error) {
	for _, f := range append(slices.Clip(given.Binaries), File{Name: o.Path}, File{Name: otherPath}) {
		if f.isBinary() {
			if file, err := f.Binary(); err == nil && file.Hash == o.Hash {
				return file, nil
			}
		}
	}
	if path := cmp.Or(o.Path, otherPath); path != "" {
		return nil, fmt.Errorf("%s is gone, or is not the build of %s that was recorded: name that file with -binary", path, o.Name)
	}
	return nil, fmt.Errorf("the recording does not say where %s is: name that file with -binary", o.Name)
}

// isOfOtherBuild reports whether a run had other code in the place of some object's.
func isOfOtherBuild(run *replayed, objects []binary.Object) bool {
	for i, old := range estimate.Partners(run.Objects, objects) {
		if old != cfg.None && run.Objects[old].Hash != objects[i].Hash {
			return true
		}
	}
	return false
}

// An estimation makes up one training run of some objects.
type estimation struct {
	Inputs
	setting.Values
	architecture string
	objects      []binary.Object
	open         estimate.Opener
	readsMaps    bool // so that clang's blocks can be exported
}

// run takes the foreign profiles, and some recordings of other builds.
func (e estimation) run(ctx context.Context, old []*replayed) (_ *replayed, warnings []string, err error) {
	inference, inferErr := e.inference(e.Infer)
	matcher, matchErr := e.matcher(e.Match)
	if err := cmp.Or(inferErr, matchErr); err != nil {
		return nil, nil, err
	}
	files := map[string]*binary.File{} // by hash
	evidence := estimate.New(binary.SetNamed(e.architecture), e.objects, func(i int, path string) (_ *binary.File, err error) {
		files[e.objects[i].Hash], err = e.open(i, path)
		return files[e.objects[i].Hash], err
	})
	var names []string
	for _, p := range e.Foreign {
		if err := evidence.AddProfile(p); err != nil {
			return nil, nil, err
		}
		if names = append(names, p.Name); len(p.Edges) == 0 {
			names[len(names)-1] += " (sampled, so its counts are only relative)"
		}
	}
	for _, run := range old {
		share, err := evidence.AddStale(run.file.Name, run.Recording, matcher)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, fmt.Sprintf("%s (stale, with %.1f%% of its instructions matched)", run.file.Name, 100*share))
	}
	made, err := evidence.Recording(inference)
	if err != nil {
		return nil, nil, err
	}
	for _, o := range made.Objects {
		if file := files[o.Hash]; file != nil && e.readsMaps {
			file.Funcs = o.Funcs
			if err := file.AddMap(ctx, e.Native.Readobj); err != nil {
				evidence.Warnings = append(evidence.Warnings, fmt.Sprintf("%s: its address map is not used: %v", file.Path, err))
			}
		}
	}
	name := strings.Join(names, " and ")
	return &replayed{file: File{Name: name}, Run: flow.Run{Name: name, Recording: made}}, evidence.Warnings, nil
}

// estimateTraining puts one estimate in the place of the training runs, unless those are of the measured build.
func (r *recorded) estimateTraining(ctx context.Context, v setting.Values) error {
	objects := r.measured.Objects
	if r.training != nil && (!r.inputs.Stale || !slices.ContainsFunc(r.training, func(run *replayed) bool { return isOfOtherBuild(run, objects) })) {
		return nil
	}
	chosen := flow.Objects(strings.Split(v.Objects, ","))
	run, warnings, err := estimation{r.inputs, v, r.measured.Architecture, objects, func(i int, path string) (*binary.File, error) {
		if !chosen.Choose(&objects[i], i == 0) {
			return nil, nil
		}
		return r.inputs.findBinary(&objects[i], path)
	}, true}.run(ctx, r.training)
	r.training, r.Warnings = []*replayed{run}, append(r.Warnings, warnings...)
	return err
}

// estimateFile returns a binary with one made-up run, which serves for training, and has no stream to measure.
func estimateFile(ctx context.Context, f File, v setting.Values, inputs Inputs, readsMaps bool) (recorded, error) {
	r := recorded{Subject: &Subject{File: f, inputs: inputs}}
	file, err := f.Binary()
	if err != nil {
		return r, err
	}
	for _, old := range inputs.Recordings {
		r.training = append(r.training, &replayed{file: old})
	}
	if err := r.read(r.training); err != nil {
		return r, err
	}
	open := func(int, string) (*binary.File, error) { return file, nil }
	run, warnings, err := estimation{inputs, v, file.Set.Name, []binary.Object{file.Object}, open, readsMaps}.run(ctx, r.training)
	if err != nil {
		return r, err
	} else if len(run.Ranges) == 0 {
		return r, fmt.Errorf("%s has no counts in the code of %s", run.Name, f.Name)
	}
	r.training, r.measured, r.Ref, r.Warnings = []*replayed{run}, run, run.Name, append(r.Warnings, warnings...)
	return r, nil
}

// loadEstimated is [loadBinary] for any binary, whose graphs are decoded where the estimate says that it ran.
func loadEstimated(ctx context.Context, f File, v setting.Values, inputs Inputs) (*Subject, error) {
	r, err := estimateFile(ctx, f, v, inputs, true)
	if err != nil {
		return nil, err
	}
	s, err := r.fit(flow.Objects{flow.AllObjects})
	if err != nil {
		return nil, err
	}
	s.Steps = nil
	return withCounts(s, r.measured.counts.Profile), nil
}

// ForBolt returns the counts of a recording's training runs in one of its files.
func ForBolt(f File, v setting.Values, inputs Inputs) (_ *foreign.Profile, warnings []string, err error) {
	r, err := readRecordings(f, v, inputs)
	if err != nil {
		return nil, nil, err
	}
	var runs []*recording.Recording
	for _, run := range r.training {
		runs = append(runs, run.Recording)
	}
	chosen, objects := flow.Objects(strings.Split(v.Objects, ",")), r.measured.Objects
	for i := range objects {
		if !chosen.Choose(&objects[i], i == 0) {
			continue
		}
		if v.Objects != flow.AllObjects && slices.ContainsFunc(objects[i+1:], func(o binary.Object) bool { return chosen.Choose(&o, false) }) {
			return nil, nil, fmt.Errorf("%s: BOLT's profile is of one file, and -objects=%s matches several", f.Name, v.Objects)
		}
		file, err := inputs.findBinary(&objects[i], "")
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		counts, err := estimate.ForBolt(file, runs)
		return counts, r.Warnings, err
	}
	return nil, nil, fmt.Errorf("%s: -objects=%s matches none of its files", f.Name, v.Objects)
}
