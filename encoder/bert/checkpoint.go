package bert

// Hugging Face checkpoints, brought to this package's one shape and names.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"persner/encoder"
	"persner/internal/checkpoint"
	"persner/internal/kernel"
	"persner/tokenize"
)

// A foreignConfig is config.json. DistilBERT has its own names for the sizes.
type foreignConfig struct {
	Type          string         `json:"model_type"`
	Architectures []string       `json:"architectures"`
	Labels        map[int]string `json:"id2label"`
	Layers        int            `json:"num_hidden_layers"`
	Width         int            `json:"hidden_size"`
	Heads         int            `json:"num_attention_heads"`
	Inner         int            `json:"intermediate_size"`
	Activation    string         `json:"hidden_act"`
	Epsilon       float64        `json:"layer_norm_eps"`
	Positions     int            `json:"max_position_embeddings"`
	PositionKind  string         `json:"position_embedding_type"`
	Padding       int            `json:"pad_token_id"`
	IsDecoder     bool           `json:"is_decoder"`

	DistilLayers     int    `json:"n_layers"`
	DistilWidth      int    `json:"dim"`
	DistilHeads      int    `json:"n_heads"`
	DistilInner      int    `json:"hidden_dim"`
	DistilActivation string `json:"activation"`
}

// A family is how one kind of checkpoint names things.
type family struct {
	prefix       string
	blocks       string
	qkv          [3]string
	block        block
	afterPadding bool // positions count from the padding id + 1
}

var families = func() map[string]family {
	bert := family{
		prefix: "bert.", blocks: "encoder.layer.%d.",
		qkv:   [3]string{"attention.self.query", "attention.self.key", "attention.self.value"},
		block: block{"", "attention.output.dense", "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"},
	}
	roberta := bert
	roberta.prefix, roberta.afterPadding = "roberta.", true
	return map[string]family{"bert": bert, "roberta": roberta, "xlm-roberta": roberta, "distilbert": {
		prefix: "distilbert.", blocks: "transformer.layer.%d.",
		qkv:   [3]string{"attention.q_lin", "attention.k_lin", "attention.v_lin"},
		block: block{"", "attention.out_lin", "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"},
	}}
}()

// A source is a checkpoint of which only the configuration has been fetched.
type source struct {
	*checkpoint.Checkpoint
	foreignConfig
	family
}

func openSource(ctx context.Context, nameOrPath string, progress func(encoder.Progress)) (*source, error) {
	files, err := checkpoint.Open(ctx, nameOrPath, func(file string, done, total int64) {
		progress(encoder.Progress{Stage: "downloading " + file, Done: done, Total: total})
	})
	if err != nil {
		return nil, err
	}
	// Early checkpoints of BERT name no type.
	c := foreignConfig{Type: "bert", Epsilon: 1e-12, PositionKind: "absolute", Padding: 1}
	if err := json.Unmarshal(files.Config(), &c); err != nil {
		return nil, fmt.Errorf("%s: config.json: %w", nameOrPath, err)
	}
	f, supported := families[c.Type]
	refuse := func(what string) error {
		return fmt.Errorf("%s: %w: %s; persner runs bert, roberta, xlm-roberta and distilbert", nameOrPath, errors.ErrUnsupported, what)
	}
	switch activation := cmp.Or(c.Activation, c.DistilActivation, "gelu"); {
	case !supported:
		return nil, refuse(fmt.Sprintf("the architecture %q", c.Type))
	case activation != "gelu":
		return nil, refuse(fmt.Sprintf("the activation %q", activation))
	case c.PositionKind != "absolute":
		return nil, refuse(fmt.Sprintf("positions that are %q", c.PositionKind))
	case c.IsDecoder:
		return nil, refuse("a decoder")
	}
	return &source{files, c, f}, nil
}

// model fetches the rest. Its head is the checkpoint's own, if it has one.
func (s *source) model(ctx context.Context) (m model, err error) {
	skipped := 0
	if s.afterPadding {
		skipped = max(0, s.Padding+1)
	}
	m.config = config{
		Layers: cmp.Or(s.Layers, s.DistilLayers), Width: cmp.Or(s.Width, s.DistilWidth), Heads: cmp.Or(s.Heads, s.DistilHeads),
		Inner: cmp.Or(s.Inner, s.DistilInner), Positions: s.Positions - skipped, Window: s.Positions - skipped,
		Epsilon: s.Epsilon, Outputs: len(s.Labels),
	}
	if err := m.validate(); err != nil {
		return m, err
	}
	files, err := s.Tokenizer(ctx)
	if err != nil {
		return m, err
	}
	if m.subwords, err = tokenize.LoadSubwords(files); err != nil {
		return m, err
	}
	named, err := s.Weights(ctx)
	if err != nil {
		return m, err
	}
	foreign, modern := encoder.Weights{}, strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	for name, t := range named {
		foreign[modern.Replace(strings.TrimPrefix(name, s.prefix))] = t
	}
	m.weights = s.rename(foreign, m.Layers)
	return m, m.takeTables(foreign, skipped)
}

func (f family) rename(foreign encoder.Weights, layers int) encoder.Weights {
	weights := encoder.Weights{}
	// take stacks the given layers as one. What is missing shows when the shapes are checked.
	take := func(layer string, from ...string) {
		for _, part := range []string{".weight", ".bias"} {
			t, found := foreign[from[0]+part]
			if !found || len(t.Shape) == 0 {
				continue
			}
			if len(from) > 1 {
				t = encoder.Tensor{
					Shape:  append([]int{len(from) * t.Shape[0]}, t.Shape[1:]...),
					Floats: slices.Concat(t.Floats, foreign[from[1]+part].Floats, foreign[from[2]+part].Floats),
				}
			}
			weights[layer+part] = t
		}
	}
	take(embeddingNorm, "embeddings.LayerNorm")
	take(head, "classifier")
	for i := range layers {
		b, at := blockAt(i), fmt.Sprintf(f.blocks, i)
		take(b.qkv, at+f.qkv[0], at+f.qkv[1], at+f.qkv[2])
		take(b.mix, at+f.block.mix)
		take(b.mixNorm, at+f.block.mixNorm)
		take(b.expand, at+f.block.expand)
		take(b.contract, at+f.block.contract)
		take(b.norm, at+f.block.norm)
	}
	return weights
}

func (m *model) takeTables(foreign encoder.Weights, skippedPositions int) error {
	// rows returns part of a table, which may have spare rows.
	var missing error
	rows := func(table string, first, count int) encoder.Tensor {
		t := foreign["embeddings."+table+"_embeddings.weight"]
		if len(t.Shape) != 2 || t.Shape[1] != m.Width || t.Shape[0] < first+count {
			missing = fmt.Errorf("the %s embeddings have the shape %v, want %d rows of %d", table, t.Shape, first+count, m.Width)
			return encoder.Tensor{}
		}
		return encoder.Tensor{Shape: []int{count, m.Width}, Floats: t.Floats[first*m.Width:][:count*m.Width]}
	}
	positions := rows("position", skippedPositions, m.Positions)
	m.weights[pieceTable+".weight"], m.weights[positionTable+".weight"] = rows("word", 0, m.subwords.Len()), positions
	if _, typed := foreign["embeddings.token_type_embeddings.weight"]; typed {
		firstType := rows("token_type", 0, 1)
		for position := range slices.Chunk(positions.Floats, m.Width) {
			kernel.AddScaled(position, firstType.Floats, 1)
		}
	}
	return missing
}
