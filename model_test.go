package persner_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/encoder"
	"persner/internal/modelfile"
)

var (
	store = flag.Bool("store", false, "write the stored models that this format version lacks")

	storedKinds = []string{"sparse", "vote", "bert", "ulmfit", "bilstm", "ensemble"}
)

const storedText = "به گفته مریم کریمی، رئیس بانک ملی از خلیج فارس و زنجان بازدید کرد."

// storeIfMissing never replaces a file: those are what earlier releases wrote.
func storeIfMissing(t *testing.T, kind string, model *persner.Recognizer) {
	stem := fmt.Sprintf("testdata/format%d/%s", modelfile.Version, kind)
	if _, err := os.Stat(stem + ".model"); !*store || err == nil {
		return
	}
	entities, err := model.Recognize(t.Context(), storedText)
	require.NoError(t, err)
	expected, err := json.Marshal(entities)
	require.NoError(t, errors.Join(err, model.Save(stem+".model"), os.WriteFile(stem+".json", expected, 0o666)))
}

func TestStoredModelsKeepOpening(t *testing.T) {
	for version := 1; version <= modelfile.Version; version++ {
		for _, kind := range storedKinds {
			stem := fmt.Sprintf("testdata/format%d/%s", version, kind)
			model, err := persner.Load(stem + ".model")
			require.NoError(t, err)
			got, err := model.Recognize(t.Context(), storedText)
			require.NoError(t, err)
			data, err := os.ReadFile(stem + ".json")
			require.NoError(t, err)
			var want []persner.Entity
			require.NoError(t, json.Unmarshal(data, &want))
			require.NotEmpty(t, want)
			require.Len(t, got, len(want), stem)
			for i := range got {
				assert.InDelta(t, want[i].Score, got[i].Score, 0.02, stem) // int8 rounds differently on other processors
				got[i].Score = want[i].Score
			}
			assert.Equal(t, want, got, stem)
		}
	}
}

func TestEveryDoorOpensTheSameModel(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "model"), bytesOf(t, toy(t))
	require.NoError(t, toy(t).Save(path))
	want, err := toy(t).Recognize(t.Context(), storedText)
	require.NoError(t, err)
	for _, open := range []func() (*persner.Recognizer, error){
		func() (*persner.Recognizer, error) { return persner.Load(path) },
		func() (*persner.Recognizer, error) { return persner.Read(bytes.NewReader(data)) },
		func() (*persner.Recognizer, error) { return persner.Decode(data) },
	} {
		model, err := open()
		require.NoError(t, err)
		got, err := model.Recognize(t.Context(), storedText)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestBadFilesGetTheirOwnErrors(t *testing.T) {
	data := bytesOf(t, toy(t))
	altered := slices.Clone(data)
	altered[len(altered)/2] ^= 1
	for _, bad := range []struct {
		data []byte
		want error
	}{
		{data[:len(data)-1], persner.ErrCorrupt},
		{altered, persner.ErrCorrupt},
		{[]byte("سارا\tB-PER\n"), persner.ErrNotModel},
		{bytes.Replace(data, []byte(`"version":"1"`), []byte(`"version":"9"`), 1), persner.ErrNewerFormat},
	} {
		_, err := persner.Decode(bad.data)
		require.ErrorIs(t, err, bad.want)
	}
	_, err := persner.Load(filepath.Join(t.TempDir(), "absent.model"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAHuggingFaceTaggerSeesTextAsTyped(t *testing.T) {
	model, err := persner.Load("encoder/bert/testdata/bert")
	require.NoError(t, err)
	saved, err := persner.Decode(bytesOf(t, model))
	require.NoError(t, err)
	for _, m := range []*persner.Recognizer{model, saved} {
		spans, err := m.RecognizeWords(t.Context(), [][]string{{"سارا", "در", "ایران"}, {"سارا", "در", "ايران"}})
		require.NoError(t, err)
		assert.NotEqual(t, spans[0], spans[1])
	}
}

type storable struct {
	kind string
	constant
}

func (s storable) Store() (encoder.Stored, error) {
	return encoder.NewStored(s.kind, s.constant, nil)
}

func TestAUsersEncoderLoadsOnceRegistered(t *testing.T) {
	kind := t.TempDir() // new in each run of the test
	model, err := persner.FromEncoder(storable{kind, constant{0, 0, 0, 0, 0, 9, 0}}, toy(t).TagSet())
	require.NoError(t, err)
	_, err = persner.Decode(bytesOf(t, model))
	require.ErrorIs(t, err, errors.ErrUnsupported)

	load := func(stored encoder.Stored, _ encoder.Backend) (encoder.Encoder, error) {
		var s storable
		err := json.Unmarshal(stored.Config, &s.constant)
		return s, err
	}
	require.NoError(t, persner.Register(kind, load))
	require.ErrorContains(t, persner.Register(kind, load), "taken")
	require.ErrorContains(t, persner.Register("sparse", load), "taken")
	loaded, err := persner.Decode(bytesOf(t, model))
	require.NoError(t, err)
	assert.Equal(t, []string{"سارا/PER"}, found(t, loaded, "سارا"))
}

// FuzzModel changes what the checksum would otherwise guard: a file that is whole but untrue.
func FuzzModel(f *testing.F) {
	var files []modelfile.File
	for i, kind := range storedKinds {
		file, err := modelfile.Open("testdata/format1/" + kind + ".model")
		require.NoError(f, err)
		files = append(files, file)
		f.Add(uint8(i), []byte(file.Meta))
		for _, at := range regexp.MustCompile(`\b\d+\b`).FindAllIndex(file.Meta, 12) {
			for _, number := range []string{"0", "-1", "3", "4611686018427387904"} {
				f.Add(uint8(i), slices.Concat[[]byte](file.Meta[:at[0]], []byte(number), file.Meta[at[1]:]))
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, meta []byte) {
		file := files[int(which)%len(files)]
		file.Meta = meta
		var data bytes.Buffer
		if modelfile.Write(&data, file) != nil {
			t.Skip()
		}
		if model, err := persner.Decode(data.Bytes()); err == nil {
			entities, _ := model.Recognize(t.Context(), storedText)
			for _, e := range entities {
				require.Equal(t, storedText[e.Start:e.End], e.Text)
			}
		}
	})
}
