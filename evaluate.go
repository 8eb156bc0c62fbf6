package persner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"persner/dataset"
	"persner/metrics"
)

// EvaluateOptions are the choices of [Recognizer.Evaluate]. The zero value scores as conlleval does.
type EvaluateOptions struct {
	metrics.Options
	Progress func(Progress)
}

// Evaluate tags the sentences and scores the result against their own tags. It
// also returns the predicted tags. A type that a
// sentence's corpus does not mark counts as O there.
func (r *Recognizer) Evaluate(ctx context.Context, sentences []dataset.Sentence, options EvaluateOptions) (*metrics.Report, [][]string, error) {
	const sentencesPerReport = 512
	predicted := make([][]string, 0, len(sentences))
	for part := range slices.Chunk(sentences, sentencesPerReport) {
		tags, err := r.Tag(ctx, wordsOf(part))
		if err != nil {
			return nil, nil, fmt.Errorf("counting from sentence %d: %w", len(predicted)+1, err)
		}
		if predicted = append(predicted, tags...); options.Progress != nil {
			options.Progress(Progress{Stage: "tagging", Done: int64(len(predicted)), Total: int64(len(sentences))})
		}
	}
	gold := make([][]string, len(sentences))
	for i, s := range sentences {
		gold[i] = s.Tags
		for j, tag := range predicted[i] {
			if len(s.Unmarked) > 0 && tag != dataset.Outside &&
				slices.ContainsFunc(s.Unmarked, func(unmarked string) bool { return strings.EqualFold(unmarked, tag[2:]) }) {
				predicted[i][j] = dataset.Outside
			}
		}
	}
	report, err := metrics.Evaluate(gold, predicted, options.Options)
	return report, predicted, err
}
