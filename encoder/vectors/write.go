package vectors

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"persner/internal/atomicfile"
)

// A Format is a kind of file that vectors can be written as.
type Format string

// Only FastTextBinary holds subwords.
const (
	Word2VecText   Format = "text" // also fastText's .vec
	Word2VecBinary Format = "binary"
	FastTextBinary Format = "fasttext"
)

// Save writes the vectors in the format that the name asks for: text for .txt
// and .vec, and otherwise fastText's binary if there are subwords and word2vec's
// if not. A further .gz compresses it. An earlier file stays whole until the new one is.
func (v *Vectors) Save(path string) error {
	if err := CheckName(path); err != nil {
		return err
	}
	name, compress := strings.CutSuffix(strings.ToLower(path), ".gz")
	format := Word2VecBinary
	if extension := filepath.Ext(name); extension == ".txt" || extension == ".vec" {
		format = Word2VecText
	} else if v.HasSubwords() {
		format = FastTextBinary
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if !compress {
			return v.Write(w, format)
		}
		compressed := gzip.NewWriter(w)
		return errors.Join(v.Write(compressed, format), compressed.Close())
	})
}

// CheckName refuses a name that promises a compression which Save does not write.
func CheckName(path string) error {
	if slices.Contains([]string{".bz2", ".xz", ".zst", ".zip"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s: of the compressed forms, only .gz is written", path)
	}
	return nil
}

// Write writes the vectors as gensim and the original tools read them.
func (v *Vectors) Write(w io.Writer, format Format) error {
	out := bufio.NewWriterSize(w, 64<<10)
	switch format {
	case Word2VecText, Word2VecBinary:
		v.writeWord2Vec(out, format)
	case FastTextBinary:
		v.writeFastText(out)
	default:
		return fmt.Errorf("unknown format of vectors %.40q; use %s, %s or %s", format, Word2VecText, Word2VecBinary, FastTextBinary)
	}
	return out.Flush()
}

// unspace keeps a word from running into its values. The normal form has a ZWNJ for a space inside a word.
var unspace = strings.NewReplacer(" ", "\u200c", "\t", "\u200c", "\r", "\u200c")

func (v *Vectors) writeWord2Vec(w *bufio.Writer, format Format) {
	fmt.Fprintf(w, "%d %d\n", v.Len(), v.dim)
	row := make([]float32, v.dim)
	var line []byte
	for i, word := range v.words {
		v.Row(row, i)
		line = append(line[:0], unspace.Replace(word)...)
		if format == Word2VecBinary {
			line, _ = binary.Append(append(line, ' '), binary.LittleEndian, row)
		} else {
			for _, value := range row {
				line = strconv.AppendFloat(append(line, ' '), float64(value), 'g', -1, 32)
			}
		}
		line = append(line, '\n')
		_, _ = w.Write(line) // w remembers its error
	}
}
