// Beam tags sharded text files with Apache Beam, as "persner tag" would.
//
//	go run . -input 'shards/*.txt' -out tagged
//
// Each shard gives a file of JSON lines in -out, in the shard's own order. A line
// that cannot be tagged goes to rejected.jsonl instead, with its place and the cause.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
)

var (
	input = flag.String("input", "", "a pattern of UTF-8 text files")
	out   = flag.String("out", "", "the folder of the results")
	model = flag.String("model", "", "a model file that every worker can read; the default is the embedded one")
)

func main() {
	flag.Parse()
	beam.Init()
	if *input == "" || *out == "" {
		log.Fatal("usage: beam -input PATTERN -out FOLDER [-model FILE]")
	}
	if _, err := beam.Run(context.Background(), "prism", pipeline(*input, *out, *model)); err != nil {
		log.Fatal(err)
	}
}
