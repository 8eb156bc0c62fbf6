package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// doccanoTask is a line of doccano's JSONL. doccano keeps fields that it does
// not know as the task's metadata, shows them, and exports them again.
type doccanoTask struct {
	Text string `json:"text"`
	// Label is absent for a sentence without labels, and empty for one without entities.
	Label [][3]any  `json:"label,omitzero"`
	Ask   string    `json:"ask"`
	Notes taskNotes `json:"persner"`
}

func newDoccanoTask(s Sentence) doccanoTask {
	out := newOutgoing(s)
	task := doccanoTask{Text: out.text, Ask: out.ask, Notes: out.notes}
	if hasLabel(s.Tags) {
		task.Label = [][3]any{}
	}
	for i, at := range utf16Units.fromBytes(out.text, out.offsets) {
		task.Label = append(task.Label, [3]any{at[0], at[1], out.types[i]})
	}
	return task
}

// spansOf returns a record's spans, and whether they are its "entities". Those of persner's tag command
// come back from doccano as metadata, beside the list that a person corrected.
func spansOf(fields record) (spans gjson.Result, entities, ok bool) {
	labels, labelled := fields.list("label", "labels")
	isTopic := labels.Get("0").Type == gjson.String
	if spans, ok = fields.list("entities"); ok && (!labelled || isTopic || fields["relations"].Exists()) {
		return spans, true, true
	}
	return labels, false, labelled
}

func hasSpans(fields record) bool {
	_, _, ok := spansOf(fields)
	return ok && fields["text"].Exists()
}

// readDoccano reads a text with spans: doccano's forms, and the like ones of
// persner's tag command and spaCy. Early versions of doccano call the text "data".
func (r *reader) readDoccano(fields record) ([]Sentence, error) {
	if fields["annotation_id"].Exists() {
		return nil, errors.New("this is Label Studio's JSON-MIN, which does not say what was cancelled; export as JSON")
	}
	text, notes := fields["text"], fields[notesField]
	if !text.Exists() {
		text = fields["data"]
	}
	if !notes.Exists() {
		notes = fields["meta"].Get(notesField)
	}
	d, err := newDocument(text.Str, notes)
	if err != nil {
		return nil, err
	}
	spans, entities, ok := spansOf(fields)
	if !ok {
		if !r.opts.Pool && !notes.Exists() {
			return nil, fmt.Errorf(`%w: the record has no list "label"; add it, or read the file as a pool`, ErrNoLabels)
		}
		return d.sentences(nil)
	}
	marks, err := readDoccanoMarks(d.text, spans, entities)
	if err != nil {
		return nil, err
	}
	tags, widened, err := r.tagMarks(d, marks)
	if errors.Is(err, ErrCutWord) && strings.ContainsFunc(d.text, shiftsGraphemes) {
		err = fmt.Errorf("%w (or the offsets count graphemes, as they do in doccano's grapheme mode, which cannot be read)", err)
	}
	if err != nil {
		return nil, err
	}
	if repeated, err := r.isRepeatedTask(fields["id"], d.text, tags); repeated {
		return nil, err
	}
	r.summary.Widened += widened
	return d.sentences(tags)
}

// shiftsGraphemes reports whether offsets after r differ between graphemes and
// UTF-16 units.
func shiftsGraphemes(r rune) bool {
	return r == '\u200c' || utf16Units.width(r) > 1 || unicode.IsMark(r)
}

// readDoccanoMarks counts in UTF-16 units where the shape is doccano's.
func readDoccanoMarks(text string, spans gjson.Result, entities bool) ([]mark, error) {
	keys, unit := [3]string{"0", "1", "2"}, utf16Units
	switch first := spans.Get("0"); {
	case first.Get("start_offset").Exists():
		keys = [3]string{"start_offset", "end_offset", "label"}
	case first.Get("type").Exists():
		keys, unit = [3]string{"start", "end", "type"}, codePoints
	case first.IsObject():
		keys, unit = [3]string{"start", "end", "label"}, codePoints
	case entities:
		unit = codePoints
	}
	ruler := unit.ruler(text)
	var marks []mark
	for _, span := range spans.ForEach {
		label := span.Get(keys[2])
		if label.Type != gjson.String {
			return nil, fmt.Errorf(`%s is not a span; write it as [start, end, "TYPE"]`, quote(span.Raw))
		}
		at, err := ruler.measure(span.Get(keys[0]), span.Get(keys[1]))
		if err != nil {
			return nil, fmt.Errorf("%w; correct the span", err)
		}
		marks = append(marks, mark{at, label.Str})
	}
	return marks, nil
}

type digest [16]byte

func digestOf(parts ...string) digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return digest(sum[:])
}

// isRepeatedTask looks for the task earlier in the export. doccano exports every
// task once for each annotator, without spans from one who never opened it.
func (r *reader) isRepeatedTask(id gjson.Result, text string, tags []string) (bool, error) {
	if !id.Exists() {
		return false, nil
	}
	task, labels := digestOf(id.Raw, text), digestOf(tags...)
	earlier, repeated := r.doccanoTasks[task]
	switch {
	case !repeated:
		r.doccanoTasks[task] = labels
	case earlier == labels:
		r.summary.Repeated++
	default:
		return true, fmt.Errorf("the task %s is in the export twice, with different spans; read one annotator's file, or export only approved tasks", quote(id.Raw))
	}
	return repeated, nil
}
