package main

import (
	"errors"
	"fmt"
	"os"

	"persner/baseline"
	"persner/dataset"
	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/bilstm"
	"persner/encoder/sparse"
	"persner/encoder/ulmfit"
	"persner/encoder/vectors"
)

// architectureFlags say what to train.
type architectureFlags struct {
	Arch       string   `group:"Training" default:"${arch=sparse}" enum:"sparse,bert,ulmfit,bilstm,nb,lr,svm,vote" help:"One of ${enum}."`
	Preset     string   `group:"Training" default:"${preset=default}" enum:"default,paper,student" help:"The settings to start from: default; paper, bert or ulmfit as published; or student, a small bert."`
	From       string   `group:"Training" placeholder:"NAME_OR_PATH" help:"What to start from: a checkpoint or a model for bert, a language model for ulmfit, word vectors for bilstm."`
	MaxVectors int      `group:"Training" placeholder:"N" help:"Take only the first N word vectors, and no subwords, for a smaller bilstm."`
	Gazetteer  []string `group:"Training" sep:"none" placeholder:"FILE" help:"A list of names, one a line, for sparse features. Repeat it for each kind."`
	Softmax    bool     `group:"Training" help:"Tag each word alone, with no CRF."`
	settingFlags
	backendFlags
}

func (f *architectureFlags) architecture(s *session) (architecture encoder.Architecture, err error) {
	network, neural := map[string]func(*session, encoder.TrainingBackend) (encoder.Architecture, error){
		"bert": f.bert, "ulmfit": f.ulmfit, "bilstm": f.bilstm,
	}[f.Arch]
	for flag, misplaced := range map[string]bool{
		"--from":               f.From != "" && !neural,
		"--gazetteer":          len(f.Gazetteer) > 0 && neural,
		"--max-vectors":        f.MaxVectors != 0 && f.Arch != "bilstm",
		"--preset " + f.Preset: f.Preset != "default" && f.Arch != "bert" && (f.Arch != "ulmfit" || f.Preset != "paper"),
	} {
		if misplaced {
			return nil, fmt.Errorf("--arch %s takes no %s", f.Arch, flag)
		}
	}
	if f.MaxVectors != 0 && f.From == "" {
		return nil, errors.New("--max-vectors needs vectors, from --from")
	}
	if neural {
		var backend encoder.TrainingBackend
		if backend, err = f.backend(); err == nil {
			architecture, err = network(s, backend)
		}
	} else {
		architecture, err = f.linear(s)
	}
	if err != nil {
		return nil, err
	}
	settings := architecture.Training()
	settings.Softmax = settings.Softmax || f.Softmax
	return architecture, f.apply(architecture, settings)
}

func (f *architectureFlags) linear(s *session) (encoder.Architecture, error) {
	var gazetteers [][]string
	for _, path := range f.Gazetteer {
		file, err := s.open(path)
		if err != nil {
			return nil, err
		}
		names, err := sparse.ReadGazetteer(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		gazetteers = append(gazetteers, names)
	}
	if f.Arch == "sparse" {
		a := sparse.New()
		a.Gazetteers = gazetteers
		return a, nil
	}
	a := map[string]func() *baseline.Architecture{
		"nb": baseline.NaiveBayes, "lr": baseline.LogisticRegression, "svm": baseline.SVM, "vote": baseline.Vote,
	}[f.Arch]()
	a.Gazetteers = gazetteers
	return a, nil
}

func (f *architectureFlags) bert(s *session, backend encoder.TrainingBackend) (encoder.Architecture, error) {
	presets := map[string]func(encoder.TrainingBackend) *bert.Architecture{"default": bert.New, "paper": bert.Paper, "student": bert.Student}
	a := presets[f.Preset](backend)
	if f.From != "" {
		a.From = f.From
	}
	if info, err := os.Stat(f.From); err == nil && !info.IsDir() || f.From == embeddedName {
		base, err := s.load(f.From)
		if err != nil {
			return nil, err
		}
		a.Base = base.Encoder()
	}
	return a, nil
}

func (f *architectureFlags) ulmfit(_ *session, backend encoder.TrainingBackend) (_ encoder.Architecture, err error) {
	a := ulmfit.New(backend, nil)
	if f.Preset == "paper" {
		a = ulmfit.Paper(backend, nil)
	}
	if f.From != "" {
		a.From, err = ulmfit.LoadLanguageModel(f.From)
	}
	return a, err
}

func (f *architectureFlags) bilstm(s *session, backend encoder.TrainingBackend) (_ encoder.Architecture, err error) {
	a := bilstm.New(backend, nil)
	if f.From != "" {
		a.Vectors, err = vectors.Load(s.ctx, f.From, vectors.ReadOptions{MaxWords: f.MaxVectors, NoSubwords: f.MaxVectors != 0, Progress: s.progress})
	}
	if errors.Is(err, dataset.ErrEncoding) {
		// A corpus's encoding would garble vectors in UTF-8, so it is not passed on.
		return nil, fmt.Errorf("%s: its words are not UTF-8 text; save it as UTF-8, since --encoding is only for corpora", f.From)
	}
	return a, err
}
