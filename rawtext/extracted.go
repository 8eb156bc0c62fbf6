package rawtext

// WikiExtractor's two outputs. It escapes the text for HTML and leaves some
// markup in it. Titles are left out, as they are for a dump.

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"persner/internal/textfile"
)

var documentStart = regexp.MustCompile(`^<doc\s(?:.*?\btitle="(.*)")?.*>$`)

func (r *reader) readExtracted(in io.Reader) error {
	var title string
	return eachLine(in, func(line string) error {
		line = strings.TrimFunc(line, isBlank)
		if start := documentStart.FindStringSubmatch(line); start != nil {
			title = html.UnescapeString(start[1])
			return nil
		}
		if line == "" || line == "</doc>" {
			return nil
		}
		line = html.UnescapeString(line)
		isTitle := line == title
		if title = ""; isTitle {
			return nil
		}
		return r.emit(StripMarkup(line))
	})
}

// readRecords also reads any other JSON Lines whose records have a "text", which it leaves as it is.
func (r *reader) readRecords(in io.Reader) error {
	return eachLine(in, func(line string) error {
		if line = strings.TrimFunc(line, isBlank); line == "" {
			return nil
		}
		var record struct {
			Text       *string
			Title, URL any
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return fmt.Errorf("want a whole JSON record on each line: %w", err)
		}
		if record.Text == nil {
			return errors.New(`the record has no "text"`)
		}
		text := strings.ReplaceAll(*record.Text, "\r", "\n")
		if !textfile.IsText(text) {
			return fmt.Errorf("%w: the record holds a NUL", ErrEncoding)
		}
		if url, _ := record.URL.(string); strings.Contains(url, "?curid=") {
			title, _ := record.Title.(string)
			text = StripMarkup(strings.TrimPrefix(strings.TrimSpace(html.UnescapeString(text)), title+"\n\n"))
		}
		return r.emit(text)
	})
}
