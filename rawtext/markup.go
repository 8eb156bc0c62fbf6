package rawtext

// Wikitext loses its markup in MediaWiki's own order: comments and tags,
// templates, tables and lines, links, and last entities. Each step is one pass,
// so the time is linear however the brackets nest or fail to close.

import (
	"html"
	"regexp"
	"strings"

	"persner/tokenize"
)

// A wiki is what differs between sites.
type wiki struct {
	unseen map[string]bool // namespaces whose links are not part of the text
}

var persianWiki = wiki{setOf("file image category پرونده تصویر رده")}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

// foldName gives one spelling to the name of a namespace or a template.
func foldName(name string) string {
	return tokenize.Persian.Apply(strings.ToLower(strings.TrimSpace(name)))
}

// StripMarkup returns the running text of a MediaWiki page, a paragraph or list
// item on each line. It drops templates, tables, references, headings, files
// and categories, and keeps the words of links.
func StripMarkup(wikitext string) string { return persianWiki.strip(wikitext) }

// switches are such as __NOTOC__.
var switches = regexp.MustCompile(`__[\p{Lu}\p{Arabic}\x{200c}][\p{Lu}\p{Arabic}\x{200c}_]*__`)

func (w wiki) strip(text string) string {
	text = stripLayout(stripTemplates(stripTags(text)))
	text = stripExternalLinks(w.stripLinks(text))
	text = switches.ReplaceAllLiteralString(emphasis.Replace(text), "")
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if line = tidy(line); line != "" {
			plain.WriteString(line)
			plain.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(plain.String(), "\n")
}

var (
	emphasis = strings.NewReplacer("'''''", "", "'''", "", "''", "")
	// emptied is brackets that held only templates.
	emptied = regexp.MustCompile(`\([ ,;:،؛]*\)`)
	// Unlike in HTML an entity needs its semicolon, so "&copy=2" in a link is none.
	entity = regexp.MustCompile(`&#?\w+;`)
)

func tidy(line string) string {
	if strings.Contains(line, "(") {
		line = emptied.ReplaceAllLiteralString(line, "")
	}
	if strings.Contains(line, "&") {
		line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
	}
	return strings.Join(strings.Fields(line), " ")
}

// stripLayout drops tables, headings and rules, and the marks of lists.
func stripLayout(text string) string {
	var kept strings.Builder
	tables := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(strings.TrimLeft(line, "*#:; \t"))
		switch {
		case strings.HasPrefix(content, "{|"):
			tables++
		case strings.HasPrefix(content, "|}") && tables > 0:
			tables--
		case strings.HasPrefix(line, "=") && strings.HasSuffix(content, "="):
			tables = 0 // a template may have closed the table
		case tables > 0, strings.HasPrefix(content, "----"):
		case strings.HasPrefix(content, "|") && strings.Count(content, "]]") <= strings.Count(content, "[["), strings.HasPrefix(line, "!"):
			// The rows of a table that a template opened, but not the end of a link.
		default:
			kept.WriteString(content)
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}
