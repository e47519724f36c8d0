package sort

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// End keeps the first n rows of a sort, or the last n. The input is static, and 0 < n <= its rows.
func End(in *graph.Table, by []Key, n int, last bool) graph.Spec {
	op := &selector{by: by, n: n, last: last}
	return reordering(in, op, &op.index)
}

type selector struct {
	by    []Key
	n     int
	last  bool
	index column.Index
}

func (op *selector) Step(s *graph.Step) error {
	rows := s.In(0).Len()
	if err := s.CheckRoom(rows, rowBytes); err != nil { // every row may tie for the last place
		return err
	}
	return s.Tasks(1, func(*work.Worker, int) error {
		onPool := *s.Run
		onPool.OnPool = true
		slots, err := order.End(&onPool, op.by, rows, op.n, op.last)
		if err == nil {
			op.index.Write(s.Append(op.n), column.List(slots))
		}
		return err
	})
}
