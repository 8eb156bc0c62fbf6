package checkpoint

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"persner/encoder"
	"persner/internal/modelfile"
)

const (
	// maxExpansion bounds how many times its file's size a state dict may take in
	// memory. Half precision doubles it, and so can tied weights; compression or a
	// stride of zero could make it anything.
	maxExpansion = 16
	maxRank      = 16
	maxKeySize   = 256 // of a storage's key, which is a number
)

var errBadTensor = errors.New("it is described wrongly")

var storageTypes = map[global]modelfile.DType{
	"torch.HalfStorage": modelfile.F16, "torch.BFloat16Storage": modelfile.BF16,
	"torch.FloatStorage": modelfile.F32, "torch.DoubleStorage": modelfile.F64,
	"torch.BoolStorage": modelfile.Bool, "torch.ByteStorage": modelfile.U8, "torch.CharStorage": modelfile.I8,
	"torch.ShortStorage": modelfile.I16, "torch.IntStorage": modelfile.I32, "torch.LongStorage": modelfile.I64,
}

const orderedDict global = "collections.OrderedDict"

func (g global) makesTensor() bool {
	return g == "torch._utils._rebuild_tensor_v2" || g == "torch._utils._rebuild_tensor"
}

func (g global) makesParameter() bool {
	return g == "torch._utils._rebuild_parameter" || g == "torch._utils._rebuild_parameter_with_state"
}

// describesTensors reports whether a state dict's pickle may name g.
func (g global) describesTensors() bool {
	return g == orderedDict || g.makesTensor() || g.makesParameter() || storageTypes[g] != ""
}

// A storage is a flat array that lies outside the pickle.
type storage struct {
	dtype    modelfile.DType
	elements int
	views    []view
}

func (s *storage) size() int { return s.elements * s.dtype.Size() }

// A window is a storage from some element on, which is how a pickle refers to one.
type window struct {
	*storage
	start int
}

// A stateDict turns a pickle of tensors, and then their storages, into weights.
type stateDict struct {
	storages map[string]*storage
	weights  encoder.Weights
	limit    int64 // in bytes, for the storages and for the weights
	stored   int64
	expanded int64
}

func newStateDict(fileSize int64) *stateDict {
	return &stateDict{storages: map[string]*storage{}, weights: encoder.Weights{}, limit: maxExpansion*fileSize + 1<<20}
}

// charge adds bytes to one of the totals.
func (s *stateDict) charge(total *int64, bytes int) error {
	if int64(bytes) > s.limit-*total {
		return fmt.Errorf("its tensors would take more than %d times the file's size", maxExpansion)
	}
	*total += int64(bytes)
	return nil
}

// resolve reads a persistent id: ("storage", type, key, device, elements), to
// which the legacy format adds None or (key, start, elements).
func (s *stateDict) resolve(persistentID any) (any, error) {
	id, _ := persistentID.(tuple)
	if len(id) < 5 || id[0] != "storage" {
		return nil, errBadPickle
	}
	class, _ := id[1].(global)
	key, isString := id[2].(string)
	elements, isCount := count(id[4])
	dtype, ok := storageTypes[class]
	if !ok || !isString || !isCount || len(key) > maxKeySize {
		return nil, errBadPickle
	}

	w := window{storage: s.storages[key]}
	if w.storage == nil {
		w.storage = &storage{dtype: dtype, elements: elements}
		s.storages[key] = w.storage
		if err := s.charge(&s.stored, w.size()); err != nil {
			return nil, err
		}
	}
	if len(id) > 5 && id[5] != nil {
		part, _ := id[5].(tuple)
		if ok = len(part) == 3; ok {
			w.start, ok = count(part[1])
		}
	}
	if !ok || w.dtype != dtype || w.elements != elements {
		return nil, errBadPickle
	}
	return w, nil
}

// plan notes, for each storage, the floating-point tensors that it holds.
func (s *stateDict) plan(root any) error {
	entries, ok := root.(dict)
	if !ok {
		return errors.New("it is not a dictionary of tensors")
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		// Plain values, such as the number of an epoch, are not weights.
		if c, ok := entries[name].(*call); ok {
			if err := s.planTensor(name, c); err != nil {
				return fmt.Errorf("tensor %.200q: %w", name, err)
			}
		}
	}
	return nil
}

func (s *stateDict) planTensor(name string, c *call) error {
	if c.function.makesParameter() && len(c.args) > 0 {
		c, _ = c.args[0].(*call)
	}
	// The arguments start (storage, offset, shape, strides).
	if c == nil || !c.function.makesTensor() || len(c.args) < 4 {
		return errBadTensor
	}
	w, isWindow := c.args[0].(window)
	offset, isOffset := count(c.args[1])
	shape, isShape := counts(c.args[2])
	strides, isStrides := counts(c.args[3])
	v := view{name: name, offset: w.start + offset, shape: shape, strides: strides}
	if !isWindow || !isOffset || !isShape || !isStrides || !v.fits(w.elements) {
		return errBadTensor
	}
	if !w.dtype.IsFloat() {
		return nil
	}
	w.views = append(w.views, v)
	return s.charge(&s.expanded, v.elements()*modelfile.F32.Size())
}

// load makes the tensors of a storage from its bytes, which it takes over.
func (s *stateDict) load(st *storage, raw []byte) {
	floats := st.dtype.Floats(raw)
	taken := false
	for _, v := range st.views {
		t := encoder.Tensor{Shape: v.shape, Floats: floats}
		if taken || !v.isWhole(len(floats)) {
			t.Floats = v.gather(floats)
		} else {
			taken = true
		}
		s.weights[v.name] = t
	}
}

// count reads a size or an offset, small enough that its bytes can be counted in an int.
func count(value any) (int, bool) {
	n, ok := value.(int64)
	return int(n), ok && n >= 0 && n <= math.MaxInt/8
}

func counts(value any) ([]int, bool) {
	items, ok := value.(tuple)
	if !ok || len(items) > maxRank {
		return nil, false
	}
	numbers := make([]int, len(items))
	for i, item := range items {
		if numbers[i], ok = count(item); !ok {
			return nil, false
		}
	}
	return numbers, true
}
