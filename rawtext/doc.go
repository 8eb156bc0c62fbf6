// Package rawtext streams unlabelled text, for language models and word vectors,
// in memory that does not grow with the text.
//
// It tells a file's form by its content: plain text, WikiExtractor's <doc> or
// JSON output, or a MediaWiki XML dump, whose articles it gives without their
// markup. Any of them may be compressed.
package rawtext
