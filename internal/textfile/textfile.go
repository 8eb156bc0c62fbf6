// Package textfile turns a file's bytes into text. An encoding is marked by a
// byte-order mark or named by the user, and never guessed.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is the cause of an error about bytes that are not text.
var ErrEncoding = errors.New("not UTF-8 text")

// ErrNotText is ErrEncoding with its remedy.
var ErrNotText = fmt.Errorf("%w; save the file as UTF-8, or name its encoding, such as windows-1256 or utf-16le", ErrEncoding)

// Encoding returns the encoding of that name. The empty name is UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %.60q; use a name such as windows-1256, iso-8859-6 or utf-16le", name)
	}
	if named == unicode.UTF8 {
		return encoding.Nop, nil // its decoder would hide bad bytes
	}
	return named, nil
}

// Decode returns r as UTF-8, which the caller checks with [IsText].
func Decode(r io.Reader, fallback encoding.Encoding) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(fallback.NewDecoder()))
}

// IsText counts NUL as a fault, since UTF-16 without its mark is full of them.
func IsText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }
