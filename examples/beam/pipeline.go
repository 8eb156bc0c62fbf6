package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"persner"
	"persner/render"
	"persner/tokenize"
)

func init() {
	register.DoFn3x1[context.Context, fileio.ReadableFile, func(string), error](&tagShard{})
	register.Emitter1[string]()
}

func pipeline(input, out, model string) *beam.Pipeline {
	p, s := beam.NewPipelineWithRoot()
	// The reshuffle spreads the shards over the workers.
	shards := fileio.ReadMatches(s, beam.Reshuffle(s, fileio.MatchFiles(s, input, fileio.MatchEmptyDisallow())))
	rejected := beam.ParDo(s, &tagShard{Out: out, Model: model}, shards)
	textio.Write(s, out+"/rejected.jsonl", rejected)
	return p
}

type tagShard struct {
	Out, Model string
	rec        *persner.Recognizer
}

// A worker runs many copies of a DoFn, and they share one model.
var models sync.Map

func (t *tagShard) Setup() (err error) {
	load, _ := models.LoadOrStore(t.Model, sync.OnceValues(func() (*persner.Recognizer, error) {
		if t.Model == "" {
			return persner.Default()
		}
		return persner.Load(t.Model)
	}))
	t.rec, err = load.(func() (*persner.Recognizer, error))()
	return err
}

// ProcessElement writes a shard's results anew each time, so a runner may retry it.
func (t *tagShard) ProcessElement(ctx context.Context, shard fileio.ReadableFile, reject func(string)) error {
	in, err := shard.Open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()
	files, err := filesystem.New(ctx, t.Out)
	if err != nil {
		return err
	}
	defer files.Close()
	file, err := files.OpenWrite(ctx, t.Out+"/"+resultName(shard.Metadata.Path))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	err = t.tag(ctx, bufio.NewScanner(in), render.JSONL(buffered), func(line int, cause error) {
		record, _ := json.Marshal(map[string]any{"file": shard.Metadata.Path, "line": line, "error": cause.Error()})
		reject(string(record))
	})
	return errors.Join(err, buffered.Flush(), file.Close())
}

// resultName keeps the whole path, since shards in different folders often share a name.
func resultName(shard string) string { return url.QueryEscape(shard) + ".jsonl" }

func (t *tagShard) tag(ctx context.Context, lines *bufio.Scanner, out render.Writer, reject func(int, error)) error {
	const batchLines = 256
	lines.Buffer(nil, persner.MaxLineBytes)
	for number, more := 0, true; more; {
		var texts []string
		for len(texts) < batchLines {
			if more = lines.Scan(); !more {
				break
			}
			text := lines.Text()
			if number++; number == 1 {
				text = strings.TrimPrefix(text, "\ufeff")
			}
			if _, err := tokenize.Words(text); err != nil {
				reject(number, err)
			} else {
				texts = append(texts, text)
			}
		}
		entities, err := t.rec.RecognizeBatch(ctx, texts)
		for i := 0; i < len(entities) && err == nil; i++ {
			err = out.Write(persner.Line{Text: texts[i], Entities: entities[i]})
		}
		if err != nil {
			return err
		}
	}
	return lines.Err()
}
