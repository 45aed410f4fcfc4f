package source

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/profile/llvm"
)

// counted is the runner of graphs that come with their counts.
type counted struct {
	*Subject
	counts cfg.Profile
}

func withCounts(s *Subject, counts cfg.Profile) *Subject {
	s.runner = counted{s, counts}
	return s
}

func (c counted) train(_ context.Context, on string, _ *cfg.Timeline) (Profiled, error) {
	if on != setting.OnTrain && on != setting.OnRef {
		return Profiled{}, fmt.Errorf("%s: -train-on=%s needs a program to run", c.File.Name, on)
	}
	return Profiled{Profile: c.counts, Source: c.Ref, Warnings: c.Warnings}, nil
}

func (c counted) Measure(context.Context, func([]uint32)) (*Measured, error) {
	return &Measured{Result: &interp.Result{Profile: c.counts}}, nil
}

// Graphs reads a .jsonl file.
func (f File) Graphs() (*cfg.Program, cfg.Profile, error) {
	r, err := f.Open()
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	return profile.Read(f.Name, r)
}

func loadProfile(_ context.Context, f File, _ setting.Values, inputs Inputs) (*Subject, error) {
	graphs, counts, err := f.Graphs()
	return withCounts(&Subject{File: f, Graphs: graphs, Ref: f.Name, inputs: inputs}, counts), err
}

// Native says how binaries are read.
type Native struct {
	Readobj string // the LLVM tool, or "" to look on PATH
	Counts  []File // callgrind's; with none, clang's estimates serve
}

func loadBinary(ctx context.Context, f File, _ setting.Values, inputs Inputs) (s *Subject, err error) {
	f.Reread()
	defer f.Reread()
	s = &Subject{File: f, Ref: result.Estimates, inputs: inputs}
	if s.Binary, err = llvm.Open(ctx, f.Name, inputs.Native.Readobj); err != nil {
		return nil, err
	}
	if copied := s.Binary.Copied(); len(copied) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: copied blocks share an id in %d of its functions, such as %s: "+
			"an edge that no counted run took may lead to the wrong copy, and export leaves these functions out", f.Name, len(copied), copied[0]))
	}
	if len(inputs.Native.Counts) == 0 {
		var counts cfg.Profile
		s.Graphs, counts, err = s.Binary.Estimates()
		return withCounts(s, counts), err
	}
	var files []llvm.CountFile
	var names []string
	for _, file := range inputs.Native.Counts {
		files = append(files, llvm.CountFile{Name: file.Name, Open: func() (io.ReadCloser, error) { return file.Open() }})
		names = append(names, file.Name)
	}
	sum, err := s.Binary.CountFiles(files...)
	if err != nil {
		return nil, err
	}
	kind := result.ExactCounts
	if len(sum.Warnings) > 0 {
		kind = result.DoubtfulCounts
	}
	s.Graphs, s.Ref, s.Warnings = sum.Program, kind+strings.Join(names, " and "), append(s.Warnings, sum.Warnings...)
	return withCounts(s, sum.Profile), nil
}

// ReadProfile reads a saved profile, or clang's estimates from a binary.
func (n Native) ReadProfile(ctx context.Context, f File) (*SavedProfile, error) {
	load, name := loadProfile, f.Name
	if f.IsBinary() {
		load, name = loadBinary, result.Estimates+" in "+f.Name
	}
	s, err := load(ctx, f, setting.Values{}, Inputs{Native: Native{Readobj: n.Readobj}})
	if err != nil {
		return nil, err
	}
	return &SavedProfile{name: name, graphs: s.Graphs, counts: s.runner.(counted).counts}, nil
}
