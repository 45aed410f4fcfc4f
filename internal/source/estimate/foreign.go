package estimate

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
)

// A profile is of another build if more than one of its counts in this many does not fit an object's instructions.
// Processors do report a few branches wrongly.
const misfitShare = 50

// A fitting adds one profile.
type fitting struct {
	*Evidence
	// locate also returns the object that a place should be in, or nil.
	locate        func(foreign.Place) (*object, recording.Address)
	fits, misfits map[*object]int64
	hasBranches   bool // some run ends in a conditional one
}

// AddProfile adds another tool's profile. It refuses one of another program or build.
func (e *Evidence) AddProfile(p *foreign.Profile) (err error) {
	e.hasTime, e.hasCounts = e.hasTime || len(p.Samples) > 0, e.hasCounts || len(p.Samples) == 0
	if e.hasTime && e.hasCounts {
		return fmt.Errorf("%s: samples of time cannot be added to counts of branches", p.Name)
	}
	t := &fitting{Evidence: e, fits: map[*object]int64{}, misfits: map[*object]int64{}}
	if !p.IsBySymbol {
		t.locate, err = e.locateByFile(p)
	} else {
		t.locate, err = e.locateBySymbol(p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	for at, count := range p.Samples {
		t.add(at, count, func(f *function, i int) bool { return f.addSamples(i, count) })
	}
	for run, count := range p.Runs {
		t.add(run.Last, count, func(f *function, last int) bool { return t.addRun(f, last, run, count) })
	}
	for edge, count := range p.Edges {
		t.add(edge.From, count, func(f *function, i int) bool { return t.addEdge(f, i, edge.To, count) })
		t.addArrivals(edge, count)
	}
	return t.check(p)
}

// add hands a count to the instruction at a place, which says whether it fits.
func (t *fitting) add(at foreign.Place, count int64, take func(f *function, instruction int) bool) {
	o, address := t.locate(at)
	switch f, i := t.at(address); {
	case o == nil || count == 0:
	case f != nil && f.code == nil && t.hasTime:
		const usualInstruction = 4 // bytes
		f.undecoded += 1 + count*perSample*usualInstruction/int64(f.Size)
	case f != nil && f.code == nil:
		f.undecoded += count
	case i != cfg.None && take(f, i):
		t.fits[o] += count
	default:
		t.misfits[o] += count
	}
}

func (t *fitting) check(p *foreign.Profile) error {
	for _, o := range t.objects {
		misfits, all := t.misfits[o], t.fits[o]+t.misfits[o]
		if misfits*misfitShare > all {
			return fmt.Errorf("%s is a profile of another program, or of another build of %s: %d of its %d counts there do not fit the code", p.Name, o.Name, misfits, all)
		} else if misfits > 0 && p.IsBySymbol {
			t.Warnings = append(t.Warnings, fmt.Sprintf("%s: %d of its %d counts do not fit the code of %s, and are left out: it may be of another build", p.Name, misfits, all, o.Name))
		}
	}
	if len(t.fits) == 0 {
		return fmt.Errorf("%s has no counts in the code of %s", p.Name, t.objects[0].Name)
	} else if len(p.Runs) > 0 && !t.hasBranches { // each between two calls would pass for not taken
		return fmt.Errorf("%s: its stacks have no conditional branch: record them with -b", p.Name)
	}
	return nil
}

func (t *fitting) addRun(f *function, last int, run foreign.Run, count int64) (fits bool) {
	_, start := t.locate(run.First)
	_, target := t.locate(run.Target)
	own, first := t.at(start)
	if run.Target.In == "" && f.decode(last).Transfer == cfg.NoTransfer { // an interrupt or a system call
		return true
	}
	// The processor loses branches, as at an interrupt, and a run across the gap is not straight.
	isStraight := own == f && first != cfg.None && first <= last
	for i := first; i < last && isStraight; i++ {
		isStraight = f.decode(i).Transfer <= cfg.NotTaken
	}
	t.hasBranches = t.hasBranches || f.decode(last).Transfer == cfg.NotTaken
	if fits = f.mayLead(last, target); fits && isStraight {
		f.addRun(first, last, count)
		f.addExit(last, true, target, count)
	}
	return fits
}

// mayLead reports whether an instruction can make a transfer to a target, which may be unknown.
func (f *function) mayLead(i int, target recording.Address) bool {
	in := f.decode(i)
	return in.Transfer != cfg.NoTransfer && (!in.IsDirect() || target == nowhere || target == f.target(i))
}

func (t *fitting) addEdge(f *function, i int, to foreign.Place, count int64) (fits bool) {
	if f.ran == nil { // BOLT lists both ways of every branch that ran, but not every call
		f.startCounts(infer.Unknown)
		for j := range f.instructions() {
			if f.decode(j).Transfer == cfg.NotTaken {
				f.ran[j], f.taken[j] = 0, 0
			}
		}
	}
	_, target := t.locate(to)
	in, next := f.decode(i), i+1
	for next < f.instructions() && f.address(next) != target && f.decode(next).IsPadding {
		next++
	}
	isTaken := in.IsDirect() && target == f.target(i) || target != f.address(next) || in.Transfer == cfg.IndirectJump
	switch {
	case isTaken && !f.mayLead(i, target) && !t.leadsToStub(f, i):
		return in.Transfer == cfg.NoTransfer && t.endsBlock(f, i, target)
	case isTaken || in.Transfer == cfg.NotTaken: // any other way on repeats what the block's count says
		add(&f.ran[i], count)
		f.addExit(i, isTaken, target, count)
	case !in.Transfer.IsCall():
		add(&f.ran[i], count)
	}
	return true
}

// addArrivals counts a function that may have no edge of its own.
func (t *fitting) addArrivals(edge foreign.Edge, count int64) {
	_, source := t.locate(edge.From)
	_, target := t.locate(edge.To)
	from, i := t.at(source)
	isReturn := i != cfg.None && from.decode(i).Transfer == cfg.Return
	if to, j := t.at(target); j != cfg.None && to != from && !isReturn && count > 0 && (from != nil || j == 0) {
		to.addArrivals(j, count)
	}
}

// leadsToStub allows for profiles that name the function beyond the linker's stub.
func (t *fitting) leadsToStub(f *function, i int) bool {
	in := f.decode(i)
	jump, _ := f.object.StubAt(t.set, f.address(i+1).Offset+in.Displacement)
	return in.IsDirect() && jump != nil
}

// endsBlock reports whether an instruction's block runs into the target. BOLT may name any of its instructions for that.
func (t *fitting) endsBlock(f *function, i int, target recording.Address) bool {
	own, next := t.at(target)
	for ; own == f && i < next; i++ {
		if transfer := f.decode(i).Transfer; transfer != cfg.NoTransfer && !transfer.IsCall() {
			return false
		}
	}
	return own == f && i == next
}
