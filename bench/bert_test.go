package bench

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/dataset"
	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/torch"
)

var studentFile = flag.String("student", "", "a distilled int8 model, to time beside mBERT")

func libtorch(b *testing.B) encoder.TrainingBackend {
	backend, err := torch.New(torch.Options{})
	if err != nil {
		b.Skip(err)
	}
	return backend
}

// secondEpoch returns a callback that times the steps of a run's second epoch, when every shape is known.
func secondEpoch(seconds *float64) func(persner.Progress) {
	var start time.Time
	return func(p persner.Progress) {
		if p.Stage == "training" && p.Done == p.Total/2 {
			start = time.Now()
		} else if p.Stage == "training" && p.Done == p.Total {
			*seconds = time.Since(start).Seconds()
		}
	}
}

// BenchmarkFineTune times whole steps of mBERT in batches of 8. Ours include the CRF.
func BenchmarkFineTune(b *testing.B) {
	sentences := corpus(b, "arman/train_fold1.txt")[:256]
	architecture := bert.New(libtorch(b))
	architecture.Epochs, architecture.BatchSize = 2, 8
	var seconds float64
	progress := secondEpoch(&seconds)
	_, err := persner.Train(b.Context(), architecture, sentences, persner.TrainOptions{Progress: progress})
	require.NoError(b, err)
	compare(b, "sentences/s", float64(len(sentences))/seconds, peer(b, "finetune_peer.py", saved(b, sentences)))
}

// untrained returns mBERT after one step, since its weights do not change its speed.
func untrained(b *testing.B, sentences []dataset.Sentence) *persner.Recognizer {
	architecture := bert.New(libtorch(b))
	architecture.Epochs = 1
	tags, err := dataset.TagSetOf(sentences)
	require.NoError(b, err)
	model, err := persner.Train(b.Context(), architecture, sentences[:1], persner.TrainOptions{Tags: tags})
	require.NoError(b, err)
	return model
}

// BenchmarkInference times words to tags. A peer gets each of its usual ways of batching, and its best counts.
func BenchmarkInference(b *testing.B) {
	sentences := corpus(b, "arman/test_fold2.txt")[:400]
	exact := untrained(b, sentences)
	quantized, err := exact.Quantize()
	require.NoError(b, err)
	models := map[string]*persner.Recognizer{"fp32": exact, "int8": quantized}
	if *studentFile != "" {
		models["student"], err = persner.Load(*studentFile)
		require.NoError(b, err)
	}
	theirs := peer(b, "inference_peer.py", saved(b, sentences), b.TempDir())
	for _, name := range slices.Sorted(maps.Keys(models)) {
		for job, batch := range map[string]int{"corpus": len(sentences), "sentence": 1} {
			b.Run(name+"/"+job, func(b *testing.B) {
				some := sentences
				if batch == 1 {
					some = sentences[:100]
				}
				peers := map[string]float64{}
				for key, rate := range theirs {
					if peer, found := strings.CutPrefix(key, job+"/"); found && strings.HasSuffix(peer, "fp32") == (name == "fp32") {
						peers[peer] = rate
					}
				}
				compare(b, "words/s", wordsIn(some)/fastest(2, func() { tagInBatches(b, models[name], some, batch) }), peers)
			})
		}
	}
}

func tagInBatches(b *testing.B, model *persner.Recognizer, sentences []dataset.Sentence, batch int) {
	for part := range slices.Chunk(wordsOf(sentences), batch) {
		_, err := model.Tag(b.Context(), part)
		require.NoError(b, err)
	}
}
