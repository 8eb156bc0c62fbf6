package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/encoder/ulmfit"
	"persner/tokenize"
)

// BenchmarkULMFiT has the default sizes, and gives PyTorch the same pieces.
func BenchmarkULMFiT(b *testing.B) {
	sentences := corpus(b, "arman/train_fold1.txt")[:1024]
	pretraining := ulmfit.NewPretraining(libtorch(b))
	pretraining.Epochs, pretraining.Holdout = 2, 0
	var (
		seconds float64
		pieces  [][][]int32
	)
	counts, words := map[string]int{}, wordsOf(sentences)
	for _, sentence := range words {
		for _, word := range sentence {
			counts[tokenize.Persian.Apply(word)]++
		}
	}
	subwords, err := tokenize.LearnSubwords(counts, pretraining.Vocabulary)
	require.NoError(b, err)
	for _, sentence := range words {
		cut := make([][]int32, len(sentence))
		for i, word := range sentence {
			if cut[i] = subwords.AppendPieces(nil, tokenize.Persian.Apply(word)); cut[i] == nil {
				cut[i] = []int32{subwords.Unknown()}
			}
		}
		pieces = append(pieces, cut)
	}
	data, err := json.Marshal(map[string]any{"vocabulary": subwords.Len(), "size": pretraining.Size, "sentences": pieces})
	require.NoError(b, err)
	path := filepath.Join(b.TempDir(), "pieces.json")
	require.NoError(b, os.WriteFile(path, data, 0o600))
	theirs := peer(b, "ulmfit_peer.py", path)
	show := func(name, job string) {
		b.Run(name, func(b *testing.B) {
			compare(b, "words/s", wordsIn(sentences)/seconds, map[string]float64{"pytorch": theirs[job]})
		})
	}

	text := func(yield func([]string, error) bool) {
		for _, sentence := range words {
			yield(sentence, nil)
		}
	}
	language, err := ulmfit.Pretrain(b.Context(), pretraining, text, ulmfit.RunOptions{Progress: secondEpoch(&seconds)})
	require.NoError(b, err)
	show("pretrain", "pretrain")

	architecture := ulmfit.New(pretraining.Backend, language)
	architecture.Epochs, architecture.Holdout, architecture.TuneEpochs, architecture.Thaw = 2, 0, 0, 0
	model, err := persner.Train(b.Context(), architecture, sentences, persner.TrainOptions{Progress: secondEpoch(&seconds)})
	require.NoError(b, err)
	show("train", "train")

	seconds = fastest(2, func() { tagInBatches(b, model, sentences, len(sentences)) })
	show("tag/fp32", "tag")
	model, err = model.Quantize()
	require.NoError(b, err)
	seconds = fastest(2, func() { tagInBatches(b, model, sentences, len(sentences)) })
	show("tag/int8", "tag")
}
