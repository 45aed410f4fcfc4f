package cfg

import "slices"

// A Timeline is a bounded record of the order in which a run took its steps.
// It holds all of a short run, and evenly spaced stretches of a long one.
type Timeline struct {
	Steps []Step
	// Stretches are unbroken sequences of indexes into Steps, the earliest first.
	Stretches [][]uint32
	Length    int64 // the steps of the whole run, kept or not

	skipped uint // one stretch in 1<<skipped is kept
	isLong  bool
}

// A timeline holds at most MaxStretches stretches of StretchSteps steps.
const MaxStretches, StretchSteps = 64, 1 << 18

// A long timeline has more and shorter stretches, so that it sees each phase of a run of billions of steps.
const maxLongStretches, longStretchSteps = 1024, 1 << 16

// NewLongTimeline returns an empty timeline that holds 1,024 stretches of 65,536 steps.
func NewLongTimeline() *Timeline { return &Timeline{isLong: true} }

// Record adds the run's next steps. When it is full, it drops every other stretch.
func (t *Timeline) Record(steps []uint32) {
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
	c.Steps, c.Stretches = slices.Clone(t.Steps), slices.Clone(t.Stretches)
	for i, stretch := range c.Stretches {
		c.Stretches[i] = slices.Clone(stretch)
	}
	return &c
}
