package checkpoint

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/internal/modelfile"
)

func readBytes(data []byte) (encoder.Weights, error) {
	return readTorch(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func TestPicklesOfAnythingButTensorsAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"code": `would run "posix.mkdir"`, "nested-code": `would run "posix.mkdir"`, "legacy-code": `would run "posix.mkdir"`,
		"whole-model": "save the model's state_dict()", "complex": "torch.ComplexFloatStorage",
		"list": "not a dictionary of tensors", "blown-up": "more than 16 times the file's size",
	} {
		t.Run(name, func(t *testing.T) {
			data := readFixture(t, "refused/"+name+".bin")
			t.Chdir(t.TempDir())
			_, err := readBytes(data)
			require.ErrorContains(t, err, want)
			traces, err := os.ReadDir(".")
			require.NoError(t, err)
			assert.Empty(t, traces)
		})
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, name := range []string{"zip-f32", "legacy-f32"} {
		data := readFixture(t, "same/"+name+"/pytorch_model.bin")
		for size := 32; size < len(data); size++ {
			_, err := readBytes(data[:size])
			require.ErrorContains(t, err, "cut short", "%s at %d", name, size)
		}
	}
}

// checkSafe checks that any bytes give an error, or tensors that fill their shapes.
func checkSafe(t *testing.T, data []byte) {
	weights, _ := readBytes(data)
	for _, tensor := range weights {
		n, ok := modelfile.Elements(tensor.Shape)
		require.True(t, ok)
		require.Len(t, tensor.Floats, n)
	}
}

func TestEveryAlteredByteIsSafe(t *testing.T) {
	for _, name := range []string{"zip-f32", "legacy-f32"} {
		data := readFixture(t, "same/"+name+"/pytorch_model.bin")
		for i := range data {
			altered := bytes.Clone(data)
			altered[i] ^= 1 << (i % 8)
			checkSafe(t, altered)
		}
	}
}

func TestAlteredWeightsInAnArchiveAreNoticed(t *testing.T) {
	data := readFixture(t, "same/zip-f32/pytorch_model.bin")
	table, err := binary.Append(nil, binary.LittleEndian, expected(t)["table"].Floats)
	require.NoError(t, err)
	data[bytes.Index(data, table)]++
	_, err = readBytes(data)
	require.ErrorIs(t, err, zip.ErrChecksum)
}

// archive returns a file of records, given as names and contents in turn. Storage "0" holds 1, 2, 3 and 4.
func archive(tb testing.TB, records ...string) []byte {
	contents := map[string]string{"data/0": "\x00\x00\x80\x3f\x00\x00\x00\x40\x00\x00\x40\x40\x00\x00\x80\x40"}
	for pair := range slices.Chunk(records, 2) {
		contents[pair[0]] = pair[1]
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		record, err := w.CreateHeader(&zip.FileHeader{Name: "model/" + name})
		require.NoError(tb, err)
		_, err = io.WriteString(record, contents[name])
		require.NoError(tb, err)
	}
	require.NoError(tb, w.Close())
	return data.Bytes()
}

// The parts of a pickle as PyTorch 0.3 wrote it under Python 2, which today's cannot.
const (
	oldStorage = "(U\x07storagectorch\nFloatStorage\nU\x010U\x03cpuK\x04(U\x011K\x01K\x03ttQ" // from its second element
	oldView    = "K\x01K\x02\x85K\x01\x85"                                                    // offset 1, shape (2,), strides (1,)
	oldPickle  = "\x80\x02ccollections\nOrderedDict\n]](U\x01wctorch._utils\n_rebuild_tensor\n(" + oldStorage + oldView + "tRea\x85R."
)

func TestPython2Pickle(t *testing.T) {
	weights, err := readBytes(archive(t, "data.pkl", oldPickle))
	require.NoError(t, err)
	assert.Equal(t, encoder.Weights{"w": {Shape: []int{2}, Floats: []float32{3, 4}}}, weights)
}

func TestMalformedPicklesAreRefused(t *testing.T) {
	for _, c := range []struct{ old, changed, want string }{
		{oldView, "K\x02K\x02\x85K\x01\x85", "described wrongly"},             // starts too late
		{oldView, "K\x01K\x02\x85K\x02\x85", "described wrongly"},             // strides too far
		{oldView, "K\x01K\x02\x85J\xff\xff\xff\xff\x85", "described wrongly"}, // strides backwards
		{oldView, "K\x01K\x02\x85)", "described wrongly"},
		{oldView, "", "described wrongly"},
		{"_rebuild_tensor", "_rebuild_parameter", "described wrongly"},
		{"cpuK\x04", "cpuK\x05", "of the wrong size"},
		{"cpuK\x04", "cpuJ\xff\xff\xff\x7f", "times the file's size"},
		{"U\x010", "U\x019", "missing"},
		{"U\x01w", "X\xff\xff\xff\xff", "string of 4294967295 bytes"},
		{"U\x01w", "h\x07", "malformed"},
		{"R.", "Rios\nsystem\n.", "instruction 0x69"},
		{"R.", "R" + strings.Repeat("N", maxSteps) + ".", "steps"},
	} {
		_, err := readBytes(archive(t, "data.pkl", strings.Replace(oldPickle, c.old, c.changed, 1)))
		require.ErrorContains(t, err, c.want, "%.40q", c.changed)
	}
}

func TestOtherArchivesAreRefused(t *testing.T) {
	for want, records := range map[string][]string{
		"TorchScript":        {"data.pkl", oldPickle, "constants.pkl", ""},
		"not little-endian":  {"data.pkl", oldPickle, "byteorder", "big"},
		"no usable data.pkl": nil,
	} {
		_, err := readBytes(archive(t, records...))
		require.ErrorContains(t, err, want)
	}
}

func FuzzTorchFile(f *testing.F) {
	f.Add(readFixture(f, "same/legacy-f32/pytorch_model.bin"))
	f.Add(archive(f, "data.pkl", oldPickle))
	f.Fuzz(checkSafe)
}

// FuzzPickle reaches the unpickler without an archive's checksum in the way.
func FuzzPickle(f *testing.F) {
	f.Add([]byte(oldPickle))
	for _, name := range []string{"zip-f16", "zip-protocol4"} {
		data := readFixture(f, "same/"+name+"/pytorch_model.bin")
		records, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		require.NoError(f, err)
		pickle, err := readRecord(records.File[0], int(records.File[0].UncompressedSize64))
		require.NoError(f, err)
		f.Add(pickle)
	}
	f.Fuzz(func(t *testing.T, pickle []byte) {
		s := newStateDict(int64(len(pickle)))
		if s.describe(bufio.NewReader(bytes.NewReader(pickle))) != nil {
			return
		}
		for _, st := range s.storages {
			s.load(st, make([]byte, st.size()))
			for _, v := range st.views {
				require.Len(t, s.weights[v.name].Floats, v.elements())
			}
		}
	})
}
