package build

import (
	"context"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

type observerKey struct{}

// observer gives the Observer of the calling goroutine's operations, or nil.
func (e *Engine) observer() host.Observer {
	if aside, ok := e.inner().Value(observerKey{}).(host.Observer); ok {
		return aside
	}
	return e.Observer
}

// ApplyAside runs operations one on another, and evaluates the last, for a goroutine that
// runs no script. Formulas see the script's top-level names. Only observer is told of the work.
func (e *Engine) ApplyAside(ctx context.Context, observer host.Observer, t *Table, ops []plan.Operation) (_ *Table, n *graph.Node, err error) {
	ctx = context.WithValue(ctx, observerKey{}, observer)
	var topLevel host.Names
	if err := e.Host.Call(ctx, true, func() { topLevel = e.Host.Names() }); err != nil {
		return nil, nil, err
	}
	in := Context{client: host.ClientIn(ctx)}
	if in.client != nil {
		in.User = in.client.User()
	}
	e.within(in.into(ctx), func() {
		for _, op := range ops {
			t, err = e.Apply(op, Names{Formulas: inTurn{topLevel, e}}, t)
			if err != nil {
				return
			}
		}
		n, err = t.evaluate(again)
	})
	return t, n, err
}
