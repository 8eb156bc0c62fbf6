//go:build libtorch

package torch

// gotch's thin layer, libtch, made safe. Its ts package is avoided: each of its
// calls takes a global lock, allocates 100 KB and leaks.

import (
	"slices"
	"unsafe"

	lib "github.com/sugarme/gotch/libtch"

	"persner/internal/kernel"
)

type tensor = lib.Ctensor

// A kind is one of libtorch's scalar types.
type kind = int32

const (
	int64Kind    kind = 4
	float32Kind  kind = 6
	bfloat16Kind kind = 15
)

// A scope makes tensors and frees them together.
type scope struct {
	*backend
	owned []tensor
	out   *[3]tensor // apart, since C may not be handed memory that holds Go's pointers
}

func newScope(b *backend) *scope { return &scope{backend: b, out: new([3]tensor)} }

func (s *scope) free() {
	for _, t := range s.owned {
		lib.AtFree(t)
	}
	s.owned = s.owned[:0]
}

// own returns a handle on t's data that lasts as long as s.
func (s *scope) own(t tensor) tensor {
	s.out[0] = lib.AtShallowClone(t)
	return s.result()
}

func (s *scope) result() tensor {
	check()
	s.owned = append(s.owned, s.out[0])
	return s.out[0]
}

func (s *scope) call(op func(out *tensor)) tensor {
	op(&s.out[0])
	return s.result()
}

func (s *scope) unary(op func(*tensor, tensor), x tensor) tensor {
	op(&s.out[0], x)
	return s.result()
}

func (s *scope) binary(op func(*tensor, tensor, tensor), a, b tensor) tensor {
	op(&s.out[0], a, b)
	return s.result()
}

func (s *scope) withScalar(op func(*tensor, tensor, lib.Cscalar), x tensor, value float64) tensor {
	scalar := lib.AtsFloat(value)
	defer lib.AtsFree(scalar)
	op(&s.out[0], x, scalar)
	return s.result()
}

func (s *scope) times(x tensor, factor float64) tensor {
	return s.withScalar(lib.AtgMulScalar, x, factor)
}

func longs[T int | int32](values []T) []int64 {
	wide := make([]int64, len(values))
	for i, v := range values {
		wide[i] = int64(v)
	}
	return wide
}

func (s *scope) reshape(x tensor, shape ...int) tensor {
	return s.call(func(out *tensor) { lib.AtgReshape(out, x, longs(shape), len(shape)) })
}

func (s *scope) transpose(x tensor, a, b int64) tensor {
	return s.call(func(out *tensor) { lib.AtgTranspose(out, x, a, b) })
}

func (s *scope) narrow(x tensor, start, length int) tensor {
	return s.call(func(out *tensor) { lib.AtgNarrow(out, x, 0, int64(start), int64(length)) })
}

func (s *scope) cat(dim int64, parts ...tensor) tensor {
	return s.call(func(out *tensor) { lib.AtgCat(out, parts, len(parts), dim) })
}

func (s *scope) split(x tensor, dim int64, sizes ...int) []tensor {
	parts := takeList(lib.AtgSplitWithSizes(x, longs(sizes), len(sizes), dim), len(sizes))
	s.owned = append(s.owned, parts...)
	return parts
}

func (s *scope) convert(x tensor, k kind) tensor {
	return s.call(func(out *tensor) { lib.AtgTotype(out, x, k) })
}

// toDevice does not wait for the GPU. x may still be freed at once, since CUDA stages ordinary memory.
func (s *scope) toDevice(x tensor) tensor {
	const nonBlocking, alwaysCopy = 1, 0
	return s.call(func(out *tensor) { lib.AtgToDevice(out, x, s.device, lib.AtScalarType(x), nonBlocking, alwaysCopy) })
}

// join returns the tensors end to end.
func (s *scope) join(tensors []tensor, sizes []int) tensor {
	flat := make([]tensor, len(tensors))
	for i, t := range tensors {
		flat[i] = s.reshape(t, sizes[i])
	}
	return s.cat(0, flat...)
}

func (s *scope) selectRows(x tensor, rows []int32) tensor {
	index := s.indexes(rows)
	return s.call(func(out *tensor) { lib.AtgIndexSelect(out, x, 0, index) })
}

func (s *scope) zeros(k kind, shape ...int) tensor {
	return s.call(func(out *tensor) { lib.AtgZeros(out, longs(shape), len(shape), k, s.device) })
}

func (s *scope) requireGradient(x tensor, on bool) {
	flag := int32(0)
	if on {
		flag = 1
	}
	s.call(func(out *tensor) { lib.AtgSetRequiresGrad(out, x, flag) })
}

// memory returns the first n values of a contiguous tensor on the host.
func memory[T any](t tensor, n int) []T { return unsafe.Slice((*T)(lib.AtDataPtr(t)), n) }

func (s *scope) hostZeros(k kind, shape ...int) tensor {
	return s.call(func(out *tensor) { lib.AtgZeros(out, longs(shape), len(shape), k, hostDevice) })
}

// upload returns a tensor on the device that starts with values and goes on with zeros.
func (s *scope) upload(values []float32, k kind, shape ...int) tensor {
	t := s.hostZeros(k, shape...)
	room := elements(shape)
	if k == bfloat16Kind {
		kernel.Narrow(memory[uint16](t, room), values)
	} else {
		copy(memory[float32](t, room)[:len(values)], values)
	}
	return s.toDevice(t)
}

func (s *scope) indexes(values []int32) tensor {
	t := s.hostZeros(int64Kind, len(values))
	copy(memory[int64](t, len(values)), longs(values))
	return s.toDevice(t)
}

// download appends x's first n values to dst.
func (s *scope) download(dst []float32, x tensor, n int) []float32 {
	start := len(dst)
	dst = slices.Grow(dst, n)[:start+n]
	if n > 0 {
		lib.AtCopyData(s.convert(s.unary(lib.AtgDetach, x), float32Kind), unsafe.Pointer(&dst[start]), uint(n), 4)
		check()
	}
	return dst
}

func (s *scope) number(x tensor) float64 { return float64(s.download(nil, x, 1)[0]) }

func (s *scope) sum(x tensor) tensor {
	return s.call(func(out *tensor) { lib.AtgSum(out, x, float32Kind) })
}

func elements(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}
