// Package terminal keeps users' text from acting as commands to a terminal.
package terminal

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func inert(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// Text replaces each control character, but for newline and tab.
func Text(s string) string { return strings.Map(inert, s) }

// Writer does what Text does to all that passes through it.
func Writer(w io.Writer) io.Writer { return transform.NewWriter(w, runes.Map(inert)) }
