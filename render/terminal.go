package render

import (
	"fmt"
	"io"

	"persner"
	"persner/internal/terminal"
)

// Terminal writes the text with each entity in brackets, as [text TYPE], and in
// colour if asked. Control characters in the text are replaced, so none acts on the terminal.
func Terminal(w io.Writer, colour bool) Writer {
	codes := [colours]int{34, 32, 31, 35, 33, 36}
	var text []byte
	return lineWriter(func(line persner.Line) error {
		text = text[:0]
		for part, e := range stretches(line) {
			switch part = terminal.Text(part); {
			case e == nil:
				text = append(text, part...)
			case colour:
				text = fmt.Appendf(text, "\x1b[1;%dm[%s %s]\x1b[0m", codes[colourOf(e.Type)], part, terminal.Text(e.Type))
			default:
				text = fmt.Appendf(text, "[%s %s]", part, terminal.Text(e.Type))
			}
		}
		_, err := w.Write(append(text, '\n'))
		return err
	})
}
