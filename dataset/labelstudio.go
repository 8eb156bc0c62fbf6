package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// readLabelStudio reads a task of Label Studio's JSON export. Predictions are a
// model's guesses, so they never count as labels.
func (r *reader) readLabelStudio(fields record) ([]Sentence, error) {
	data := recordOf(fields["data"])
	text, err := labelStudioText(data)
	if err != nil {
		return nil, err
	}
	d, err := newDocument(text, data[notesField])
	if err != nil {
		return nil, err
	}
	list, _ := fields.list("annotations", "completions")
	annotations := slices.DeleteFunc(list.Array(), func(a gjson.Result) bool { return a.Get("was_cancelled").Bool() })
	if len(annotations) == 0 {
		sentences, err := d.sentences(nil)
		r.summary.Unannotated++
		r.unannotated += len(sentences)
		return sentences, err
	}
	if len(annotations) > maxAnnotations {
		return nil, errAnnotations
	}
	tags, err := r.settle(d, annotations)
	if err != nil {
		return nil, err
	}
	return d.sentences(tags)
}

// labelStudioText takes the field "text", or else the only string.
func labelStudioText(data record) (string, error) {
	if data["text"].Type == gjson.String {
		return data["text"].Str, nil
	}
	var texts []string
	for field, value := range data {
		if value.Type == gjson.String && field != "ask" {
			texts = append(texts, value.Str)
		}
	}
	if len(texts) != 1 {
		return "", errors.New(`it is unclear which field of the task's data was labelled; name that field "text"`)
	}
	return texts[0], nil
}

// settle returns the tags of the annotations that count: those marked as ground
// truth if there are any, and of those the latest, on request.
func (r *reader) settle(d *document, annotations []gjson.Result) ([]string, error) {
	isTruth := func(a gjson.Result) bool { return a.Get("ground_truth").Bool() }
	hasTruth := slices.ContainsFunc(annotations, isTruth)
	counts := func(a gjson.Result) bool { return !hasTruth || isTruth(a) }
	chosen := -1
	for i, a := range annotations {
		if counts(a) && (chosen < 0 || !lastChange(a).Before(lastChange(annotations[chosen]))) {
			chosen = i
		}
	}
	ruler := codePoints.ruler(d.text)
	tags, widened, err := r.tagAnnotation(d, ruler, annotations[chosen])
	if err != nil {
		return nil, err
	}
	overruled := 0
	for i, a := range annotations {
		if i == chosen {
			continue
		}
		if other, _, err := r.tagAnnotation(d, ruler, a); err == nil && slices.Equal(other, tags) {
			continue
		}
		if counts(a) && !r.opts.PreferLatest {
			return nil, fmt.Errorf("%w about %s; delete all but one, mark one as ground truth, or let the latest win", ErrDisagreement, quote(d.text))
		}
		overruled++
	}
	r.summary.Widened += widened
	r.summary.Overruled += overruled
	r.summary.Repeated += len(annotations) - 1 - overruled
	return tags, nil
}

func lastChange(annotation gjson.Result) time.Time {
	if updated := annotation.Get("updated_at"); updated.Type == gjson.String {
		return updated.Time()
	}
	return annotation.Get("created_at").Time()
}

func (r *reader) tagAnnotation(d *document, ruler ruler, annotation gjson.Result) (tags []string, widened int, err error) {
	results := annotation.Get("result")
	if !results.IsArray() {
		return nil, 0, errors.New(`an annotation has no list "result"; export the project as JSON`)
	}
	var marks []mark
	for _, result := range results.ForEach {
		value := recordOf(result.Get("value"))
		// Choices, comments and relations say nothing about spans.
		if kind := result.Get("type").Str; !strings.HasSuffix(kind, "labels") && !value["labels"].Exists() {
			continue
		}
		at, err := ruler.measure(value["start"], value["end"])
		if err != nil {
			return nil, 0, fmt.Errorf("%w; label the span again, in a project with a Text tag", err)
		}
		if stated := value["text"]; stated.Type == gjson.String && visible(stated.Str) != visible(d.text[at.Start:at.End]) {
			return nil, 0, fmt.Errorf("the span %s has the offsets of %s; label it again", quote(stated.Str), quote(d.text[at.Start:at.End]))
		}
		labels := value["labels"].Array()
		if len(labels) != 1 {
			return nil, 0, fmt.Errorf("the span %s has %s; give it one", quote(d.text[at.Start:at.End]), plural(len(labels), "label"))
		}
		marks = append(marks, mark{at, labels[0].Str})
	}
	return r.tagMarks(d, marks)
}

// visible drops white space, which Label Studio's copy of a span's text does not
// keep: it writes a line break as a backslash and an n.
func visible(text string) string {
	return trimInvisible(strings.Join(strings.Fields(strings.ReplaceAll(text, `\n`, " ")), ""))
}
