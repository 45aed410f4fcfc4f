package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/sched"
)

// A replayed is one recording, fitted to the subject's graphs.
type replayed struct {
	file File
	flow.Run
	*flow.Translator
	counts *flow.Counts
}

// recorded is the runner of a recording. Its graphs are those of one choice of training.
type recorded struct {
	*Subject
	training []*replayed
	measured *replayed
}

func (f File) trainingRecordings(on string, inputs Inputs) ([]File, error) {
	switch beside := f.companion(on + ".rec"); {
	case inputs.Train != nil:
		return nil, fmt.Errorf("%s: a recording trains on a .rec, not on %s", f.Name, inputs.Train[0].Name)
	case on == setting.OnTrain && inputs.Recordings != nil:
		return inputs.Recordings, nil
	case on == setting.OnRef || on == setting.OnTrain && !beside.Exists():
		return []File{f}, nil
	default:
		return []File{beside}, nil
	}
}

func (r *replayed) read() error {
	if r.file.Exists() && !r.file.IsRegular() {
		return fmt.Errorf("%s: a recording is read more than once, so it must be a plain file", r.file.Name)
	}
	file, err := r.file.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	r.Run.Name = r.file.Name
	r.Recording, err = recording.Read(r.file.Name, file)
	return err
}

func eachAtOnce(runs []*replayed, do func(*replayed) error) error {
	var group sync.WaitGroup
	faults := make([]error, len(runs)) // so that the first is reported, whichever is found first
	for i, r := range runs {
		group.Go(func() { faults[i] = do(r) })
	}
	group.Wait()
	return cmp.Or(faults...)
}

func loadRecording(_ context.Context, f File, v setting.Values, inputs Inputs) (*Subject, error) {
	files, err := f.trainingRecordings(v.On, inputs)
	if err != nil {
		return nil, err
	}
	r := recorded{Subject: &Subject{File: f, Ref: f.Name, inputs: inputs}, measured: &replayed{file: f}}
	all := []*replayed{r.measured}
	for _, file := range files {
		if file.Name != f.Name {
			all = append(all, &replayed{file: file})
		}
		r.training = append(r.training, all[slices.IndexFunc(all, func(run *replayed) bool { return run.file.Name == file.Name })])
	}
	if err := eachAtOnce(all, (*replayed).read); err != nil {
		return nil, err
	}
	for _, run := range all {
		if run.Ending.Fault() != "" && !inputs.Crashed {
			return nil, fmt.Errorf("%s: the run %s, so it is only a part of the program's work: record it again, or give -crashed", run.file.Name, run.Ending)
		} else if run.Ending != (recording.Ending{}) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: the run %s", run.file.Name, run.Ending))
		}
	}
	var runs []flow.Run
	for _, run := range r.training {
		runs = append(runs, run.Run)
	}
	if r.Recorded, err = flow.New(runs, r.measured.Run, strings.Split(v.Objects, ",")); err != nil {
		return nil, err
	}
	_ = eachAtOnce(all, func(run *replayed) error {
		run.Translator = r.Recorded.Translator(run.Run)
		run.counts = run.Count()
		return nil
	})
	for _, run := range r.training {
		run.counts.AddSites(r.Recorded.Program)
	}
	r.Graphs, r.Subject.Steps, r.runner = r.Recorded.Program, r.measured.Steps, r
	return r.Subject, nil
}

// replay hands over the recording's steps.
func (r *replayed) replay(ctx context.Context, onSteps func([]uint32)) error {
	file, err := r.file.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	var steps []uint32
	return r.Replay(ctx, r.file.Name, file, func(ranges []uint32) {
		steps = r.Translate(steps[:0], ranges)
		onSteps(steps)
	})
}

func (r recorded) Measure(ctx context.Context, onSteps func([]uint32)) (*Measured, error) {
	counts := r.measured.counts
	run := &interp.Result{Profile: counts.Profile, Steps: counts.Steps, Stack: make([]interp.Stack, len(counts.Calls))}
	for f, n := range counts.Calls {
		run.Stack[f].Calls = n
	}
	return &Measured{run, counts.Fixed, counts.Unmoved}, r.measured.replay(ctx, onSteps)
}

func (r recorded) train(ctx context.Context, _ string, timeline *cfg.Timeline) (p Profiled, err error) {
	var profiles []cfg.Profile
	var names []string
	for _, run := range r.training {
		profiles, names = append(profiles, run.counts.Profile), append(names, run.file.Name)
	}
	if timeline != nil {
		if p.objectTimelines, err = r.timelines(ctx); err != nil {
			return p, err
		}
	}
	p.Source = strings.Join(names, " and ")
	p.Profile, err = merged(r.File, r.Graphs, profiles)
	return p, err
}

// timelines returns, for each object that is laid out, the training runs' steps within it.
func (r recorded) timelines(ctx context.Context) ([]*cfg.Timeline, error) {
	parts := r.Recorded.Parts
	timelines, pending := make([]*cfg.Timeline, len(parts)), make([][]uint32, len(parts)+1)
	for i := range timelines {
		timelines[i] = cfg.NewLongTimeline()
	}
	for _, run := range r.training {
		type place struct{ part, step uint32 }
		places := make([]place, len(run.Steps))
		for i, step := range run.Steps {
			part := slices.IndexFunc(parts, func(p flow.Part) bool { return p.First <= step.Func && step.Func < p.First+len(p.Funcs) })
			if places[i].part = uint32(len(parts)); part >= 0 {
				t := timelines[part]
				step.Func -= parts[part].First
				places[i], t.Steps = place{uint32(part), uint32(len(t.Steps))}, append(t.Steps, step)
			}
		}
		err := run.replay(ctx, func(steps []uint32) {
			for _, step := range steps {
				at := places[step]
				pending[at.part] = append(pending[at.part], at.step)
			}
			for part, own := range pending {
				if pending[part] = own[:0]; part < len(parts) {
					timelines[part].Record(own)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return timelines, nil
}

// layOutObjects gives the scheduler one object at a time, and leaves the others as they are.
func layOutObjects(program *flow.Program, spec sched.Spec, p Profiled, v setting.Values) (LaidOut, error) {
	graphs, profile := *program.Program, slices.Clone(p.Profile)
	graphs.Funcs = slices.Clone(graphs.Funcs)
	layout, next, section := make(cfg.Layout, 0, program.Blocks()), 0, 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			layout = append(layout, cfg.Slot{Func: next, Section: section})
		}
	}
	for i, part := range program.Parts {
		keepUpTo(part.First)
		next = part.First + len(part.Funcs)
		own := Profiled{Profile: p.Profile[part.First:next]}
		if p.objectTimelines != nil {
			own.Timeline = p.objectTimelines[i]
		}
		laid, err := own.LayOut(part.Program, spec, v)
		if err != nil {
			return LaidOut{}, fmt.Errorf("%s: %w", part.Objects[0].Name, err)
		}
		copy(graphs.Funcs[part.First:], laid.Graphs.Funcs)
		copy(profile[part.First:], laid.Profile)
		for _, slot := range laid.Layout {
			slot.Func, slot.Section = slot.Func+part.First, slot.Section-laid.Layout[0].Section+section
			layout = append(layout, slot)
		}
		section = layout[len(layout)-1].Section
	}
	keepUpTo(len(program.Funcs))
	return LaidOut{layout, &graphs, profile}, nil
}
