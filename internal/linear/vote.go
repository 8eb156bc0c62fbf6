package linear

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"persner/encoder"
)

// VoteKind is a [Vote]'s name in a model file.
const VoteKind = "vote"

const maxVoters = 16

// A Vote gives each word the tag that most of its voters score highest. Of tied
// tags, that of the earliest voter wins. A tag's probability is about its share of the votes.
type Vote struct{ voters []*Encoder }

// NewVote takes encoders with the same [Features] and tags.
func NewVote(voters ...*Encoder) (*Vote, error) {
	if len(voters) < 1 || len(voters) > maxVoters {
		return nil, fmt.Errorf("sparse: %d voters, want 1 to %d", len(voters), maxVoters)
	}
	if slices.ContainsFunc(voters, func(e *Encoder) bool { return e.features != voters[0].features || e.tags != voters[0].tags }) {
		return nil, errors.New("sparse: the voters differ in their features or tags")
	}
	return &Vote{slices.Clone(voters)}, nil
}

// Scores implements [encoder.Encoder].
func (v *Vote) Scores(ctx context.Context, sentences [][]string) ([]float32, error) {
	// A tag without votes keeps a finite score, and an earlier voter counts for a little more than all later ones' extras.
	const noVotes, firstExtra = -7, 0.01
	features, tags := v.voters[0].features, v.voters[0].tags
	scores := make([]float32, encoder.CountWords(sentences)*tags)
	var known []int32
	var own []float32
	rest := scores
	features.each(sentences, func(hashes []uint64) {
		known = features.appendKnown(known[:0], hashes)
		votes, extra := rest[:tags], float32(firstExtra)
		for _, voter := range v.voters {
			own = voter.appendScores(own[:0], known)
			votes[max(0, slices.Index(own, slices.Max(own)))] += 1 + extra
			extra /= 2
		}
		for tag, count := range votes {
			if votes[tag] = noVotes; count > 0 {
				votes[tag] = float32(math.Log(float64(count)))
			}
		}
		rest = rest[tags:]
	})
	return scores, ctx.Err()
}

// BatchWords implements [encoder.Batcher].
func (v *Vote) BatchWords() int { return v.voters[0].BatchWords() }

type voteConfig struct {
	Voters int             `json:"voters"`
	Each   json.RawMessage `json:"each"`
}

func voterWeight(voter int) string { return fmt.Sprintf("voter%d.weight", voter) }

// Store implements [encoder.Storable]. The features are stored once.
func (v *Vote) Store() (encoder.Stored, error) {
	config, weights := voteConfig{Voters: len(v.voters)}, encoder.Weights{}
	for i, voter := range v.voters {
		stored, err := voter.Store()
		if err != nil {
			return encoder.Stored{}, err
		}
		config.Each = stored.Config
		for name, tensor := range stored.Weights {
			if suffix, own := strings.CutPrefix(name, "weight"); own {
				name = voterWeight(i) + suffix
			}
			weights[name] = tensor
		}
	}
	return encoder.NewStored(VoteKind, config, weights)
}

// Quantize implements [encoder.Quantizer].
func (v *Vote) Quantize() (encoder.Stored, error) {
	stored, err := v.Store()
	stored.Weights = stored.Weights.Quantize(nil)
	return stored, err
}

// LoadVote is the [encoder.Loader] of [VoteKind].
func LoadVote(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	var config voteConfig
	if err := json.Unmarshal(stored.Config, &config); err != nil {
		return nil, err
	}
	if config.Voters < 1 || config.Voters > maxVoters {
		return nil, fmt.Errorf("it has %d voters", config.Voters)
	}
	vote, weights := new(Vote), encoder.Weights{}
	maps.Copy(weights, stored.Weights)
	for i := range config.Voters {
		for _, suffix := range []string{"", encoder.ScaleSuffix} {
			weights["weight"+suffix] = weights[voterWeight(i)+suffix]
		}
		voter, err := Load(encoder.Stored{Config: config.Each, Weights: weights}, backend)
		if err != nil {
			return nil, fmt.Errorf("voter %d: %w", i+1, err)
		}
		vote.voters = append(vote.voters, voter.(*Encoder))
		vote.voters[i].features = vote.voters[0].features
	}
	return vote, nil
}
