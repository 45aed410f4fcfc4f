package study

import (
	"sync"

	"github.com/tracesched/tracesched/cost"
)

// A broadcast feeds a run's steps to simulators that work beside the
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

func newBroadcast(replays []*cost.Replay) *broadcast {
	b := &broadcast{}
	for _, replay := range replays {
		queue := make(chan *chunk, len(b.ring))
		b.queues = append(b.queues, queue)
		b.workers.Go(func() {
			for c := range queue {
				replay.Feed(c.steps)
				c.readers.Done()
			}
		})
	}
	return b
}

func (b *broadcast) send(steps []uint32) {
	c := &b.ring[b.sent%len(b.ring)]
	b.sent++
	c.readers.Wait()
	c.steps = append(c.steps[:0], steps...)
	c.readers.Add(len(b.queues))
	for _, queue := range b.queues {
		queue <- c
	}
}

// close waits until every simulator has had all that was sent.
func (b *broadcast) close() {
	for _, queue := range b.queues {
		close(queue)
	}
	b.workers.Wait()
}
