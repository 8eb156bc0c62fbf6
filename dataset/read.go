package dataset

import (
	"io"
	"io/fs"
	"iter"
)

// Read reads a corpus file or archive from r. Errors call it name. After an
// error no sentences are returned.
func Read(r io.Reader, name string, opts ReadOptions) ([]Sentence, error) {
	return collect(Stream(r, name, opts))
}

// ReadPaths reads files, folders and archives as one corpus. A folder's files
// are read in order of name, and an archive's in the order stored.
func ReadPaths(opts ReadOptions, paths ...string) ([]Sentence, error) {
	return collect(StreamPaths(opts, paths...))
}

// ReadFS is [ReadPaths] in a file system, such as an embedded one.
func ReadFS(fsys fs.FS, opts ReadOptions, paths ...string) ([]Sentence, error) {
	return collect(stream(opts, paths, func(r *reader, path string) error { return r.files().FS(fsys, path, path) }))
}

// Stream is [Read] a sentence at a time, in memory that does not grow with the
// corpus, but for a digest of each doccano task. An error is the last thing it
// yields. No sentence follows a broken line, but the rest is still read, to
// count such lines.
func Stream(r io.Reader, name string, opts ReadOptions) iter.Seq2[Sentence, error] {
	return stream(opts, []string{name}, readerOf(r))
}

func readerOf(file io.Reader) func(*reader, string) error {
	return func(r *reader, name string) error { return r.files().Stream(file, name) }
}

// StreamPaths is [ReadPaths] in the manner of [Stream]. Each loop over it reads
// the files again.
func StreamPaths(opts ReadOptions, paths ...string) iter.Seq2[Sentence, error] {
	return stream(opts, paths, func(r *reader, path string) error { return r.files().Path(path) })
}

func stream(opts ReadOptions, paths []string, read func(r *reader, path string) error) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		r, err := newReader(opts, (*reader).parseCorpus)
		if err == nil {
			r.yield = func(s Sentence) bool { return yield(s, nil) }
			err = r.readAll(paths, read)
		}
		if err != nil && (r == nil || !r.stopped) {
			yield(Sentence{}, err)
		}
	}
}

func collect(stream iter.Seq2[Sentence, error]) ([]Sentence, error) {
	var sentences []Sentence
	for s, err := range stream {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}
