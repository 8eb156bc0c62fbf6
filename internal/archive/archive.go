package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
)

// An expansion weighs what one file has given against its own size.
type expansion struct {
	stored, expanded int64
	depth            int
}

func (e *expansion) allowance() int64 { return freeExpansion + maxExpansion*e.stored }

// A meter adds the bytes that pass to total, and fails once there are too many.
type meter struct {
	io.Reader
	*expansion
	total *int64
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	*m.total += int64(n)
	if m.expanded > m.allowance() {
		return 0, errExpansion
	}
	return n, err
}

var (
	bzip2Start = regexp.MustCompile(`^BZh[1-9]1AY&SY`)
	// Other containers that corpora come in, and their first bytes.
	unsupported = map[string]string{
		"\xfd7zXZ\x00":     "it is compressed with xz; unpack it first",
		"\x28\xb5\x2f\xfd": "it is compressed with Zstandard; unpack it first",
		"7z\xbc\xaf":       "it is a 7z archive; unpack it first",
		"Rar!\x1a":         "it is a RAR archive; unpack it first",
		"PAR1\x15":         "it is a Parquet file; export it as JSONL",
		"\xd0\xcf\x11\xe0": officeAdvice,
	}
)

const officeAdvice = "it is a spreadsheet or an office document; save it as CSV UTF-8"

// unpack tells a container by its first bytes and reads what is in it. Nothing
// is written to disk, so the names of members can do no harm.
func (w *Walker) unpack(file io.Reader, name string, size *expansion) error {
	total := &size.expanded
	if size.depth == 0 {
		total = &size.stored
	} else if size.depth > maxNesting {
		return w.Blame(name, errNesting)
	}
	size.depth++
	defer func() { size.depth-- }()

	in := bufio.NewReader(meter{file, size, total})
	const tarMagicAt = 257
	head, err := in.Peek(tarMagicAt + 8)
	if err != nil && !errors.Is(err, io.EOF) {
		return w.Blame(name, err)
	}
	for start, advice := range unsupported {
		if bytes.HasPrefix(head, []byte(start)) {
			return w.Blame(name, errors.New(advice))
		}
	}
	switch tail := string(head[min(tarMagicAt, len(head)):]); {
	case tail == "ustar\x0000" || tail == "ustar  \x00":
		err = w.readTar(in, name, size)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		var inner io.Reader
		if inner, err = gzip.NewReader(in); err == nil {
			err = w.unpack(inner, name, size)
		}
	case bzip2Start.Match(head):
		err = w.unpack(bzip2.NewReader(in), name, size)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		err = w.readZip(file, in, name, size)
	default:
		err = w.Visit(name, in)
	}
	return w.Blame(name, err)
}

func (w *Walker) readTar(in io.Reader, name string, size *expansion) error {
	archive := tar.NewReader(in)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// The checksum of a compressed stream comes after the last member.
			_, err = io.Copy(io.Discard, in)
			return err
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.FileInfo().IsDir() || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		member := name + "/" + header.Name
		if err := w.readMember(header.Name, member, func() error { return w.unpack(archive, member, size) }); err != nil {
			return err
		}
	}
}

func (w *Walker) readZip(file, buffered io.Reader, name string, size *expansion) error {
	archive, err := openZip(file, buffered, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" || f.Name == "mimetype" }) {
		return errors.New(officeAdvice)
	}
	declared := 0.0
	for _, entry := range archive.File {
		declared += float64(entry.UncompressedSize64)
	}
	if declared > float64(size.allowance()) {
		return errExpansion
	}
	for _, entry := range archive.File {
		if entry.Mode().IsDir() {
			continue
		}
		member := name + "/" + entry.Name
		err := w.readMember(entry.Name, member, func() error {
			if !entry.Mode().IsRegular() {
				return nil
			}
			content, err := entry.Open()
			if err != nil {
				return w.Blame(member, err)
			}
			defer content.Close()
			return w.unpack(content, member, size)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// openZip reads a file in place, and a stream into memory.
func openZip(file, buffered io.Reader, size *expansion) (*zip.Reader, error) {
	type seekable interface {
		io.ReaderAt
		fs.File
	}
	if file, ok := file.(seekable); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size.stored = info.Size()
			return zip.NewReader(file, info.Size())
		}
	}
	content, err := io.ReadAll(io.LimitReader(buffered, maxZipInMemory+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxZipInMemory {
		return nil, errLargeZip
	}
	return zip.NewReader(bytes.NewReader(content), int64(len(content)))
}
