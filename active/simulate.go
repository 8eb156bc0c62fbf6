package active

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"persner"
	"persner/dataset"
	"persner/encoder"
	"persner/internal/loop"
	"persner/internal/memo"
)

// A Contender is a strategy with a name.
type Contender struct {
	Name string
	Strategy
}

// A Simulation compares strategies on folds whose labels are known.
type Simulation struct {
	Protocol
	Architecture encoder.Architecture
	Contenders   []Contender
	Folds        []dataset.Fold
	Seeds        []uint64 // nil is one run, with the seed 0
	// Supervised also trains on all of each fold, which gives the points named "supervised".
	Supervised bool
	// Dir, unless empty, keeps each round's result and the checkpoint of the round under way,
	// so that the same simulation carries on. A strategy is known by its name and by what it asks of a sample.
	Dir      string
	Progress func(persner.Progress)
}

// SupervisedName is the strategy of a [Point] that had every label.
const SupervisedName = "supervised"

// A Point is one round's result. Scores are in percent, on the fold's test data.
type Point struct {
	Strategy string `json:"strategy"`
	Fold     int    `json:"fold"` // from 1
	Seed     uint64 `json:"seed"`
	Round    int    `json:"round"`
	Effort
	PoolSentences int     `json:"pool_sentences"` // all of the fold's training data
	PoolWords     int     `json:"pool_words"`
	WordF1        float64 `json:"word_f1"`
	PhraseF1      float64 `json:"phrase_f1"`
	Agreement     float64 `json:"agreement"`
}

// Simulate runs a Loop for each strategy, fold and seed. With equal seeds, all start from the same sentences.
func Simulate(ctx context.Context, s Simulation) ([]Point, error) {
	if s.Seeds == nil {
		s.Seeds = []uint64{0}
	}
	contenders := slices.Clone(s.Contenders)
	if s.Supervised {
		contenders = append(contenders, Contender{SupervisedName, nil})
	}
	var points []Point
	for _, contender := range contenders {
		for fold := range s.Folds {
			for _, seed := range s.Seeds {
				name := fmt.Sprintf("%s, fold %d, seed %d", contender.Name, fold+1, seed)
				curve, err := s.curve(ctx, contender, fold, seed, name)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", name, err)
				}
				points = append(points, curve...)
			}
		}
	}
	return points, nil
}

func (s Simulation) curve(ctx context.Context, contender Contender, fold int, seed uint64, name string) (points []Point, err error) {
	train, test := s.Folds[fold].Train, s.Folds[fold].Test
	learner := &Training{s.Architecture, persner.TrainOptions{Seed: seed}}
	if learner.Options.Tags, err = dataset.TagSetOf(train); err != nil {
		return nil, err
	}
	l := Loop{Protocol: s.Protocol, Strategy: contender.Strategy, Learner: learner, Oracle: Gold(train), Seed: seed}
	if contender.Name == SupervisedName {
		l.Start = 1
	}
	r, err := l.begin(ctx, PoolOf(train))
	if err != nil {
		return nil, err
	}
	identity, err := loop.Identity(s.Architecture, s.Folds[fold], seed, l.Protocol, contender.Name, fingerprint(ctx, contender.Strategy, learner.Options.Tags, train))
	if err != nil {
		return nil, err
	}
	for len(r.next) > 0 {
		number, file := r.round, fmt.Sprintf("round-%s-%d", identity, r.round)
		r.Progress = encoder.Within(fmt.Sprintf("%s, round %d", name, number), s.Progress)
		if learner.Options.Progress = countsOnly(r.Progress); s.Dir != "" {
			learner.Options.Output = filepath.Join(s.Dir, file+".model")
		}
		done, err := memo.Do(s.Dir, file, func() (outcome, error) { return r.measure(ctx, test) })
		if err == nil && r.round == number {
			err = r.replay(ctx, done)
		}
		if err != nil {
			return nil, err
		}
		_ = os.Remove(learner.Options.Output) // only its checkpoints were wanted
		p := done.Point
		p.Strategy, p.Fold, p.Seed, p.PoolSentences, p.PoolWords = contender.Name, fold+1, seed, len(train), dataset.Count(train).Words
		r.Progress(persner.Progress{Message: fmt.Sprintf("%d words in %d sentences, F1 %.2f word, %.2f phrase", p.Words, p.Sentences, p.WordF1, p.PhraseF1)})
		points = append(points, p)
	}
	return points, nil
}

// An outcome is a round's result, and all that the next round needs of its model.
type outcome struct {
	Point   Point
	Next    [][3]int // each query's index, start and end
	Sampled [][]string
}

func (r *run) measure(ctx context.Context, test []dataset.Sentence) (o outcome, err error) {
	round, err := r.play(ctx)
	if err != nil {
		return o, err
	}
	report, _, err := round.Model.Evaluate(ctx, test, persner.EvaluateOptions{Progress: r.Progress})
	if err != nil {
		return o, err
	}
	o.Point = Point{Round: round.Number, Effort: round.Effort, WordF1: report.Word.F1, PhraseF1: report.Phrase.F1, Agreement: round.Agreement}
	o.Sampled = r.sampled
	for _, q := range r.next {
		o.Next = append(o.Next, [3]int{q.Index, q.Start, q.End})
	}
	return o, nil
}

// replay moves past a round that an earlier run played.
func (r *run) replay(ctx context.Context, o outcome) error {
	if _, err := r.label(ctx); err != nil {
		return err
	}
	r.round, r.sampled, r.next = r.round+1, o.Sampled, nil
	for _, stored := range o.Next {
		q := Query{Index: stored[0], Start: stored[1], End: stored[2]}
		if q.Index < 0 || q.Index >= len(r.items) || !q.within(len(r.items[q.Index].Words)) {
			return fmt.Errorf("the stored result of round %d does not fit the pool; delete it", r.round-1)
		}
		q.Item = r.items[q.Index]
		r.next = append(r.next, q)
	}
	return nil
}

// countsOnly drops the messages, of which hundreds of trainings would give thousands.
func countsOnly(progress func(persner.Progress)) func(persner.Progress) {
	return func(p persner.Progress) {
		if p.Message == "" {
			progress(p)
		}
	}
}
