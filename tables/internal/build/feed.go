package build

import (
	"context"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/feed"
)

// Feed gives the table's rows and then its changes, until stop is called.
func (r Reader) Feed(ctx context.Context) (f *feed.Feed, stop func(), err error) {
	if r.Err != nil {
		return nil, nil, r.Err
	}
	g := r.Engine.Graph
	stop = func() {}
	err = r.Node.Read(ctx, func(ctx context.Context, t *graph.Table) error {
		var spec graph.Spec
		f, spec = feed.New(t)
		if t.Shape == graph.Static || !r.Node.Status().Live {
			return nil
		}
		sink, err := g.Add(ctx, g.NewLog("Subscribe", ""), spec)
		if err != nil {
			return err
		}
		stop = func() { _ = g.Stop(context.Background(), sink) } // only a cancelled wait fails
		if blinks(t) {
			t.Passing.Consume()
		}
		return nil
	})
	return f, stop, err
}
