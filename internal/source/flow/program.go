// Package flow makes a program of recordings: graphs, counts and steps.
//
// What a scheduler sees comes from the objects and the training runs alone. A
// function that ran in training is decoded and cut into blocks, with an edge for
// each target that training saw an indirect jump take. Every other function is
// one block, which moves whole. The measured run is then fitted to these graphs:
// where it leaves them, as within such a block, its steps end in [cfg.EndOther].
package flow

import (
	"fmt"
	"path"
	"slices"

	"github.com/ianlancetaylor/demangle"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/graph/parallel"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// A Run is a recording with the name of its file.
type Run struct {
	Name string
	*recording.Recording
}

// A Program is every object of some training runs and of a measured one.
type Program struct {
	*cfg.Program
	// Parts are the objects that are laid out, each as a program of its own.
	Parts []binary.Part

	set       *isa.Set
	objects   []*object
	index     map[*binary.Object]*object
	fragments []fragment // by function
}

type object struct {
	*binary.Object
	first     int
	isLaidOut bool
}

type fragment struct {
	code *binary.Code // nil if it is one block
	*binary.Func
}

// Objects chooses those to lay out: by patterns of their names, or as these words say.
type Objects []string

// The words for objects.
const (
	AllObjects = "all"
	Executable = "main"
	Rewritten  = "/new" // those that a rewriter adds; no file has such a name
)

// Choose reports whether an object is among them. Generated code never is.
func (patterns Objects) Choose(o *binary.Object, isExecutable bool) bool {
	return o.Hash != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, o.Name)
		return matches || pattern == Rewritten && o.IsNew() || pattern == AllObjects || pattern == Executable && isExecutable
	})
}

// New lays out the chosen objects, if they ran in training.
func New(training []Run, measured Run, chosen Objects) (*Program, error) {
	p := &Program{Program: &cfg.Program{}, set: binary.SetNamed(measured.Architecture), index: map[*binary.Object]*object{}}
	for _, run := range training {
		if err := p.include(run, training[0]); err != nil {
			return nil, err
		}
	}
	if err := p.choose(chosen, training[0].Name); err != nil {
		return nil, err
	}
	if err := p.include(measured, training[0]); err != nil {
		return nil, err
	}
	p.takeApart(training)
	p.makeGraphs()
	for i := range measured.Objects { // only an image depends on this
		p.Objects[slices.Index(p.objects, p.index[&measured.Objects[i]])].Addr = measured.Objects[i].Addr
	}
	return p, nil
}

// include adds a run's objects. Generated code is each run's own.
func (p *Program) include(run, first Run) error {
	for i := range run.Objects {
		o := &run.Objects[i]
		if p.index[o] != nil {
			continue
		}
		same := slices.IndexFunc(p.objects, func(known *object) bool {
			return o.Hash != "" && known.Hash == o.Hash && slices.EqualFunc(known.Funcs, o.Funcs, func(f, g binary.Func) bool { return f.Offset == g.Offset && f.Size == g.Size })
		})
		namesake := slices.ContainsFunc(first.Objects, func(other binary.Object) bool { return other.Name == o.Name && other.Hash != "" })
		switch {
		case run.Recording != first.Recording && (i == 0 && same != 0 || same < 0 && namesake && !o.IsNew()):
			return fmt.Errorf("%s and %s are recordings of different builds: their %s differs; -stale lets an older build train a newer", first.Name, run.Name, o.Name)
		case same >= 0:
			p.index[o] = p.objects[same]
		default:
			p.index[o] = &object{Object: o, first: len(p.fragments)}
			p.objects = append(p.objects, p.index[o])
			for f := range o.Funcs {
				p.fragments = append(p.fragments, fragment{Func: &o.Funcs[f]})
			}
		}
	}
	return nil
}

func (p *Program) choose(patterns Objects, name string) error {
	for _, pattern := range patterns {
		var names []string
		found := false
		for i, o := range p.objects {
			if (Objects{pattern}).Choose(o.Object, i == 0) {
				o.isLaidOut, found = true, true
			}
			names = append(names, o.Name)
		}
		if !found && pattern != AllObjects && pattern != Rewritten {
			return fmt.Errorf("%s: -objects=%s matches none of %q", name, pattern, names)
		}
	}
	return nil
}

// locate returns the function at an address of a run, and the offset within it.
func (p *Program) locate(run Run, a recording.Address) (f, offset int) {
	o := p.index[&run.Objects[a.Object]]
	f = o.first + o.FuncAt(a.Offset)
	return f, a.Offset - p.fragments[f].Offset
}

// observed is what training saw of a function.
type observed struct {
	binary.Observed
	source *binary.Func
	object *binary.Object
}

func (p *Program) takeApart(training []Run) {
	seen := make([]*observed, len(p.fragments))
	for _, run := range training {
		for i := range run.Ranges {
			r := &run.Ranges[i]
			o := p.index[&run.Objects[r.Start.Object]]
			f, _ := p.locate(run, r.Start)
			source := &run.Objects[r.Start.Object].Funcs[f-o.first]
			if !o.isLaidOut || !source.IsWhole || source.Code == nil {
				continue
			}
			if seen[f] == nil {
				seen[f] = &observed{source: source, object: &run.Objects[r.Start.Object]}
			}
			r.AddTo(&seen[f].Observed, source)
		}
	}
	parallel.Each(len(seen), func(f int) {
		if own := &p.fragments[f]; own.Apart != nil {
			own.code = own.Apart
		} else if s := seen[f]; s != nil {
			if *own = (fragment{binary.TakeApart(p.set, s.source, s.Observed), s.source}); own.code != nil {
				own.code.FindJoints(p.set, own.Code, binary.Surroundings{StubAt: func(offset int) []byte {
					jump, _ := s.object.StubAt(p.set, own.Offset+offset)
					return jump
				}})
			}
		}
	})
}

func (p *Program) makeGraphs() {
	p.Funcs = make([]*cfg.Graph, len(p.fragments))
	taken := make(binary.Names, len(p.fragments))
	for i, o := range p.objects {
		graphs := p.Funcs[o.first:][:len(o.Funcs):len(o.Funcs)]
		parallel.Each(len(graphs), func(f int) { graphs[f] = p.graph(o, f, i == 0) })
		replaced := slices.IndexFunc(p.objects, func(old *object) bool { return o.IsNew() && old.Hash == o.Replaces })
		for f, g := range graphs {
			if replaced >= 0 { // the new code takes the name, so that a saved order applies to it
				old := p.Funcs[p.objects[replaced].first+p.objects[replaced].FuncAt(o.Funcs[f].Offset)]
				g.Name, old.Name = old.Name, taken.Take(old.Name+".__old")
			} else {
				g.Name = taken.Take(g.Name)
			}
		}
		p.Objects = append(p.Objects, cfg.Object{Name: o.Name, Funcs: len(graphs), Addr: o.Addr, Origin: o.Origin, IsNew: o.IsNew(), Architecture: p.set.Name})
		if o.isLaidOut {
			own := &cfg.Program{Funcs: graphs, Objects: []cfg.Object{{Name: o.Name, Funcs: len(graphs), IsNew: o.IsNew(), Architecture: p.set.Name}}}
			part := binary.Part{Program: own, First: o.first, Sources: make([]*binary.Func, len(graphs))}
			for f := range graphs {
				part.Sources[f] = p.fragments[o.first+f].Func
			}
			p.Parts = append(p.Parts, part)
		}
	}
}

// maxName is 2 to this power: a mangled name can stand for an exponentially long one.
const maxName = 12

func (p *Program) graph(o *object, f int, isExecutable bool) *cfg.Graph {
	source := p.fragments[o.first+f]
	name := fmt.Sprintf("%s+%#x", o.Name, o.Origin+source.Offset)
	if source.Symbols != nil {
		if name = demangle.Filter(source.Symbols[0], demangle.MaxLength(maxName)); !isExecutable {
			name = o.Name + ":" + name
		}
	}
	end := source.Size
	if f+1 < len(o.Funcs) {
		end = o.Funcs[f+1].Offset - source.Offset
	}
	if source.code != nil {
		return source.code.Graph(name, source.Offset, end)
	}
	g, _ := cfg.NewGraph(name, []cfg.Block{{Size: source.Size}}, nil) // one block is a graph
	g.Loaded = []cfg.Loaded{{Offset: source.Offset, Padding: int32(end - source.Size)}}
	return g
}

// Disassemble returns a block's instructions as they were loaded, each after its address in the file.
// If its function was taken apart, it adds their offsets in the graph's block.
func (p *Program) Disassemble(f, b int) (lines []string, offsets []int) {
	source, block := p.fragments[f], binary.Block{Size: len(p.fragments[f].Code)}
	if source.code != nil {
		block = source.code.Blocks[b]
		for _, start := range source.code.Starts[source.code.Index(block.Offset):source.code.Index(block.End())] {
			offsets = append(offsets, source.code.Grown(block.Offset, int(start)))
		}
	}
	o := p.objects[slices.IndexFunc(p.objects, func(o *object) bool { return f < o.first+len(o.Funcs) })]
	return p.set.Disassemble(source.Code[block.Offset:block.End()], o.Origin+source.Offset+block.Offset), offsets
}
