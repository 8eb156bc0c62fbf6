package main

// The tiles of a matrix product: a few rows of A times a few vectors of B's
// columns, summed in registers. A step along the shared dimension takes four
// bytes of each row of A, which are one float32 or four int8.

type tileKernel struct {
	name, signature string
	rows            int
	body            func(t target, rows, vectors int)
}

func tileKernels(t target) []tileKernel {
	const strides = "cStride, aStride, bStride, steps int)"
	return []tileKernel{
		{"floatTile", "(c, a, b, ahead, start *float32, " + strides, t.floatRows, floatTile},
		{"int8Tile", "(c *float32, a, b, ahead *int8, start *int32, columns, rows *float32, " + strides, t.int8Rows, int8Tile},
	}
}

func floatTile(t target, rows, vectors int) {
	sums := tileSums(t, rows, vectors, t.mulAddElement)
	storeTile(t, rows, vectors, func(row, vector int) vec { return sums[row][vector] })
}

// int8Tile scales the sums back: columns holds a panel's sums of weights, then
// its scales, then its biases, and rows holds a scale and a centre for each row.
func int8Tile(t target, rows, vectors int) {
	sums := tileSums(t, rows, vectors, t.dotAddElement)
	columns, perRow := t.argument("columns"), t.argument("rows")
	storeTile(t, rows, vectors, func(row, vector int) vec {
		column := func(part int) vec { return t.load(words, columns, 4*t.lanes*(part*t.tileVectors+vector)) }
		product := t.unary(clone, t.float(0))
		t.mulAddElement(product, t.unary(intToFloat, sums[row][vector]), t.element(perRow, 8*row))
		t.mulAddElement(product, column(0), t.element(perRow, 8*row+4))
		result := column(2)
		t.mulAdd(result, product, column(1))
		return result
	})
}

func tileSums(t target, rows, vectors int, multiplyAdd func(acc, b, element vec)) [][]vec {
	start, aStride := t.argument("start"), t.argument("aStride")
	a, sums := []gp{t.argument("a")}, make([][]vec, rows)
	for row := range rows {
		if row > 0 {
			a = append(a, t.copyOf(a[row-1]))
			t.advanceBy(a[row], aStride)
		}
		for vector := range vectors {
			sums[row] = append(sums[row], t.load(words, start, 4*t.lanes*vector))
		}
	}
	b, bStride, ahead, steps := t.argument("b"), t.argument("bStride"), t.argument("ahead"), t.argument("steps")
	// A tile prefetches a quarter as much as it reads, so four bring in the next panel.
	quarter := t.lanes * t.tileVectors
	for _, count := range []int{unroll, 1} {
		t.repeat(steps, count, func() {
			for step := range count {
				if step*quarter%64 == 0 {
					t.prefetch(ahead, step*quarter)
				}
				columns := make([]vec, vectors)
				for vector := range columns {
					columns[vector] = t.load(words, b, 4*t.lanes*vector)
				}
				t.advanceBy(b, bStride)
				for row := range rows {
					element := t.element(a[row], 4*step)
					for vector, column := range columns {
						multiplyAdd(sums[row][vector], column, element)
					}
				}
			}
			t.advance(ahead, count*quarter)
			for _, p := range a {
				t.advance(p, 4*count)
			}
		})
	}
	return sums
}

func storeTile(t target, rows, vectors int, value func(row, vector int) vec) {
	c, cStride := t.argument("c"), t.argument("cStride")
	for row := range rows {
		if row > 0 {
			t.advanceBy(c, cStride)
		}
		for vector := range vectors {
			t.store(words, c, 4*t.lanes*vector, value(row, vector))
		}
	}
}
