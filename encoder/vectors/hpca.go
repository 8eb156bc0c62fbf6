package vectors

// Hellinger PCA (Lebret and Collobert 2014). X holds, for each word, the square
// roots of its contexts' probabilities, and a word's vector is its row on the
// principal components of X.
//
// X stays sparse. Subspace iteration (Halko et al. 2011) finds a basis a little
// wider than wanted, and gonum decomposes the small matrices.

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"persner/internal/kernel"
)

const spareComponents = 20

func trainHPCA(t *training) (table, error) {
	contexts := min(t.Contexts, len(t.words))
	rows, err := t.cooccurrences(contexts)
	if err != nil {
		return table{}, err
	}
	x := newHellinger(t, rows, contexts)
	basis := randomTable(t.random(0), contexts, min(t.Dim+spareComponents, contexts), 1)
	done := t.counter("finding components", t.Epochs)
	for range t.Epochs {
		if basis, err = t.rotate(x.transposedTimes(x.times(basis)), basis.dim, true); err != nil {
			return table{}, err
		}
		done(0)
	}
	return t.rotate(x.times(basis), t.Dim, false)
}

// A hellinger is X less the mean of its rows. After a cancellation its products are unfinished.
type hellinger struct {
	*training
	rows, columns [][]cell
	mean          []cell
}

func newHellinger(t *training, rows [][]cell, contexts int) *hellinger {
	x := &hellinger{t, rows, make([][]cell, contexts), make([]cell, contexts)}
	for word, row := range rows {
		total := 0.0
		for _, c := range row {
			total += float64(c.count)
		}
		for i, c := range row {
			row[i].count = float32(math.Sqrt(float64(c.count) / total))
			x.columns[c.context] = append(x.columns[c.context], cell{int32(word), row[i].count})
			x.mean[c.context] = cell{c.context, x.mean[c.context].count + row[i].count/float32(len(rows))}
		}
	}
	return x
}

func addProduct(dst []float32, cells []cell, dense table, scale float32) {
	for _, c := range cells {
		kernel.AddScaled(dst, dense.row(c.context), scale*c.count)
	}
}

func (x *hellinger) times(dense table) table {
	start := make([]float32, dense.width)
	addProduct(start, x.mean, dense, -1)
	return x.product(x.rows, dense, start)
}

// transposedTimes takes what times gives. Its columns sum to zero, so the mean drops out.
func (x *hellinger) transposedTimes(dense table) table { return x.product(x.columns, dense, nil) }

func (x *hellinger) product(sparse [][]cell, dense table, start []float32) table {
	result := newTable(len(sparse), dense.dim)
	_ = x.share(len(sparse), func(i int) {
		copy(result.row(int32(i)), start)
		addProduct(result.row(int32(i)), sparse[i], dense, 1)
	})
	return result
}

// rotate returns the rows of a on its first n right singular vectors, with
// zeros past its rank. With unit, the columns come out orthonormal.
func (t *training) rotate(a table, n int, unit bool) (table, error) {
	if err := t.ctx.Err(); err != nil {
		return table{}, err
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(a.gram(), true) {
		return table{}, errors.New("the principal components did not converge")
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	squares := eigen.Values(nil) // rising
	rotation, last := newTable(a.dim, n), a.dim-1
	// Singular values below this share of the first are float32's rounding.
	const noise = 1e-6
	for j := 0; j < min(n, a.dim) && squares[last-j] > noise*noise*squares[last]; j++ {
		scale := 1.0
		if unit {
			scale = 1 / math.Sqrt(squares[last-j])
		}
		for i := range a.dim {
			rotation.row(int32(i))[j] = float32(scale * axes.At(i, last-j))
		}
	}
	result := newTable(a.rows(), n)
	kernel.Multiply(result.matrix(), a.matrix(), rotation.matrix())
	return result, nil
}

func (t *table) matrix() kernel.Matrix {
	return kernel.Matrix{Data: t.values, Rows: t.rows(), Cols: t.dim, Stride: t.width}
}

// gram returns tᵀt, in float64 since it squares the condition number.
func (t *table) gram() *mat.SymDense {
	const blockRows = 256
	sum, block := mat.NewSymDense(t.dim, nil), mat.NewDense(t.dim, blockRows, nil)
	for first := 0; first < t.rows(); first += blockRows {
		block.Zero()
		for i := range min(blockRows, t.rows()-first) {
			for j, value := range t.row(int32(first + i))[:t.dim] {
				block.Set(j, i, float64(value))
			}
		}
		sum.SymRankK(sum, 1, block)
	}
	return sum
}
