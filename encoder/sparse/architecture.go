package sparse

import (
	"context"

	"persner/encoder"
	"persner/internal/linear"
)

// Architecture trains the feature encoder. Start from [New].
type Architecture struct {
	encoder.Settings
	// Gazetteers are lists of names, one list for each kind, and 32 at most. The model keeps what it needs of them.
	Gazetteers [][]string `json:"gazetteers"`
	// Prune drops the features whose weights end up closer together than this.
	Prune float64 `json:"prune"`
}

// New has the settings that score best.
func New() *Architecture {
	a := &Architecture{Settings: encoder.DefaultSettings(), Prune: 0.2}
	a.Rate, a.Margin, a.MissMargin, a.ScoreScale = 0.012, 6, 2, 0.35 // at this scale, entities are right as often as their scores say
	a.Holdout = 0                                                    // the last epoch is the best, so all the data can teach
	return a
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	return linear.NewTrainer(task, a.Gazetteers, a.Prune)
}
