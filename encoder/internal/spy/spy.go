// Package spy is a back end for tests, which notes what an architecture asks for and trains nothing.
package spy

import (
	"fmt"
	"math"

	"persner/encoder"
	"persner/encoder/cpu"
)

// A Backend computes in plain Go.
type Backend struct {
	cpu.Backend
	Sessions []*Session
}

// A Session is one call of Train.
type Session struct {
	encoder.Network
	encoder.Parameters
	Rules map[string]encoder.Rule
	Steps int
	Drops []string // the latest step's, such as "Dropout 0.3 [0 0 1]"
}

// Runner implements [encoder.TrainingBackend].
func (b *Backend) Runner() encoder.Backend { return b.Backend }

// Train implements [encoder.TrainingBackend].
func (b *Backend) Train(weights encoder.Weights, rule func(string) encoder.Rule) (_ encoder.TrainingNetwork, err error) {
	s := &Session{Rules: map[string]encoder.Rule{}}
	for name := range weights {
		s.Rules[name] = rule(name)
	}
	b.Sessions = append(b.Sessions, s)
	s.Network, err = b.Load(weights)
	return s, err
}

// Learn implements [encoder.TrainingNetwork].
func (s *Session) Learn(_ encoder.Step, pass func(encoder.TrainingGraph) error) error {
	s.Steps, s.Drops = s.Steps+1, nil
	return s.Run(func(g encoder.Graph) error { return pass(graph{g, s}) })
}

// Room implements [encoder.TrainingNetwork].
func (*Session) Room() int { return math.MaxInt }

// Close implements [encoder.TrainingNetwork].
func (*Session) Close() error { return nil }

type graph struct {
	encoder.Graph
	session *Session
}

func (g graph) note(what ...any) {
	line := fmt.Sprintln(what...)
	g.session.Drops = append(g.session.Drops, line[:len(line)-1])
}

func (g graph) Dropout(x encoder.Value, rate float64, groups []int32) encoder.Value {
	g.note("Dropout", rate, groups)
	return x
}

func (g graph) DropRows(x encoder.Value, rate float64, groups []int32) encoder.Value {
	g.note("DropRows", rate, groups)
	return x
}

func (g graph) LSTM(x encoder.Value, lengths []int, layer encoder.LSTM) encoder.Value {
	g.note("DropConnect", layer.DropConnect, layer.Name)
	return g.Graph.LSTM(x, lengths, layer)
}

func (g graph) Probe(values []float32, width int) encoder.Value { return g.Input(values, width) }

func (graph) Gradient(encoder.Value, []float32)             {}
func (graph) CrossEntropy(encoder.Value, []int32) float64   { return 1 }
func (graph) Penalty(encoder.Value, encoder.Value, float64) {}

// Step has a trainer learn from the first n sentences.
func Step(trainer encoder.Trainer, n int) error {
	batch := make([]int, n)
	for i := range batch {
		batch[i] = i
	}
	return trainer.Learn(encoder.Step{Batch: batch}, func(scores []float32) ([]float32, error) { return scores, nil })
}
