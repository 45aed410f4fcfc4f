package cfg

import (
	"maps"
	"slices"
)

// A Timeline is a bounded record of the order in which a run took its steps.
// It holds all of a short run, and evenly spaced stretches of a long one.
type Timeline struct {
	Steps []Step
	// Stretches are unbroken sequences of indexes into Steps, the earliest first. Several runs lie end to end in them.
	Stretches [][]uint32
	Length    int64 // the steps of the whole run, kept or not
	// FirstTouches has, for each training run, the functions that ran, in the order of their first steps. It is never a sample.
	FirstTouches [][]int

	skipped   uint // one stretch in 1<<skipped is kept
	isLong    bool
	hasRun    []bool       // by step, in the present run
	isTouched map[int]bool // by function
}

// A timeline holds at most MaxStretches stretches of StretchSteps steps.
const MaxStretches, StretchSteps = 64, 1 << 18

// A long timeline has more and shorter stretches, so that it sees each phase of a run of billions of steps.
const maxLongStretches, longStretchSteps = 1024, 1 << 16

// NewLongTimeline returns an empty timeline that holds 1,024 stretches of 65,536 steps.
func NewLongTimeline() *Timeline { return &Timeline{isLong: true} }

// StartRun starts a list of first touches. The run's steps must be in the table by then.
func (t *Timeline) StartRun() {
	t.FirstTouches, t.hasRun, t.isTouched = append(t.FirstTouches, nil), make([]bool, len(t.Steps)), map[int]bool{}
}

func (t *Timeline) touch(steps []uint32) {
	hasRun, touches := t.hasRun, &t.FirstTouches[len(t.FirstTouches)-1]
	for _, step := range steps {
		if hasRun[step] {
			continue
		}
		if hasRun[step] = true; !t.isTouched[t.Steps[step].Func] {
			t.isTouched[t.Steps[step].Func], *touches = true, append(*touches, t.Steps[step].Func)
		}
	}
}

// Record adds the run's next steps. When it is full, it drops every other stretch.
func (t *Timeline) Record(steps []uint32) {
	if t.hasRun != nil {
		t.touch(steps)
	}
	most, size := MaxStretches, StretchSteps
	if t.isLong {
		most, size = maxLongStretches, longStretchSteps
	}
	for len(steps) > 0 {
		stretch, offset := t.Length/int64(size), int(t.Length%int64(size))
		n := min(len(steps), size-offset)
		if stretch>>t.skipped == int64(most) {
			for i := range most / 2 {
				t.Stretches[i] = t.Stretches[2*i]
			}
			t.Stretches, t.skipped = slices.Delete(t.Stretches, most/2, most), t.skipped+1
		}
		if stretch&(1<<t.skipped-1) == 0 {
			if offset == 0 {
				t.Stretches = append(t.Stretches, nil)
			}
			last := &t.Stretches[len(t.Stretches)-1]
			if offset+n > size/64 { // a long run is spared the regrowing
				*last = slices.Grow(*last, size-offset)
			}
			*last = append(*last, steps[:n]...)
		}
		steps, t.Length = steps[n:], t.Length+int64(n)
	}
}

// Kept returns the steps in its stretches, which may be only a part of the run.
func (t *Timeline) Kept() (steps int) {
	for _, stretch := range t.Stretches {
		steps += len(stretch)
	}
	return steps
}

// Clone returns a copy that shares nothing with t, which may be nil.
func (t *Timeline) Clone() *Timeline {
	if t == nil {
		return nil
	}
	c := *t
	c.Steps, c.Stretches, c.FirstTouches = slices.Clone(t.Steps), cloneEach(t.Stretches), cloneEach(t.FirstTouches)
	c.hasRun, c.isTouched = slices.Clone(t.hasRun), maps.Clone(t.isTouched)
	return &c
}

func cloneEach[T int | uint32](lists [][]T) [][]T {
	lists = slices.Clone(lists)
	for i := range lists {
		lists[i] = slices.Clone(lists[i])
	}
	return lists
}
