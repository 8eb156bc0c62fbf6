package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// A download fetches one blob. The bytes gather in BLOB.incomplete, which
// outlives a failure or a kill, so that the next run asks only for the rest.
type download struct {
	client    Client
	url, file string
	remote    remoteFile
	blob      string

	partial  *os.File
	size     int64 // of partial
	furthest int64 // the most that size has been
}

func (d *download) run(ctx context.Context) (err error) {
	if err := makeParent(d.blob); err != nil {
		return err
	}
	if d.partial, err = os.OpenFile(d.blob+".incomplete", os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return err
	}
	defer d.partial.Close()
	if d.size, err = d.partial.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	d.furthest = d.size

	// What an earlier run left may be what is wrong, so a mismatch earns one fresh start.
	if err = d.complete(ctx); errors.Is(err, ErrChecksum) {
		if err = d.restart(); err == nil {
			d.furthest = 0
			err = d.complete(ctx)
		}
	}
	if errors.Is(err, ErrChecksum) || err != nil && d.size == 0 {
		d.partial.Close()
		os.Remove(d.partial.Name())
	}
	if err != nil {
		return err
	}
	if err := errors.Join(d.partial.Sync(), d.partial.Close()); err != nil {
		return err
	}
	return os.Rename(d.partial.Name(), d.blob)
}

func (d *download) complete(ctx context.Context) error {
	err := d.client.retry(ctx, func() (advanced bool, err error) {
		err = d.fetchRest(ctx)
		advanced = d.size > d.furthest
		d.furthest = max(d.furthest, d.size)
		return advanced, err
	})
	if err != nil {
		return err
	}
	return d.verify()
}

// fetchRest makes one request for the bytes that are still missing.
func (d *download) fetchRest(ctx context.Context) error {
	if d.remote.size >= 0 && d.size >= d.remote.size {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := d.client.StallTimeout
	stall := time.AfterFunc(limit, func() { cancel(timedOut(limit, "HF_HUB_DOWNLOAD_TIMEOUT")) })
	defer stall.Stop()

	resp, err := d.client.send(ctx, http.MethodGet, d.url, d.size)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := d.alignWith(resp); err != nil {
		return err
	}
	d.report()
	buf := make([]byte, 256<<10)
	for {
		stall.Reset(limit)
		n, readErr := resp.Body.Read(buf)
		stall.Stop() // a slow disk or callback is not the server's fault
		if err := d.store(buf[:n]); err != nil {
			return err
		}
		switch {
		case readErr == io.EOF && d.size >= d.remote.size:
			return nil
		case readErr != nil:
			return fmt.Errorf("the download broke off after %d bytes: %w", d.size, networkError(ctx, readErr))
		}
	}
}

// alignWith makes the partial file end where the response's body starts.
func (d *download) alignWith(resp *http.Response) error {
	switch resp.StatusCode {
	case http.StatusOK: // the server ignored the range, or none was asked for
		return d.restart()
	case http.StatusPartialContent:
		if strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.size)) {
			return nil
		}
	case http.StatusRequestedRangeNotSatisfiable:
	default:
		return refusal(resp)
	}
	if err := d.restart(); err != nil {
		return err
	}
	return transient{error: errors.New("the server did not send the range asked for")}
}

func (d *download) restart() error {
	d.size = 0
	_, err := d.partial.Seek(0, io.SeekStart)
	return errors.Join(err, d.partial.Truncate(0))
}

func (d *download) store(b []byte) error {
	if len(b) == 0 {
		return nil
	}
	if d.remote.size >= 0 && d.size+int64(len(b)) > d.remote.size {
		return fmt.Errorf("%w: it exceeds the announced %d bytes", ErrChecksum, d.remote.size)
	}
	n, err := d.partial.Write(b)
	d.size += int64(n)
	d.report()
	return err
}

func (d *download) report() {
	if d.client.Progress != nil {
		d.client.Progress(d.file, d.size, d.remote.size)
	}
}

// verify checks the file against its ETag: SHA-256 for a large file, and git's
// object id for a small one. A mirror's own kind of ETag leaves only the size.
func (d *download) verify() error {
	if d.remote.size >= 0 && d.size != d.remote.size {
		return ErrChecksum
	}
	want, err := hex.DecodeString(d.remote.etag)
	var h hash.Hash
	switch {
	case err == nil && len(want) == sha256.Size:
		h = sha256.New()
	case err == nil && len(want) == sha1.Size:
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", d.size)
	default:
		return nil
	}
	if _, err := io.Copy(h, io.NewSectionReader(d.partial, 0, d.size)); err != nil {
		return err
	}
	if string(h.Sum(nil)) != string(want) {
		return ErrChecksum
	}
	return nil
}
