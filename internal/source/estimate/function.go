package estimate

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
)

// A function is the evidence of one.
type function struct {
	*binary.Func
	set    *isa.Set
	object *object
	code   *binary.Code // with no edges for computed jumps; nil if it cannot be decoded

	// These are by instruction, and nil until there is some. The first two may be Unknown.
	ran, taken, samples []int64
	targets             map[int]map[recording.Address]int64 // of an indirect transfer

	arrivals  map[int]int64 // by instruction, from other functions; they count where nothing else does
	undecoded int64         // the runs of any part of it, if it has no code

	ranges []recording.Range
}

func newFunction(set *isa.Set, o *object, index int) *function {
	f := &function{Func: &o.Funcs[index], set: set, object: o}
	if f.Code != nil {
		f.code = f.takeApart(binary.Observed{})
	}
	return f
}

// takeApart never goes by an address map, so that two builds are cut alike.
func (f *function) takeApart(seen binary.Observed) *binary.Code {
	return binary.TakeApart(f.set, &binary.Func{Size: f.Size, Code: f.Code}, seen)
}

func (f *function) hasEvidence() bool {
	return f.ran != nil || f.samples != nil || f.arrivals != nil || f.undecoded > 0
}

func (f *function) instructions() int { return len(f.code.Starts) - 1 }

func (f *function) bytes(i int) []byte { return f.Code[f.code.Starts[i]:f.code.Starts[i+1]] }

func (f *function) decode(i int) isa.Instruction {
	in, _ := f.set.Decode(f.bytes(i)) // it was decoded once already
	return in
}

func (f *function) address(i int) recording.Address {
	return recording.Address{Object: f.object.index, Offset: f.Offset + int(f.code.Starts[i])}
}

// target returns where a direct transfer leads.
func (f *function) target(i int) recording.Address {
	return f.object.address(f.address(i+1).Offset + f.decode(i).Displacement)
}

// body returns the first of a block's instructions, and the one after those that no layout changes.
func (f *function) body(k *binary.Block) (first, end int) {
	return f.code.Index(k.Offset), f.code.Index(k.BodyEnd())
}

// startCounts makes room for counts, which have one value until they are given another.
func (f *function) startCounts(value int64) {
	if f.ran == nil {
		f.ran, f.taken = slices.Repeat([]int64{value}, f.instructions()), slices.Repeat([]int64{value}, f.instructions())
	}
}

func add(count *int64, more int64) { *count = max(*count, 0) + more }

// addExit counts the ways on from an instruction.
func (f *function) addExit(i int, isTaken bool, target recording.Address, count int64) {
	if isTaken {
		add(&f.taken[i], count)
	}
	if target != nowhere && f.decode(i).Transfer.IsIndirect() {
		if f.targets == nil {
			f.targets = map[int]map[recording.Address]int64{}
		}
		if f.targets[i] == nil {
			f.targets[i] = map[recording.Address]int64{}
		}
		f.targets[i][target] += count
	}
}

func (f *function) addArrivals(i int, count int64) {
	if f.arrivals == nil {
		f.arrivals = map[int]int64{}
	}
	f.arrivals[i] += count
}

// addRun counts the instructions from first to last.
func (f *function) addRun(first, last int, count int64) {
	f.startCounts(0)
	for i := first; i <= last; i++ {
		add(&f.ran[i], count)
	}
}

// ofRecording returns a recording's own evidence, which is exact.
func ofRecording(r *recording.Recording) *Evidence {
	e := &Evidence{set: binary.SetNamed(r.Architecture)}
	for i, o := range r.Objects {
		e.objects = append(e.objects, &object{Object: o, index: i, funcs: make([]*function, len(o.Funcs))})
	}
	for _, ran := range r.Ranges {
		f, first := e.at(ran.Start)
		if f == nil || ran.Count == 0 {
			continue
		}
		last := first + ran.Instructions - 1
		if first == cfg.None || last < first || last >= f.instructions() {
			f.undecoded += ran.Count
			continue
		} else if ran.Transfer == cfg.NoTransfer && ran.Target == f.address(last) { // a repeated instruction counts in its last round
			last--
		}
		if f.addRun(first, last, ran.Count); ran.Transfer > cfg.NotTaken {
			f.addExit(last, true, ran.Target, ran.Count)
		}
	}
	return e
}

func known(counts []int64, i int) int64 {
	if counts == nil {
		return infer.Unknown
	}
	return counts[i]
}
