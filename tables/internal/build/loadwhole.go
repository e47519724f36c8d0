package build

import (
	"errors"

	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/source/file"
)

// tryToLoad makes a large file's table one in memory, if that is the quickest way
// to serve a use and there is room.
func (t *Table) tryToLoad(u use) error {
	const roomPerByte = 3
	s := t.state.Load()
	if s.loader == nil {
		return nil
	}
	isRoomy := s.loader.Bytes*roomPerByte <= t.engine.Pages.Spare()
	parsesAll := u == anyhow && s.untyped != nil // as typing would
	isWorthIt := u == entire || parsesAll && isRoomy
	if !isWorthIt {
		return nil
	}
	err := t.engine.observe(t.newOp(), func(o *Op) (rows int, err error) { return o.loadWhole(t, s) })
	if errors.Is(err, budget.ErrExceeded) {
		return nil
	}
	return err
}

func (o *Op) loadWhole(t *Table, s *state) (rows int, err error) {
	var result file.Result
	err = o.withFiles(func(env file.Env) (err error) {
		result, err = s.loader.Load(env)
		return err
	})
	if err != nil {
		return 0, err
	}
	read := s.plan.Op.(plan.Read)
	read.Layout = nil
	loaded := o.engine.Graph.Batch(o.log, result.Fields, result.Rows)
	isFirst := t.replace(s, &state{plan: plan.New(read, nil, result.Fields), node: loaded.Node()})
	if isFirst && s.untyped != nil {
		t.log.Rejects.Fill(result.Rejects)
	}
	return result.Rows, nil
}
