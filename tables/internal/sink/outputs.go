package sink

import (
	"context"
	"errors"
	"sync"
)

var errClosed = errors.New("the engine is closed")

// Outputs are the files that an engine has open. Any goroutine may use them.
type Outputs struct {
	closed context.Context // ends at Close
	close  context.CancelFunc

	// continuing is held while a file is opened for appending, so that two
	// tables that share one do not both give it a header.
	continuing sync.Mutex

	mu   sync.Mutex
	open map[*func()]struct{} // the functions that abandon them; guarded by mu
}

// NewOutputs starts with none open.
func NewOutputs() *Outputs {
	o := &Outputs{open: map[*func()]struct{}{}}
	o.closed, o.close = context.WithCancel(context.Background())
	return o
}

// AtClose has Close call release, and wait for it. The function that it gives
// calls release at once, and forgets it. Release may be called more than once.
func (o *Outputs) AtClose(release func()) (now func()) {
	return o.track(context.Background(), release)
}

// track has abandon called when ctx ends, at Close, and in done, which also ends the tracking.
func (o *Outputs) track(ctx context.Context, abandon func()) (done func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open[&abandon] = struct{}{}
	if o.closed.Err() != nil {
		abandon()
	}
	stop := context.AfterFunc(ctx, abandon)
	return func() {
		stop()
		abandon()
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.open, &abandon)
	}
}

// Close abandons the writes under way, so that none leaves a temporary file.
func (o *Outputs) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.close()
	for abandon := range o.open {
		(*abandon)()
	}
}
