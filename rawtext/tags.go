package rawtext

import "strings"

var (
	// The content of these tags is not running text.
	unseenTags = setOf(`ref references gallery imagemap math chem ce score timeline graph hiero table mapframe maplink
		syntaxhighlight source pre inputbox categorytree templatedata indicator includeonly style script`)
	// These part words, and the inline ones do not. Any other name in angle brackets is text.
	blockTags  = setOf("br hr p div center blockquote poem ul ol li dl dt dd tr td th caption h1 h2 h3 h4 h5 h6")
	inlineTags = setOf(`a b i u s em strong small big sub sup span font tt code kbd var samp abbr cite q del ins mark strike bdi bdo
		dfn time data ruby rb rp rt wbr nowiki noinclude onlyinclude section templatestyles`)

	// protect hides markup from the later steps, of which the last undoes it.
	protect = strings.NewReplacer("{", "&#123;", "}", "&#125;", "[", "&#91;", "]", "&#93;", "|", "&#124;", "'", "&#39;",
		"_", "&#95;", "*", "&#42;", "#", "&#35;", "=", "&#61;", "(", "&#40;")
)

// stripTags drops comments and tags.
func stripTags(text string) string {
	var kept strings.Builder
	unclosed := map[string]bool{} // spares searching the rest again
	for {
		at := strings.IndexByte(text, '<')
		if at < 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:at])
		if text = text[at:]; strings.HasPrefix(text, "<!--") {
			_, text, _ = strings.Cut(text[len("<!--"):], "-->")
			continue
		}
		t := readTag(text)
		if !unseenTags[t.name] && !blockTags[t.name] && !inlineTags[t.name] {
			kept.WriteByte('<')
			text = text[1:]
			continue
		}
		if text = text[t.size:]; blockTags[t.name] {
			kept.WriteByte(' ')
		}
		if t.closes || t.empty || unclosed[t.name] || !unseenTags[t.name] && t.name != "nowiki" {
			continue
		}
		content, rest, closed := cutAtClose(text, t.name)
		if text, unclosed[t.name] = rest, !closed; t.name == "nowiki" {
			kept.WriteString(protect.Replace(content))
		}
	}
}

type tag struct {
	name          string
	size          int
	closes, empty bool // </name>, <name/>
}

// readTag reads the tag at the start of text. Its name is empty if there is none.
func readTag(text string) tag {
	end := 1 + strings.IndexAny(text[1:], "<>")
	if text[end] != '>' {
		return tag{}
	}
	name, closes := strings.CutPrefix(text[1:end], "/")
	if space := strings.IndexAny(name, " \t\r\n/"); space >= 0 {
		name = name[:space]
	}
	return tag{strings.ToLower(name), end + 1, closes, text[end-1] == '/'}
}

// cutAtClose cuts text around the tag that closes name. Without one, all of it is the rest.
func cutAtClose(text, name string) (content, rest string, found bool) {
	for at := 0; ; at++ {
		next := strings.Index(text[at:], "</")
		if next < 0 {
			return "", text, false
		}
		at += next
		if t := readTag(text[at:]); t.name == name {
			return text[:at], text[at+t.size:], true
		}
	}
}
