//go:build libtorch

package torch

/*
#include <stdlib.h>

// In gotch's C layer, with no Go wrapper.
void at_set_num_threads(int);
// In LLVM's and Intel's OpenMP only.
void kmp_set_blocktime(int) __attribute__((weak));

static void prepare_thread(int threads) {
	at_set_num_threads(threads);
	// Idle OpenMP threads would spin for 200 ms on the cores that the update needs.
	if (kmp_set_blocktime) kmp_set_blocktime(1);
}
*/
import "C"

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"
)

// A worker makes all of one network's libtorch calls on one thread. The grad
// mode, the last error, the OpenMP pool and the malloc arena belong to a thread.
type worker struct {
	backend *backend
	mu      sync.Mutex
	jobs    chan func() // nil once stopped
	kept    *scope      // tensors that live as long as the worker
	pinned  runtime.Pinner
}

var errClosed = errors.New("torch: the network is closed")

func newWorker(b *backend) *worker {
	w := &worker{backend: b, jobs: make(chan func()), kept: newScope(b)}
	go func(jobs <-chan func()) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		C.prepare_thread(C.int(b.threads))
		keepFreedMemory()
		for job := range jobs {
			job()
		}
	}(w.jobs)
	return w
}

// A failure is libtorch's error on its way out of a job. It travels as a panic,
// because the next call on a tensor that was never made would crash.
type failure struct{ error }

// do runs job without gradients, and frees the tensors that it made.
func (w *worker) do(job func(*scope) error) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs == nil {
		return errClosed
	}
	done := make(chan any)
	w.jobs <- func() {
		s := newScope(w.backend)
		defer func() {
			s.free()
			done <- recover()
		}()
		lib.AtGradSetEnabled(0)
		err = job(s)
	}
	switch thrown := (<-done).(type) {
	case nil:
		return err
	case failure:
		return thrown.error
	default:
		panic(thrown)
	}
}

func (w *worker) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs != nil {
		w.kept.free()
		w.pinned.Unpin()
		close(w.jobs)
		w.jobs = nil
	}
}

func check() {
	if message := unsafe.Pointer(lib.GetAndResetLastErr()); message != nil {
		defer C.free(message)
		cause, _, _ := strings.Cut(C.GoString((*C.char)(message)), "\nException raised from")
		panic(failure{errors.New("libtorch: " + cause)})
	}
}

// takeList returns the tensors of a list that gotch allocated, and frees the list.
func takeList(list *tensor, n int) []tensor {
	check()
	defer C.free(unsafe.Pointer(list))
	return append([]tensor(nil), unsafe.Slice(list, n)...)
}
