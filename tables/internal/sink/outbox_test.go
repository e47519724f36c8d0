package sink

import (
	"context"
	"errors"
	"math"
	"os"
	"testing"
	"testing/synctest"

	"github.com/weir/weir/tables/internal/source/broker"
)

func TestCloseEndsAnAppendThatWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := &outbox{address: broker.Labelled("full"), limit: math.MaxInt, stop: func() {}}
		o.Resend([][]byte{make([]byte, outboxBytes)})
		appended := make(chan error)
		go func() {
			w := &rowWriter{outbox: o, ctx: t.Context()}
			_, err := w.Write([]byte("{}\n"))
			appended <- err
		}()
		synctest.Wait()

		interrupted, interrupt := context.WithCancel(t.Context())
		interrupt()
		if err := o.Close(interrupted); err == nil {
			t.Error("Close did not report the row that was not delivered")
		}
		if err := <-appended; !errors.Is(err, os.ErrClosed) {
			t.Errorf("the waiting write gave %v", err)
		}
	})
}
