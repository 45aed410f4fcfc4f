package estimate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
)

// complete infers a function's counts, and makes its ranges.
func (e *Evidence) complete(f *function, inference infer.Inference) error {
	if f.code == nil || f.ran == nil && f.samples == nil && f.arrivals == nil {
		f.ranges = []recording.Range{{Start: f.object.address(f.Offset), Size: 1, Instructions: 1, First: 1, Last: 1, Target: nowhere, Count: f.undecoded}}
		return nil
	}
	code := f.withComputedEdges()
	g, _ := code.Blocks.Graph(fmt.Sprintf("%s+%#x", f.object.Name, f.object.Origin+f.Offset), false) // the edges are distinct and in range
	var seen *infer.Observed
	if e.hasTime {
		seen = f.observeSamples(e.sampler, g)
	} else {
		seen = f.observeCounts(code, g)
	}
	counts, err := inference.Apply(g, seen)
	for b := 0; err == nil && b < len(code.Blocks); b++ {
		if counts.Blocks[b] > 0 {
			f.addRanges(code, g, counts, b)
		}
	}
	return err
}

func (f *function) withComputedEdges() *binary.Code {
	computed := map[int][]int{}
	for i, targets := range f.targets {
		for target := range targets {
			offset := target.Offset - f.Offset
			if f.decode(i).Transfer != cfg.IndirectJump || target.Object != f.object.index || offset <= 0 || offset >= f.Size {
				continue
			} else if end := int(f.code.Starts[i+1]); f.code.IsBoundary(offset) {
				computed[end] = append(computed[end], offset)
			} else {
				delete(targets, target)
			}
		}
	}
	if len(computed) == 0 {
		return f.code
	}
	return f.takeApart(binary.Observed{Computed: computed})
}

// observeCounts puts a function's evidence in the terms of its graph.
func (f *function) observeCounts(code *binary.Code, g *cfg.Graph) *infer.Observed {
	seen := &infer.Observed{
		Blocks: make([]int64, len(g.Blocks)), Weights: slices.Repeat([]float64{1}, len(g.Blocks)),
		Edges: slices.Repeat([]int64{infer.Unknown}, len(g.Edges)),
	}
	for b, k := range code.Blocks {
		first, end := code.Index(k.Offset), code.Index(k.End())
		seen.Blocks[b] = infer.Unknown
		for i := first; i < end && seen.Blocks[b] == infer.Unknown; i++ {
			seen.Blocks[b] = known(f.ran, i)
		}
		if arrivals := f.arrivals[first]; arrivals > 0 && seen.Blocks[b] == infer.Unknown {
			seen.Blocks[b] = arrivals
		}
		if branch := code.Index(k.BodyEnd()); k.Branch > 0 && known(f.taken, branch) != infer.Unknown {
			seen.Edges[g.Out(b)[0]], seen.Edges[g.Out(b)[1]] = max(0, f.ran[branch]-f.taken[branch]), f.taken[branch]
		}
		for nth := 0; k.IsIndirect && nth < len(k.Successors); nth++ {
			seen.Edges[g.Out(b)[nth]] = f.targets[end-1][f.object.address(f.Offset+code.Blocks[k.Successors[nth]].Offset)]
		}
	}
	return seen
}

// addRanges cuts a block at each transfer.
func (f *function) addRanges(code *binary.Code, g *cfg.Graph, counts *cfg.Counts, b int) {
	k := &code.Blocks[b]
	first, end := f.body(k)
	emit := func(last int, transfer cfg.Transfer, target recording.Address, count int64) {
		if count > 0 {
			f.ranges = append(f.ranges, recording.Range{
				Start: f.address(first), Size: int(code.Starts[last+1] - code.Starts[first]), Instructions: last + 1 - first,
				First: uint8(len(f.bytes(first))), Last: uint8(len(f.bytes(last))), Transfer: transfer, Target: target, Count: count,
			})
		}
	}
	count := counts.Blocks[b]
	for i := first; i < end; i++ {
		switch transfer := f.decode(i).Transfer; transfer {
		case cfg.NoTransfer:
			continue
		case cfg.NotTaken: // it leaves the function
			taken := min(count, max(0, known(f.taken, i)))
			emit(i, cfg.Taken, f.target(i), taken)
			count -= taken
			emit(i, cfg.NotTaken, f.address(i+1), count)
		case cfg.DirectCall, cfg.DirectJump:
			emit(i, transfer, f.target(i), count)
		default:
			left := count
			for _, target := range slices.SortedFunc(maps.Keys(f.targets[i]), compareAddresses) {
				emit(i, transfer, target, f.targets[i][target])
				left -= f.targets[i][target]
			}
			emit(i, transfer, nowhere, left)
		}
		first = i + 1
	}
	switch last := code.Index(k.End()) - 1; {
	case k.Branch > 0:
		emit(end, cfg.NotTaken, f.address(end+1), counts.Edges[g.Out(b)[0]])
		emit(end, cfg.Taken, f.target(end), counts.Edges[g.Out(b)[1]])
	case k.Jump > 0:
		emit(last, cfg.DirectJump, f.target(last), count)
	case first <= last:
		emit(last, cfg.NoTransfer, f.address(last+1), count)
	}
}

func compareAddresses(a, b recording.Address) int {
	return cmp.Or(a.Object-b.Object, a.Offset-b.Offset)
}
