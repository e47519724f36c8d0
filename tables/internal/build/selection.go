package build

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// scanSelection evaluates a pick, or a Sort and its Head. Such links keep few rows, and can
// be applied to each stretch of the input and then again to what they kept of those.
//
// One pass reads only the columns that the links do, and finds where the rows are. A
// second visits the segments that have any, for the other columns.
func (o *Op) scanSelection(p *pipeline, links ...*link) (*graph.Table, error) {
	if hasLazy(p.blank.Fields) { // whose cells must not be copied
		return nil, nil
	}
	selector := &selector{engine: o.engine, links: links, reads: readsOf(links, p.blank.Fields)}
	var fields []column.Field
	var rows int
	err := o.withScan(func(run *work.Run) error {
		found, err := selector.find(run, p)
		if err != nil {
			return err
		}
		rows = found.Len()
		fields, err = selector.complete(run, p, found)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, l := range links {
		l.judge()
	}
	return o.engine.Graph.Batch(o.log, fields, rows), nil
}

func readsOf(links []*link, fields []column.Field) plan.Columns {
	input := []*plan.Node{{Fields: fields}}
	reads := plan.Columns{}
	for _, l := range slices.Backward(links) {
		reads = l.op.Needs(input, reads)[0]
	}
	return reads
}

// A selector's tables have the input's fields, of which only those in reads have cells,
// and then the place of each row.
type selector struct {
	engine *Engine
	links  []*link
	reads  plan.Columns
}

// A place is a row's segment in its high half, and its position in that segment's batch.
type place int64

func (p place) segment() int  { return int(p >> 32) }
func (p place) position() int { return int(int32(p)) }

// places is the column of the places of a segment's batch.
type places struct{ segment int }

func (c places) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v := s.Vector(column.Int, rows.N)
	for i := range v.Ints {
		v.Ints[i] = int64(c.segment)<<32 | int64(rows.At(i))
	}
	return v, nil
}

func (c places) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(c, rows)
}

func (s *selector) withPlaces(t *graph.Table, segment int) *graph.Table {
	last := column.Field{Name: "#place", Type: column.Int, Data: places{segment}}
	return s.engine.Graph.Batch(s.links[0].log, append(slices.Clip(t.Fields), last), t.Len())
}

func (s *selector) find(run *work.Run, p *pipeline) (found *graph.Table, err error) {
	segments := p.segments()
	parts := make([]selection, partsFor(run, segments))
	for i := range parts {
		parts[i] = selection{selector: s, kept: []*graph.Table{s.withPlaces(p.blank, 0)}}
	}
	err = s.engine.scan(withBorrowedLists(run), p, segments, len(parts), func(run *work.Run, part int, b batch) error {
		return parts[part].add(run, s.withPlaces(b.Table, b.segment))
	})
	if err != nil {
		return nil, err
	}
	var kept []*graph.Table
	for _, part := range parts {
		kept = append(kept, part.kept...)
	}
	err = run.Tasks(1, func(*work.Worker, int) (err error) {
		found, err = s.selectFrom(run, kept...)
		return err
	})
	return found, err
}

// selectFrom gives a copy of what the links keep of the tables, taken end to end.
func (s *selector) selectFrom(run *work.Run, tables ...*graph.Table) (*graph.Table, error) {
	first := s.links[0]
	t, err := first.overBatch(s.engine, run).Merge(tables)
	if err != nil {
		return nil, err
	}
	for _, l := range s.links {
		t, err = l.build(l.overBatch(s.engine, run), t)
		if err != nil {
			return nil, err
		}
	}
	fields := slices.Clone(t.Fields)
	for i, f := range fields {
		fields[i].Data = emptyColumn(i, f)
		if isPlace := i == len(fields)-1; !isPlace && !s.reads.Has(f.Name) {
			continue
		}
		cells, err := run.Alone(nil).Collect(f, column.Range(0, t.Len()))
		if err != nil {
			return nil, err
		}
		fields[i].Data = &cells
	}
	return s.engine.Graph.Batch(first.log, fields, t.Len()), nil
}

// complete gives found's fields without the places, and with cells in all.
func (s *selector) complete(run *work.Run, p *pipeline, found *graph.Table) ([]column.Field, error) {
	last := len(found.Fields) - 1
	segments, positions, order := arrange(found.Fields[last].Data.(*column.Vector).Ints)
	d := paged.Derivation{Fields: p.blank.Fields, Sparse: true}
	d.Sizes = make([]int, len(segments))
	d.Known = make([][]column.Field, len(segments))
	err := s.engine.scan(run, p, segments, len(segments), func(run *work.Run, i int, b batch) (err error) {
		d.Sizes[i] = len(positions[i])
		d.Known[i], err = s.take(run, p, b, column.List(positions[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	var index column.Index
	index.Write(column.Range(0, len(order)), column.List(order))
	fields := index.Gather(paged.Derive(s.engine.Pages, d).Fields())
	for i, f := range found.Fields[:last] {
		if s.reads.Has(f.Name) {
			fields[i] = f
		}
	}
	return fields, nil
}

// arrange gives the segments of some places, ascending, and the positions in each. Order
// says where each place is once those are laid end to end.
func arrange(all []int64) (segments []int, positions [][]int32, order []int32) {
	sorted := slices.Sorted(slices.Values(all))
	for _, n := range sorted {
		at := place(n)
		if len(segments) == 0 || segments[len(segments)-1] != at.segment() {
			segments = append(segments, at.segment())
			positions = append(positions, nil)
		}
		own := &positions[len(positions)-1]
		*own = append(*own, int32(at.position()))
	}
	order = make([]int32, len(all))
	for i, n := range all {
		at, _ := slices.BinarySearch(sorted, n)
		order[i] = int32(at)
	}
	return segments, positions, order
}

// take gives the columns of some rows of a batch. Those of text are copied now, since
// its lines would otherwise be parsed again for each column. Hidden ones are seldom read.
func (s *selector) take(run *work.Run, p *pipeline, b batch, rows column.Rows) ([]column.Field, error) {
	fields := slices.Clone(b.Fields)
	for i, f := range fields {
		if !p.root.byRow || f.Hidden || s.reads.Has(f.Name) {
			fields[i].Data = f.Data.Snapshot(nil, rows)
			continue
		}
		cells, err := run.Alone(nil).Collect(f, rows)
		if err != nil {
			return nil, err
		}
		fields[i].Data = &cells
	}
	return fields, nil
}

// A selection is the rows that the links keep of one part's batches.
type selection struct {
	*selector
	// kept are in the input's order. The first is the selection from all the batches
	// before those that the others were selected from.
	kept    []*graph.Table
	pending int // the rows of those others
}

// add costs in proportion to the batch.
func (s *selection) add(run *work.Run, batch *graph.Table) error {
	if batch.Len() == 0 {
		return nil
	}
	some, err := s.selectFrom(run, batch)
	if err != nil {
		return err
	}
	s.kept = append(s.kept, some)
	s.pending += some.Len()
	if s.pending < s.kept[0].Len() {
		return nil
	}
	all, err := s.selectFrom(run, s.kept...)
	s.kept = []*graph.Table{all}
	s.pending = 0
	return err
}
