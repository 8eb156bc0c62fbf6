// Package dataset holds labelled sentences, and reads and writes them in the
// forms in which corpora come.
//
// [ReadPaths], [ReadFS] and [Read] take column files, CSV, Hugging Face-style
// JSONL and the exports of Label Studio and doccano, plain or in archives, and
// tell the form from the content. Whatever the file's tag scheme, a [Sentence]
// has IOB2 tags. [Stream] and [StreamPaths] do the same in bounded memory. Input
// that is broken, or that could be read in two ways, gives an error with the
// file, the line and the remedy; [ReadOptions] holds the remedies.
//
// [Write] writes a corpus, and [WriteTasks] a batch for people to label.
//
// [Spans] and [Scheme] turn tags into entities and into other schemes, and a
// [TagSet] numbers them for a model. [Split] and [Folds] divide a corpus,
// [Count] and [Overlap] describe it, and [MapTypes] renames its types.
package dataset
