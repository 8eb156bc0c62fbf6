package hub

import (
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

const defaultRevision = "main"

// Names, revisions, commits and ETags all become paths in the cache, so each is checked.
var (
	repoPattern = regexp.MustCompile(`^(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?$`)
	isCommit    = regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString
	isETag      = regexp.MustCompile(`^\w[\w.+=-]{0,199}$`).MatchString
)

type name struct{ repo, revision string }

// ValidName reports whether Client.Repo would accept a name.
func ValidName(nameAndRevision string) bool {
	_, err := parseName(nameAndRevision)
	return err == nil
}

func parseName(s string) (name, error) {
	repo, revision, found := strings.Cut(s, "@")
	if !found {
		revision = defaultRevision
	}
	// "--" stands for the slash in the cache.
	if !repoPattern.MatchString(repo) || strings.Contains(repo, "--") || strings.Contains(repo, "..") ||
		strings.HasSuffix(repo, ".git") || !isPortablePath(revision) {
		return name{}, fmt.Errorf("%w: %q is not of the form owner/name or owner/name@revision", fs.ErrInvalid, s)
	}
	return name{repo, revision}, nil
}

func (n name) String() string {
	if n.revision == defaultRevision {
		return n.repo
	}
	return n.repo + "@" + n.revision
}

func (n name) url(endpoint, file string) string {
	// A revision such as refs/pr/1 is one segment; a file keeps its slashes.
	escapedFile := (&url.URL{Path: file}).EscapedPath()
	return strings.TrimRight(endpoint, "/") + "/" + n.repo + "/resolve/" + url.PathEscape(n.revision) + "/" + escapedFile
}

// isPortablePath reports whether a slash-separated path stays inside its folder on every system.
func isPortablePath(path string) bool {
	_, err := filepath.Localize(path)
	return err == nil && path != "." && !strings.ContainsAny(path, `\:`) && !strings.ContainsFunc(path, unicode.IsControl)
}
