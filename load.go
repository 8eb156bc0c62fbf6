package persner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/bilstm"
	"persner/encoder/cpu"
	"persner/encoder/ulmfit"
	"persner/internal/linear"
	"persner/internal/modelfile"
	"persner/tokenize"
)

// Load opens a model file, or a Hugging Face token-classification checkpoint
// from a folder or by name. The model runs in plain Go.
func Load(pathOrName string) (*Recognizer, error) {
	return LoadWith(context.Background(), pathOrName, LoadOptions{})
}

// LoadOptions are the choices of [LoadWith].
type LoadOptions struct {
	Backend  encoder.Backend // nil is plain Go; that of encoder/torch can use a GPU
	Progress func(Progress)  // for downloads
}

// LoadWith is Load with options and a context, which can end a download.
func LoadWith(ctx context.Context, pathOrName string, options LoadOptions) (*Recognizer, error) {
	if options.Backend == nil {
		options.Backend = cpu.Backend{}
	}
	if info, err := os.Stat(pathOrName); err != nil || info.IsDir() {
		enc, tags, err := bert.LoadTagger(ctx, pathOrName, options.Backend, options.Progress)
		if err != nil {
			return nil, err
		}
		// Such a model learnt from text as it was typed, and tags each word alone.
		return assemble(enc, tags, tokenize.Verbatim, false)
	}
	file, err := modelfile.Open(pathOrName)
	if err != nil {
		return nil, err
	}
	r, err := fromFile(file, options.Backend)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pathOrName, err)
	}
	return r, nil
}

// Read is Load for a model file in a stream.
func Read(r io.Reader) (*Recognizer, error) { return fromResult(modelfile.Read(r)) }

// Decode is Load for a model file in memory, such as one that go:embed put in
// the program. The model goes on using data, which must not change.
func Decode(data []byte) (*Recognizer, error) { return fromResult(modelfile.Decode(data)) }

func fromResult(file modelfile.File, err error) (*Recognizer, error) {
	if err != nil {
		return nil, err
	}
	return fromFile(file, cpu.Backend{})
}

var registered sync.Map

// Register lets Load open models whose encoder is your own and stores itself under this kind.
// Call it before Load, from any goroutine. It refuses a kind that is taken, such as "sparse" or "bert".
func Register(kind string, load encoder.Loader) error {
	if load == nil {
		return fmt.Errorf("registering the encoder %q: the loader is nil", kind)
	}
	if loaderOf(kind) == nil {
		if _, taken := registered.LoadOrStore(kind, load); !taken {
			return nil
		}
	}
	return fmt.Errorf("registering the encoder %q: that kind is taken", kind)
}

func loaderOf(kind string) encoder.Loader {
	if load, ok := registered.Load(kind); ok {
		return load.(encoder.Loader)
	}
	return map[string]encoder.Loader{
		bert.Kind: bert.Load, ulmfit.Kind: ulmfit.Load, bilstm.Kind: bilstm.Load, linear.Kind: linear.Load,
		linear.VoteKind: linear.LoadVote, ensembleKind: loadEnsemble,
	}[kind]
}

func loadEncoder(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	load := loaderOf(stored.Kind)
	if load == nil {
		return nil, fmt.Errorf("%w: the encoder %q; it needs a newer persner, or a call of persner.Register", errors.ErrUnsupported, stored.Kind)
	}
	enc, err := load(stored, backend)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, ErrNewerFormat) {
		return nil, err // the file is sound, as when an ensemble has a member that is not registered
	} else if err != nil {
		return nil, fmt.Errorf("%w: the encoder %q: %w", ErrCorrupt, stored.Kind, err)
	}
	return enc, nil
}
