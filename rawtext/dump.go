package rawtext

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"

	"persner/internal/textfile"
)

type page struct {
	Namespace int       `xml:"ns"`
	Redirect  *struct{} `xml:"redirect"`
	// Of several revisions the last one stays, which is the newest.
	Text string `xml:"revision>text"`
}

type siteInfo struct {
	Namespaces []struct {
		Key  int    `xml:"key,attr"`
		Name string `xml:",chardata"`
	} `xml:"namespaces>namespace"`
}

const fileNamespace, categoryNamespace = 6, 14

var redirectStart = regexp.MustCompile(`(?i)^\s*#\s*(redirect|تغ[یي]{2}ر[_ \x{200c}]?مس[یي]ر)`)

func (p *page) isArticle() bool {
	return p.Namespace == 0 && p.Redirect == nil && !redirectStart.MatchString(p.Text)
}

// readDump holds one page at a time.
func (r *reader) readDump(in io.Reader) error {
	budget := &io.LimitedReader{R: in, N: MaxRecordBytes}
	decoder := xml.NewDecoder(budget)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	site := wiki{maps.Clone(persianWiki.unseen)}
	for inRoot := false; ; budget.N = MaxRecordBytes {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "mediawiki" && !inRoot {
			inRoot = true
		} else if ok {
			err = r.readElement(decoder, start, site)
		} else if _, ok := token.(xml.EndElement); ok {
			inRoot = false // dumps in parts are often joined
		}
		if budget.N == 0 {
			line, _ := decoder.InputPos()
			return fmt.Errorf("line %d: %w: a page has more than %d MiB; use a dump without history", line, ErrLimit, MaxRecordBytes>>20)
		}
		if err != nil {
			return explainXML(err)
		}
	}
}

func (r *reader) readElement(decoder *xml.Decoder, start xml.StartElement, site wiki) error {
	switch start.Name.Local {
	case "page":
		var p page
		if err := decoder.DecodeElement(&p, &start); err != nil || !p.isArticle() {
			return err
		}
		return r.emit(site.strip(p.Text))
	case "siteinfo":
		var info siteInfo
		err := decoder.DecodeElement(&info, &start)
		for _, namespace := range info.Namespaces {
			if namespace.Key == fileNamespace || namespace.Key == categoryNamespace {
				site.unseen[foldName(namespace.Name)] = true
			}
		}
		return err
	}
	return decoder.Skip()
}

func explainXML(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case ok && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return io.ErrUnexpectedEOF
	case ok && syntax.Msg == "invalid UTF-8":
		return fmt.Errorf("line %d: %w", syntax.Line, textfile.ErrNotText)
	}
	return err
}
