package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"persner/encoder"
	"persner/internal/hub"
	"persner/internal/modelfile"
)

const indexSuffix = ".index.json"

// weightFiles are in the order in which transformers prefers them.
var weightFiles = []string{
	"model.safetensors", "model.safetensors" + indexSuffix,
	"pytorch_model.bin", "pytorch_model.bin" + indexSuffix,
}

// Weights returns the floating-point tensors under their own names, as float32.
// Each is writable and shares memory with no other, even if the two were tied.
// Integer buffers, such as position_ids, are left out.
func (c *Checkpoint) Weights(ctx context.Context) (weights encoder.Weights, err error) {
	err = c.insist(func() (err error) {
		weights, err = c.readWeights(ctx)
		return err
	})
	if err == nil && len(weights) == 0 {
		return nil, fmt.Errorf("%s has no floating-point weights", c.name)
	}
	return weights, err
}

func (c *Checkpoint) readWeights(ctx context.Context) (encoder.Weights, error) {
	var uncached error
	for _, name := range weightFiles {
		switch path, err := c.files.File(ctx, name); {
		case err == nil && strings.HasSuffix(name, indexSuffix):
			return c.readShards(ctx, path)
		case err == nil:
			return readWeightFile(ctx, path)
		case errors.Is(err, hub.ErrNotCached):
			uncached = cmp.Or(uncached, err)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	if uncached != nil {
		return nil, uncached
	}
	return nil, absent{fmt.Errorf("%s has no weights: none of %s", c.name, strings.Join(weightFiles, ", "))}
}

func (c *Checkpoint) readShards(ctx context.Context, indexPath string) (encoder.Weights, error) {
	var index struct {
		ShardOf map[string]string `json:"weight_map"`
	}
	if _, err := readJSON(indexPath, &index); err != nil {
		return nil, err
	}
	weights := encoder.Weights{}
	for _, shard := range slices.Compact(slices.Sorted(maps.Values(index.ShardOf))) {
		path, err := c.files.File(ctx, shard)
		if err != nil {
			return nil, err
		}
		part, err := readWeightFile(ctx, path)
		if err != nil {
			return nil, err
		}
		for name, tensor := range part {
			// Where two shards hold a name, the index says which counts.
			if listed, ok := index.ShardOf[name]; !ok || listed == shard {
				weights[name] = tensor
			}
		}
	}
	return weights, nil
}

func readWeightFile(ctx context.Context, path string) (encoder.Weights, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var weights encoder.Weights
	switch r := io.NewSectionReader(cancellable{ctx, f}, 0, info.Size()); {
	case startsWith(r, "version https://git-lfs"):
		err = errors.New("it is a Git LFS pointer, not the weights: run `git lfs pull` in its folder")
	case strings.HasSuffix(path, ".safetensors"):
		weights, err = modelfile.ReadPlain(r)
	default:
		weights, err = readTorch(r)
	}
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err() // whatever a parser made of the failed read
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return weights, nil
}

func startsWith(r io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := r.ReadAt(start, 0)
	return string(start[:n]) == prefix
}

// cancellable fails once its context is done.
type cancellable struct {
	ctx  context.Context
	file io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.file.ReadAt(p, offset)
}
