// Package bench holds the comparisons with other projects. Each benchmark times
// persner, then runs the peer's script from this folder on the same input, and
// reports both rates and their ratio. "make bench" runs them all.
//
// The *_fixture.py scripts write the outside results that the tests replay.
package bench
