package modelfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/internal/modelfile"
)

func sample() modelfile.File {
	return modelfile.File{Kind: "model", Meta: []byte(`{"types": ["شخص", "<a>"]}`), Weights: encoder.Weights{
		"matrix": {Shape: []int{2, 3}, Floats: []float32{1, -2.5, 0, 1e-40, math.MaxFloat32, 6}},
		"scalar": {Shape: []int{}, Floats: []float32{7}},
		"empty":  {Shape: []int{0, 4}, Floats: []float32{}},
		"int8":   {Shape: []int{1, 3}, Int8: []int8{-128, 0, 127}},
		"a blob": {Shape: []int{5}, Bytes: []byte("vocab")},
	}}
}

func encode(tb testing.TB, f modelfile.File) []byte {
	tb.Helper()
	var data bytes.Buffer
	require.NoError(tb, modelfile.Write(&data, f))
	return data.Bytes()
}

// stream hides that a reader can seek, and so how long it is.
func stream(data []byte) io.Reader { return struct{ io.Reader }{bytes.NewReader(data)} }

var readers = map[string]func([]byte) (modelfile.File, error){
	"memory":    modelfile.Decode,
	"unaligned": func(data []byte) (modelfile.File, error) { return modelfile.Decode(append([]byte{0}, data...)[1:]) },
	"seekable":  func(data []byte) (modelfile.File, error) { return modelfile.Read(bytes.NewReader(data)) },
	"stream":    func(data []byte) (modelfile.File, error) { return modelfile.Read(stream(data)) },
}

func safetensors(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

// resealed edits a model file's header, and gives the result a right checksum.
func resealed(data []byte, old, changed string) []byte {
	end := 8 + binary.LittleEndian.Uint64(data)
	edited := safetensors(strings.Replace(string(data[8:end]), old, changed, 1), string(data[end:len(data)-4]))
	return binary.LittleEndian.AppendUint32(edited, crc32.Checksum(edited, crc32.MakeTable(crc32.Castagnoli)))
}

func isAboutContent(err error) bool {
	return errors.Is(err, modelfile.ErrCorrupt) || errors.Is(err, modelfile.ErrNotModel) || errors.Is(err, modelfile.ErrNewerFormat)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Users keep files of this format for ever, so the stored one is never rewritten.
func TestFormat1StillReadsAndWrites(t *testing.T) {
	const path = "testdata/format1.safetensors"
	f, err := modelfile.Open(path)
	require.NoError(t, err)
	assert.Equal(t, sample(), f)
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, stored, encode(t, sample()))
}

func randomFile(random *rand.Rand) modelfile.File {
	f := modelfile.File{Kind: fmt.Sprint("kind \"\n", random.Int()), Weights: encoder.Weights{}}
	for range random.IntN(8) {
		shape, n := []int{}, 1
		for range random.IntN(4) {
			dim := random.IntN(1 << random.IntN(8))
			shape, n = append(shape, dim), n*dim
		}
		t := encoder.Tensor{Shape: shape}
		switch random.IntN(3) {
		case 0:
			t.Floats = filled(n, func() float32 { return float32(random.NormFloat64()) })
		case 1:
			t.Int8 = filled(n, func() int8 { return int8(random.Int()) })
		case 2:
			t.Bytes = filled(n, func() byte { return byte(random.Int()) })
		}
		f.Weights[string(rune(random.IntN(0x700)))] = t
	}
	return f
}

func filled[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func TestWriteThenReadIsTheIdentity(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	files := filled(200, func() modelfile.File { return randomFile(random) })
	files = append(files, modelfile.File{Weights: encoder.Weights{"large": encoder.Uniform(random, 1, 700, 300)}})
	for _, want := range files {
		data := encode(t, want)
		require.Zero(t, (8+binary.LittleEndian.Uint64(data))%64, "the tensors start on a cache line")
		for name, read := range readers {
			got, err := read(data)
			require.NoError(t, err, name)
			require.Equal(t, want, got, name)
		}
	}
}

func TestEveryCutAndEveryAlteredBitIsRefused(t *testing.T) {
	data := encode(t, sample())
	for name, read := range readers {
		t.Run(name, func(t *testing.T) {
			for size := range data {
				_, err := read(data[:size])
				if size <= 8 {
					require.ErrorIs(t, err, modelfile.ErrNotModel)
				} else {
					require.ErrorContains(t, err, "damaged model file: it is cut short", size)
				}
			}
			_, err := read(append(bytes.Clone(data), 0))
			require.ErrorContains(t, err, "bytes follow its end")

			for i := range data {
				allocated := allocatedBy(func() {
					for bit := range 8 {
						altered := bytes.Clone(data)
						altered[i] ^= 1 << bit
						_, err := read(altered)
						require.True(t, isAboutContent(err), "byte %d, bit %d: %v", i, bit, err)
					}
				})
				require.Less(t, allocated, uint64(1<<20), "byte %d", i)
			}
		})
	}
}

func TestHeadersThatLieAreRefused(t *testing.T) {
	data := encode(t, sample())
	for _, c := range []struct{ old, changed, want string }{
		{`"version":"1"`, `"version":"one"`, `its version is "one"`},
		{`"kind":"model"`, `"kind":1`, "its metadata"},
		{`"meta":"{`, `"meta":"{{`, "not JSON"},
		{`[2,3]`, `[2,4]`, `shape of tensor "matrix"`},
		{`[2,3]`, `[-2,-3]`, `shape of tensor "matrix"`},
		{`[2,3]`, `[4611686018427387910,1]`, `shape of tensor "matrix"`}, // 24 bytes once it overflows
		{`[0,4]`, `[0,4611686018427387904]`, `shape of tensor "empty"`},
		{`[0,24]`, `[4,28]`, "does not start where"},
		{`"I8"`, `"F8_E4M3"`, `unsupported type "F8_E4M3"`},
		{`"I8"`, `"BOOL"`, "has the type BOOL"},
		{"__crc32c__", "crc", "does not end with a checksum"},
		{`"__crc32c__":{"dtype":"U8","shape":[4],"data_offsets":[36,40]}`,
			`"huge":{"dtype":"U8","shape":[1000000000000],"data_offsets":[36,1000000000036]},` +
				`"__crc32c__":{"dtype":"U8","shape":[4],"data_offsets":[1000000000036,1000000000040]}`, "cut short"},
	} {
		for name, read := range readers {
			var err error
			assert.Less(t, allocatedBy(func() { _, err = read(resealed(data, c.old, c.changed)) }), uint64(1<<20))
			require.ErrorIs(t, err, modelfile.ErrCorrupt, "%s: %s", name, c.changed)
			require.ErrorContains(t, err, c.want, name)
		}
	}
}

func TestNewerFormatIsNamedWhateverElseItChanges(t *testing.T) {
	_, err := modelfile.Decode(safetensors(`{"__metadata__":{"format":"persner","version":"2","kind":[]},"x":{"dtype":"I4"}}`, "?"))
	require.ErrorIs(t, err, modelfile.ErrNewerFormat)
	require.ErrorContains(t, err, "upgrade persner")
}

func TestOtherFilesAreNotModels(t *testing.T) {
	for _, data := range []string{"", "تهران\tB-LOC\n", "PK\x03\x04\x00\x00\x00\x00 and so on", string(safetensors("{}", ""))} {
		for _, read := range readers {
			_, err := read([]byte(data))
			require.ErrorIs(t, err, modelfile.ErrNotModel, "%q", data)
		}
	}
}

func TestFailureToReadIsNotCalledDamage(t *testing.T) {
	data, failure := encode(t, sample()), errors.New("unplugged")
	for size := range len(data) + 1 {
		_, err := modelfile.Read(io.MultiReader(stream(data[:size]), iotest.ErrReader(failure)))
		require.ErrorIs(t, err, failure, size)
		require.False(t, isAboutContent(err))
	}
}

func TestInvalidFilesAreNotSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, modelfile.Save(path, sample()))
	for want, f := range map[string]modelfile.File{
		"metadata JSON":      {Meta: []byte("{")},
		"kind must be UTF-8": {Kind: "\xff"},
		"reserved":           {Weights: encoder.Weights{"__crc32c__": encoder.Zeros(1)}},
		"do not fill":        {Weights: encoder.Weights{"x": {Shape: []int{2}, Floats: []float32{1}}}},
		"more than one type": {Weights: encoder.Weights{"x": {Shape: []int{2}, Floats: []float32{1}, Int8: []int8{1}}}},
	} {
		require.ErrorContains(t, modelfile.Save(path, f), want)
	}
	f, err := modelfile.Open(path)
	require.NoError(t, err)
	assert.Equal(t, sample(), f)
}

func TestOpenNamesTheFileOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	_, err := modelfile.Open(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, 1, strings.Count(err.Error(), path))

	require.NoError(t, os.WriteFile(path, nil, 0o600))
	_, err = modelfile.Open(path)
	require.EqualError(t, err, path+": not a persner model file")
}

func TestWeightsAreNotCopiedNeedlessly(t *testing.T) {
	const size = 4 << 20
	f := modelfile.File{Weights: encoder.Weights{"x": encoder.Zeros(size / 4)}}
	data := encode(t, f)
	assert.Less(t, allocatedBy(func() { require.NoError(t, modelfile.Write(io.Discard, f)) }), uint64(size/10))
	for name, limit := range map[string]uint64{"memory": size / 10, "seekable": size * 11 / 10} {
		assert.Less(t, allocatedBy(func() {
			_, err := readers[name](data)
			require.NoError(t, err)
		}), limit, name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(f, sample()))
	f.Add(encode(f, modelfile.File{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= 12 && binary.LittleEndian.Uint64(data) <= uint64(len(data)-12) {
			data = resealed(data, "", "") // else the checksum would stop every change
		}
		want, wantErr := modelfile.Decode(data)
		got, err := modelfile.Read(stream(data))
		if wantErr != nil {
			require.True(t, isAboutContent(wantErr) && isAboutContent(err), "%v; %v", wantErr, err)
			return
		}
		require.NoError(t, err)
		require.Equal(t, encode(t, want), encode(t, got)) // as bytes, since NaN equals nothing
	})
}
