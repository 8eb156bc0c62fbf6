// Package parallel shares numbered work among goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for 0 to n-1 on up to workers goroutines, the caller's among them, and waits.
func For(workers, n int, work func(i int)) {
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	take := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	for range min(workers, n) - 1 {
		group.Go(take)
	}
	take()
	group.Wait()
}

// Try is For on every core, for work that can fail. It starts nothing more
// after an error or a cancellation, and returns the first.
func Try(ctx context.Context, n int, work func(i int) error) error {
	var first atomic.Pointer[error]
	For(runtime.GOMAXPROCS(0), n, func(i int) {
		if first.Load() != nil || ctx.Err() != nil {
			return
		}
		if err := work(i); err != nil {
			first.CompareAndSwap(nil, &err)
		}
	})
	if err := first.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}
