package tokenize

// maxListedBytes leaves any word in the scanner's lists room for its marks.
const maxListedBytes = 96

// foldBuffer holds such a word in the Persian form, so that the scanner need
// not allocate. A ligature can grow thirteenfold.
type foldBuffer [13 * maxListedBytes]byte

// fold returns word in the Persian form, or nil if it is too long to be listed.
func (b *foldBuffer) fold(word string) []byte {
	if len(word) > maxListedBytes {
		return nil
	}
	return appendFolded(b[:0], word)
}

// lookUp finds word, however it is spelled, in a list in the Persian form.
func lookUp[T any](list map[string]T, word string) T {
	if isPlainPersian(word) {
		return list[word]
	}
	var buffer foldBuffer
	return list[string(buffer.fold(word))]
}
