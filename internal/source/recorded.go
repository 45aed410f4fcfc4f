package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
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

// Recording reads the header of a .rec file.
func (f File) Recording() (*recording.Recording, error) {
	if f.Exists() && !f.IsRegular() {
		return nil, fmt.Errorf("%s: a recording is read more than once, so it must be a plain file", f.Name)
	}
	file, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return recording.Read(f.Name, file)
}

func (r *replayed) read() (err error) {
	r.Run.Name = r.file.Name
	r.Recording, err = r.file.Recording()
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
	program, err := flow.New(runs, r.measured.Run, strings.Split(v.Objects, ","))
	if err != nil {
		return nil, err
	}
	_ = eachAtOnce(all, func(run *replayed) error {
		run.Translator = program.Translator(run.Run)
		run.counts = run.Count()
		return nil
	})
	for _, run := range r.training {
		run.counts.AddSites(program.Program)
	}
	r.Graphs, r.Parts, r.Steps, r.runner = program.Program, program.Parts, r.measured.Steps, r
	r.Listings = func(f int, blocks []int) (all []result.Listing) {
		for _, b := range blocks {
			all = append(all, result.Listing{Code: program.Disassemble(f, b)})
		}
		return all
	}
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
	c := r.measured.counts
	return &Measured{Profile: c.Profile, Steps: c.Steps, Calls: c.Calls, Fixed: c.Fixed, Unmoved: c.Unmoved}, r.measured.replay(ctx, onSteps)
}

func (r recorded) train(ctx context.Context, _ string, wantsTimeline bool) (p Profiled, err error) {
	var profiles []cfg.Profile
	var names []string
	for _, run := range r.training {
		profiles, names = append(profiles, run.counts.Profile), append(names, run.file.Name)
	}
	if wantsTimeline {
		if p.Timelines, err = r.timelines(ctx); err != nil {
			return p, err
		}
	}
	p.Source = strings.Join(names, " and ")
	p.Profile, err = merged(r.File, r.Graphs, profiles)
	return p, err
}

// timelines returns, for each object that is laid out, the training runs' steps within it.
func (r recorded) timelines(ctx context.Context) ([]*cfg.Timeline, error) {
	parts := r.Parts
	timelines, pending := make([]*cfg.Timeline, len(parts)), make([][]uint32, len(parts)+1)
	for i := range timelines {
		timelines[i] = cfg.NewLongTimeline()
	}
	for _, run := range r.training {
		type place struct{ part, step uint32 }
		places := make([]place, len(run.Steps))
		for i, step := range run.Steps {
			part := slices.IndexFunc(parts, func(p binary.Part) bool { return p.First <= step.Func && step.Func < p.First+len(p.Funcs) })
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
