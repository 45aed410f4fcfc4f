package study

import (
	"iter"
	"sync"
)

// A reader takes a run's steps, in chunks that it must not change or keep.
type reader func(chunks iter.Seq[[]uint32])

// A broadcast feeds a run's steps to readers that work beside the
// interpreter. A fixed ring of buffers keeps the memory constant.
type broadcast struct {
	ring    [16]chunk
	sent    int
	queues  []chan *chunk
	workers sync.WaitGroup
}

type chunk struct {
	steps   []uint32
	readers sync.WaitGroup
}

func newBroadcast(readers []reader) *broadcast {
	b := &broadcast{}
	for _, read := range readers {
		queue := make(chan *chunk, len(b.ring))
		b.queues = append(b.queues, queue)
		b.workers.Go(func() {
			read(func(yield func([]uint32) bool) {
				for c := range queue {
					if !c.lend(yield) {
						return
					}
				}
			})
			for c := range queue { // a reader that failed must not hold up the run
				c.readers.Done()
			}
		})
	}
	return b
}

// lend has the chunk back even if its reader panics.
func (c *chunk) lend(read func([]uint32) bool) bool {
	defer c.readers.Done()
	return read(c.steps)
}

func (b *broadcast) send(steps []uint32) {
	if len(steps) == 0 {
		return
	}
	c := &b.ring[b.sent%len(b.ring)]
	b.sent++
	c.readers.Wait()
	c.steps = append(c.steps[:0], steps...)
	c.readers.Add(len(b.queues))
	for _, queue := range b.queues {
		queue <- c
	}
}

// close waits until every reader has had all that was sent.
func (b *broadcast) close() {
	for _, queue := range b.queues {
		close(queue)
	}
	b.workers.Wait()
}
