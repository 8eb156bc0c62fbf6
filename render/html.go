package render

import (
	_ "embed" // the page's head
	"fmt"
	"html"
	"io"

	"persner"
	"persner/internal/terminal"
)

//go:embed head.html
var pageHead string

// HTML writes a right-to-left page with a paragraph for each line and its entities
// in colour. The page loads nothing and runs nothing, and text is always escaped.
func HTML(w io.Writer) Writer { return &page{w: w, text: []byte(pageHead)} }

type page struct {
	w    io.Writer
	text []byte // not yet written
}

func escape(s string) string { return html.EscapeString(terminal.Text(s)) }

func (p *page) Write(line persner.Line) error {
	if err := check(line); err != nil {
		return err
	}
	p.text = append(p.text, "<p>"...)
	for part, e := range stretches(line) {
		if e == nil {
			p.text = append(p.text, escape(part)...)
		} else {
			p.text = fmt.Appendf(p.text, `<mark class="c%d" data-type="%s" title="%.0f%%">%s</mark>`,
				colourOf(e.Type), escape(e.Type), 100*e.Score, escape(part))
		}
	}
	return p.flush("</p>\n")
}

func (p *page) Close() error { return p.flush("</body>\n</html>\n") }

func (p *page) flush(ending string) error {
	_, err := p.w.Write(append(p.text, ending...))
	p.text = p.text[:0]
	return err
}
