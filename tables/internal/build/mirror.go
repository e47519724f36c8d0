package build

import (
	"context"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/mirror"
)

// Mirror gives a live copy of a server's table. Open gives a mirror that has the
// first rows queued, and the function that ends its updates.
//
// The server may be this very process, which must run a cycle or a look-up on the
// script's goroutine to answer. So the caller idles, and may not hold up a cycle.
func (o *Op) Mirror(address, name string, open func(context.Context) (*mirror.Mirror, func(), error)) (*graph.Table, error) {
	o.describe(address, name)
	var m *mirror.Mirror
	var stop func()
	err := o.engine.Idle(func(ctx context.Context) (err error) {
		err = o.engine.Graph.MayWait(ctx)
		if err == nil {
			m, stop, err = open(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	t, err := o.add(m.Spec(stop))
	if err != nil {
		stop()
	}
	return t, err
}
