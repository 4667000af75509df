// Package parallel spreads work over cores and keeps its order, so that results
// do not depend on the number of threads.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns n, or the number of usable cores when n is not positive.
func Threads(n int) int {
	if n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each i below n. worker is below threads, and no two calls with the same worker overlap.
func For(threads, n int, do func(worker, i int)) {
	var next atomic.Int64
	run := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(worker, i)
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(Threads(threads), n); worker++ {
		wg.Go(func() { run(worker) })
	}
	run(0)
	wg.Wait()
}

type job[In, Out any] struct {
	in   In
	out  Out
	err  error
	done chan struct{}
}

// Map applies a function to each input and yields the results in input order, stopping at the first error.
// Each thread calls newWorker once, so that the function can own scratch memory.
// Only a few inputs a thread are in flight. No worker is running when the sequence ends,
// but a read of the input may be: it can block for ever, as on a terminal.
func Map[In, Out any](ctx context.Context, threads int, in iter.Seq2[In, error], newWorker func() func(In) (Out, error)) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		threads := Threads(threads)
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		todo, ordered := make(chan *job[In, Out], 4*threads), make(chan *job[In, Out], 4*threads)
		go feed(ctx, in, todo, ordered)
		for range threads {
			workers.Go(func() { work(ctx, todo, newWorker) })
		}
		for j, ok := receive(ctx, ordered); ok; j, ok = receive(ctx, ordered) {
			receive(ctx, j.done)
			if ctx.Err() != nil {
				break
			}
			if !yield(j.out, j.err) || j.err != nil {
				return
			}
		}
		if ctx.Err() != nil {
			var none Out
			yield(none, ctx.Err())
		}
	}
}

func feed[In, Out any](ctx context.Context, in iter.Seq2[In, error], todo, ordered chan<- *job[In, Out]) {
	defer close(todo)
	defer close(ordered)
	for item, err := range in {
		j := &job[In, Out]{in: item, err: err, done: make(chan struct{})}
		if !send(ctx, ordered, j) || !send(ctx, todo, j) || err != nil {
			return
		}
	}
}

func work[In, Out any](ctx context.Context, todo <-chan *job[In, Out], newWorker func() func(In) (Out, error)) {
	var apply func(In) (Out, error)
	for j, ok := receive(ctx, todo); ok; j, ok = receive(ctx, todo) {
		if j.err == nil {
			if apply == nil {
				apply = newWorker()
			}
			j.out, j.err = apply(j.in)
		}
		close(j.done)
	}
}

func send[T any](ctx context.Context, to chan<- T, v T) bool {
	select {
	case to <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-from:
	case <-ctx.Done():
	}
	return v, ok
}

// Batches groups items until their sizes reach limit, so that small items do not each pay for a hand-over between threads.
func Batches[T any](in iter.Seq2[T, error], limit int, size func(T) int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var batch []T
		total := 0
		for item, err := range in {
			if err != nil {
				yield(nil, err)
				return
			}
			batch = append(batch, item)
			total += size(item)
			if total >= limit {
				if !yield(batch, nil) {
					return
				}
				batch, total = nil, 0
			}
		}
		if len(batch) > 0 {
			yield(batch, nil)
		}
	}
}

// Values streams a slice.
func Values[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// Collect gathers a stream into a slice.
func Collect[T any](in iter.Seq2[T, error]) ([]T, error) {
	var items []T
	for item, err := range in {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}
