package dataset

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

const notesField = "persner"

// taskNotes ride along with a task, through the tool and into its export. They
// hold what spans over a text cannot say.
type taskNotes struct {
	Words [][2]int `json:"word_offsets"` // in code points, in every tool
	// Asked lists the stretches to label, in words.
	Asked    [][2]int `json:"asked"`
	Unmarked []string `json:"unmarked_types,omitempty"`
	// Checksum shows whether the offsets are still those of the text.
	Checksum uint32 `json:"text_crc32"`
}

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// An outgoing task is a sentence made ready for either tool.
type outgoing struct {
	text string
	// ask tells the person which words to label.
	ask   string
	notes taskNotes
	// offsets and types describe the entities; offsets are in bytes.
	offsets []Offset
	types   []string
}

// newOutgoing takes a valid sentence in IOB2.
func newOutgoing(s Sentence) outgoing {
	if s.Text == "" {
		s.Text, s.Offsets = strings.Join(s.Words, " "), make([]Offset, len(s.Words))
		at := 0
		for i, word := range s.Words {
			s.Offsets[i] = Offset{at, at + len(word)}
			at += len(word) + 1
		}
	}
	cover := func(start, end int) Offset { return Offset{s.Offsets[start].Start, s.Offsets[end-1].End} }
	task := outgoing{text: s.Text, notes: taskNotes{codePoints.fromBytes(s.Text, s.Offsets), askedStretches(s), s.Unmarked, checksum(s.Text)}}
	for _, span := range Spans(s.Tags) {
		task.offsets, task.types = append(task.offsets, cover(span.Start, span.End)), append(task.types, span.Type)
	}
	task.ask = "همهٔ جمله را برچسب بزنید."
	if slices.Contains(s.Tags, Unlabelled) && hasLabel(s.Tags) {
		task.ask = "فقط این بخش را برچسب بزنید:"
		for _, stretch := range task.notes.Asked {
			at := cover(stretch[0], stretch[1])
			task.ask += " «" + s.Text[at.Start:at.End] + "»"
		}
	}
	return task
}

// askedStretches returns the runs of labelled words. A sentence without any is
// there to be labelled whole.
func askedStretches(s Sentence) [][2]int {
	if !hasLabel(s.Tags) {
		return [][2]int{{0, len(s.Words)}}
	}
	var stretches [][2]int
	for i, tag := range s.Tags {
		switch {
		case tag == Unlabelled:
		case i > 0 && s.Tags[i-1] != Unlabelled:
			stretches[len(stretches)-1][1]++
		default:
			stretches = append(stretches, [2]int{i, i + 1})
		}
	}
	return stretches
}

func (d *document) readNotes(notes record) (err error) {
	if sum := notes["text_crc32"]; sum.Exists() && sum.Uint() != uint64(checksum(d.text)) {
		return errors.New("the text is not the one that was sent out")
	}
	if d.words, err = readOffsets(notes["word_offsets"], d.text); err != nil {
		return err
	}
	if len(d.words) == 0 {
		return errors.New("the task lists no words")
	}
	for _, at := range d.words {
		if err := checkWord(d.text[at.Start:at.End]); err != nil {
			return err
		}
	}
	if !notes["asked"].IsArray() {
		return errors.New("the task does not say which words were asked for")
	}
	d.blank = slices.Repeat([]string{Unlabelled}, len(d.words))
	done := 0
	for _, stretch := range notes["asked"].ForEach {
		start, end, ok := readRange(stretch.Get("0"), stretch.Get("1"), len(d.words))
		if !ok || start < done {
			return fmt.Errorf("the stretch %s does not fit %s", quote(stretch.Raw), plural(len(d.words), "word"))
		}
		for done = start; done < end; done++ {
			d.blank[done] = Outside
		}
	}
	d.unmarked, err = readTypes(notes["unmarked_types"])
	return err
}
