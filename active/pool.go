package active

import (
	"iter"

	"persner/dataset"
)

// An Item is a sentence that nobody has labelled.
type Item struct {
	Words []string
	// Text and Offsets, if known, are the raw text and where each word lies in it.
	Text    string
	Offsets []dataset.Offset
}

func (item Item) sentence() dataset.Sentence {
	return dataset.Sentence{Words: item.Words, Text: item.Text, Offsets: item.Offsets}
}

func itemOf(s dataset.Sentence) Item { return Item{s.Words, s.Text, s.Offsets} }

// A Pool is the sentences to choose from. An error ends it.
type Pool = iter.Seq2[Item, error]

// PoolOf returns the sentences without any labels that they have.
func PoolOf(sentences []dataset.Sentence) Pool {
	return func(yield func(Item, error) bool) {
		for _, s := range sentences {
			if !yield(itemOf(s), nil) {
				return
			}
		}
	}
}

// StreamPool is PoolOf for a stream, such as dataset.StreamPaths gives.
func StreamPool(sentences iter.Seq2[dataset.Sentence, error]) Pool {
	return func(yield func(Item, error) bool) {
		for s, err := range sentences {
			if !yield(itemOf(s), err) {
				return
			}
		}
	}
}

// A Budget bounds a batch. A limit of 0 is none.
type Budget struct{ Sentences, Words int }

func (b Budget) allows(sentences, words int) bool {
	return (b.Sentences == 0 || sentences <= b.Sentences) && (b.Words == 0 || words <= b.Words)
}

// A Query asks for the labels of a stretch of a sentence.
type Query struct {
	Item
	Proposal
	Index int      // in the pool
	Guess []string // the model's tags for the whole sentence; nil without a model
}

// Task returns the query as dataset.WriteTasks takes it.
func (q Query) Task() dataset.Task {
	task := dataset.Task{Sentence: q.sentence(), Start: q.Start, End: q.End}
	task.Tags = q.Guess
	return task
}

func wordsOf(queries []Query) [][]string {
	words := make([][]string, len(queries))
	for i, q := range queries {
		words[i] = q.Words
	}
	return words
}
