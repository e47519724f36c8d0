package webhook

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 8 * time.Second
	// longestOutage is how long one message is tried for.
	longestOutage = time.Hour
)

// A backoff spaces the attempts at one message. The zero value has seen no failure.
type backoff struct {
	since time.Time // the first failure
	pause time.Duration
}

func (b *backoff) failing() bool { return !b.since.IsZero() }

// next gives the pause after a failure, which is at least what the endpoint asked for.
// It is 0 if there is to be no other attempt, and then the cause says why.
func (b *backoff) next(asked time.Duration, cause error) (time.Duration, error) {
	if !b.failing() {
		b.since = time.Now()
	}
	if asked > longestOutage {
		return 0, fmt.Errorf("%w, and asked for a wait of more than an hour", cause)
	}
	if time.Since(b.since) >= longestOutage {
		return 0, fmt.Errorf("no attempt in an hour has succeeded: %w", cause)
	}
	b.pause = min(max(2*b.pause, firstPause), longestPause)
	jitter := rand.N(b.pause / 4) // so that senders that failed together do not retry together
	return max(b.pause-jitter, asked), cause
}

// retryAfter reads the header of that name, which is seconds or a date (RFC 9110, 10.2.3).
// A date is on the endpoint's clock, if the answer shows that. Anything else gives 0.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) { // then seconds is the largest value
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(date.Sub(now), 0)
}
