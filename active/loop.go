package active

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"persner"
	"persner/dataset"
)

// A Protocol says how much each round labels, and when to stop.
type Protocol struct {
	// Start is the share of the sentences that round 0 labels, whole and at random.
	Start float64
	// Step bounds each later round. SentenceShare and WordShare, unless 0, give its limits as shares of the first pool.
	Step                     Budget
	SentenceShare, WordShare float64
	Rounds                   int     // after round 0; 0 goes on until the pool is empty
	StopAt                   float64 // the Agreement that ends the loop, such as Settled; 0 for none
}

// PaperProtocol is BERT-PersNER's: 1% to start, and then 10% of the first pool in each round.
func PaperProtocol() Protocol { return Protocol{Start: 0.01, SentenceShare: 0.1} }

func (p Protocol) check() error {
	if !(p.Start > 0 && p.Start <= 1 && p.SentenceShare >= 0 && p.WordShare >= 0 && p.Rounds >= 0 && p.Step.Sentences >= 0 && p.Step.Words >= 0) {
		return errors.New("the protocol's start must be above 0 and at most 1, and its steps and rounds not negative")
	}
	if p.Step == (Budget{}) && p.SentenceShare == 0 && p.WordShare == 0 {
		return errors.New("the protocol needs a step")
	}
	return nil
}

// A Loop is active learning: label, train, choose, and again.
// It needs a Protocol, such as [PaperProtocol], a Learner and an Oracle.
type Loop struct {
	Protocol
	Strategy Strategy // nil is Default
	Learner  Learner
	Oracle   Oracle
	Seed     uint64
	Progress func(persner.Progress)
}

// Effort is what all rounds so far have cost.
type Effort struct {
	Sentences int `json:"sentences"`     // with any label
	Words     int `json:"words"`         // labelled
	Context   int `json:"context_words"` // shown around a stretch, and not labelled
}

// A Round is the state of a Loop after training.
type Round struct {
	Number int
	Effort
	Agreement float64 // with the round before; 0 in round 0
	Model     *persner.Recognizer
	Labelled  []dataset.Sentence
}

// Run calls visit after each round, until the protocol or an error ends the loop.
func (l Loop) Run(ctx context.Context, pool Pool, visit func(Round) error) error {
	r, err := l.begin(ctx, pool)
	for err == nil && len(r.next) > 0 {
		var round Round
		if round, err = r.play(ctx); err == nil {
			err = visit(round)
		}
	}
	return err
}

// A run is a Loop under way.
type run struct {
	Loop
	items    []Item
	sample   [][]string
	sampled  [][]string // the last model's tags for the sample
	round    int
	labelled map[int]dataset.Sentence // by their place in the pool
	next     []Query
}

func (l Loop) begin(ctx context.Context, pool Pool) (_ *run, err error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	if l.Strategy == nil {
		l.Strategy = Default()
	}
	r, words := &run{Loop: l, labelled: map[int]dataset.Sentence{}}, 0
	for item, err := range pool {
		if err != nil {
			return nil, err
		}
		r.items, words = append(r.items, item), words+len(item.Words)
	}
	if words == 0 {
		return nil, errors.New("the pool is empty")
	}
	share := func(share float64, of int) int { return int(math.Ceil(share * float64(of))) }
	first := Budget{Sentences: max(1, int(math.Round(l.Start*float64(len(r.items)))))}
	if l.SentenceShare > 0 {
		r.Step.Sentences = max(1, share(l.SentenceShare, len(r.items)-first.Sentences))
	}
	if l.WordShare > 0 {
		r.Step.Words = max(1, int(l.WordShare*float64(words)))
	}
	if r.sample, err = sample(ctx, r.pool); err != nil {
		return nil, err
	}
	r.next, err = rank(ctx, nil, r.pool, SelectOptions{Strategy: Random(), Budget: first, Seed: ^l.Seed}, nil)
	return r, err
}

// pool yields an empty item for a labelled sentence, so that the others keep their places.
func (r *run) pool(yield func(Item, error) bool) {
	for i, item := range r.items {
		if _, labelled := r.labelled[i]; labelled {
			item = Item{}
		}
		if !yield(item, nil) {
			return
		}
	}
}

func (r *run) play(ctx context.Context) (round Round, err error) {
	answered, err := r.label(ctx)
	if err != nil {
		return round, err
	}
	round.Number = r.round
	for _, i := range slices.Sorted(maps.Keys(r.labelled)) {
		round.Labelled = append(round.Labelled, r.labelled[i])
	}
	counts := dataset.Count(round.Labelled)
	round.Effort = Effort{counts.Sentences, counts.Words - counts.Unlabelled, counts.Unlabelled}
	if round.Model, err = r.Learner.Learn(ctx, round.Labelled); err != nil {
		return round, err
	}
	before := r.sampled
	if r.sampled, err = round.Model.Tag(ctx, r.sample); err == nil && before != nil {
		round.Agreement, err = agreement(before, r.sampled)
	}
	r.round, r.next = r.round+1, nil
	if err != nil || answered == 0 || r.Rounds > 0 && r.round > r.Rounds || r.StopAt > 0 && round.Agreement >= r.StopAt {
		return round, err
	}
	options := SelectOptions{Strategy: r.Strategy, Budget: r.Step, Seed: r.Seed, Progress: r.Progress}
	if r.next, err = rank(ctx, round.Model, r.pool, options, nil); err != nil {
		return round, err
	}
	if _, known := r.Oracle.(Gold); known {
		return round, nil // it needs no guesses
	}
	return round, guess(ctx, round.Model, r.next)
}

func (r *run) label(ctx context.Context) (answered int, err error) {
	budget := r.Step
	if r.round == 0 {
		budget = Budget{Sentences: len(r.next)}
	}
	answers, err := r.Oracle.Label(ctx, r.next, budget)
	if err != nil {
		return 0, err
	}
	if len(answers) != len(r.next) {
		return 0, fmt.Errorf("the oracle gave %d answers to %d queries", len(answers), len(r.next))
	}
	for i, answer := range answers {
		if answer.Tags != nil {
			r.labelled[r.next[i].Index] = answer
			answered++
		}
	}
	return answered, nil
}
