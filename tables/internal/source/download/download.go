// Package download reads the objects behind http and https URLs: whole, as a Stream, or by
// ranges, as an Object. Start with Locate. None of its errors shows a URL, which may hold
// secrets, or wraps io.EOF.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// ErrCutShort is the error of a body that ends before it should.
var ErrCutShort = errors.New("the download was cut short")

// A Location is where an object is, and the connections to it.
type Location struct {
	url    *url.URL
	client *http.Client
	// stallTimeout is how long the server may keep a request waiting without sending anything.
	stallTimeout time.Duration
}

// Locate checks a URL.
func Locate(text string) (*Location, error) {
	parsed, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("it is malformed; in a password or a path, write a character such as / # or % as %2F, %23 or %25")
	}
	if parsed.Host == "" {
		return nil, errors.New("it names no host")
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DisableCompression:  true, // ranges count the bytes as they are stored
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     5 * time.Second,
	}
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	return &Location{url: parsed, client: client, stallTimeout: 30 * time.Second}, nil
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 10
	next.Header.Del("Referer") // it would give the query to another host
	if len(earlier) > mostRedirects {
		return fmt.Errorf("the server redirected it more than %d times", mostRedirects)
	}
	if earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirected it to a URL that is not https")
	}
	return nil
}

// Path gives the URL's path, whose extension may name a format.
func (l *Location) Path() string { return l.url.Path }

// CloseIdle closes the connections that are not in use.
func (l *Location) CloseIdle() { l.client.CloseIdleConnections() }

// A Stream is a whole object as it arrives. It lasts no longer than the context of its request.
type Stream struct {
	io.ReadCloser
	Size int64 // 0 if unknown
}

// Get asks for the whole object.
func (l *Location) Get(ctx context.Context) (*Stream, error) {
	response, err := l.request(ctx, http.Header{})
	if err != nil {
		return nil, err
	}
	return whole(response)
}

// whole gives the body of a response to a request for all the object, or else closes it.
func whole(response *http.Response) (*Stream, error) {
	var err error
	encoding := strings.ToLower(response.Header.Get("Content-Encoding"))
	switch {
	case response.StatusCode != http.StatusOK:
		err = refusal(response)
	case encoding == "br" || encoding == "deflate" || encoding == "compress": // gzip and zstd are known by their bytes
		err = fmt.Errorf("the server packed it as %s, which is not supported", encoding)
	default:
		return &Stream{ReadCloser: response.Body, Size: max(response.ContentLength, 0)}, nil
	}
	response.Body.Close()
	return nil, err
}

func refusal(response *http.Response) error {
	status := fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode))
	return errors.New("the server answered " + strings.TrimSpace(status))
}

// request gives the server's answer, whatever its status.
func (l *Location) request(ctx context.Context, header http.Header) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	stalled := fmt.Errorf("the server sent nothing for %v", l.stallTimeout)
	timer := time.AfterFunc(l.stallTimeout, func() { cancel(stalled) })
	defer timer.Stop()

	header.Set("User-Agent", "weir")
	request := &http.Request{Method: http.MethodGet, URL: l.url, Header: header}
	response, err := l.client.Do(request.WithContext(ctx))
	if err != nil {
		err = explain(ctx, err)
		cancel(nil)
		return nil, err
	}
	response.Body = &body{source: response.Body, ctx: ctx, cancel: cancel, timer: timer, stallTimeout: l.stallTimeout}
	return response, nil
}

// explain gives the cause of a request's failure, without the URL.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the server closed the connection without an answer")
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}

// A body fails if the server stalls. The time between reads does not count.
type body struct {
	source       io.ReadCloser
	ctx          context.Context
	cancel       context.CancelCauseFunc
	timer        *time.Timer // cancels ctx
	stallTimeout time.Duration
}

func (b *body) Read(p []byte) (int, error) {
	b.timer.Reset(b.stallTimeout)
	n, err := b.source.Read(p)
	b.timer.Stop()
	switch {
	case err == nil:
		return n, nil
	case b.ctx.Err() != nil:
		return n, context.Cause(b.ctx)
	case errors.Is(err, io.EOF):
		return n, io.EOF
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, ErrCutShort
	}
	return n, fmt.Errorf("%w: %w", ErrCutShort, err)
}

func (b *body) Close() error {
	defer b.cancel(nil)
	return b.source.Close()
}
