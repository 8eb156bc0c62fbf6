package modelfile_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/internal/modelfile"
)

// Package checkpoint's tests read files that Python's safetensors wrote.
var plain = safetensors(`{"__metadata__":{"format":"pt"},
	"f64":{"dtype":"F64","shape":[],"data_offsets":[13,21]},
	"mask":{"dtype":"BOOL","shape":[1],"data_offsets":[0,1]},
	"f16":{"dtype":"F16","shape":[2],"data_offsets":[1,5]},
	"bf16":{"dtype":"BF16","shape":[1,2],"data_offsets":[5,9]},
	"f32":{"dtype":"F32","shape":[1],"data_offsets":[9,13]}}  `,
	"\x01"+"\x00\xc1\x01\x00"+"\x80\x3f\x20\xc0"+"\x00\x00\x40\x40"+"\x00\x00\x00\x00\x00\x00\xe0\x3f")

func TestPlainFloatsOfEveryWidth(t *testing.T) {
	weights, err := modelfile.ReadPlain(stream(plain))
	require.NoError(t, err)
	assert.Equal(t, encoder.Weights{
		"f16":  {Shape: []int{2}, Floats: []float32{-2.5, 0x1p-24}},
		"bf16": {Shape: []int{1, 2}, Floats: []float32{1, -2.5}},
		"f32":  {Shape: []int{1}, Floats: []float32{3}},
		"f64":  {Shape: []int{}, Floats: []float32{0.5}},
	}, weights)
}

func TestPlainFileOfTheWrongLengthIsRefused(t *testing.T) {
	for size := range plain {
		_, err := modelfile.ReadPlain(bytes.NewReader(plain[:size]))
		require.ErrorContains(t, err, "cut short", size)
	}
	_, err := modelfile.ReadPlain(stream(append(bytes.Clone(plain), 0)))
	require.ErrorIs(t, err, modelfile.ErrCorrupt)
}

func FuzzReadPlain(f *testing.F) {
	f.Add(plain)
	f.Fuzz(func(t *testing.T, data []byte) {
		weights, err := modelfile.ReadPlain(bytes.NewReader(data))
		_, streamErr := modelfile.ReadPlain(stream(data))
		require.Equal(t, err == nil, streamErr == nil)
		if err != nil {
			require.ErrorIs(t, err, modelfile.ErrCorrupt)
		}
		for _, tensor := range weights {
			n, ok := modelfile.Elements(tensor.Shape)
			require.True(t, ok)
			require.Len(t, tensor.Floats, n)
		}
	})
}
