package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"persner/encoder"
	"persner/internal/linear"
	"persner/internal/parallel"
)

// A Method is a way to fit the weights.
type Method string

// The methods.
const (
	Bayes    Method = "nb"
	Logistic Method = "lr"
	Hinge    Method = "svm"
	Majority Method = "vote" // of the other three
)

// Architecture trains a baseline. Start from [NaiveBayes], [LogisticRegression], [SVM] or [Vote].
//
// Of its Settings, Epochs is the most passes that a solver makes. The rest of
// the loop's are idle, since the weights are fitted without it.
type Architecture struct {
	encoder.Settings
	Method Method `json:"method"`
	// Gazetteers are lists of names, as for sparse.Architecture.
	Gazetteers [][]string `json:"gazetteers"`
	// Alpha is what naive Bayes adds to each count.
	Alpha float64 `json:"alpha"`
	// LogisticC and SVMC weigh the summed loss against half the squared weights, as scikit-learn's C does.
	LogisticC float64 `json:"logistic_c"`
	SVMC      float64 `json:"svm_c"`
}

// NaiveBayes is multinomial naive Bayes.
func NaiveBayes() *Architecture { return newArchitecture(Bayes) }

// LogisticRegression is multinomial, with an L2 penalty.
func LogisticRegression() *Architecture { return newArchitecture(Logistic) }

// SVM is linear: each tag against the rest, with the squared hinge loss and an L2 penalty.
func SVM() *Architecture { return newArchitecture(Hinge) }

// Vote is the majority of the other three. Where all differ, the SVM decides.
func Vote() *Architecture { return newArchitecture(Majority) }

func newArchitecture(method Method) *Architecture {
	settings := encoder.DefaultSettings()
	settings.Softmax, settings.Holdout, settings.UsualEpochs = true, 0, 200
	return &Architecture{Settings: settings, Method: method, Alpha: 0.2, LogisticC: 30, SVMC: 0.3}
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(ctx context.Context, task encoder.Task) (encoder.Trainer, error) {
	features, matrix, err := linear.Extract(task.Sentences, a.Gazetteers)
	if err != nil {
		return nil, err
	}
	fitted, err := a.Fit(ctx, task, features, matrix)
	if err != nil {
		return nil, err
	}
	return &encoder.Fitted{Encoder: fitted}, nil
}

// A problem is the words to learn from.
type problem struct {
	encoder.Task
	features *linear.Features
	matrix   *linear.Matrix
	labels   []int // of each row
	known    []int // the rows that have a label
}

// Fit is Start with the features already extracted. It is for persner's benchmarks, which time the fitting alone.
func (a *Architecture) Fit(ctx context.Context, task encoder.Task, features *linear.Features, matrix *linear.Matrix) (encoder.Encoder, error) {
	for _, value := range []float64{a.Alpha, a.LogisticC, a.SVMC} {
		if !(value >= 1e-10 && value <= 1e10) {
			return nil, fmt.Errorf("baseline: alpha, logistic_c and svm_c are %g, %g and %g, want 1e-10 to 1e10", a.Alpha, a.LogisticC, a.SVMC)
		}
	}
	p, err := newProblem(task, features, matrix)
	if err != nil {
		return nil, err
	}
	if a.Method != Majority {
		return a.fit(ctx, a.Method, p)
	}
	methods, voters := []Method{Hinge, Logistic, Bayes}, make([]*linear.Encoder, 3)
	if err := parallel.Try(ctx, len(methods), func(i int) (err error) {
		own := p
		if methods[i] != Logistic { // the slowest, and one callback cannot serve two threads
			own.Progress = func(encoder.Progress) {}
		}
		voters[i], err = a.fit(ctx, methods[i], own)
		return err
	}); err != nil {
		return nil, err
	}
	return linear.NewVote(voters...)
}

func newProblem(task encoder.Task, features *linear.Features, matrix *linear.Matrix) (problem, error) {
	if task.Progress == nil {
		task.Progress = func(encoder.Progress) {}
	}
	p := problem{task, features, matrix, slices.Concat(task.Labels...), make([]int, 0, matrix.Rows())}
	for row, label := range p.labels {
		if label < encoder.Unknown || label >= task.Tags {
			return p, fmt.Errorf("baseline: word %d has the label %d, of %d tags", row+1, label, task.Tags)
		}
		if label != encoder.Unknown {
			p.known = append(p.known, row)
		}
	}
	if len(p.labels) != matrix.Rows() || len(p.known) == 0 {
		return p, errors.New("baseline: it learns only from labelled words, and not from a teacher or from unlabelled text")
	}
	return p, nil
}

func (a *Architecture) fit(ctx context.Context, method Method, p problem) (*linear.Encoder, error) {
	switch method {
	case Bayes:
		return fitBayes(p, a.Alpha), ctx.Err()
	case Logistic:
		return ascend(ctx, p, logistic{a.LogisticC}, a.passes())
	case Hinge:
		return ascend(ctx, p, squaredHinge{float32(a.SVMC)}, a.passes())
	}
	return nil, fmt.Errorf("baseline: unknown method %.40q; use %s, %s, %s or %s", method, Bayes, Logistic, Hinge, Majority)
}

func (a *Architecture) passes() int { return cmp.Or(a.Epochs, a.UsualEpochs) }
