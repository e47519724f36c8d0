package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// ErrChanged is the error of a read from an object that is no longer the same.
var ErrChanged = errors.New("it has changed on the server since it was read, and the table needs rows that it no longer has; Read it again")

// An Object is one version of what a URL holds, read by ranges. It is safe for
// concurrent use. Reads belong within During.
type Object struct {
	location   *Location
	version    version
	leastBytes int64

	mu sync.Mutex // guards the rest; it is never held during a request
	// requests is the context of every request. It is replaced as it is cancelled.
	requests context.Context
	cancel   context.CancelFunc
	recent   []block // the latest of the smallest requests
}

type block struct {
	start int64
	bytes []byte
}

// A version tells an object from the others that a URL has held.
type version struct {
	size           int64
	etag, modified string
}

func (v version) isStrong() bool { return strings.HasPrefix(v.etag, `"`) }

// rangeOf gives the bytes [start, end) that a partial response holds, and of what.
func rangeOf(response *http.Response) (start, end int64, v version, ok bool) {
	var last int64
	_, err := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &last, &v.size)
	v.etag = response.Header.Get("ETag")
	if !v.isStrong() { // mirrors that agree on a strong tag may not agree on the time
		v.modified = response.Header.Get("Last-Modified")
	}
	isWithin := 0 <= start && start <= last && last < v.size
	return start, last + 1, v, err == nil && isWithin
}

func rangeHeader(start, end int64) http.Header {
	return http.Header{"Range": {fmt.Sprintf("bytes=%d-%d", start, end-1)}}
}

// A Probe says whether to read an object by ranges.
type Probe struct {
	// Wanted is given the object's size and its first HeadBytes.
	Wanted    func(head []byte, size int64) bool
	HeadBytes int
	// LeastBytes is the size of the Object's smallest request, since each costs a round trip.
	LeastBytes int64
}

// Open gives an Object if the probe wants one, and the server has ranges and tells
// versions apart. If not, it gives what Get does.
func (l *Location) Open(ctx context.Context, probe Probe) (*Object, *Stream, error) {
	response, err := l.request(ctx, rangeHeader(0, int64(probe.HeadBytes)))
	if err != nil {
		return nil, nil, err
	}
	status := response.StatusCode
	knowsRanges := status == http.StatusPartialContent || status == http.StatusRequestedRangeNotSatisfiable
	if !knowsRanges {
		stream, err := whole(response)
		return nil, stream, err
	}
	head, err := io.ReadAll(io.LimitReader(response.Body, int64(probe.HeadBytes)+1))
	response.Body.Close()
	if err != nil {
		return nil, nil, err
	}
	start, _, v, ok := rangeOf(response)
	hasVersions := v.etag != "" || v.modified != ""
	if !ok || start != 0 || !hasVersions || !probe.Wanted(head, v.size) {
		stream, err := l.Get(ctx)
		return nil, stream, err
	}
	o := &Object{location: l, version: v, leastBytes: probe.LeastBytes}
	o.requests, o.cancel = context.WithCancel(context.Background())
	o.recent = []block{{start: 0, bytes: head}}
	return o, nil, nil
}

// Section gives the bytes.
func (o *Object) Section() *io.SectionReader { return io.NewSectionReader(o, 0, o.version.size) }

// During calls f, and interrupts its reads when ctx ends. ReadAt cannot tell whose a read
// is, so that interrupts the reads of other callers too. Their f is then called again.
func (o *Object) During(ctx context.Context, f func() error) error {
	finished := make(chan struct{})
	defer close(finished)
	stop := context.AfterFunc(ctx, func() { o.interruptUntil(finished) })
	defer stop()
	for {
		before := o.context()
		err := f()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case before.Err() == nil: // nobody interrupted it
			return err
		}
	}
}

// interruptUntil cancels all requests. It does so again and again, since a read may not have begun yet.
func (o *Object) interruptUntil(finished <-chan struct{}) {
	const period = 50 * time.Millisecond
	for {
		o.mu.Lock()
		o.cancel()
		o.requests, o.cancel = context.WithCancel(context.Background())
		o.mu.Unlock()
		select {
		case <-finished:
			return
		case <-time.After(period):
		}
	}
}

func (o *Object) context() context.Context {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.requests
}

// ReadAt is for Section, which keeps it within the size.
func (o *Object) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	found := o.readCached(p, offset)
	if found {
		return len(p), nil
	}
	isSmall := int64(len(p)) < o.leastBytes
	b := block{start: offset, bytes: p}
	if isSmall {
		b.start = max(0, min(offset, o.version.size-o.leastBytes))
		b.bytes = make([]byte, min(o.leastBytes, o.version.size))
	}
	if err := o.fill(o.context(), b); err != nil {
		return 0, err
	}
	if isSmall {
		copy(p, b.bytes[offset-b.start:])
		o.cache(b)
	}
	return len(p), nil
}

// readCached fills p from a recent block, and reports whether one had all of it.
func (o *Object) readCached(p []byte, offset int64) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, b := range o.recent {
		if b.start <= offset && offset+int64(len(p)) <= b.start+int64(len(b.bytes)) {
			copy(p, b.bytes[offset-b.start:])
			return true
		}
	}
	return false
}

func (o *Object) cache(b block) {
	const mostBlocks = 16
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.recent) == mostBlocks {
		o.recent = o.recent[1:]
	}
	o.recent = append(o.recent, b)
}

// fill reads a block's bytes. It asks again if a server gives less than was asked for.
func (o *Object) fill(ctx context.Context, b block) error {
	for len(b.bytes) > 0 {
		n, err := o.request(ctx, b)
		if err != nil {
			return err
		}
		b = block{start: b.start + int64(n), bytes: b.bytes[n:]}
	}
	return nil
}

func (o *Object) request(ctx context.Context, b block) (int, error) {
	header := rangeHeader(b.start, b.start+int64(len(b.bytes)))
	if o.version.isStrong() {
		header.Set("If-Range", o.version.etag)
	}
	response, err := o.location.request(ctx, header)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	start, end, v, ok := rangeOf(response)
	sameTags := v.etag == o.version.etag && v.modified == o.version.modified
	switch {
	case response.StatusCode == http.StatusRequestedRangeNotSatisfiable, response.StatusCode == http.StatusOK && !sameTags:
		return 0, ErrChanged
	case response.StatusCode != http.StatusPartialContent && response.StatusCode != http.StatusOK:
		return 0, refusal(response)
	case response.StatusCode == http.StatusOK || !ok || start != b.start:
		return 0, errors.New("the server did not give the range of bytes that was asked for")
	case v != o.version:
		return 0, ErrChanged
	}
	n, err := io.ReadFull(response.Body, b.bytes[:min(end-start, int64(len(b.bytes)))])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, ErrCutShort
	}
	return n, err
}
