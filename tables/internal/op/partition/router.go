package partition

import (
	"maps"
	"sync"
	"weak"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Router hands each changed row of a live table to its key's part.
//
// Pin may be called from any goroutine. Mu guards the fields after it; the others
// belong to Step.
type Router struct {
	Split
	grouper *keys.Grouper
	routes  []*route        // by group
	stores  []*column.Store // the keys, then the parts

	mu sync.Mutex
	// suspended holds, weakly and by key, the pinned parts that have no rows.
	suspended map[string]weak.Pointer[route]
	swept     int // the length of suspended after the last sweep
	pinned    map[string]struct{}
	most      int // of pinned, for graph.Shrink
}

// A route is a part as its parent sees it. The part's node keeps it alive.
type route struct {
	part
	node *graph.Node // nil until the step that met the key ends
	key  string
	rows int

	touched   bool
	positions []int32 // in the step's added rows
}

// Pin makes the part that has this key outlast its rows. For as long as anything
// refers to it, it stays live, and is the part of any later rows with the key.
func (r *Router) Pin(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pinned == nil {
		r.pinned = map[string]struct{}{}
		r.suspended = map[string]weak.Pointer[route]{}
	}
	r.pinned[key] = struct{}{}
}

// Step implements graph.Operator.
func (r *Router) Step(s *graph.Step) error {
	change := s.Change(0)
	touched, err := r.visit(s, nil, change.Removed, func(to *route, i int) {
		to.rows--
		to.removed = append(to.removed, change.Removed.Keys[i])
	})
	if err != nil {
		return err
	}
	touched, err = r.visit(s, touched, change.Added, func(to *route, i int) {
		to.rows++
		to.positions = append(to.positions, int32(i))
	})
	if err != nil {
		return err
	}
	var fresh []int32
	for _, group := range touched {
		to := r.routes[group]
		to.added = change.Added.Pick(to.positions)
		to.positions = nil
		to.touched = false
		if to.node == nil {
			fresh = append(fresh, group)
			continue
		}
		s.Wake(to.node)
		if to.rows == 0 {
			s.Remove(to.key)
			pinned := r.suspend(to)
			s.Retire(to.node, pinned)
			r.grouper.Remove(group)
			r.routes[group] = nil
		}
	}
	if err := r.open(s, fresh); err != nil {
		return err
	}
	r.compact()
	return nil
}

// visit calls f with the route of each of rows, and adds the groups that it meets first to touched.
func (r *Router) visit(s *graph.Step, touched []int32, rows graph.Batch, f func(to *route, i int)) ([]int32, error) {
	err := s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		groups := w.Slots(hi - lo)
		if err := r.assign(w.Scratch, r.grouper, rows.Slots.Slice(lo, hi), groups); err != nil {
			return err
		}
		r.routes = append(r.routes, make([]*route, r.grouper.Limit()-len(r.routes))...)
		for i, group := range groups {
			if r.routes[group] == nil {
				r.routes[group] = &route{}
			}
			to := r.routes[group]
			if !to.touched {
				to.touched = true
				to.removed = nil
				touched = append(touched, group)
			}
			f(to, lo+i)
		}
		return nil
	})
	return touched, err
}

// open gives new groups their parts and their rows in the directory.
func (r *Router) open(s *graph.Step, groups []int32) error {
	if len(groups) == 0 {
		return nil
	}
	cells := r.grouper.Keys(nil, column.List(groups))
	parts := (*column.Scratch)(nil).Vector(column.Any, len(groups))
	order := make([]string, len(groups))
	for i, group := range groups {
		to := r.routes[group]
		to.key = string(keys.AppendRow(nil, cells, i))
		old := r.resume(to.key)
		if old != nil {
			old.rows = to.rows
			old.added = to.added
			to = old
			r.routes[group] = old
			s.Wake(to.node)
		} else {
			var err error
			to.node, err = r.spawn(s, &to.part, cells, i)
			if err != nil {
				return err
			}
		}
		parts.Anys[i] = r.Wrap(to.node)
		order[i] = to.key
	}
	slots := s.Insert(order)
	for k, v := range append(cells, parts) {
		r.stores[k].Write(slots, &v)
	}
	return nil
}

// suspend sets aside a part that has lost its rows, if it is pinned.
func (r *Router) suspend(to *route) (pinned bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, pinned = r.pinned[to.key]
	if !pinned {
		return false
	}
	delete(r.pinned, to.key)
	r.pinned = graph.Shrink(r.pinned, &r.most)
	r.suspended[to.key] = weak.Make(to)
	if len(r.suspended) > 2*r.swept+16 {
		maps.DeleteFunc(r.suspended, func(_ string, p weak.Pointer[route]) bool { return p.Value() == nil })
		r.swept = len(r.suspended)
	}
	return true
}

// resume gives the suspended part with this key, if it is still wanted.
func (r *Router) resume(key string) *route {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.suspended[key].Value()
	delete(r.suspended, key)
	if old == nil || !old.node.Status().Live {
		return nil
	}
	r.pinned[key] = struct{}{}
	return old
}

func (r *Router) compact() {
	if kept, renumbered := r.grouper.Compact(); renumbered {
		routes := make([]*route, len(kept))
		for i, group := range kept {
			routes[i] = r.routes[group]
		}
		r.routes = routes
	}
}
