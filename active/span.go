package active

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// A SpanStrategy asks only for a sentence's uncertain stretch. The other words
// are shown as context and stay unlabelled. Its score is the mean doubt of a word:
// the chance that its likeliest tag is wrong. Start from [Spans].
type SpanStrategy struct {
	// Threshold is a share of the sentence's greatest doubt. The stretch is the one
	// whose words exceed it by the most, so a low one joins doubts that lie apart.
	Threshold float64
	// MinWords makes a stretch long enough to judge. It also holds each guessed entity whole.
	MinWords int
}

// Span has the settings that measure best.
func Span() SpanStrategy { return SpanStrategy{Threshold: 0.2, MinWords: 4} }

// Propose implements [Strategy].
func (s SpanStrategy) Propose(c *Candidate) (Proposal, error) {
	if !(s.Threshold >= 0 && s.Threshold <= 1) {
		return Proposal{}, fmt.Errorf("a span's threshold is %v, want 0 to 1", s.Threshold)
	}
	doubt := doubts(c)
	start, end := richest(doubt, s.Threshold*floats.Max(doubt))
	for end-start < min(s.MinWords, len(doubt)) {
		if start > 0 && (end == len(doubt) || doubt[start-1] > doubt[end]) {
			start--
		} else {
			end++
		}
	}
	var buffer [128]int
	guess := c.Lattice.Viterbi(buffer[:0])
	inside := func(word int) bool { return guess[word] > 0 && guess[word]%2 == 0 && guess[word-1] > 0 }
	for start > 0 && inside(start) {
		start--
	}
	for end < len(guess) && inside(end) {
		end++
	}
	return Proposal{start, end, floats.Sum(doubt[start:end]) / float64(end-start), doubt[start:end]}, nil
}

// richest returns the stretch with the greatest sum of doubt - price, by Kadane's algorithm.
func richest(doubt []float64, price float64) (start, end int) {
	best, sum, from := doubt[0]-price, 0.0, 0
	end = 1
	for i, d := range doubt {
		if sum < 0 {
			sum, from = 0, i
		}
		if sum += d - price; sum > best {
			best, start, end = sum, from, i+1
		}
	}
	return start, end
}
