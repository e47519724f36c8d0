package broker_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/tables/internal/broker"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/kafka"
	"github.com/weir/weir/tables/nats"
)

// openReader gives a reader that moves only when the test has it do so.
func openReader(t *testing.T, s server, e *engine) broker.Reader {
	client, address, err := broker.Set{broker.Plugin(kafka.Broker()), broker.Plugin(nats.Broker())}.Find(s.url(), codec.Options{})
	must(t, err)
	reader, err := client.Read(t.Context(), address, false, e.notice)
	must(t, err)
	t.Cleanup(reader.Close)
	return reader
}

func wantNumbers(t *testing.T, reader broker.Reader, want string) {
	t.Helper()
	must(t, reader.Mark(t.Context()))
	var got []string
	for more := true; more; {
		messages, again, err := reader.Next(t.Context())
		must(t, err)
		for _, m := range messages {
			got = append(got, strings.Trim(string(m.Value), `{"n:}`))
		}
		more = again
	}
	if strings.Join(got, " ") != want {
		t.Errorf("read %s, want %s", got, want)
	}
}
