package source

import (
	"context"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/emit/rewrite"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A Rewritten is a recorded run as it would go with some of its files rewritten. Its parts are their new code.
type Rewritten struct {
	*Subject
	Plans []*rewrite.Plan // by file

	asRecorded recorded
}

// LoadRewritten is [Load] for a recording, and plans the rewriting of some files from its training runs.
func LoadRewritten(f File, v setting.Values, inputs Inputs, files ...File) (*Rewritten, error) {
	read, err := readRecordings(f, v, inputs)
	if err != nil {
		return nil, err
	}
	return newRewritten(read, files...)
}

// LoadToRewrite is [LoadRewritten] for one file and the inputs' training. Unless that is recordings of this very build, it has no run to measure.
func LoadToRewrite(ctx context.Context, file File, v setting.Values, inputs Inputs) (*Rewritten, error) {
	if inputs.Foreign == nil {
		read, err := readRecordings(inputs.Recordings[0], v, inputs)
		if err != nil {
			return nil, err
		}
		isOld := false
		if inputs.Stale {
			own, err := file.Binary()
			if err != nil {
				return nil, err
			}
			isOld = slices.ContainsFunc(read.training, func(run *replayed) bool { return isOfOtherBuild(run, []binary.Object{own.Object}) })
		}
		if !isOld {
			return newRewritten(read, file)
		}
	}
	estimated, err := estimateFile(ctx, file, v, inputs, false)
	if err != nil {
		return nil, err
	}
	return newRewritten(estimated, file)
}

// IsEstimated reports whether its run is made up. Ref then says from what.
func (r *Rewritten) IsEstimated() bool { return r.asRecorded.measured.IsEstimate }

func newRewritten(read recorded, files ...File) (_ *Rewritten, err error) {
	r := &Rewritten{asRecorded: read}
	var training []*recording.Recording
	for _, run := range read.training {
		training = append(training, run.Recording)
	}
	for _, file := range files {
		data, err := file.Bytes()
		if err != nil {
			return nil, err
		}
		plan, err := rewrite.New(file.Name, data, training)
		if err != nil {
			return nil, err
		}
		r.Plans = append(r.Plans, plan)
	}
	relocated := read.clone()
	for _, run := range relocated.all() {
		changed := *run.Recording
		changed.Objects, changed.Ranges, run.Recording = slices.Clone(changed.Objects), slices.Clone(changed.Ranges), &changed
		for _, plan := range r.Plans {
			plan.Relocate(&changed)
		}
	}
	r.Subject, err = relocated.fit(flow.Objects{flow.Rewritten})
	return r, err
}

// Original returns the run as it was recorded, with its one layout.
func (r *Rewritten) Original() (*Subject, LaidOut, error) {
	return r.asRecorded.clone().asLoaded()
}

// LoadAsRecorded returns a recording with no object laid out, and its one layout.
func LoadAsRecorded(f File) (*Subject, LaidOut, error) {
	read, err := readRecordings(f, setting.Values{Training: setting.Training{On: setting.OnRef}}, Inputs{})
	if err != nil {
		return nil, LaidOut{}, err
	}
	return read.asLoaded()
}

func (r recorded) asLoaded() (*Subject, LaidOut, error) {
	s, err := r.fit(nil)
	if err != nil {
		return nil, LaidOut{}, err
	}
	laid := LaidOut{Graphs: s.Graphs}
	for f := range s.Graphs.Funcs {
		laid.Layout = append(laid.Layout, cfg.Slot{Func: f})
	}
	return s, laid, nil
}

// Write returns the new contents of each file. Its code starts shift bytes past a page.
func (r *Rewritten) Write(laid LaidOut, shift int) (files [][]byte, err error) {
	image := cost.Place(laid.Graphs, laid.Layout, laid.Profile)
	files = make([][]byte, len(r.Plans))
	for i := 0; i < len(files) && err == nil; i++ {
		files[i], err = r.Plans[i].Write(r.Graphs, image, r.Parts[i].First, shift)
	}
	return files, err
}
