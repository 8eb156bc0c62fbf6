package encoder

import (
	"cmp"
	"fmt"
	"math"
)

// Settings are the choices of the training loop. An Architecture embeds them.
//
// The optimiser is AdamW. Its rates rise in a straight line over the warm-up
// and then fall in one to zero, which is also ULMFiT's slanted triangle.
type Settings struct {
	// Epochs is exactly how many passes to make. If it is 0 they are UsualEpochs, or
	// for a small corpus up to ten times that, to make about MinSteps steps.
	Epochs      int `json:"epochs"`
	UsualEpochs int `json:"usual_epochs"`
	MinSteps    int `json:"min_steps"`

	BatchSize     int     `json:"batch_size"`      // sentences in a step
	GroupByLength bool    `json:"group_by_length"` // batches of sentences that are alike in length
	Rate          float64 `json:"rate"`            // the encoder's highest
	CRFRate       float64 `json:"crf_rate"`        // the transitions' highest
	Warmup        float64 `json:"warmup"`          // a share of the steps
	WeightDecay   float64 `json:"weight_decay"`
	Clip          float64 `json:"clip"`    // the gradient's greatest norm; 0 for none
	Holdout       float64 `json:"holdout"` // the share of sentences that choose the best epoch, when no others are given
	Softmax       bool    `json:"softmax"` // tag each word alone, with no CRF
	// AllowIllegal lets the CRF consider sequences that IOB2 forbids, such as O before I-PER.
	AllowIllegal bool `json:"allow_illegal"`
	// Margin handicaps the right tag in training, so that it learns to win clearly
	// (softmax-margin, Gimpel and Smith 2010). MissMargin also favours O where the
	// word is in an entity, for a model that misses more names than it invents.
	Margin     float64 `json:"margin"`
	MissMargin float64 `json:"miss_margin"`
	// ScoreScale multiplies the trained model's scores, which changes no tag. Below 1
	// it tempers probabilities that are surer than the model is right. 0 is 1.
	ScoreScale float64 `json:"score_scale"`
}

// DefaultSettings suit a linear model that starts from nothing.
func DefaultSettings() Settings {
	return Settings{UsualEpochs: 10, MinSteps: 1500, BatchSize: 8, Rate: 0.02, CRFRate: 0.01, Warmup: 0.05, Holdout: 0.05}
}

// Training returns s, so that a struct which embeds Settings has the method that Architecture asks for.
func (s *Settings) Training() *Settings { return s }

// Validate names the first setting that is out of range.
func (s *Settings) Validate() error {
	for _, setting := range []struct {
		name             string
		value, low, high float64
	}{
		{"epochs", float64(s.Epochs), 0, 1e5},
		{"usual_epochs", float64(cmp.Or(s.UsualEpochs, min(s.Epochs, 1))), 1, 1e5},
		{"min_steps", float64(s.MinSteps), 0, 1e9},
		{"batch_size", float64(s.BatchSize), 1, 1e6},
		{"rate", s.Rate, 1e-12, math.MaxFloat32},
		{"crf_rate", s.CRFRate, 0, math.MaxFloat32},
		{"warmup", s.Warmup, 0, 1},
		{"weight_decay", s.WeightDecay, 0, 1e3},
		{"clip", s.Clip, 0, math.MaxFloat32},
		{"holdout", s.Holdout, 0, 0.9},
		{"margin", s.Margin, 0, 100},
		{"miss_margin", s.MissMargin, 0, 100},
		{"score_scale", s.ScoreScale, 0, 100},
	} {
		if !(setting.value >= setting.low && setting.value <= setting.high) {
			return fmt.Errorf("the setting %s is %g, want %g to %.3g", setting.name, setting.value, setting.low, setting.high)
		}
	}
	return nil
}
