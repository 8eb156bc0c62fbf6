package render

import (
	"encoding/json"
	"io"
	"math"
	"unicode/utf8"

	"persner"
)

type jsonEntity struct {
	Text  string  `json:"text"`
	Type  string  `json:"type"`
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score"`
}

// JSONL writes a record {"text", "entities": [{"text", "type", "start", "end", "score"}]}
// for each line. Offsets count code points, as Python's do, and scores have four decimals.
func JSONL(w io.Writer) Writer {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	record := &struct {
		Text     string       `json:"text"`
		Entities []jsonEntity `json:"entities"`
	}{Entities: []jsonEntity{}}
	return lineWriter(func(line persner.Line) error {
		record.Text, record.Entities = line.Text, record.Entities[:0]
		bytes, points := 0, 0
		for _, e := range line.Entities {
			start := points + utf8.RuneCountInString(line.Text[bytes:e.Start])
			bytes, points = e.End, start+utf8.RuneCountInString(e.Text)
			record.Entities = append(record.Entities, jsonEntity{e.Text, e.Type, start, points, math.Round(e.Score*1e4) / 1e4})
		}
		return out.Encode(record)
	})
}
