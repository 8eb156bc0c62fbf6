// Package render writes tagged lines for programs and for people: as JSON lines,
// columns, a web page or coloured text. Each writer streams, and makes many
// small writes, so give it a buffered destination.
package render
