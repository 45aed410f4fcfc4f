package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/graph/parallel"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A replayed is one recording, fitted to the subject's graphs.
type replayed struct {
	file   File
	stored *recording.Recording // as the file has it, which its stream needs; nil for an estimate
	flow.Run
	*flow.Translator
	counts *flow.Counts
}

// recorded is the runner of a recording. Its graphs are those of one choice of training.
type recorded struct {
	*Subject
	training []*replayed
	measured *replayed
	every    int // if over 1, only one burst in that many is measured
}

func (f File) trainingRecordings(on string, inputs Inputs) ([]File, error) {
	switch beside := f.companion(on + ".rec"); {
	case inputs.Train != nil:
		return nil, fmt.Errorf("%s: a recording trains on a .rec, not on %s", f.Name, inputs.Train[0].Name)
	case on == setting.OnTrain && (inputs.Recordings != nil || inputs.Foreign != nil):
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
	r.stored, err = r.file.Recording()
	r.Recording = r.stored
	return err
}

func loadRecording(ctx context.Context, f File, v setting.Values, inputs Inputs) (*Subject, error) {
	r, err := readRecordings(f, v, inputs)
	if err == nil {
		err = r.estimateTraining(ctx, v)
	}
	if err != nil {
		return nil, err
	}
	return r.fit(strings.Split(v.Objects, ","))
}

// all returns each run once, the measured one first.
func (r recorded) all() []*replayed {
	return append([]*replayed{r.measured}, slices.DeleteFunc(slices.Clone(r.training), func(run *replayed) bool { return run == r.measured })...)
}

// clone returns runs that can be fitted to other graphs.
func (r recorded) clone() recorded {
	c := recorded{Subject: new(*r.Subject), measured: new(*r.measured)}
	for _, run := range r.training {
		if c.training = append(c.training, c.measured); run != r.measured {
			c.training[len(c.training)-1] = new(*run)
		}
	}
	return c
}

func readRecordings(f File, v setting.Values, inputs Inputs) (recorded, error) {
	files, err := f.trainingRecordings(v.On, inputs)
	r := recorded{Subject: &Subject{File: f, Ref: f.Name, inputs: inputs}, measured: &replayed{file: f}}
	for _, file := range files {
		if r.training = append(r.training, r.measured); file.Name != f.Name {
			r.training[len(r.training)-1] = &replayed{file: file}
		}
	}
	err = cmp.Or(err, r.read(r.all()))
	return r, err
}

func (r recorded) read(runs []*replayed) error {
	if err := parallel.Try(len(runs), func(i int) error { return runs[i].read() }); err != nil {
		return err
	}
	for _, run := range runs {
		if run.Ending.Fault() != "" && !r.inputs.Crashed {
			return fmt.Errorf("%s: the run %s, so it is only a part of the program's work: record it again, or give -crashed", run.file.Name, run.Ending)
		} else if run.Ending != (recording.Ending{}) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: the run %s", run.file.Name, run.Ending))
		}
	}
	return nil
}

// fit makes the graphs, with the chosen objects laid out, and the runs' steps in them.
func (r recorded) fit(objects flow.Objects) (*Subject, error) {
	var runs []flow.Run
	for _, run := range r.training {
		runs = append(runs, run.Run)
	}
	program, err := flow.New(runs, r.measured.Run, objects)
	if err != nil {
		return nil, err
	}
	all := r.all()
	parallel.Each(len(all), func(i int) {
		all[i].Translator = program.Translator(all[i].Run)
		all[i].counts = all[i].Count()
	})
	for _, run := range r.training {
		run.counts.AddSites(program.Program)
	}
	r.Graphs, r.Parts, r.Steps, r.runner = program.Program, program.Parts, r.measured.Steps, r
	r.Listings = func(f int, blocks []int) (all []result.Listing) {
		for _, b := range blocks {
			lines, offsets := program.Disassemble(f, b)
			all = append(all, result.Listing{Code: lines, Offsets: offsets})
		}
		return all
	}
	return r.Subject, nil
}

// A sample is bursts of this many of the stream's chunks, which is long beside the time that a processor's tables take to fill.
const burstChunks = 16

// Sample returns the subject with a measured run of about that many steps, in evenly spaced bursts, and their share of the whole.
// Counts that need no simulator are still those of the whole run.
func (s *Subject) Sample(steps int64) (sample *Subject, share float64) {
	r, canSample := s.runner.(recorded)
	if !canSample {
		return s, 1
	}
	const burst = burstChunks * recording.ChunkRanges
	ranges, _ := r.measured.stored.Totals()
	r.every, sample = int(ranges/steps)+1, new(*s)
	sample.runner = r
	period := burst * int64(r.every)
	return sample, float64(ranges/period*burst+min(ranges%period, burst)) / float64(ranges)
}

// replay hands over the recording's steps: those of one burst in every, if that is over 1.
func (r *replayed) replay(ctx context.Context, every int, onSteps func([]uint32)) error {
	file, err := r.file.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	var steps []uint32
	chunk := 0
	return r.stored.Replay(ctx, r.file.Name, file, func(ranges []uint32) {
		if chunk++; (chunk-1)/burstChunks%max(every, 1) == 0 {
			steps = r.Translate(steps[:0], ranges)
			onSteps(steps)
		}
	})
}

func (r recorded) Measure(ctx context.Context, onSteps func([]uint32)) (*Measured, error) {
	c := r.measured.counts
	return &Measured{Profile: c.Profile, Steps: c.Steps, Calls: c.Calls, Fixed: c.Fixed, Unmoved: c.Unmoved}, r.measured.replay(ctx, r.every, onSteps)
}

func (r recorded) train(ctx context.Context, _ string, wantsTimeline bool) (p Profiled, err error) {
	var profiles []cfg.Profile
	var names []string
	for _, run := range r.training {
		profiles, names = append(profiles, run.counts.Profile), append(names, run.file.Name)
	}
	if wantsTimeline && !r.training[0].IsEstimate {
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
				if step.Func -= parts[part].First; step.Callee != cfg.None { // it is in the same object
					step.Callee -= int32(parts[part].First)
				}
				places[i], t.Steps = place{uint32(part), uint32(len(t.Steps))}, append(t.Steps, step)
			}
		}
		for _, t := range timelines {
			t.StartRun()
		}
		err := run.replay(ctx, 1, func(steps []uint32) {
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
