// Package linear is what the sparse encoder and the baselines share: hashed
// features, and a weight for each feature and tag.
package linear
