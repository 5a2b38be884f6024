// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// smallWorkBatch is large enough that a small inventory starts no goroutine.
const smallWorkBatch = 64

// Each calls work for every index below n and returns the error of the lowest index that failed,
// so that the result does not depend on timing.
func Each(n int, work func(i int) error) error { return inBatches(n, smallWorkBatch, work) }

// EachLarge is [Each] for work of which even one index is worth a core.
func EachLarge(n int, work func(i int) error) error { return inBatches(n, 1, work) }

func inBatches(n, batch int, work func(i int) error) error {
	var (
		next     atomic.Int64
		mutex    sync.Mutex
		first    error
		failedAt = n
		workers  sync.WaitGroup
	)
	claim := func() int { return int(next.Add(int64(batch))) - batch }
	run := func() {
		for start := claim(); start < n; start = claim() {
			for i := start; i < min(start+batch, n); i++ {
				if err := work(i); err != nil {
					next.Store(int64(n))
					mutex.Lock()
					if i < failedAt {
						first, failedAt = err, i
					}
					mutex.Unlock()
					return
				}
			}
		}
	}
	for range min(runtime.GOMAXPROCS(0)-1, (n-1)/batch) {
		workers.Go(run)
	}
	run()
	workers.Wait()
	return first
}
