package crf

// The forward algorithm, O(words·K²), by one of two engines. Scaled probabilities
// keep exp out of the inner loop and serve almost always. Where a value could
// underflow in them, the pass is made again in logs.
//
// Either engine leaves the posterior as a Markov chain read from the end:
//
//	P(yₜ₋₁ = i | yₜ = j) = alpha[t-1][i] · exp T[i][j] / inflow[t][j]
//
// Marginals, entropy and the probability of any tags all follow from that.

import "math"

// Every factor is either zero, for something forbidden, or at least this, so a
// product of three cannot underflow.
const smallestFactor = 1e-100

// LogPartition returns log Z, the log of the summed exp(score) of all sequences.
func (l *Lattice) LogPartition() float64 {
	l.forward()
	return l.offset + l.logZ
}

func (l *Lattice) forward() {
	if l.forwardDone {
		return
	}
	l.forwardDone = true
	m := l.ready()
	if l.words == 0 {
		l.logZ = m.moves[m.at(m.Start(), m.End())]
		return
	}
	l.alpha = resize(l.alpha, len(l.scores))
	l.inflow = resize(l.inflow, len(l.scores)+m.tags)
	if l.inLogs = m.wide || !l.forwardScaled(); l.inLogs {
		l.forwardInLogs()
	}
}

// forwardScaled reports whether its result is exact.
func (l *Lattice) forwardScaled() bool {
	m, k := l.model, l.model.tags
	l.logZ = float64(l.words+1) * m.peak
	copy(l.row(l.inflow, 0), m.factors[m.at(m.Start(), 0):])
	for word := range l.words {
		alpha, inflow := l.row(l.alpha, word), l.row(l.inflow, word)
		// inflow[t][j] = Σᵢ alpha[t-1][i] · exp T[i][j]
		if word > 0 {
			multiply(inflow, m.factorsT, k, l.row(l.alpha, word-1))
		}
		// alpha[t][j] ∝ inflow[t][j] · exp scores[t][j]
		total := 0.0
		for tag, score := range l.row(l.scores, word) {
			mass := inflow[tag] * math.Exp(score)
			if mass < smallestFactor && inflow[tag] > 0 && score > never {
				return false
			}
			alpha[tag] = mass
			total += mass
		}
		if total == 0 {
			return false
		}
		scale := 1 / total
		for tag := range alpha {
			alpha[tag] *= scale
		}
		l.logZ += math.Log(total)
	}
	end := l.row(l.inflow, l.words)[:1]
	multiply(end, m.factorsT[m.End()*k:], k, l.row(l.alpha, l.words-1))
	l.logZ += math.Log(end[0])
	return true
}

// multiply sets dst to matrix·x, where the matrix's rows are stride apart.
// Four rows at a time share each load of x and hide the latency of the sums.
func multiply(dst, matrix []float64, stride int, x []float64) {
	i := 0
	for ; i+4 <= len(dst); i += 4 {
		r0, r1 := matrix[i*stride:][:len(x)], matrix[(i+1)*stride:][:len(x)]
		r2, r3 := matrix[(i+2)*stride:][:len(x)], matrix[(i+3)*stride:][:len(x)]
		var s0, s1, s2, s3 float64
		for j, v := range x {
			s0 += v * r0[j]
			s1 += v * r1[j]
			s2 += v * r2[j]
			s3 += v * r3[j]
		}
		dst[i], dst[i+1], dst[i+2], dst[i+3] = s0, s1, s2, s3
	}
	for ; i < len(dst); i++ {
		sum := 0.0
		for j, v := range matrix[i*stride:][:len(x)] {
			sum += v * x[j]
		}
		dst[i] = sum
	}
}

// forwardInLogs keeps each log-sum as its largest term and the rest, since
// adding the two would lose the rest beside a very large score.
func (l *Lattice) forwardInLogs() {
	m := l.model
	l.inflowMax = resize(l.inflowMax, len(l.inflow))
	l.logZ = 0
	for word := range l.words {
		alpha, rest, largest := l.row(l.alpha, word), l.row(l.inflow, word), l.row(l.inflowMax, word)
		top := never
		for tag, score := range l.row(l.scores, word) {
			largest[tag], rest[tag] = m.moves[m.at(m.Start(), tag)], 0
			if word > 0 {
				largest[tag], rest[tag] = logSum(l.row(l.alpha, word-1), m.into[tag])
			}
			alpha[tag] = largest[tag] + score
			top = max(top, alpha[tag])
		}
		if top == never {
			l.logZ = never
			return
		}
		for tag := range alpha {
			alpha[tag] = alpha[tag] - top + rest[tag]
		}
		l.logZ += top
	}
	end := len(l.scores)
	l.inflowMax[end], l.inflow[end] = logSum(l.row(l.alpha, l.words-1), m.into[m.End()])
	l.logZ += l.inflowMax[end] + l.inflow[end]
}

func logSum(alpha []float64, moves []move) (largest, rest float64) {
	if _, largest = bestMove(alpha, moves); largest == never {
		return never, 0
	}
	for _, mv := range moves {
		rest += math.Exp(alpha[mv.from] + mv.score - largest)
	}
	return largest, math.Log(rest)
}

// logBack returns log P(word has tag | the next word has the state next).
// After the last word, next is the end state.
func (l *Lattice) logBack(word, tag, next int) float64 {
	m := l.model
	alpha, in := l.alpha[word*m.tags+tag], (word+1)*m.tags
	if next != m.End() {
		in += next
	}
	if l.inLogs {
		if reach := alpha + m.moves[m.at(tag, next)]; reach > never {
			return reach - l.inflowMax[in] - l.inflow[in]
		}
	} else if reach := alpha * m.factors[m.at(tag, next)]; reach > 0 {
		return math.Log(reach / l.inflow[in])
	}
	return never
}
