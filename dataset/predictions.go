package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Predictions holds a gold and a predicted tag for each word of each sentence.
type Predictions struct{ Gold, Predicted [][]string }

// ReadPredictions reads conlleval's input: a column file whose last two columns
// are the gold and the predicted tag. The tags keep their scheme and their order,
// legal or not. Of the options, those about tags, the encoding and broken lines apply.
func ReadPredictions(r io.Reader, name string, opts ReadOptions) (*Predictions, error) {
	var all Predictions
	reader, err := newReader(opts, func(r *reader, t *text) error {
		return (&predictionParser{reader: r, text: t, all: &all}).parseFile()
	})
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
	}
	out := bufio.NewWriter(w)
	for i, s := range gold {
		writeRows(out, s.Words, s.tagsOrUnlabelled(), predicted[i])
	}
	return out.Flush()
}

type predictionParser struct {
	*reader
	text            *text
	all             *Predictions
	gold, predicted []string
	faulty          bool
}

func (p *predictionParser) parseFile() error {
	sample := samplesOf(p.text.peek(sampleRows, isSample))
	separator, _ := p.findSeparator(sample)
	l := layout{splitter: splitter{separator: separator}}
	l.rows(sample)
	l.tag = l.width - 1
	for line, ok := p.text.next(); ok; line, ok = p.text.next() {
		cells, err := l.split(line)
		between := len(p.gold) == 0 && !p.faulty
		switch first := cellAt(cells, 0); {
		case err == nil && (l.isEmptyRow(cells) || isDocumentStart(first) || first == "-X-"): // conlleval's boundary
			p.endSentence()
			continue
		case l.isComment(line, cells, between, &p.tags),
			between && len(cells) > 1 && isPredictionHeader(cells[len(cells)-1]):
			continue
		case err == nil:
			err = p.addRow(cells, l.width)
		}
		if err != nil {
			p.faulty = true
			if err := p.fault(p.text.place(), err); err != nil {
				return err
			}
		}
	}
	p.endSentence()
	return p.text.err
}

func isPredictionHeader(lastCell string) bool {
	return slices.ContainsFunc([]string{"predicted", "prediction", "pred"}, func(name string) bool {
		return strings.EqualFold(name, lastCell)
	})
}

func (p *predictionParser) addRow(cells []string, width int) error {
	// A row may be wider than the others, as a word may hold the separator. In a
	// narrower one, a chunk tag could pass for the gold tag.
	if len(cells) < width {
		return fmt.Errorf("the line has %s where others have %d; end each line with the gold and the predicted tag", plural(len(cells), "column"), width)
	}
	gold, err := p.tags.read(cells[len(cells)-2])
	if err != nil {
		return fmt.Errorf("in the gold column, the last but one: %w", err)
	}
	predicted, err := p.tags.read(cells[len(cells)-1])
	if err != nil {
		return fmt.Errorf("in the predicted column, the last: %w", err)
	}
	if predicted == Unlabelled && gold != Unlabelled {
		return errors.New("the word has no prediction; put O or an entity's tag in the last column")
	}
	p.gold, p.predicted = append(p.gold, gold), append(p.predicted, predicted)
	return nil
}

func (p *predictionParser) endSentence() {
	if p.faulty {
		p.drop()
	} else if len(p.gold) > 0 && p.admit() {
		p.all.Gold = append(p.all.Gold, p.arena.clone(p.gold))
		p.all.Predicted = append(p.all.Predicted, p.arena.clone(p.predicted))
	}
	p.gold, p.predicted, p.faulty = p.gold[:0], p.predicted[:0], false
}
