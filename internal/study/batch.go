package study

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unsafe"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A batch is the layouts that one measured run serves. It is measured when it
// fills the memory budget, and when it holds more work than a crash should
// lose. Neither changes a result.
type batch struct {
	job         *job
	subject     *source.Subject
	trainedFrom setting.Training // as far as loading and training depend on it
	measured    *measurement     // of the first run; each later one is the same

	waiting     []*candidate
	layouts     map[uint64][]*placed // by fingerprint
	simulations []*simulation
	bytes       int64
	started     time.Time
	lastRun     time.Duration
}

func newBatch(j *job, s *source.Subject) *batch {
	return &batch{job: j, subject: s, layouts: map[uint64][]*placed{}, started: time.Now()}
}

func (b *batch) budget() int64 { return cmp.Or(b.job.LayoutMemory, DefaultLayoutMemory) }

func (b *batch) layoutBytes() int64 {
	return int64(b.subject.Graphs.Blocks()) * int64(unsafe.Sizeof(cost.Placed{})+unsafe.Sizeof(0))
}

// room returns how many more layouts fit; at least one.
func (b *batch) room() int {
	each := b.layoutBytes()
	for _, g := range groupsOf(b.job.models) {
		each += g.bytes(b.subject, b.job.PerFunction)
	}
	return int(max(1, (b.budget()-b.bytes)/each))
}

// overdue reports whether the journal has waited a minute, and far longer than a run takes.
func (b *batch) overdue() bool {
	return b.job.Journal != nil && time.Since(b.started) > max(time.Minute, 10*b.lastRun)
}

// add takes candidates that are laid out.
func (b *batch) add(ctx context.Context, candidates []*candidate) error {
	for _, c := range candidates {
		if c.err == nil && !b.share(c) {
			if err := b.simulate(ctx, c); err != nil {
				return err
			}
		}
		b.waiting = append(b.waiting, c)
	}
	if b.bytes+b.layoutBytes() > b.budget() || b.overdue() {
		return b.measure(ctx)
	}
	return nil
}

// share gives c an equal layout that the batch has already, if there is one.
func (b *batch) share(c *candidate) bool {
	if c.placed.image.Program.HasCopies() { // equal addresses need not hold the same code
		b.bytes += b.layoutBytes() + int64(len(c.placed.steps))*int64(unsafe.Sizeof(cfg.Step{}))
		return false
	}
	var print uint64
	for _, blocks := range c.placed.image.Blocks {
		for _, block := range blocks {
			print = (print ^ uint64(block.Addr)) * 1099511628211 // FNV's prime
		}
	}
	for _, other := range b.layouts[print] {
		if slices.EqualFunc(other.image.Blocks, c.placed.image.Blocks, slices.Equal) {
			c.placed = other
			return true
		}
	}
	b.layouts[print], b.bytes = append(b.layouts[print], c.placed), b.bytes+b.layoutBytes()
	return false
}

// simulate adds a simulator for each group of models. Very many models may need several runs for one layout.
func (b *batch) simulate(ctx context.Context, c *candidate) error {
	c.placed.counts, c.placed.misses = make([][][]int64, len(b.job.models)), make([][]int64, len(b.job.models))
	caches := b.job.describedCaches()
	for _, g := range groupsOf(b.job.models) {
		if b.bytes > b.budget()+b.layoutBytes() {
			if err := b.measure(ctx); err != nil {
				return err
			}
		}
		keepsMisses := c.described && slices.ContainsFunc(caches, func(m machine) bool { return m.models[0] == g[0].index })
		b.simulations = append(b.simulations, &simulation{models: g, placed: c.placed, perFunction: b.job.PerFunction, keepsMisses: keepsMisses})
		b.bytes += g.bytes(b.subject, b.job.PerFunction)
	}
	return nil
}

// measure makes the measured run for all that waits, and empties the batch.
func (b *batch) measure(ctx context.Context) error {
	if len(b.simulations) > 0 || b.measured == nil {
		start := time.Now()
		simulators := newBroadcast(readersOf(b.simulations))
		run, err := b.subject.Measure(ctx, simulators.send)
		if simulators.close(); err != nil {
			return err
		}
		for _, s := range b.simulations {
			s.placed.err = cmp.Or(s.placed.err, s.err)
		}
		if b.lastRun = time.Since(start); b.measured == nil {
			b.measured = newMeasurement(b.subject, run)
		}
	}
	for _, c := range b.waiting {
		b.job.finish(c, b.measured)
	}
	err := b.job.save(b.waiting, b.job.describe(b.measured))
	b.waiting, b.simulations, b.bytes, b.started = nil, nil, 0, time.Now()
	clear(b.layouts)
	return err
}
