package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"persner/internal/textfile"
)

// A comment or a code fence above JSON is reported as a fault in that JSON.
const beforeJSON = `^(\s*(//|\x60{3})[^\t\n]*\n)*\s*`

var (
	// A column file may start with the word "[" or "{", so look further.
	jsonStart      = regexp.MustCompile(beforeJSON + `(\[\s*)?\{\s*"(\\.|[^"\\\t\n])*"\s*:|^\s*\[\s*\]\s*$`)
	taggedRowStart = regexp.MustCompile(`^[^\t\n]+\t(O|_|[BIESLU]-[^"\n]+)\r?\n`)
	// An array, or an object that is spread over lines.
	jsonDocumentStart = regexp.MustCompile(beforeJSON + `(\[|\{\s*\n|\{.*[\[{,]\s*\n[ \t]+")`)
)

func startsWith(t *text, start *regexp.Regexp) bool {
	head, err := t.in.Peek(t.in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		t.err = err
	}
	return start.Match(head)
}

func isJSON(t *text) bool { return startsWith(t, jsonStart) && !startsWith(t, taggedRowStart) }

// parseJSON reads JSONL line by line, so that a broken line spoils only itself.
func (r *reader) parseJSON(t *text) error {
	if startsWith(t, jsonDocumentStart) {
		return r.parseJSONDocument(t)
	}
	var buffer []byte
	for line, ok := t.next(); ok; line, ok = t.next() {
		if isBlank(line) {
			continue
		}
		line = trimBlanks(line)
		var err error
		if buffer = append(buffer[:0], line...); json.Valid(buffer) {
			err = r.emitRecord(line, t.place())
		} else {
			r.drop()
			err = r.fault(t.place(), errInvalidJSON(json.Unmarshal(buffer, new(json.RawMessage))))
		}
		if err != nil {
			return err
		}
	}
	return t.err
}

func errInvalidJSON(cause error) error {
	return fmt.Errorf("invalid JSON (%w); correct it, or export the file again", cause)
}

// parseJSONDocument reads arrays of records, and indented records, one record at
// a time: an export is often a single line of any length.
func (r *reader) parseJSONDocument(t *text) error {
	if t.err != nil {
		return t.err
	}
	lines := &lineCounter{in: t.in, line: 1}
	decoder := json.NewDecoder(lines)
	place := ParseError{File: t.name}
	for inArray := false; ; {
		var record json.RawMessage
		more := decoder.More()
		next := lines.moveTo(decoder.InputOffset())
		place.Line = lines.line
		var err error
		if !more || next == '[' && !inArray {
			if _, err = decoder.Token(); errors.Is(err, io.EOF) && !inArray {
				return nil
			}
			inArray = !inArray
		} else if err = decoder.Decode(&record); err == nil {
			lines.moveTo(decoder.InputOffset() - int64(len(record)))
			place.Line = lines.line
			place.Record++
		}
		if err != nil {
			place.Record, place.Err = place.Record+1, explainJSONError(err)
			return &place
		}
		if record != nil {
			if err := r.emitRecord(string(record), place); err != nil {
				return err
			}
		}
	}
}

func explainJSONError(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax || errors.Is(err, io.ErrUnexpectedEOF) {
		return errInvalidJSON(err)
	}
	return err
}

// A lineCounter keeps the bytes that a decoder has read ahead, to tell the line
// of an offset and to bound a record.
type lineCounter struct {
	in     io.Reader
	ahead  []byte // from offset on
	offset int64
	line   int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if len(c.ahead) > MaxLineBytes {
		return 0, errLongLine
	}
	// The decoder scans white space again after each read, so fill its buffer.
	// An error that cuts this read short comes again on the next.
	n, err := io.ReadFull(c.in, p)
	if n == 0 {
		return 0, err
	}
	c.ahead = append(c.ahead, p[:n]...)
	return n, nil
}

// moveTo goes forward to offset, and returns the byte there, or 0.
func (c *lineCounter) moveTo(offset int64) byte {
	passed := c.ahead[:offset-c.offset]
	c.line += bytes.Count(passed, []byte("\n"))
	c.ahead, c.offset = c.ahead[len(passed):], offset
	if len(c.ahead) == 0 {
		return 0
	}
	return c.ahead[0]
}

// A record is the fields of a JSON object that are not null.
type record map[string]gjson.Result

func recordOf(object gjson.Result) record {
	fields := record{}
	if object.IsObject() {
		for key, value := range object.ForEach {
			if value.Type != gjson.Null {
				fields[strings.ToLower(key.Str)] = value
			}
		}
	}
	return fields
}

// list returns the first of the named fields that is an array.
func (r record) list(names ...string) (gjson.Result, bool) {
	for _, name := range names {
		if r[name].IsArray() {
			return r[name], true
		}
	}
	return gjson.Result{}, false
}

// emitRecord passes on the sentences of one valid JSON value.
func (r *reader) emitRecord(value string, place ParseError) error {
	sentences, err := r.readRecord(value)
	if err != nil {
		r.drop()
		return r.fault(place, err)
	}
	return r.emitAll(sentences)
}

func (r *reader) readRecord(value string) ([]Sentence, error) {
	if !textfile.IsText(value) {
		return nil, textfile.ErrNotText
	}
	fields := recordOf(gjson.Parse(value))
	_, hasWords := fields.list(wordFields...)
	_, hasTags := fields.list(tagFields...)
	switch {
	case fields["data"].IsObject():
		return r.readLabelStudio(fields)
	case hasWords && (hasTags || !hasSpans(fields)):
		return r.readTokens(fields)
	case fields["text"].Type == gjson.String, fields["data"].Type == gjson.String:
		return r.readDoccano(fields)
	}
	return nil, errors.New(`the record has no sentence; give it "tokens" and "ner_tags", or "text" and "label", or export it from Label Studio as JSON`)
}
