package kernel

// The tiles in plain Go: the reference for the assembly, and what other processors run.

import "unsafe"

const (
	portableLanes = 4
	portablePanel = 16 // NEON's too, which borrows the int8 tiles on older processors
)

var setPortable = instructionSet{
	name:       "portable",
	lanes:      portableLanes,
	panel:      portablePanel,
	floatTiles: portableTiles(portableFloatTile),
	int8Tiles:  portableTiles(portableInt8Tile),
}

// portableTiles makes tiles of one row.
func portableTiles[T any](tile func(cols int) T) [][]T {
	var row []T
	for cols := portableLanes; cols <= portablePanel; cols += portableLanes {
		row = append(row, tile(cols))
	}
	return [][]T{row}
}

func portableFloatTile(cols int) floatTile {
	return func(c, a, b, _, start *float32, _, _, bStride, steps int) {
		bStride /= 4
		dst, weights := unsafe.Slice(c, cols), unsafe.Slice(b, (steps-1)*bStride+cols)
		for col := 0; col < cols; col += 4 {
			first := unsafe.Slice(start, cols)[col:][:4]
			s0, s1, s2, s3 := first[0], first[1], first[2], first[3]
			for step, x := range unsafe.Slice(a, steps) {
				w := (*[4]float32)(weights[step*bStride+col:])
				s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
			}
			dst[col], dst[col+1], dst[col+2], dst[col+3] = s0, s1, s2, s3
		}
	}
}

func portableInt8Tile(cols int) int8Tile {
	return func(c *float32, a, b, _ *int8, _ *int32, columns, rows *float32, _, _, bStride, steps int) {
		x, weights := unsafe.Slice(a, 4*steps), unsafe.Slice(b, steps*bStride)
		var sums [portablePanel]int32
		for step := range steps {
			x0, x1, x2, x3 := int32(x[4*step]), int32(x[4*step+1]), int32(x[4*step+2]), int32(x[4*step+3])
			w := (*[4 * portablePanel]int8)(weights[step*bStride:])
			for col := range sums[:cols] {
				sums[col] += x0*int32(w[4*col]) + x1*int32(w[4*col+1]) + x2*int32(w[4*col+2]) + x3*int32(w[4*col+3])
			}
		}
		column, row := unsafe.Slice(columns, 3*portablePanel), unsafe.Slice(rows, 2)
		for col, sum := range sums[:cols] {
			unsafe.Slice(c, cols)[col] = (float32(sum)*row[0]+column[col]*row[1])*column[portablePanel+col] + column[2*portablePanel+col]
		}
	}
}
