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
}

// A timeline holds at most MaxStretches stretches of StretchSteps steps.
const MaxStretches, StretchSteps = 64, 1 << 18

// Record adds the run's next steps. When it is full, it drops every other stretch.
func (t *Timeline) Record(steps []uint32) {
	for len(steps) > 0 {
		stretch, offset := t.Length/StretchSteps, int(t.Length%StretchSteps)
		n := min(len(steps), StretchSteps-offset)
		if stretch>>t.skipped == MaxStretches {
			for i := range MaxStretches / 2 {
				t.Stretches[i] = t.Stretches[2*i]
			}
			t.Stretches, t.skipped = slices.Delete(t.Stretches, MaxStretches/2, MaxStretches), t.skipped+1
		}
		if stretch&(1<<t.skipped-1) == 0 {
			if offset == 0 {
				t.Stretches = append(t.Stretches, nil)
			}
			last := &t.Stretches[len(t.Stretches)-1]
			if offset+n > StretchSteps/64 { // a long run is spared the regrowing
				*last = slices.Grow(*last, StretchSteps-offset)
			}
			*last = append(*last, steps[:n]...)
		}
		steps, t.Length = steps[n:], t.Length+int64(n)
	}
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
