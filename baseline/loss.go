package baseline

import (
	"math"

	"persner/internal/kernel"
)

// squaredHinge is max(0, 1 − y·score)² for each tag, where y is 1 for the label
// and −1 for the rest. The dual is y·a with a ≥ 0, and each a has a closed form.
type squaredHinge struct{ c float32 }

func (l squaredHinge) step(change, dual, scores []float32, label int, size float32) (violation float32) {
	ridge := 0.5 / l.c
	curvature := size + ridge
	for tag, score := range scores[:len(dual)] {
		y := float32(-1)
		if tag == label {
			y = 1
		}
		a := y * dual[tag]
		shortfall := 1 - y*score - ridge*a
		if change[tag] = 0; a > 0 || shortfall > 0 {
			move := max(shortfall/curvature, -a)
			change[tag], violation = y*move, max(violation, move, -move)
		}
	}
	return violation * curvature
}

// logistic is the cross-entropy of the softmax. The dual is C·(label − a) for a
// distribution a, which at the optimum is the model's own. A step moves a towards that.
type logistic struct{ c float64 }

func (l logistic) step(change, dual, scores []float32, label int, size float32) (violation float32) {
	inverse := -1 / l.c
	share := func(tag int) float64 {
		a := inverse * float64(dual[tag])
		if tag == label {
			a++
		}
		return a
	}
	copy(change, scores)
	padding := change[len(dual):]
	for i := range padding {
		padding[i] = -math.MaxFloat32
	}
	kernel.Softmax(change, 1)
	clear(padding)
	change = change[:len(dual)]
	var pull, squares float64
	for tag := range change {
		d := change[tag] - float32(share(tag))
		change[tag], violation = d, max(violation, d, -d)
		pull, squares = pull+float64(d*(scores[tag]-scores[label])), squares+float64(d*d)
	}
	if violation <= settled {
		return violation
	}

	// The gain of a step s along d is H(a + s·d) + s·d·scores − ½·s²·C·size·‖d‖².
	// Newton's method finds its peak, within a bracket since H is steep at the edges.
	stiffness := l.c * float64(size) * squares
	s, low, high := 0.5, 0.0, 1.0
	for range 30 {
		slope, curvature := pull-s*stiffness, stiffness
		for tag, d := range change {
			if a := share(tag) + s*float64(d); a > 0 && d != 0 {
				slope -= float64(d) * math.Log(a)
				curvature += float64(d) * float64(d) / a
			}
		}
		if slope > 0 {
			low = s
		} else {
			high = s
		}
		move := slope / curvature
		if s += move; !(s >= low && s <= high) {
			s = (low + high) / 2
		} else if math.Abs(move) < 0.1*s {
			break
		}
	}
	kernel.Affine(change, change, float32(-l.c*s), 0)
	return violation
}
