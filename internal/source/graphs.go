package source

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/profile/llvm"
)

// counted is the runner of graphs that come with their counts.
type counted struct {
	*Subject
	counts cfg.Profile
}

// withCounts completes the subject of a kind that does not run.
func withCounts(s *Subject, counts cfg.Profile) *Subject {
	s.runner = counted{s, counts}
	return s
}

func (c counted) train(_ context.Context, on string, _ bool) (Profiled, error) {
	if on != setting.OnTrain && on != setting.OnRef {
		return Profiled{}, fmt.Errorf("%s: -train-on=%s needs a program to run", c.File.Name, on)
	}
	return Profiled{Profile: c.counts, Source: c.Ref, Warnings: c.Warnings}, nil
}

func (c counted) Measure(context.Context, func([]uint32)) (*Measured, error) {
	return &Measured{Profile: c.counts}, nil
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

func loadBinary(ctx context.Context, f File, v setting.Values, inputs Inputs) (s *Subject, err error) {
	if inputs.Foreign != nil || inputs.Stale && inputs.Recordings != nil {
		return loadEstimated(ctx, f, v, inputs)
	}
	f.Reread()
	defer f.Reread()
	s = &Subject{File: f, Ref: result.Estimates, inputs: inputs}
	mapped, err := llvm.Open(ctx, f.Name, inputs.Native.Readobj)
	if err != nil {
		return nil, fmt.Errorf("%w\n  any binary can be laid out from a recording of it, or with perf's or BOLT's -profile", err)
	}
	if copied := mapped.Copied(); len(copied) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: copied blocks share an id in %d of its functions, such as %s: "+
			"an edge that no counted run took may lead to the wrong copy, and export leaves these functions out", f.Name, len(copied), copied[0]))
	}
	counted, err := inputs.Native.count(mapped, s)
	if err != nil {
		return nil, err
	}
	s.Graphs, s.Warnings, s.Parts = counted.Program, append(s.Warnings, counted.Warnings...), []binary.Part{{Program: counted.Program}}
	for f, symbols := range mapped.Symbols() {
		s.Parts[0].Sources = append(s.Parts[0].Sources, &binary.Func{Symbols: symbols, IsMapped: true, Blocks: blocksOf(s.Graphs.Funcs[f])})
	}
	return withCounts(s, counted.Profile), nil
}

// blocksOf returns the ids and successors of a graph that came from the address map.
func blocksOf(g *cfg.Graph) binary.Blocks {
	blocks := make(binary.Blocks, len(g.Blocks))
	for b := range blocks {
		blocks[b].ID = g.Blocks[b].ID
	}
	for _, e := range slices.Concat(g.Edges, g.Unwinds) {
		blocks[e.From].Successors = append(blocks[e.From].Successors, e.To)
	}
	return blocks
}

// count returns callgrind's counts or else clang's estimates, and tells the subject which.
func (n Native) count(mapped *llvm.Binary, s *Subject) (counted *llvm.Counted, err error) {
	if len(n.Counts) == 0 {
		counted = &llvm.Counted{}
		counted.Program, counted.Profile, err = mapped.Estimates()
		return counted, err
	}
	var files []llvm.CountFile
	var names []string
	for _, file := range n.Counts {
		files = append(files, llvm.CountFile{Name: file.Name, Open: func() (io.ReadCloser, error) { return file.Open() }})
		names = append(names, file.Name)
	}
	if counted, err = mapped.CountFiles(files...); err == nil && len(counted.Warnings) > 0 {
		s.Ref = result.DoubtfulCounts + strings.Join(names, " and ")
	} else {
		s.Ref = result.ExactCounts + strings.Join(names, " and ")
	}
	return counted, err
}

// AddProfile reads a file of any kind that comes with its counts. Any other, such as a pipe, is read as .jsonl.
func (given *Inputs) AddProfile(ctx context.Context, f File) error {
	k, load, name := f.kind(), loadProfile, f.Name
	if k.readForeign != nil {
		p, err := k.readForeign(ctx, f)
		given.Foreign = append(given.Foreign, p)
		return err
	}
	if !k.traits.Has(setting.Runs) {
		load = k.load
	}
	if k.traits.Has(setting.Estimated) {
		name = result.Estimates + " in " + f.Name
	}
	s, err := load(ctx, f, setting.Values{}, Inputs{Native: Native{Readobj: given.Native.Readobj}})
	if err != nil && k.name == "" && f.IsRegular() {
		return fmt.Errorf("%w\n  it was read as .jsonl, since it is not %s", err, ForeignKinds)
	} else if err == nil {
		given.Profiles = append(given.Profiles, &SavedProfile{name: name, graphs: s.Graphs, counts: s.runner.(counted).counts})
	}
	return err
}
