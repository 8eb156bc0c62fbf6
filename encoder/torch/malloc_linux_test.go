//go:build libtorch

package torch

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
)

func residentBytes(t *testing.T) int {
	sizes, err := os.ReadFile("/proc/self/statm")
	require.NoError(t, err)
	var mapped, resident int
	_, err = fmt.Sscan(string(sizes), &mapped, &resident)
	require.NoError(t, err)
	return resident * os.Getpagesize()
}

func TestClosingGivesThePassesMemoryBack(t *testing.T) {
	const width, rows, copies = 1024, 1024, 64
	network := train(t, exact(), encoder.Rule{})
	require.NoError(t, network.Run(func(g encoder.Graph) error {
		x := g.Input(make([]float32, rows*width), width)
		for range copies {
			g.Add(x, x)
		}
		return nil
	}))
	before := residentBytes(t)
	require.NoError(t, network.Close())
	assert.Greater(t, before-residentBytes(t), copies*rows*width*4/2)
}
