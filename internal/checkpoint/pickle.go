package checkpoint

// A pickle is a program for a stack machine. This machine has the binary
// instructions that torch.save emits, and builds only inert data: where Python
// would import a name or call it, it merely notes the name or the call. A name
// that no state dict needs is refused as soon as it is read.
//
// The Go libraries do not serve: gopickle allocates whatever size a file claims,
// which no recover survives, and og-rek lacks BUILD, which every state dict uses.

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// These bound a pickle's time and memory.
const (
	maxSteps     = 1 << 21 // a tensor takes about 50
	bytesPerStep = 32      // of a string that is read, copied or hashed
	maxTextSize  = 1 << 16
)

// A pickle's values are nil, int64 (Booleans too), string (bytes too), and these.
type (
	tuple  []any
	list   struct{ items []any }
	dict   map[string]any
	global string   // "module.name"
	opaque struct{} // a float or a huge integer: nothing that describes a tensor
	call   struct {
		function global
		args     tuple
	}
)

var errBadPickle = errors.New("its pickle is malformed")

// An unpickler's first error sticks, so that instructions need not check each operand.
type unpickler struct {
	r       *bufio.Reader
	resolve func(persistentID any) (any, error)
	stack   []any
	marks   []int
	memo    map[uint64]any
	steps   int
	err     error
}

// unpickle reads one pickle, and no byte beyond it.
// Resolve, which may be nil, gives the value of a reference to data outside it.
func unpickle(r *bufio.Reader, resolve func(persistentID any) (any, error)) (any, error) {
	u := unpickler{r: r, resolve: resolve, memo: map[uint64]any{}}
	for u.err == nil {
		op := byte(u.uint(1))
		if op == '.' { // STOP
			value := u.pop()
			return value, u.err
		}
		u.spend(1)
		u.execute(op)
	}
	return nil, u.err
}

// execute runs one instruction. The names are those of Python's pickletools.
func (u *unpickler) execute(op byte) {
	switch op {
	case 0x80: // PROTO
		u.uint(1)
	case 0x95: // FRAME
		u.uint(8)
	case '(': // MARK
		u.marks = append(u.marks, len(u.stack))

	case 'N': // NONE
		u.push(nil)
	case 0x88: // NEWTRUE
		u.push(int64(1))
	case 0x89: // NEWFALSE
		u.push(int64(0))
	case 'K': // BININT1
		u.push(int64(u.uint(1)))
	case 'M': // BININT2
		u.push(int64(u.uint(2)))
	case 'J': // BININT
		u.push(u.int(4))
	case 0x8a: // LONG1
		u.push(u.int(u.uint(1)))
	case 'G': // BINFLOAT
		u.uint(8)
		u.push(opaque{})
	case 0x8c, 'U', 'C': // SHORT_BINUNICODE, SHORT_BINSTRING, SHORT_BINBYTES
		u.push(u.text(u.uint(1)))
	case 'X', 'T', 'B': // BINUNICODE, BINSTRING, BINBYTES
		u.push(u.text(u.uint(4)))

	case ')': // EMPTY_TUPLE
		u.push(tuple{})
	case 0x85, 0x86, 0x87: // TUPLE1, TUPLE2, TUPLE3
		u.push(u.popLast(int(op-0x85) + 1))
	case 't': // TUPLE
		u.push(u.popMarked())
	case ']': // EMPTY_LIST
		u.push(&list{})
	case 'a': // APPEND
		u.appendItems(u.popLast(1))
	case 'e': // APPENDS
		u.appendItems(u.popMarked())
	case '}': // EMPTY_DICT
		u.push(dict{})
	case 's': // SETITEM
		u.setItems(u.popLast(2))
	case 'u': // SETITEMS
		u.setItems(u.popMarked())

	case 'q': // BINPUT
		u.memo[u.uint(1)] = u.top()
	case 'r': // LONG_BINPUT
		u.memo[u.uint(4)] = u.top()
	case 0x94: // MEMOIZE
		u.memo[uint64(len(u.memo))] = u.top()
	case 'h': // BINGET
		u.recall(u.uint(1))
	case 'j': // LONG_BINGET
		u.recall(u.uint(4))

	case 'c': // GLOBAL
		u.pushGlobal(u.line(), u.line())
	case 0x93: // STACK_GLOBAL
		name := as[string](u, u.pop())
		u.pushGlobal(as[string](u, u.pop()), name)
	case 'R', 0x81: // REDUCE, NEWOBJ
		args := as[tuple](u, u.pop())
		u.pushCall(as[global](u, u.pop()), args)
	case 'b': // BUILD sets attributes, such as a state dict's _metadata
		u.pop()
	case 'Q': // BINPERSID
		u.pushResolved(u.pop())

	default:
		u.fail(fmt.Errorf("its pickle has the instruction %#x, which no state dict needs", op))
	}
}

func (u *unpickler) fail(err error) {
	if u.err == nil {
		u.err = explainEOF(err)
	}
}

func (u *unpickler) spend(steps int) {
	if u.steps += steps; u.steps > maxSteps {
		u.fail(fmt.Errorf("its pickle takes more than %d steps", maxSteps))
	}
}

// as returns a value that must have the type T.
func as[T any](u *unpickler, value any) T {
	t, ok := value.(T)
	if !ok {
		u.fail(errBadPickle)
	}
	return t
}

// uint reads a little-endian number of up to eight bytes.
func (u *unpickler) uint(size uint64) uint64 {
	var raw [8]byte
	_, err := io.ReadFull(u.r, raw[:size])
	u.fail(err)
	return binary.LittleEndian.Uint64(raw[:])
}

func (u *unpickler) int(size uint64) any {
	if size > 8 {
		u.text(size)
		return opaque{}
	}
	unused := 64 - 8*size
	return int64(u.uint(size)<<unused) >> unused
}

func (u *unpickler) text(size uint64) string {
	if size > maxTextSize {
		u.fail(fmt.Errorf("its pickle has a string of %d bytes; the limit is %d", size, maxTextSize))
		return ""
	}
	u.spend(int(size) / bytesPerStep)
	raw := make([]byte, size)
	_, err := io.ReadFull(u.r, raw)
	u.fail(err)
	return string(raw)
}

func (u *unpickler) line() string {
	line, err := u.r.ReadSlice('\n')
	u.fail(err)
	return strings.TrimSuffix(string(line), "\n")
}

func (u *unpickler) push(value any) { u.stack = append(u.stack, value) }

func (u *unpickler) top() any {
	if len(u.stack) == 0 {
		u.fail(errBadPickle)
		return nil
	}
	return u.stack[len(u.stack)-1]
}

func (u *unpickler) pop() any {
	value := u.top()
	u.stack = u.stack[:max(len(u.stack)-1, 0)]
	return value
}

func (u *unpickler) popLast(n int) tuple {
	start := len(u.stack) - n
	if n < 0 || start < 0 {
		u.fail(errBadPickle)
		return nil
	}
	values := slices.Clone(u.stack[start:])
	u.stack = u.stack[:start]
	return values
}

func (u *unpickler) popMarked() tuple {
	if len(u.marks) == 0 {
		u.fail(errBadPickle)
		return nil
	}
	mark := u.marks[len(u.marks)-1]
	u.marks = u.marks[:len(u.marks)-1]
	return u.popLast(len(u.stack) - mark)
}

func (u *unpickler) recall(key uint64) {
	value, ok := u.memo[key]
	if !ok {
		u.fail(errBadPickle)
	}
	u.push(value)
}

func (u *unpickler) appendItems(items tuple) {
	if l := as[*list](u, u.top()); l != nil {
		l.items = append(l.items, items...)
	}
}

// setItems takes keys and values in turn. Only a string can name a tensor.
func (u *unpickler) setItems(items tuple) {
	d := as[dict](u, u.top())
	if d == nil || len(items)%2 != 0 {
		u.fail(errBadPickle)
		return
	}
	for pair := range slices.Chunk(items, 2) {
		if key, ok := pair[0].(string); ok {
			u.spend(len(key) / bytesPerStep)
			d[key] = pair[1]
		}
		if u.err != nil {
			return
		}
	}
}

func (u *unpickler) pushGlobal(module, name string) {
	g := global(module + "." + name)
	if !g.describesTensors() {
		u.fail(fmt.Errorf("loading it would run %.100q, and only plain tensors are read; "+
			"in Python, save the model's state_dict(), or call save_pretrained", g))
	}
	u.push(g)
}

func (u *unpickler) pushCall(function global, args tuple) {
	if function != orderedDict {
		u.push(&call{function, args})
		return
	}
	u.push(dict{})
	if len(args) == 0 {
		return
	}
	// Python 2 passed the items as a list of pairs.
	if pairs := as[*list](u, args[0]); pairs != nil {
		for _, item := range pairs.items {
			if pair := as[*list](u, item); u.err == nil {
				u.spend(len(pair.items) + 1)
				u.setItems(pair.items)
			}
		}
	}
}

func (u *unpickler) pushResolved(persistentID any) {
	if u.resolve == nil {
		u.fail(errBadPickle)
		return
	}
	value, err := u.resolve(persistentID)
	u.fail(err)
	u.push(value)
}
