package kernel

// A Linear is a layer's weights, packed in panels of columns so that a tile
// reads them in order. It is safe for concurrent use.
type Linear struct {
	Inputs, Outputs int

	floats []float32 // [panel][input][column]
	bias   []float32

	int8s   []int8     // [panel][input/4][column][4]
	start   []int32    // [panel][column]: cancels the 128 in unsigned activations
	columns []float32  // [panel][sum of weights, scale, bias][column]
	excess  [][]excess // [panel]: what the tiles leave out, where they would saturate
}

// Panels returns the number of parts that Apply and ApplyInt8 divide the outputs into.
func (l *Linear) Panels() int { return (l.Outputs + active.panel - 1) / active.panel }

// IsInt8 reports which of Apply and ApplyInt8 the layer takes.
func (l *Linear) IsInt8() bool { return l.int8s != nil }

// Panel returns the columns of dst that a panel fills.
func (l *Linear) Panel(dst Matrix, panel int) Matrix {
	col := panel * active.panel
	return dst.View(0, col, dst.Rows, min(active.panel, l.Outputs-col))
}

// NewLinear packs weights shaped [outputs][inputs]. bias may be nil.
func NewLinear(weights, bias []float32, outputs, inputs int) *Linear {
	l, width := &Linear{Inputs: inputs, Outputs: outputs}, active.panel
	l.floats, l.bias = Floats(l.Panels()*width*inputs), Floats(l.Panels()*width)
	copy(l.bias, bias)
	for output := range outputs {
		panel := l.floats[output/width*width*inputs+output%width:]
		for input, w := range weights[output*inputs:][:inputs] {
			panel[input*width] = w
		}
	}
	return l
}

// Apply sets one panel of dst to that of x·weightsᵀ + bias.
func (l *Linear) Apply(dst, x Matrix, panel int) {
	if x.Rows == 0 {
		return
	}
	x.Cols = l.Inputs
	size := active.panel * l.Inputs
	multiplyPanel(l.Panel(dst, panel), x, l.floats[panel*size:][:size], active.panel,
		l.floats[(panel+1)%l.Panels()*size:], l.bias[panel*active.panel:])
}

// NewLinearInt8 packs weights shaped [outputs][inputs], where row i stands for
// scales[i] times its values. bias may be nil.
func NewLinearInt8(weights []int8, scales, bias []float32, outputs, inputs int) *Linear {
	l, width := &Linear{Inputs: inputs, Outputs: outputs}, active.panel
	depth := (inputs + 3) &^ 3
	l.int8s = lineAligned[int8](l.Panels() * width * depth)
	l.start, l.columns = make([]int32, l.Panels()*width), Floats(l.Panels()*3*width)
	l.excess = make([][]excess, l.Panels())
	for output := range outputs {
		first, column := output/width*width, output%width
		row, panel := weights[output*inputs:][:inputs], l.int8s[first*depth+4*column:]
		var sum, trimmed int32
		for at := 0; len(row) > 0; at += 4 * width {
			var group [4]int8
			if len(row) >= 4 {
				group, row = [4]int8(row), row[4:]
			} else {
				row = row[copy(group[:], row):]
			}
			*(*[4]int8)(panel[at:]) = group
			left, right := int32(group[0])+int32(group[1]), int32(group[2])+int32(group[3])
			sum += left + right
			if active.saturates && (pastLimit(left) || pastLimit(right)) {
				trimmed += l.trim(panel[at:][:4], output, at/width, scales[output])
			}
		}
		if active.unsigned {
			l.start[output] = -128 * (sum - trimmed)
		}
		columns := l.columns[3*first+column:]
		columns[0], columns[width] = float32(sum), scales[output]
		if bias != nil {
			columns[2*width] = bias[output]
		}
	}
	return l
}

// ApplyInt8 is Apply for int8 weights.
func (l *Linear) ApplyInt8(dst Matrix, x *Quantized, panel int) {
	if x.rows == 0 {
		return
	}
	steps, width := (l.Inputs+3)/4, active.panel
	dst = l.Panel(dst, panel)
	dst.mustHold(x.rows, Aligned(dst.Cols))
	_ = x.values[(x.rows-1)*x.stride+4*steps-1]
	size := 4 * steps * width
	weights, next := l.int8s[panel*size:][:size], l.int8s[(panel+1)%l.Panels()*size:]
	tiles, vectors := active.int8Tiles, (dst.Cols-1)/active.lanes
	for row, tile := 0, 0; row < x.rows; row, tile = row+len(tiles), tile+1 {
		tiles[min(len(tiles), x.rows-row)-1][vectors](&dst.Data[row*dst.Stride], &x.values[row*x.stride], &weights[0],
			quarter(next, tile, size), &l.start[panel*width], &l.columns[3*panel*width], &x.scales[2*row],
			4*dst.Stride, x.stride, 4*width, steps)
	}
	addExcess(dst, x, l.excess[panel])
}
