package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) *Location {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	l, err := Locate(server.URL + "/a?key=hunter2")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func getAll(ctx context.Context, l *Location) (string, error) {
	stream, err := l.Get(ctx)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	text, err := io.ReadAll(stream)
	return string(text), err
}

func openObject(t *testing.T, l *Location) *Object {
	t.Helper()
	o, _, err := l.Open(t.Context(), Probe{HeadBytes: 2, LeastBytes: 2, Wanted: func([]byte, int64) bool { return true }})
	if o == nil {
		t.Fatalf("got no object, and the error %v", err)
	}
	return o
}

func readRange(ctx context.Context, o *Object, start, end int64) (string, error) {
	p := make([]byte, end-start)
	err := o.During(ctx, func() error {
		_, err := o.Section().ReadAt(p, start)
		return err
	})
	return string(p), err
}

func TestMask(t *testing.T) {
	for path, want := range map[string]string{
		"a?b=c.csv":                            "a?b=c.csv",
		"https://host/@scope/a.csv":            "https://host/@scope/a.csv",
		"https://ann:p%40ss@host:8/a.csv#frag": "https://ann:xxxxx@host:8/a.csv",
		"https://token@host/a":                 "https://xxxxx@host/a",
		"https://token:@host/a":                "https://xxxxx@host/a",
		"HTTP://host/a?sig=1&X-Amz-Key=2&dG8=": "http://host/a?sig=xxxxx&X-Amz-Key=xxxxx&xxxxx",
		"https://ann:pa/ss@host/a":             "https://xxxxx",
	} {
		if got := Mask(path); got != want || Mask(got) != want {
			t.Errorf("%s: got %s, and then %s; want %s", path, got, Mask(got), want)
		}
	}
}

func TestFailures(t *testing.T) {
	start := func(w http.ResponseWriter) {
		fmt.Fprint(w, "a,b\n")
		w.(http.Flusher).Flush()
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"status":    {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }, "403 Forbidden"},
		"no answer": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "without an answer"},
		"loop":      {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) }, "more than 10 times"},
		"brotli":    {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") }, "packed it as br"},
		"short of its length": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			start(w)
		}, "cut short"},
		"short of its last chunk": {func(w http.ResponseWriter, _ *http.Request) {
			start(w)
			panic(http.ErrAbortHandler)
		}, "cut short"},
		"stall at once": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "sent nothing for"},
		"stall in the body": {func(w http.ResponseWriter, r *http.Request) {
			start(w)
			<-r.Context().Done()
		}, "sent nothing for"},
	} {
		l := serve(t, c.handler)
		if strings.HasPrefix(name, "stall") {
			l.stallTimeout = 50 * time.Millisecond
		}
		_, err := getAll(t.Context(), l)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") || errors.Is(err, io.EOF) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestRedirectGivesNoSecretAway(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "got:", r.Referer(), r.Header.Get("Authorization"))
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "hunter2" {
			http.Redirect(w, r, "http://"+other.url.Host, http.StatusFound)
		}
	})
	l, err := Locate("http://ann:hunter2@" + first.url.Host + "/?key=hunter2")
	if err != nil {
		t.Fatal(err)
	}
	if text, err := getAll(t.Context(), l); text != "got:" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestHTTPSStaysHTTPS(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the request was made in the clear") })
	server := httptest.NewTLSServer(http.RedirectHandler(plain.url.String(), http.StatusFound))
	defer server.Close()
	l, err := Locate(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := getAll(t.Context(), l); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with an unknown authority, got %v", err)
	}
	l.client.Transport = server.Client().Transport
	if _, err := getAll(t.Context(), l); err == nil || !strings.Contains(err.Error(), "not https") {
		t.Errorf("got %v", err)
	}
}

func TestObjectThatChanges(t *testing.T) {
	type content struct {
		text, etag string
		modified   int64
	}
	for name, versions := range map[string][2]content{
		"strong tag": {{"0123456789", `"1"`, 0}, {"abcdefghij", `"2"`, 0}},
		"weak tag":   {{"0123456789", `W/"1"`, 0}, {"abcdefghij", `W/"2"`, 0}},
		"time":       {{"0123456789", "", 1}, {"abcdefghij", "", 2}},
		"longer":     {{"0123456789", "", 1}, {"abcdefghijk", "", 1}},
		"shorter":    {{"0123456789", "", 1}, {"abc", "", 1}},
	} {
		var current atomic.Int32
		o := openObject(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			c := versions[current.Load()]
			if c.etag != "" {
				w.Header().Set("ETag", c.etag)
			}
			http.ServeContent(w, r, "", time.Unix(c.modified, 0), strings.NewReader(c.text))
		}))
		if text, err := readRange(t.Context(), o, 2, 5); text != "234" || err != nil {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
		current.Store(1)
		if text, err := readRange(t.Context(), o, 5, 9); !errors.Is(err, ErrChanged) {
			t.Errorf("%s: after the change, got %q, %v", name, text, err)
		}
	}
}

func TestServersThatGiveNoObject(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"no ranges": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "0123") },
		"no versions": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("0123"))
		},
	} {
		_, stream, err := serve(t, handler).Open(t.Context(), Probe{HeadBytes: 2, Wanted: func([]byte, int64) bool { return true }})
		if stream == nil {
			t.Fatalf("%s: got no stream, and the error %v", name, err)
		}
		text, err := io.ReadAll(stream)
		stream.Close()
		if string(text) != "0123" || err != nil {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestCancellingOneReadSparesAnother(t *testing.T) {
	arrived := make(chan struct{}, 2)
	var stalls atomic.Int32
	o := openObject(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if stalls.Add(-1) >= 0 {
			arrived <- struct{}{}
			<-r.Context().Done()
			return
		}
		http.ServeContent(w, r, "", time.Unix(1, 0), bytes.NewReader([]byte("0123456789")))
	}))
	stalls.Store(2)
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := make(chan error)
	go func() {
		_, err := readRange(ctx, o, 2, 5)
		cancelled <- err
	}()
	go func() {
		<-arrived
		<-arrived
		cancel()
	}()
	if text, err := readRange(t.Context(), o, 5, 9); text != "5678" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	if err := <-cancelled; !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled read gave %v", err)
	}
}
