// Package estimate makes up the header of a recording from weaker evidence: samples, another
// tool's counts, or a run of another build. Graphs and the rewriter then take it like any training run.
//
// Evidence is kept by instruction, since the blocks depend on it: a computed jump's targets start some.
// An inference completes each function's counts, and each block becomes ranges.
package estimate

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/graph/parallel"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
)

// Evidence is what is known of the run of some objects.
type Evidence struct {
	Warnings []string

	set       *isa.Set
	objects   []*object
	open      Opener
	hasTime   bool // samples of time, which cannot be added to counts
	hasCounts bool
	isStale   bool
	sampler   *sampler // once all samples are there
}

// An Opener finds an object's file, perhaps at a path that a profile gives. It returns nil for one that is not wanted.
type Opener func(object int, path string) (*binary.File, error)

type object struct {
	binary.Object
	index int
	file  *binary.File // once it is opened
	funcs []*function  // each is nil until it is needed
}

// New starts with no evidence. It takes only the objects' tables, and their code from the files, so a measured run may give them.
func New(set *isa.Set, objects []binary.Object, open Opener) *Evidence {
	e := &Evidence{set: set, open: open}
	for i, o := range objects {
		o.Funcs = slices.Clone(o.Funcs)
		for f := range o.Funcs {
			o.Funcs[f].Code, o.Funcs[f].Blocks = nil, nil
		}
		e.objects = append(e.objects, &object{Object: o, index: i, funcs: make([]*function, len(o.Funcs))})
	}
	return e
}

// load reports whether an object is wanted, and then gives it its code.
func (e *Evidence) load(o *object, path string) (isWanted bool, err error) {
	if o.file == nil {
		if o.file, err = e.open(o.index, path); o.file == nil {
			return false, err
		}
		for f := range o.Funcs {
			if own := &o.Funcs[f]; own.Code == nil {
				own.Code, o.funcs[f] = o.file.Text[own.Offset:own.End()], nil
			}
		}
	}
	return true, nil
}

var nowhere = recording.Address{Object: cfg.None}

func (o *object) address(offset int) recording.Address {
	if !o.Holds(offset) {
		return nowhere
	}
	return recording.Address{Object: o.index, Offset: offset}
}

// function returns one of an object's, decoded.
func (e *Evidence) function(o *object, f int) *function {
	if o.funcs[f] == nil {
		o.funcs[f] = newFunction(e.set, o, f)
	}
	return o.funcs[f]
}

// at returns the function that holds an address, or nil, and the instruction that starts there, or None.
func (e *Evidence) at(a recording.Address) (f *function, instruction int) {
	if a.Object == cfg.None {
		return nil, cfg.None
	}
	o := e.objects[a.Object]
	if f = e.function(o, o.FuncAt(a.Offset)); a.Offset >= f.End() || f.Code == nil {
		return nil, cfg.None
	} else if f.code == nil || !f.code.IsBoundary(a.Offset-f.Offset) {
		return f, cfg.None
	}
	return f, f.code.Index(a.Offset - f.Offset)
}

// Recording completes the evidence. Like a true one, it has the first object, and otherwise only the objects and the code that ran.
func (e *Evidence) Recording(inference infer.Inference) (*recording.Recording, error) {
	r := &recording.Recording{Architecture: e.set.Name, Program: e.objects[0].Name, IsEstimate: true, LacksTargets: e.hasTime}
	var waiting []*function
	for _, o := range e.objects {
		waiting = append(waiting, slices.DeleteFunc(slices.Clone(o.funcs), func(f *function) bool { return f == nil || !f.hasEvidence() })...)
	}
	e.sampler = findSampler(waiting)
	for len(waiting) > 0 {
		if err := parallel.Try(len(waiting), func(i int) error { return e.complete(waiting[i], inference) }); err != nil {
			return nil, err
		}
		from := len(r.Ranges)
		for _, f := range waiting {
			r.Ranges = append(r.Ranges, f.ranges...)
		}
		if waiting = nil; e.isStale { // a new function may well be hot, and one with no sample is not
			waiting = e.unseenCallees(r.Ranges[from:])
		}
	}
	e.addObjects(r)
	return r, nil
}

// addObjects gives a recording those that its ranges ran in, and numbers them anew.
func (e *Evidence) addObjects(r *recording.Recording) {
	indexes := slices.Repeat([]int{cfg.None}, len(e.objects))
	for _, o := range e.objects {
		kept, ran := o.Object, false
		kept.Funcs = slices.Clone(o.Funcs)
		for i, f := range o.funcs {
			if f != nil && f.ranges != nil {
				ran = true
			} else {
				kept.Funcs[i].Code = nil
			}
		}
		if ran || o.index == 0 {
			indexes[o.index], r.Objects = len(r.Objects), append(r.Objects, kept)
		}
	}
	for i := range r.Ranges {
		if ran := &r.Ranges[i]; ran.Target != nowhere {
			ran.Target.Object = indexes[ran.Target.Object]
		}
		r.Ranges[i].Start.Object = indexes[r.Ranges[i].Start.Object]
	}
}

// unseenCallees returns the functions with no evidence that some ranges call, and notes how often.
func (e *Evidence) unseenCallees(ranges []recording.Range) (callees []*function) {
	isNew := map[*function]bool{}
	for _, r := range ranges {
		if r.Transfer <= cfg.NotTaken || r.Count <= 1 { // a count of 1 may only keep a block warm
			continue
		}
		if f, i := e.at(r.Target); i == 0 && f.IsWhole && (isNew[f] || !f.hasEvidence()) {
			if !isNew[f] {
				isNew[f], callees = true, append(callees, f)
			}
			f.addArrivals(0, r.Count)
		}
	}
	return callees
}
