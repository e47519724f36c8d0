// Package webhook posts messages to an http or https URL, as a broker.Writer.
// Any part of the URL after the host may be a secret, so no error shows one.
package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host/secret"
	"github.com/weir/weir/tables/internal/source/broker"
)

// answerTime is how long an endpoint has to answer.
const answerTime = 30 * time.Second

// A Writer posts one message at a time. Only ExpectsDelay may be called during a Send.
type Writer struct {
	url       *url.URL
	transport http.RoundTripper
	secrets   secrets
	backoff   backoff
	// delayEnds is when the endpoint's silence stops being expected, in Unix nanoseconds.
	delayEnds atomic.Int64
}

// Label gives an http or https URL as it may be shown.
func Label(text string) string {
	parsed, err := parse(text)
	if err != nil { // any part of it may be a misplaced password
		scheme, _, _ := strings.Cut(text, "://")
		return scheme + "://" + secret.Mask
	}
	label := parsed.Scheme + "://" + parsed.Host
	if parsed.RequestURI() != "/" {
		label += "/" + secret.Mask
	}
	return label
}

func parse(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("the URL is malformed; look for a space or a line break, and in a password or a path write / # or % as %2F, %23 or %25")
	}
	if parsed.Hostname() == "" {
		return nil, errors.New("the URL names no host")
	}
	return parsed, nil
}

// New checks a URL, and connects to nothing yet.
func New(text string) (*Writer, error) {
	parsed, err := parse(text)
	if err != nil {
		return nil, err
	}
	// Servers commonly close an idle connection after 5 seconds, and a post that crosses that fails.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 4 * time.Second}
	return &Writer{url: parsed, transport: transport, secrets: secretsOf(parsed)}, nil
}

// Limit implements broker.Writer. An endpoint says only afterwards that a message is too large.
func (*Writer) Limit() int { return math.MaxInt }

// Close implements broker.Writer.
func (w *Writer) Close() {
	client := http.Client{Transport: w.transport}
	client.CloseIdleConnections()
}

// ExpectsDelay implements broker.Slow.
func (w *Writer) ExpectsDelay() bool { return time.Now().UnixNano() < w.delayEnds.Load() }

func (w *Writer) expectDelay(d time.Duration) { w.delayEnds.Store(time.Now().Add(d).UnixNano()) }

// Send implements broker.Writer. It posts the first message only.
func (w *Writer) Send(ctx context.Context, messages [][]byte) (int, error) {
	if !w.backoff.failing() {
		w.expectDelay(answerTime)
	}
	answer, err := w.post(ctx, messages[0])
	w.expectDelay(0)
	if err == nil && answer.accepts() {
		w.backoff = backoff{}
		return 1, nil
	}
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	var mayRetry bool
	if err != nil {
		mayRetry = !isLasting(err)
	} else {
		mayRetry = answer.isTemporary()
		err = answer.fault()
	}
	err = errors.New(w.secrets.hide(err.Error()))
	if !mayRetry {
		return 0, broker.Refusal{Reason: err}
	}
	asked := retryAfter(answer.header, time.Now())
	pause, err := w.backoff.next(asked, err)
	if pause == 0 {
		return 0, broker.Refusal{Reason: err}
	}
	if asked > 0 {
		w.expectDelay(pause + answerTime)
	}
	return 0, broker.Delay{Reason: err, Pause: pause}
}

// isLasting reports whether a failure to get any answer would come again.
func isLasting(err error) bool {
	return errors.As(err, new(*tls.CertificateVerificationError)) || errors.As(err, new(tls.RecordHeaderError))
}

// post follows the redirects that keep both the method and the origin, and no others.
func (w *Writer) post(ctx context.Context, message []byte) (answer, error) {
	const mostRedirects = 5
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	to := w.url
	for redirects := 0; ; redirects++ {
		a, err := w.exchange(ctx, to, message)
		keepsMethod := a.status == http.StatusTemporaryRedirect || a.status == http.StatusPermanentRedirect
		if err != nil || !keepsMethod || redirects == mostRedirects {
			return a, err
		}
		to = withinOrigin(to, a.header.Get("Location"))
		if to == nil {
			return a, nil
		}
	}
}

// withinOrigin gives where a redirect leads, or nil if that is not the same server.
func withinOrigin(from *url.URL, location string) *url.URL {
	to, err := from.Parse(location)
	if err != nil || location == "" || to.Scheme != from.Scheme || !strings.EqualFold(to.Host, from.Host) {
		return nil
	}
	return to
}

// exchange makes one request. It uses no http.Client, whose errors quote URLs.
func (w *Writer) exchange(ctx context.Context, to *url.URL, message []byte) (answer, error) {
	const mostBodyBytes = 64 << 10
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(message))
	if err != nil {
		return answer{}, errors.New("the URL is malformed")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "weir")
	if user := w.url.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	response, err := w.transport.RoundTrip(request)
	switch {
	case err != nil && ctx.Err() != nil:
		return answer{}, fmt.Errorf("the endpoint gave no answer within %v", answerTime)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return answer{}, errors.New("the endpoint closed the connection without an answer")
	case err != nil:
		return answer{}, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, mostBodyBytes)) // the status is the answer
	return answer{status: response.StatusCode, header: response.Header, body: body}, nil
}
