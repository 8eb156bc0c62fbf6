// Package examples holds short programs, one for each use of persner. Run them
// from the repository's root, as in "go run ./examples/tag".
package examples
