package hub

import (
	"context"
	"errors"
	"time"
)

const (
	maxAttempts = 5
	longestWait = time.Minute
)

// A transient error may not recur if the request is made again.
type transient struct {
	error
	wait time.Duration // that the server asked for
}

func (t transient) Unwrap() error { return t.error }

func isTransient(err error) bool {
	_, ok := errors.AsType[transient](err)
	return ok
}

// retry repeats attempt while it fails transiently. One that got further than
// any before it renews the allowance, so a bad line still delivers a large file.
func (c Client) retry(ctx context.Context, attempt func() (advanced bool, err error)) error {
	for failures := 1; ; failures++ {
		advanced, err := attempt()
		if advanced {
			failures = 1
		}
		t, again := errors.AsType[transient](err)
		if !again || failures == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(c.RetryWait<<(failures-1), t.wait), longestWait)):
		}
	}
}
