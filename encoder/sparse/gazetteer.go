package sparse

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"

	"persner/internal/textfile"
)

// ReadGazetteer reads a list of names, one a line, in UTF-8 or UTF-16.
func ReadGazetteer(r io.Reader) ([]string, error) {
	const longestName = 1 << 16
	var names []string
	lines := textfile.NewLines(textfile.Decode(r, encoding.Nop), longestName)
	for name, more := lines.Next(); more; name, more = lines.Next() {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	if err := lines.Err(); errors.Is(err, textfile.ErrEncoding) {
		return nil, fmt.Errorf("line %d is not UTF-8 text; save the list as UTF-8", lines.Number())
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %w", lines.Number(), err)
	}
	if len(names) == 0 {
		return nil, errors.New("the list has no names")
	}
	return names, nil
}
