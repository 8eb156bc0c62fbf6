package dataset

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// Predictions holds a gold and a predicted tag for each word of each sentence.
type Predictions struct{ Gold, Predicted [][]string }

// ReadPredictions reads conlleval's input: a column file whose last two columns
// are the gold and the predicted tag, unless a header names others. The tags keep
// their scheme and their order, legal or not. Of the options, those about tags,
// the encoding and broken lines apply.
func ReadPredictions(r io.Reader, name string, opts ReadOptions) (*Predictions, error) {
	var all Predictions
	reader, err := newReader(opts, func(r *reader, t *text) error { return r.parsePredictions(t, &all) })
	if err != nil {
		return nil, err
	}
	if err := reader.readAll([]string{name}, readerOf(r)); err != nil {
		return nil, err
	}
	return &all, nil
}

// WritePredictions writes "word TAB gold TAB predicted", with a blank line after
// each sentence. If a sentence does not fit its prediction, it writes nothing.
func WritePredictions(w io.Writer, gold []Sentence, predicted [][]string) error {
	if len(gold) != len(predicted) {
		return fmt.Errorf("there are %s but %s", plural(len(gold), "sentence"), plural(len(predicted), "prediction"))
	}
	for i, s := range gold {
		guess := Sentence{Words: s.Words, Tags: append([]string{}, predicted[i]...)}
		if err := errors.Join(s.validateColumns(), guess.validateTags()); err != nil {
			return inSentence(i, err)
		}
		if slices.Contains(s.Words, conllevalBoundary) {
			return inSentence(i, fmt.Errorf("the word %s ends a sentence in a file of predictions; rename it", conllevalBoundary))
		}
	}
	return writeEach(w, gold, func(text []byte, i int, s Sentence) []byte {
		return appendRows(text, s.Words, s.tagsOrUnlabelled(), predicted[i])
	})
}

// A predictionBuilder gathers two columns of tags.
type predictionBuilder struct {
	*reader
	*layout         // its tag is the predicted one
	goldColumn      int
	all             *Predictions
	gold, predicted []string
}

func (r *reader) parsePredictions(t *text, all *Predictions) error {
	l, lines, _ := r.findSplitter(t, func(cells []string, _ byte, _ bool) bool {
		return columnNamed(cells, predictedNames) >= 0 && (columnNamed(cells, goldNames) >= 0 || columnNamed(cells, predictedNames) == len(cells)-1)
	})
	rows := l.rows(samplesOf(lines))
	l.word, l.tag, l.sentence, l.position = -1, l.width-1, columnNamed(l.header, sentenceNames), -1
	l.findBoundaryColumns(rows)
	b := &predictionBuilder{reader: r, layout: l, goldColumn: l.width - 2, all: all}
	if gold := columnNamed(l.header, goldNames); gold >= 0 {
		b.goldColumn, l.tag = gold, columnNamed(l.header, predictedNames)
	}
	return r.parseRows(t, l, b)
}

func (b *predictionBuilder) addRow(_ string, cells []string) error {
	switch extra := len(cells) - b.width; {
	case extra < 0 && !b.table: // a chunk tag could pass for the gold tag
		return fmt.Errorf("the line has %s where others have %d; end each line with the gold and the predicted tag", plural(len(cells), "column"), b.width)
	case extra > 0 && b.table && b.separator != ' ':
		return errWideRow(len(cells), b.width)
	case extra > 0: // the word holds the separator
		cells = cells[extra:]
	}
	gold, err := b.tags.read(cellAt(cells, b.goldColumn))
	if err != nil {
		return fmt.Errorf("in column %d, of gold tags: %w", b.goldColumn+1, err)
	}
	predicted, err := b.tags.read(cellAt(cells, b.tag))
	if err != nil {
		return fmt.Errorf("in column %d, of predicted tags: %w", b.tag+1, err)
	}
	if predicted == Unlabelled && gold != Unlabelled {
		return fmt.Errorf("the word has no prediction; put O or an entity's tag in column %d", b.tag+1)
	}
	b.gold, b.predicted = append(b.gold, gold), append(b.predicted, predicted)
	return nil
}

func (b *predictionBuilder) finish([]string) error {
	if b.admit() {
		b.all.Gold = append(b.all.Gold, b.arena.clone(b.gold))
		b.all.Predicted = append(b.all.Predicted, b.arena.clone(b.predicted))
	}
	return nil
}

func (b *predictionBuilder) reset() { b.gold, b.predicted = b.gold[:0], b.predicted[:0] }
