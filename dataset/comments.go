package dataset

import "strings"

const (
	documentStart = "-DOCSTART-"
	// conllevalBoundary ends a sentence in a file of predictions.
	conllevalBoundary = "-X-"
	// unmarkedComment carries Sentence.Unmarked in a column file.
	unmarkedComment = "# unmarked_types = "
)

func isDocumentStart(cell string) bool {
	rest, ok := strings.CutPrefix(cell, documentStart)
	return ok && (rest == "" || rest[0] == ' ')
}

// isComment takes a line that starts with "#". The row of a hashtag or of the
// word "#" must not vanish because its tag is missing or wrong.
func (l *layout) isComment(line string, cells []string, betweenSentences bool, tags *tagReader) bool {
	if l.running {
		return false
	}
	if strings.HasPrefix(line, unmarkedComment) {
		return true
	}
	if tag := cellAt(cells, l.tag); tag != "" && (len(cells) == l.width || l.table) {
		_, _, hasPrefix := SplitTag(tag + "x")
		isTag := hasPrefix || tags.resembles(tag) || len(tags.numbered) > 0 && isNumber(tag)
		if isField := l.separator == ' ' && strings.Contains(line, " = "); !isField && (isTag || !betweenSentences) {
			return false
		}
	}
	if fields := strings.Fields(line); (len(fields) == 2 || !betweenSentences) && tags.resembles(fields[len(fields)-1]) {
		return false
	}
	line = trimBlanks(line)
	if rest := strings.TrimLeft(line, "#"); strings.HasPrefix(rest, " ") || rest == "" && len(line) > 1 && l.tag >= 0 {
		return true
	}
	// Such as "#id=7" or "#begin document".
	return betweenSentences && isASCII(line) && strings.ContainsAny(line, " =") && !strings.Contains(line, "\t")
}

// unmarkedIn returns the types that a comment names as unmarked.
func unmarkedIn(comment string) (types []string, err error) {
	list, ok := strings.CutPrefix(comment, unmarkedComment)
	if !ok {
		return nil, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		name = trimInvisible(name)
		if err := checkType(name); err != nil {
			return nil, err
		}
		types = append(types, name)
	}
	return types, nil
}
