package kernel

import "unsafe"

// Align is the number of columns that every instruction set's vectors divide.
const Align = 16

// Aligned rounds n up to a multiple of Align.
func Aligned(n int) int { return (n + Align - 1) &^ (Align - 1) }

// A Matrix is row-major, with Stride values from one row to the next. Products
// write, and read their right-hand side, up to Aligned(Cols) of each row.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the part with the given size whose first value is at row, col.
func (m Matrix) View(row, col, rows, cols int) Matrix {
	return Matrix{m.Data[row*m.Stride+col:], rows, cols, m.Stride}
}

func (m Matrix) mustHold(rows, cols int) { _ = m.Data[(rows-1)*m.Stride+cols-1] }

// The tiles take their strides in bytes. ahead is only prefetched.
type (
	floatTile func(c, a, b, ahead, start *float32, cStride, aStride, bStride, steps int)
	int8Tile  func(c *float32, a, b, ahead *int8, start *int32, columns, rows *float32, cStride, aStride, bStride, steps int)
)

var zeros [64]float32

// Multiply sets dst to a·b.
func Multiply(dst, a, b Matrix) {
	if a.Rows == 0 {
		return
	}
	b.mustHold(a.Cols, Aligned(b.Cols))
	for col := 0; col < b.Cols; col += active.panel {
		multiplyPanel(dst.View(0, col, a.Rows, min(active.panel, b.Cols-col)), a, b.Data[col:], b.Stride, b.Data[col:], zeros[:])
	}
}

// multiplyPanel sets dst, at most a panel wide, to start + a·b, and prefetches next.
func multiplyPanel(dst, a Matrix, b []float32, bStride int, next, start []float32) {
	dst.mustHold(a.Rows, Aligned(dst.Cols))
	a.mustHold(a.Rows, a.Cols)
	tiles, vectors := active.floatTiles, (dst.Cols-1)/active.lanes
	for row, tile := 0, 0; row < a.Rows; row, tile = row+len(tiles), tile+1 {
		tiles[min(len(tiles), a.Rows-row)-1][vectors](&dst.Data[row*dst.Stride], &a.Data[row*a.Stride], &b[0],
			quarter(next, tile, a.Cols*active.panel), &start[0], 4*dst.Stride, 4*a.Stride, 4*bStride, a.Cols)
	}
}

// quarter returns where the given tile starts to prefetch the next panel.
func quarter[T any](next []T, tile, size int) *T {
	return &next[min(min(tile, 3)*size/4, len(next)-1)]
}

// Floats returns n zeros that start on a cache line, so that no vector load straddles two.
func Floats(n int) []float32 { return lineAligned[float32](n) }

func lineAligned[T any](n int) []T {
	const line = 64
	var zero T
	size := int(unsafe.Sizeof(zero))
	s := make([]T, n+line/size)
	skip := int(-uintptr(unsafe.Pointer(&s[0]))%line) / size
	return s[skip:][:n:n]
}

// Transpose sets dst to xᵀ.
func Transpose(dst, x Matrix) {
	row := 0
	for ; row+4 <= x.Rows; row += 4 {
		r0 := x.Row(row)
		r1, r2, r3 := x.Row(row + 1)[:len(r0)], x.Row(row + 2)[:len(r0)], x.Row(row + 3)[:len(r0)]
		for col, at := 0, row; col < len(r0); col, at = col+1, at+dst.Stride {
			out := dst.Data[at : at+4 : at+4]
			out[0], out[1], out[2], out[3] = r0[col], r1[col], r2[col], r3[col]
		}
	}
	for ; row < x.Rows; row++ {
		for col, v := range x.Row(row) {
			dst.Data[col*dst.Stride+row] = v
		}
	}
}
