package estimate

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// ForBolt returns the edges of one file in some recordings, as BOLT's own instrumentation would count them.
func ForBolt(file *binary.File, runs []*recording.Recording) (*foreign.Profile, error) {
	names, err := foreign.ReadBoltNames(file.ELF)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	p := &foreign.Profile{Edges: map[foreign.Edge]int64{}}
	for _, run := range runs {
		objects := ofRecording(run).objects
		place := func(a recording.Address) foreign.Place {
			if a == nowhere || objects[a.Object].Hash != file.Hash {
				return foreign.Place{}
			}
			start := file.Funcs[file.FuncAt(a.Offset)].Offset
			if name := names.Functions[file.Origin+start]; name != "" {
				return foreign.Place{In: name, Offset: uint64(a.Offset - start)}
			}
			return foreign.Place{}
		}
		for _, o := range objects {
			for _, f := range o.funcs {
				if f != nil && f.ran != nil {
					f.eachEdge(func(from, to recording.Address, count int64) {
						// Of transfers from elsewhere, only calls matter: they give a function its count.
						if edge := (foreign.Edge{From: place(from), To: place(to)}); count > 0 && (edge.From.In != "" || edge.To.In != "" && edge.To.Offset == 0) {
							p.Edges[edge] += count
						}
					})
				}
			}
		}
	}
	if len(p.Edges) == 0 {
		return nil, fmt.Errorf("%s: none of its named functions ran", file.Path)
	}
	return p, nil
}

// eachEdge visits every transfer but returns, and each way from one block into the next.
func (f *function) eachEdge(visit func(from, to recording.Address, count int64)) {
	code := f.withComputedEdges()
	for b, k := range code.Blocks {
		last := code.Index(k.End()) - 1
		for i := code.Index(k.Offset); i <= last; i++ {
			in, next, left := f.decode(i), f.address(i+1), f.ran[i]
			if in.IsDirect() {
				visit(f.address(i), f.target(i), f.taken[i])
			}
			for target, count := range f.targets[i] {
				visit(f.address(i), target, count)
			}
			fallsOut := i == last && k.Jump == 0 && !k.IsIndirect && len(k.Successors) > 0
			if fallsOut {
				next = f.object.address(f.Offset + code.Blocks[b+1].Offset)
			}
			if in.Transfer == cfg.NotTaken {
				left -= f.taken[i]
			} else if in.Transfer.IsCall() { // it may not have returned
				left = min(left, f.ran[min(i+1, len(f.ran)-1)])
			}
			if fallsOut || in.Transfer == cfg.NotTaken {
				visit(f.address(i), next, left)
			}
		}
	}
}
