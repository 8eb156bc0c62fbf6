//go:build libtorch

package torch

/*
#include <stddef.h>
#include <stdint.h>

// In gotch's C layer, with no Go wrapper.
void *at_tensor_of_blob(void *data, int64_t *dims, size_t ndims, int64_t *strides, size_t nstrides, int type, int device);
*/
import "C"

import (
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"
)

// borrowsWeights reports whether products can read the float32 weights where they lie.
func (b *backend) borrowsWeights() bool { return b.onHost && b.kind == float32Kind }

// borrow returns a tensor that lies on values, which stay pinned until the worker stops.
func (w *worker) borrow(s *scope, values []float32, shape ...int) tensor {
	start := unsafe.SliceData(values)
	w.pinned.Pin(start)
	length, stride := C.int64_t(len(values)), C.int64_t(1)
	flat := s.call(func(out *tensor) {
		*out = tensor(C.at_tensor_of_blob(unsafe.Pointer(start), &length, 1, &stride, 1, C.int(float32Kind), hostDevice))
	})
	return s.unary(lib.AtgDetach, s.reshape(flat, shape...))
}
