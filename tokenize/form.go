package tokenize

import "fmt"

// Form names the spelling in which a model sees words. Model files store the
// name, so what a form does never changes: a new rule gets a new name.
type Form string

const (
	// Persian spells a word as Persian Wikipedia does, which is the Persian
	// that pretrained models know best: Persian yeh, kaf, heh and digits;
	// composed letters; no presentation forms, vowel signs, tatweel or direction
	// marks; and one ZWNJ for each run of spaces or ZWNJs between letters or
	// digits. A word with letters of another script gets ASCII digits.
	Persian Form = "persian-1"

	// Verbatim leaves words as they are, for models trained outside persner.
	Verbatim Form = "verbatim"
)

// Validate returns an error if this version of the package does not know f.
func (f Form) Validate() error {
	if f != Persian && f != Verbatim {
		return fmt.Errorf("tokenize: unknown normal form %q: this version has %q and %q", string(f), Persian, Verbatim)
	}
	return nil
}

// Apply returns word in the form f. It never empties a word, changes nothing
// when applied again, and does not allocate for a word already in the form.
// A form that fails [Form.Validate] acts as [Verbatim].
func (f Form) Apply(word string) string {
	if f != Persian || isPlainPersian(word) {
		return word
	}
	return toPersian(word)
}
