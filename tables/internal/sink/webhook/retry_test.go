package webhook

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/tables/internal/source/broker"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(1994, 11, 6, 8, 49, 0, 0, time.UTC)
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"120", "", 2 * time.Minute},
		{"Sun, 06 Nov 1994 08:49:37 GMT", "", 37 * time.Second},
		{"Sunday, 06-Nov-94 08:49:37 GMT", "", 37 * time.Second},
		{"Sun Nov  6 08:49:37 1994", "", 37 * time.Second},
		{"Sun, 06 Nov 1994 07:00:05 GMT", "Sun, 06 Nov 1994 07:00:00 GMT", 5 * time.Second},
		{"Sun, 06 Nov 1994 07:00:05 GMT", "", 0},
		{"99999999999999999999999", "", (1<<32 - 1) * time.Second},
		{"-1", "", 0},
		{"soon", "", 0},
		{"", "", 0},
	} {
		if got := retryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("%q at %q gives %v, want %v", c.value, c.date, got, c.want)
		}
	}
}

// unavailable answers 503, with itself as Retry-After.
type unavailable string

func (u unavailable) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Retry-After": {string(u)}}
	return &http.Response{StatusCode: http.StatusServiceUnavailable, Header: header, Body: io.NopCloser(strings.NewReader(""))}, nil
}

// pauses tries a message until it is refused.
func pauses(t *testing.T, endpoint unavailable) (all []time.Duration, refusal string) {
	synctest.Test(t, func(t *testing.T) {
		w, err := New("http://127.0.0.1/")
		if err != nil {
			t.Fatal(err)
		}
		w.transport = endpoint
		for {
			_, err := w.Send(t.Context(), [][]byte{[]byte("{}")})
			delay, goesOn := errors.AsType[broker.Delay](err)
			if !goesOn {
				refusal = err.Error()
				return
			}
			if w.ExpectsDelay() != (endpoint != "") {
				t.Fatalf("ExpectsDelay is %v after Retry-After %q", w.ExpectsDelay(), endpoint)
			}
			all = append(all, delay.Pause)
			time.Sleep(delay.Pause)
		}
	})
	return all, refusal
}

func TestBackoff(t *testing.T) {
	all, refusal := pauses(t, "")
	for i, pause := range all {
		if most := firstPause << min(i, 5); pause > most || pause < most*3/4 {
			t.Fatalf("pause %d is %v", i, pause)
		}
	}
	if want := "no attempt in an hour has succeeded: the endpoint answered 503 Service Unavailable"; refusal != want || len(all) < 450 {
		t.Errorf("after %d attempts: %s", len(all), refusal)
	}
	if all, _ := pauses(t, "600"); len(all) != 6 || all[0] != 10*time.Minute {
		t.Errorf("the pauses are %v", all)
	}
	if all, refusal := pauses(t, "86400"); len(all) != 0 || !strings.Contains(refusal, "more than an hour") {
		t.Errorf("the pauses are %v, and then: %s", all, refusal)
	}
}
