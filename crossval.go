package persner

import (
	"context"
	"fmt"
	"path/filepath"

	"persner/dataset"
	"persner/encoder"
	"persner/internal/loop"
	"persner/internal/memo"
	"persner/metrics"
)

// CrossValidateOptions are the choices of [CrossValidate].
type CrossValidateOptions struct {
	Seed    uint64
	Metrics metrics.Options
	// Dir, unless empty, keeps each fold's model, report and checkpoint. The same
	// call then skips the folds that are finished and resumes the one that is not.
	Dir      string
	Progress func(Progress)
}

// CrossValidate trains on each fold's Train and scores on its Test. The best epoch
// is chosen within Train. [metrics.Summarize] makes one table of the reports.
func CrossValidate(ctx context.Context, architecture encoder.Architecture, folds []dataset.Fold, options CrossValidateOptions) ([]*metrics.Report, error) {
	reports := make([]*metrics.Report, len(folds))
	for i, fold := range folds {
		name := fmt.Sprintf("fold %d of %d", i+1, len(folds))
		train := TrainOptions{Seed: options.Seed, Progress: encoder.Within(name, options.Progress)}
		identity, err := loop.Identity(architecture, fold, options.Seed, options.Metrics)
		if err != nil {
			return nil, err
		}
		if options.Dir != "" {
			train.Output = filepath.Join(options.Dir, "fold-"+identity+".model")
		}
		reports[i], err = memo.Do(options.Dir, "fold-"+identity, func() (*metrics.Report, error) {
			if shared := dataset.Overlap(fold.Train, fold.Test); shared > 0 {
				train.say("%d of the %d test sentences also occur in the training data", shared, len(fold.Test))
			}
			model, err := Train(ctx, architecture, fold.Train, train)
			if err != nil {
				return nil, err
			}
			report, _, err := model.Evaluate(ctx, fold.Test, EvaluateOptions{options.Metrics, train.Progress})
			return report, err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		train.say("test F1 %.2f word, %.2f phrase", reports[i].Word.F1, reports[i].Phrase.F1)
		if train.Output != "" {
			train.say("the model is %s", train.Output)
		}
	}
	return reports, nil
}
