package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// DefaultRetries suits a service that has no setting for it.
const DefaultRetries = 4

const (
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = 5 * time.Second
)

// transientError is a fault that may pass. The server may have said how long to wait.
type transientError struct {
	error
	wait time.Duration
}

func (e transientError) Unwrap() error { return e.error }

// Transient marks an error as one after which [Retry] tries again.
func Transient(err error) error { return transientError{error: err} }

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Final marks an error that has had its retries, so that a [Retry] around the first does not multiply them.
func Final(err error) error { return finalError{err} }

// TransientIfBusy marks err as [Transient] if the response says that the server is busy or broken.
func TransientIfBusy(err error, response *http.Response) error {
	code := response.StatusCode
	isBroken := code >= 500 && code != http.StatusNotImplemented
	if !isBroken && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout {
		return err
	}
	after := response.Header.Get("Retry-After")
	if date, parseErr := http.ParseTime(after); parseErr == nil {
		return transientError{err, time.Until(date)}
	}
	seconds, _ := strconv.ParseUint(after, 10, 24)
	return transientError{err, time.Duration(seconds) * time.Second}
}

// Retry repeats an attempt while it fails with a [Transient] error, with waits that double.
func Retry[T any](ctx context.Context, retries int, attempt func() (T, error)) (T, error) {
	backoff := firstBackoff
	for attempts := 1; ; attempts++ {
		result, err := attempt()
		transient, isTransient := errors.AsType[transientError](err)
		if _, isFinal := errors.AsType[finalError](err); isFinal || !isTransient {
			return result, err
		}
		// The jitter keeps concurrent requests from coming back together.
		wait := max(backoff+rand.N(backoff/2), transient.wait)
		// When the wait would outlast the deadline, the fault says more than a timeout would.
		deadline, hasDeadline := ctx.Deadline()
		if attempts > retries || hasDeadline && time.Until(deadline) < wait {
			if attempts > 1 {
				err = fmt.Errorf("after %d attempts: %w", attempts, err)
			}
			return result, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, ctx.Err()
		}
		backoff = min(2*backoff, longestBackoff)
	}
}
