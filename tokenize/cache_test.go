package tokenize

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCacheForgetsOldWordsAndRefusesLongOnes(t *testing.T) {
	var bucket cacheBucket
	for i := range cacheWays + 1 {
		bucket.store(strconv.Itoa(i), []int32{int32(i)})
	}
	long := strings.Repeat("a", maxCachedWordSize+1)
	bucket.store(long, nil)

	for word, want := range map[string][]int32{"0": nil, "1": {1}, "4": {4}, long: nil} {
		ids, ok := bucket.find(word)
		assert.Equal(t, want != nil, ok, word)
		assert.Equal(t, want, ids, word)
	}
}
