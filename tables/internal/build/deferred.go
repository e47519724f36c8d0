package build

import (
	"context"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// tryToDefer checks an operation and gives its table, or nil if it must be evaluated now.
// A Sort is deferred in case a Head follows.
func (o *Op) tryToDefer(op plan.Operation, names Names, inputs []*Table) (*Table, error) {
	sort, sorts := op.(plan.Sort)
	if op.Flow() != plan.RowByRow && !sorts {
		return nil, nil
	}
	input := inputs[0]
	before := input.state.Load()
	if sorts && before.pipeline == nil {
		return o.tryToDeferSort(sort, before)
	}
	if before.pipeline == nil || before.pipeline.endsInSort() {
		return nil, nil
	}
	call := &deferredCall{input: input, op: op}
	if len(inputs) > 1 {
		call.right = inputs[1]
		scannable, err := o.isScannableRight(call.right)
		if !scannable {
			return nil, err
		}
	}
	captured := capture(names.Formulas, op)
	defer captured.close()
	call.names = Names{Formulas: captured}
	s, err := o.check(call)
	if err != nil && input.state.Load().pipeline.isGuess() { // the fault may be the guess's
		if err := input.settleTypes(keepNothing); err != nil {
			return nil, err
		}
		s, err = o.check(call)
	}
	if err != nil || s == nil {
		return nil, err
	}
	if captured.mayChange || !s.pipeline.last.isUnobservable() { // someone could tell that it ran later
		return nil, nil
	}
	o.engine.deferredAny.Store(true)
	return o.engine.newTable(o.log, s), nil
}

// TakeDeferred reports whether an operation has been deferred since it was last called.
func (e *Engine) TakeDeferred() bool { return e.deferredAny.Swap(false) }

// isScannableRight evaluates a join's right table, and reports whether a scan can use it later.
func (o *Op) isScannableRight(right *Table) (bool, error) {
	if right.engine != o.engine {
		return false, nil
	}
	n, err := right.evaluate(anyhow)
	if err != nil {
		return false, err
	}
	return n.Table().Shape == graph.Static && !hasLazy(n.Table().Fields), nil
}

// check gives the state of a deferred call over its input as that is now, or nil
// if that can no longer be scanned.
func (o *Op) check(call *deferredCall) (*state, error) {
	in := call.input.state.Load()
	if in.pipeline == nil {
		return nil, in.err
	}
	checker := o.checker(call.op)
	blanks := []*graph.Table{in.pipeline.blank}
	plans := []*plan.Node{in.plan}
	if call.right != nil {
		right := call.right.state.Load()
		checker.link.right = right.node.Table()
		blanks = append(blanks, o.engine.blank(right.node.Log, right.node.Table().Fields, emptyColumn))
		plans = append(plans, right.plan)
	}
	blank, err := checker.Build(call.op, call.names, blanks...)
	if err != nil {
		return nil, err
	}
	checker.link.checked = true
	s := &state{plan: plan.New(call.op, plans, blank.Fields), pipeline: in.pipeline.then(checker.link, blank), deferred: call}
	s.plan.Pruning = s.pipeline.pruning
	return s, nil
}

// evaluateDeferred gives the state that follows s, whose columns are final.
func (o *Op) evaluateDeferred(s *state, u use) (*state, error) {
	if s.sort != nil {
		return o.evaluateSort(s)
	}
	p := s.pipeline
	storesNothing := p.last.op.Flow() == plan.RowByRow && len(p.last.programs) == 0 && p.last.right == nil
	switch p.last.op.(type) {
	case plan.Ungroup, plan.Unpivot:
		storesNothing = false
	}
	if p.endsInSort() || storesNothing || hasLazy(p.blank.Fields) {
		return o.buildDeferred(s, u)
	}
	var pages *paged.Table
	err := o.withScan(func(run *work.Run) (err error) {
		pages, err = o.engine.derive(run, p, u)
		return err
	})
	if err != nil {
		return nil, err
	}
	return o.engine.pagedState(s.plan, &root{pages: pages, log: o.log, byRow: p.root.byRow}), nil
}

// buildDeferred evaluates the input, and then the call as any other.
func (o *Op) buildDeferred(s *state, u use) (*state, error) {
	p := s.pipeline
	next := &state{plan: s.plan, pipeline: p}
	if p.endsInSort() {
		u = anyhow
		next.pipeline = nil
	}
	in, err := s.deferred.input.evaluate(min(u, anyhow)) // the call may leave out columns
	if err != nil {
		return nil, err
	}
	o.link = p.last
	t, err := p.last.build(o, in.Table())
	if err != nil {
		return nil, err
	}
	p.last.judge()
	next.node = t.Node()
	return next, nil
}

// derive evaluates every batch once, which finds any failure and the number of rows.
// It keeps what it can of the results, and the rest are worked out again when read.
func (e *Engine) derive(run *work.Run, p *pipeline, u use) (*paged.Table, error) {
	const littleBytes, sparseShare = 16 << 20, 8
	var room atomic.Int64
	room.Store(e.Pages.Spare())
	if u == once {
		room.Store(min(room.Load(), littleBytes))
	}
	segments := p.segments()
	sizes := make([]int, len(segments))
	known := make([][]column.Field, len(segments))
	err := e.scan(run, p, segments, len(segments), func(_ *work.Run, i int, b batch) error {
		sizes[i] = b.Len()
		if b.Len() == 0 {
			return nil
		}
		left := room.Add(-b.bytes)
		if left >= 0 {
			known[i] = b.Fields
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d := paged.Derivation{Fields: p.blank.Fields}
	var sources []int // the segment that each of d's comes from
	total := 0
	for i, size := range sizes {
		if size > 0 {
			sources = append(sources, segments[i])
			d.Sizes = append(d.Sizes, size)
			d.Known = append(d.Known, known[i])
			total += size
		}
	}
	if err := graph.CheckSize(total); err != nil {
		return nil, err
	}
	d.Sparse = total <= p.root.pages.Rows()/sparseShare
	d.Compute = func(ctx context.Context, segment int) ([]column.Field, error) {
		reader := work.Run{Ctx: ctx, ChunkRows: e.ChunkRows, Phase: work.Read, Meter: e.Graph.Meter()}
		pass := p.root.pages.Visit(sources[segment])
		defer pass.Leave()
		b, err := e.batch(&reader, p, sources[segment], pass)
		if err != nil {
			return nil, err
		}
		return b.Fields, nil
	}
	return paged.Derive(e.Pages, d), nil
}
