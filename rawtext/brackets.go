package rawtext

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Persian Wikipedia writes some characters as templates: a line break, a ZWNJ, a dot and a dash.
var characterTemplates = map[string]string{"سخ": " ", "-": " ", "فم": "\u200c", "•": " • ", "·": " · ", "ndash": "–"}

// stripTemplates drops what is in double or triple braces. Braces that never close lose only themselves.
func stripTemplates(text string) string {
	type opening struct{ at, braces int }
	var open []opening
	kept := make([]byte, 0, len(text))
	for {
		at := strings.IndexAny(text, "{}")
		if at < 0 {
			return string(append(kept, text...))
		}
		brace := text[at : at+1]
		rest := strings.TrimLeft(text[at:], brace)
		run := len(text) - at - len(rest)
		kept, text = append(kept, text[:at]...), rest
		if brace == "{" && run > 1 {
			open = append(open, opening{len(kept), run})
			continue
		}
		for run > 1 && len(open) > 0 {
			top := &open[len(open)-1]
			kept = append(kept[:top.at], characterTemplates[string(kept[top.at:])]...)
			matched := min(run, top.braces, 3)
			if run, top.braces = run-matched, top.braces-matched; top.braces < 2 {
				open = open[:len(open)-1]
			}
		}
		if run == 1 {
			kept = append(kept, brace...)
		}
	}
}

// A link's label moves once for each link around it, so the depth is bounded.
const deepestLink = 8

// stripLinks replaces each [[link]] by what a reader sees of it.
func (w wiki) stripLinks(text string) string {
	var open []int
	kept := make([]byte, 0, len(text))
	external := false // a single bracket is open, as in a caption that ends "[http://… label]]]"
	for {
		at := strings.IndexAny(text, "[]")
		if at < 0 {
			return string(append(kept, text...))
		}
		kept, text = append(kept, text[:at]...), text[at:]
		switch {
		case strings.HasPrefix(text, "[["):
			if len(open) == deepestLink {
				open = slices.Delete(open, 0, 1)
			}
			open, text, external = append(open, len(kept)), text[2:], false
		case strings.HasPrefix(text, "]]") && len(open) > 0 && (!external || !strings.HasPrefix(text, "]]]")):
			start := open[len(open)-1]
			kept, open, text = append(kept[:start], w.label(kept[start:])...), open[:len(open)-1], text[2:]
		default:
			kept, external, text = append(kept, text[0]), text[0] == '[', text[1:]
		}
	}
}

// otherLanguage starts a link to the same article in another Wikipedia.
var otherLanguage = regexp.MustCompile(`^([a-z]{2,3}(-[a-z]+)*|simple)$`)

func (w wiki) label(link []byte) []byte {
	target, label, piped := bytes.Cut(link, []byte("|"))
	namespace, _, qualified := bytes.Cut(target, []byte(":"))
	switch {
	case qualified && (w.unseen[foldName(string(namespace))] || !piped && otherLanguage.Match(namespace)):
		return nil
	case len(label) > 0:
		return label
	}
	return bytes.TrimPrefix(target, []byte(":"))
}

var externalLink = regexp.MustCompile(`\[(?i:https?:|ftp:)?//[^\s\[\]]*[ \t]*([^\[\]\n]*)\]`)

func stripExternalLinks(text string) string { return externalLink.ReplaceAllString(text, "$1") }
