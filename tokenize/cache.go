package tokenize

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// These bound a cache to about 12 MB when full of Persian words, and 50 MB at worst.
const (
	cacheBuckets      = 1 << 15
	cacheWays         = 4
	maxCachedWordSize = 64 // bytes of the word, and also number of pieces
)

// pieceCache remembers the pieces of recent words. It is a fixed table of
// immutable entries, so that readers on many cores share no lock and write
// nothing, which an LRU list cannot offer.
type pieceCache struct {
	seed    maphash.Seed
	buckets [cacheBuckets]cacheBucket
}

// cacheBucket holds its entries newest first. Writers that race can lose or
// repeat an entry, which costs only time.
type cacheBucket [cacheWays]atomic.Pointer[cacheEntry]

type cacheEntry struct {
	word string
	ids  []int32
}

func newPieceCache() *pieceCache { return &pieceCache{seed: maphash.MakeSeed()} }

func (c *pieceCache) bucket(word string) *cacheBucket {
	return &c.buckets[maphash.String(c.seed, word)%cacheBuckets]
}

func (b *cacheBucket) find(word string) ([]int32, bool) {
	for i := range b {
		if entry := b[i].Load(); entry != nil && entry.word == word {
			return entry.ids, true
		}
	}
	return nil, false
}

func (b *cacheBucket) store(word string, ids []int32) {
	if max(len(word), len(ids)) > maxCachedWordSize {
		return
	}
	// A word is a slice of the caller's text, which the cache must not keep alive.
	entry := &cacheEntry{word: strings.Clone(word), ids: slices.Clone(ids)}
	for i := 0; i < len(b) && entry != nil; i++ {
		entry = b[i].Swap(entry)
	}
}
