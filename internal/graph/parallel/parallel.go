// Package parallel does the same work for each of a program's functions, on all cores.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each number below n.
func Each(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

// Try is [Each] for work that can fail. It returns the fault with the lowest number, whichever is found first.
func Try(n int, do func(i int) error) error {
	faults := make([]error, n)
	Each(n, func(i int) { faults[i] = do(i) })
	return cmp.Or(faults...)
}
