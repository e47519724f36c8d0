package build

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Scope collects the live nodes made inside Do, to stop them together.
type Scope struct {
	Engine *Engine

	mu   sync.Mutex
	made []scoped
	kept []*graph.Node
}

type scoped struct {
	node *graph.Node
	// maker is the operation whose formula or transform made the node, if any.
	maker *work.Log
}

type (
	scopesKey struct{}
	makerKey  struct{}
)

// Do calls f with s, and any scopes around it, collecting.
func (s *Scope) Do(f func()) {
	ctx := s.Engine.caller()
	outer, _ := ctx.Value(scopesKey{}).([]*Scope)
	s.Engine.within(context.WithValue(ctx, scopesKey{}, append(slices.Clip(outer), s)), f)
}

// collect gives a new live node to the scopes that are open.
func collect(ctx context.Context, n *graph.Node) {
	scopes, _ := ctx.Value(scopesKey{}).([]*Scope)
	maker, _ := ctx.Value(makerKey{}).(*work.Log)
	for _, s := range scopes {
		s.mu.Lock()
		s.made = append(s.made, scoped{n, maker})
		s.mu.Unlock()
	}
}

// Keep exempts n from Release, with its inputs and the tables in its cells.
func (s *Scope) Keep(n *graph.Node) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = append(s.kept, n)
}

// Release stops what was collected and not kept.
func (s *Scope) Release() error {
	s.mu.Lock()
	made := s.made
	pending := s.kept
	s.made = nil
	s.kept = nil
	s.mu.Unlock()

	byMaker := map[*work.Log][]*graph.Node{}
	for _, m := range made {
		byMaker[m.maker] = append(byMaker[m.maker], m.node)
	}
	needed := map[*graph.Node]bool{}
	for i := 0; i < len(pending); i++ {
		for _, n := range pending[i].Needs() {
			needed[n] = true
		}
		for _, log := range pending[i].Log.Lineage() {
			pending = append(pending, byMaker[log]...)
			delete(byMaker, log)
		}
	}
	var rest []*graph.Node
	for _, m := range made {
		if !needed[m.node] {
			rest = append(rest, m.node)
		}
	}
	return s.Engine.Stop(rest...)
}
