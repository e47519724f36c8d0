package sink

import "context"

// AtClose has Close call release, and wait for it. The function that it gives
// calls release at once, and forgets it. Release may be called more than once.
func (o *Outputs) AtClose(release func()) (now func()) { return o.track(context.Background(), release) }
