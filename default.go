package persner

import (
	_ "embed" // the default model
	"sync"
)

// The linker leaves this out of a program that never calls Default.
//
//go:embed default.model
var defaultFile []byte

var defaultModel struct {
	sync.Once
	*Recognizer
	err error
}

// Default returns the model that is embedded in the package, with the types PER,
// ORG, LOC, DAT and EVE. docs/model-card.md describes it. Every call returns the same one.
func Default() (*Recognizer, error) {
	defaultModel.Do(func() { defaultModel.Recognizer, defaultModel.err = Decode(defaultFile) })
	return defaultModel.Recognizer, defaultModel.err
}
