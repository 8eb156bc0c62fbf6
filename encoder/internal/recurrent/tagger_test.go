package recurrent

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongSentenceIsNotPaddedWithManyShortOnes(t *testing.T) {
	short, long := slices.Repeat([][]string{make([]string, 10)}, 100), [][]string{make([]string, mostPadded)}
	assert.Equal(t, 103, passSize(slices.Concat(short, short)))
	assert.Equal(t, 100, passSize(slices.Concat(short, long)))
	assert.Equal(t, 1, passSize(slices.Concat(long, short)))
}
