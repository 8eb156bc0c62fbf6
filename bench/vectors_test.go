package bench

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/encoder/vectors"
	"persner/internal/corpora"
	"persner/rawtext"
	"persner/tokenize"
)

var (
	vectorsDir    = flag.String("vectors.dir", "", "keep the trained vectors, ours and gensim's, in this folder")
	vectorsEpochs = flag.Int("vectors.epochs", 0, "train for this many epochs, and not the default number")
)

// normalText writes the raw text as both sides read it: normal forms between spaces, a sentence on each line.
func normalText(b *testing.B) (path string, words int) {
	files, err := filepath.Glob(filepath.Join(corpora.Path(b, "raw"), "*.txt"))
	require.NoError(b, err)
	var text strings.Builder
	for sentence, err := range rawtext.Sentences(rawtext.Options{}, files...) {
		require.NoError(b, err)
		for i, word := range sentence {
			sentence[i] = tokenize.Persian.Apply(word)
		}
		text.WriteString(strings.Join(sentence, " ") + "\n")
		words += len(sentence)
	}
	path = filepath.Join(b.TempDir(), "words.txt")
	require.NoError(b, os.WriteFile(path, []byte(text.String()), 0o600))
	return path, words
}

// BenchmarkVectors times all of training, from the file of words to the vectors. gensim has no GloVe or HPCA.
func BenchmarkVectors(b *testing.B) {
	text, words := normalText(b)
	sentences := func(yield func([]string, error) bool) {
		for line, err := range rawtext.Paragraphs(rawtext.Options{}, text) {
			if !yield(strings.Split(line, " "), err) {
				return
			}
		}
	}
	for _, kind := range vectors.Kinds() {
		b.Run(string(kind), func(b *testing.B) {
			options := vectors.Defaults(kind)
			if *vectorsEpochs > 0 {
				options.Epochs = *vectorsEpochs
			}
			var trained *vectors.Vectors
			seconds := fastest(1, func() {
				var err error
				trained, err = vectors.Train(b.Context(), sentences, options)
				require.NoError(b, err)
			})
			settings, err := json.Marshal(options)
			require.NoError(b, err)
			args := []string{"train", text, string(settings)}
			if *vectorsDir != "" {
				require.NoError(b, trained.Save(filepath.Join(*vectorsDir, string(kind)+".bin")))
				args = append(args, filepath.Join(*vectorsDir, "gensim-"+string(kind)+".bin"))
			}
			work, rates := float64(words*options.Epochs), map[string]float64{}
			if options.Negative > 0 {
				theirs := peer(b, "gensim_peer.py", args...)
				require.Equal(b, trained.Len(), int(theirs["words"]))
				rates["gensim"] = work / theirs["seconds"]
			}
			compare(b, "words/s", work/seconds, rates)
			b.ReportMetric(seconds, "s")
		})
	}
}

// BenchmarkReadVectors also checks that gensim finds the same values in each format that we write.
func BenchmarkReadVectors(b *testing.B) {
	raw := rawtext.Sentences(rawtext.Options{}, corpora.Path(b, "raw/open-wikipedia.txt"))
	trained, err := vectors.Train(b.Context(), raw, vectors.Options{Kind: vectors.FastText, MinCount: 1, Epochs: 1})
	require.NoError(b, err)
	for _, format := range []vectors.Format{vectors.Word2VecText, vectors.Word2VecBinary, vectors.FastTextBinary} {
		b.Run(string(format), func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "vectors"))
			require.NoError(b, err)
			require.NoError(b, trained.Write(file, format))
			require.NoError(b, file.Close())
			seconds := fastest(2, func() {
				_, err := vectors.Load(b.Context(), file.Name(), vectors.ReadOptions{})
				require.NoError(b, err)
			})
			probes := []string{"تهران", trained.Words()[trained.Len()-1]}
			if format == vectors.FastTextBinary {
				probes = append(probes, "تهران‌نشینانشان")
			}
			theirs := peer(b, "gensim_peer.py", append([]string{"read", file.Name(), string(format)}, probes...)...)
			require.Equal(b, trained.Len(), int(theirs["words"]))
			vector := make([]float32, trained.Dim())
			for _, word := range probes {
				require.True(b, trained.Lookup(vector, word))
				require.InDelta(b, vector[len(vector)-1], theirs[word], 1e-5, word)
			}
			words := float64(trained.Len())
			compare(b, "words/s", words/seconds, map[string]float64{"gensim": words / theirs["seconds"]})
		})
	}
}
