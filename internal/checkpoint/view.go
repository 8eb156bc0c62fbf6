package checkpoint

import "persner/internal/modelfile"

// A view is a tensor as PyTorch stores it: the element at (i, j, …) lies at
// offset + i*strides[0] + j*strides[1] + … in a storage. No number is negative.
type view struct {
	name           string
	offset         int
	shape, strides []int
}

func (v view) elements() int {
	n, _ := modelfile.Elements(v.shape)
	return n
}

// fits reports whether the view is well formed and lies within a storage of that many elements.
func (v view) fits(elements int) bool {
	n, ok := modelfile.Elements(v.shape)
	if !ok || len(v.shape) != len(v.strides) {
		return false
	}
	if n == 0 {
		return true
	}
	room := elements - 1 - v.offset
	for axis, dim := range v.shape {
		if dim > 1 && v.strides[axis] > room/(dim-1) {
			return false
		}
		room -= v.strides[axis] * (dim - 1)
	}
	return room >= 0
}

// isWhole reports whether the view is all of its storage, in row-major order.
func (v view) isWhole(elements int) bool {
	inner := 1
	for axis := len(v.shape) - 1; axis >= 0; axis-- {
		if v.shape[axis] > 1 && v.strides[axis] != inner {
			return false
		}
		inner *= v.shape[axis]
	}
	return inner == elements
}

// gather copies the view's elements in row-major order.
func (v view) gather(storage []float32) []float32 {
	if v.elements() == 0 {
		return []float32{}
	}
	return appendStrided(make([]float32, 0, v.elements()), storage[v.offset:], v.shape, v.strides)
}

func appendStrided(dst, src []float32, shape, strides []int) []float32 {
	switch {
	case len(shape) == 0:
		return append(dst, src[0])
	case len(shape) == 1 && strides[0] == 1:
		return append(dst, src[:shape[0]]...)
	}
	for i := range shape[0] {
		dst = appendStrided(dst, src[i*strides[0]:], shape[1:], strides[1:])
	}
	return dst
}
