package hub

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxRedirects = 10

// A remoteFile is what the hub says about a file.
type remoteFile struct {
	commit  string // a mirror may omit it for a missing file
	etag    string
	size    int64 // or -1
	missing bool
}

// describe asks the hub about the file at address.
func (c Client) describe(ctx context.Context, address string) (remoteFile, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.LookupTimeout, timedOut(c.LookupTimeout, "HF_HUB_ETAG_TIMEOUT"))
	defer cancel()
	resp, err := c.send(ctx, http.MethodHead, address, 0)
	if err != nil {
		return remoteFile{}, err
	}
	resp.Body.Close()

	f := remoteFile{size: -1}
	if commit := resp.Header.Get("X-Repo-Commit"); isCommit(commit) {
		f.commit = commit
	}
	// Mirrors give a bare 404, without the hub's error code.
	if code := resp.Header.Get("X-Error-Code"); resp.StatusCode == http.StatusNotFound && (code == "" || code == "EntryNotFound") {
		f.missing = true
		return f, nil
	}
	if resp.StatusCode >= http.StatusBadRequest {
		return f, refusal(resp)
	}
	f.etag = strings.Trim(strings.TrimPrefix(cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("ETag")), "W/"), `"`)
	if f.commit == "" || !isETag(f.etag) {
		return f, fmt.Errorf("%s does not answer as a Hugging Face hub does (no valid commit or ETag): check HF_ENDPOINT and any proxy", resp.Request.URL.Host)
	}
	if size, err := strconv.ParseInt(resp.Header.Get("X-Linked-Size"), 10, 64); err == nil && size >= 0 {
		f.size = size
	} else if resp.StatusCode == http.StatusOK {
		f.size = resp.ContentLength
	}
	return f, nil
}

// send makes one request, for the bytes from offset on.
func (c Client) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "https" && req.URL.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT is not an address such as https://huggingface.co")
	}
	req.Header.Set("User-Agent", "persner")
	req.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := (&http.Client{CheckRedirect: checkRedirect}).Do(req)
	if err != nil {
		return nil, networkError(ctx, err)
	}
	return resp, nil
}

var errRedirectLoop = errors.New("too many redirects")

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errRedirectLoop
	}
	first := via[0].URL
	leavesHub := next.URL.Scheme != first.Scheme || !strings.EqualFold(next.URL.Host, first.Host)
	if leavesHub {
		// net/http alone would pass the token to a subdomain, to another port, and to plain HTTP.
		next.Header.Del("Authorization")
	}
	// A redirect to storage describes the file itself; one within the hub, as for a renamed repository, does not.
	if answer := next.Response.Header; next.Method == http.MethodHead &&
		(answer.Get("X-Linked-Etag") != "" || leavesHub && answer.Get("X-Repo-Commit") != "") {
		return http.ErrUseLastResponse
	}
	return nil
}

// networkError explains why a request or its body failed.
func networkError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // its address may be signed, and so a secret
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, errRedirectLoop) {
		return err
	}
	return transient{error: err}
}

func timedOut(limit time.Duration, variable string) error {
	return transient{error: fmt.Errorf("no answer for %v (%s sets the limit)", limit, variable)}
}

// refusal explains a response that does not carry what was asked for.
func refusal(resp *http.Response) error {
	status := resp.StatusCode
	err := fmt.Errorf("%s answered %d %s", resp.Request.URL.Host, status, http.StatusText(status))
	switch code := resp.Header.Get("X-Error-Code"); {
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
		return transient{error: err, wait: time.Duration(seconds) * time.Second}
	case code == "GatedRepo":
		return fmt.Errorf("the model is gated: accept its terms on the hub, and set HF_TOKEN (%w)", err)
	case code == "RevisionNotFound":
		return fmt.Errorf("the revision was %w", ErrNoRepo)
	case code == "RepoNotFound" || status == http.StatusUnauthorized:
		return fmt.Errorf("%w: check the name, or set a valid HF_TOKEN if the model is private (%w)", ErrNoRepo, err)
	}
	return err
}
