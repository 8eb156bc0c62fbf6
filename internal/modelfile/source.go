package modelfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
)

const (
	unknownSize = -1
	// chunkSize lets the checksum see bytes while they are still in the CPU's cache.
	chunkSize = 256 << 10
)

var errCutShort = fmt.Errorf("%w: it is cut short", ErrCorrupt)

// A source hands out a file's bytes in order. Whatever a header claims, it
// allocates only for bytes that are there.
type source struct {
	reader io.Reader // nil if the file is in memory
	memory []byte
	left   int64  // or unknownSize
	crc    uint32 // of all bytes taken
}

func memorySource(data []byte) *source {
	return &source{memory: data, left: int64(len(data))}
}

func readerSource(r io.Reader) *source {
	return &source{reader: r, left: bytesLeft(r)}
}

func bytesLeft(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return unknownSize
		}
	}
	seeker, ok := r.(io.Seeker)
	if !ok {
		return unknownSize
	}
	here, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return unknownSize
	}
	end, endErr := seeker.Seek(0, io.SeekEnd)
	if _, err := seeker.Seek(here, io.SeekStart); err != nil || endErr != nil {
		return unknownSize
	}
	return max(end-here, 0)
}

// take returns the next n bytes. With errCutShort, it returns the fewer that there were.
func (s *source) take(n int) (taken []byte, err error) {
	present := n
	if s.left != unknownSize {
		present = int(min(int64(n), s.left))
		s.left -= int64(present)
	}
	switch {
	case s.reader == nil:
		taken, s.memory = s.memory[:present:present], s.memory[present:]
		s.sum(taken)
	case s.left == unknownSize:
		taken, err = io.ReadAll(io.LimitReader(s.reader, int64(n)))
		s.sum(taken)
	default:
		taken, err = s.fill(make([]byte, present))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err == nil && len(taken) < n {
		err = errCutShort
	}
	return taken, err
}

func (s *source) fill(buf []byte) ([]byte, error) {
	for done := 0; done < len(buf); {
		n, err := io.ReadFull(s.reader, buf[done:min(done+chunkSize, len(buf))])
		s.sum(buf[done : done+n])
		if done += n; err != nil {
			return buf[:done], err
		}
	}
	return buf, nil
}

func (s *source) sum(b []byte) { s.crc = crc32.Update(s.crc, castagnoli, b) }

// expect fails at once, before any tensor is read, if fewer than n bytes are left.
func (s *source) expect(n int64) error {
	if s.left != unknownSize && s.left < n {
		return fmt.Errorf("%w by %d bytes", errCutShort, n-s.left)
	}
	return nil
}

func (s *source) expectEnd() error {
	extra, err := s.take(1)
	if len(extra) > 0 {
		return corrupt("bytes follow its end")
	}
	if errors.Is(err, errCutShort) {
		return nil
	}
	return err
}

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}
