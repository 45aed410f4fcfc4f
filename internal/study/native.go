package study

import (
	"context"
	"debug/elf"
	"io"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/profile/llvm"
)

// Native says how binaries are read.
type Native struct {
	Readobj string // the LLVM tool, or "" to look on PATH
	Counts  string // callgrind's file, or "" for clang's estimates
}

// IsBinary reports whether the file is a native binary, whatever its name. A
// pipe is none: it could not be read again.
func (f File) IsBinary() bool {
	if f.embedded || !f.IsRegular() {
		return false
	}
	r, err := f.Open()
	if err != nil {
		return false
	}
	defer r.Close()
	var magic [len(elf.ELFMAG)]byte
	_, err = io.ReadFull(r, magic[:])
	return err == nil && string(magic[:]) == elf.ELFMAG
}

func loadBinary(f File, inputs Inputs) (s *Subject, err error) {
	s = &Subject{File: f, inputs: inputs, runs: runs{ref: &Input{Name: report.Estimates}}}
	if s.Binary, err = llvm.Open(context.Background(), f.Name, inputs.Native.Readobj); err != nil {
		return nil, err
	}
	counts := File{Name: inputs.Native.Counts}
	if counts.Name == "" {
		s.Graphs, s.counts, err = s.Binary.Estimates()
		return s, err
	}
	r, err := counts.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	s.runs.ref.Name = report.ExactCounts + counts.Name
	s.Graphs, s.counts, err = s.Binary.Count(counts.Name, r)
	return s, err
}

// ReadProfile reads a saved profile, or clang's estimates from a binary.
func (n Native) ReadProfile(f File) (*SavedProfile, error) {
	if !f.IsBinary() {
		return ReadProfile(f)
	}
	s, err := loadBinary(f, Inputs{Native: Native{Readobj: n.Readobj}})
	if err != nil {
		return nil, err
	}
	return &SavedProfile{name: report.Estimates + " in " + f.Name, graphs: s.Graphs, counts: s.counts}, nil
}
