package persner

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"persner/crf"
	"persner/dataset"
	"persner/encoder"
	"persner/internal/kernel"
	"persner/internal/parallel"
	"persner/tokenize"
)

// A Recognizer is a trained model. It is safe for concurrent use, and a call
// with much text uses every core.
type Recognizer struct {
	encoder encoder.Encoder
	tagSet  *dataset.TagSet
	tags    []string
	form    tokenize.Form
	crf     *crf.Model
	strict  bool    // the CRF forbids what IOB2 does
	scale   float32 // multiplies the encoder's scores
}

// Progress is a report from long work.
type Progress = encoder.Progress

// FromEncoder returns a recogniser over an encoder that needs no training, such as a
// set of rules. The encoder sees words in the Persian normal form and scores the
// tags in the tag set's order; the best sequence that IOB2 allows wins.
func FromEncoder(enc encoder.Encoder, tags *dataset.TagSet) (*Recognizer, error) {
	return assemble(enc, tags, tokenize.Persian, true)
}

func assemble(enc encoder.Encoder, tags *dataset.TagSet, form tokenize.Form, strict bool) (*Recognizer, error) {
	r := &Recognizer{encoder: enc, tagSet: tags, tags: tags.Tags(), form: form, strict: strict, scale: 1}
	var err error
	if strict {
		r.crf, err = crf.NewIOB2(r.tags)
	} else {
		r.crf, err = crf.New(len(r.tags))
	}
	if err != nil {
		return nil, err
	}
	return r, form.Validate()
}

// TagSet returns the model's entity types, and the order of the tags in its lattices.
func (r *Recognizer) TagSet() *dataset.TagSet { return r.tagSet }

// Encoder returns the part that scores words.
func (r *Recognizer) Encoder() encoder.Encoder { return r.encoder }

var lattices = sync.Pool{New: func() any { return new(crf.Lattice) }}

// Lattices calls visit with each sentence's distribution over tag sequences,
// for N-best lists, entropy and the like. The calls come in any order and from
// several goroutines, and a lattice lasts only for its call.
func (r *Recognizer) Lattices(ctx context.Context, sentences [][]string, visit func(sentence int, lattice *crf.Lattice) error) error {
	return r.eachScored(ctx, sentences, func(sentence int, scores []float32) error {
		lattice := lattices.Get().(*crf.Lattice)
		defer lattices.Put(lattice)
		if err := lattice.Reset(r.crf, scores); err != nil {
			return fmt.Errorf("sentence %d: %w", sentence+1, err)
		}
		return visit(sentence, lattice)
	})
}

// eachScored shares the sentences among the cores, in batches of the size that the encoder likes.
func (r *Recognizer) eachScored(ctx context.Context, sentences [][]string, visit func(sentence int, scores []float32) error) error {
	starts, words, batchWords := []int{0}, 0, r.batchWords()
	for i, sentence := range sentences {
		if words += len(sentence); words >= batchWords || i == len(sentences)-1 {
			starts, words = append(starts, i+1), 0
		}
	}
	return parallel.Try(ctx, len(starts)-1, func(batch int) error {
		first, end := starts[batch], starts[batch+1]
		scores, err := r.scores(ctx, sentences[first:end], first)
		if err != nil {
			return err
		}
		for i, sentence := range sentences[first:end] {
			n := len(sentence) * len(r.tags)
			if err := visit(first+i, scores[:n:n]); err != nil {
				return err
			}
			scores = scores[n:]
		}
		return nil
	})
}

func (r *Recognizer) batchWords() int {
	if batcher, ok := r.encoder.(encoder.Batcher); ok {
		return batcher.BatchWords()
	}
	return 256
}

// scores returns what the CRF reads of one batch, which comes after first sentences.
func (r *Recognizer) scores(ctx context.Context, sentences [][]string, first int) ([]float32, error) {
	normal, err := normalize(r.form, sentences, first)
	if err != nil {
		return nil, err
	}
	scores, err := r.encoder.Scores(ctx, normal)
	if err != nil {
		return nil, err
	}
	if err := r.checkScores(scores, encoder.CountWords(normal)); err != nil {
		return nil, err
	}
	kernel.Affine(scores, scores, r.scale, 0)
	return scores, nil
}

func (r *Recognizer) checkScores(scores []float32, words int) error {
	if len(scores) != words*len(r.tags) {
		return fmt.Errorf("%w: the encoder gave %d scores for %d words and %d tags", crf.ErrShape, len(scores), words, len(r.tags))
	}
	return nil
}

// normalize returns the sentences in normal form, copying only those that change.
// first is the number of sentences before these, for errors.
func normalize(form tokenize.Form, sentences [][]string, first int) ([][]string, error) {
	normal := slices.Clone(sentences)
	for i, sentence := range sentences {
		for j, word := range sentence {
			if !utf8.ValidString(word) {
				_, err := tokenize.Words(word)
				return nil, fmt.Errorf("sentence %d, word %d: %w", first+i+1, j+1, err)
			}
			if changed := form.Apply(word); changed != word {
				if &normal[i][0] == &sentence[0] {
					normal[i] = slices.Clone(sentence)
				}
				normal[i][j] = changed
			}
		}
	}
	return normal, nil
}
