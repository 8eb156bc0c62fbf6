// Package sparse is the feature encoder: a weight for each tag and each word,
// affix, shape, neighbour and gazetteer match. With the CRF it is the classic
// tagger. It trains in seconds, in plain Go.
package sparse
