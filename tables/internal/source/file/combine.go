package file

import (
	"errors"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// join types the cells of all the parts together, as it would those of one file.
func (r *reading) join() (codec.Table, error) {
	grids := make([]grid.Grid, len(r.parts))
	err := r.each(r.env.Compute, func(i int, p *part) error {
		g, err := format.Opener(p.format, r.job.Options)(p.dated(r.job), p.data)
		if err != nil {
			return err
		}
		g.Source = partSource{Source: g.Source, path: p.path}
		grids[i] = g
		p.table = codec.Table{Notices: g.Notices}
		return nil
	})
	if err != nil {
		return codec.Table{}, err
	}
	t, err := grid.Join(r.job, grids)
	if own, ok := errors.AsType[scanError](err); ok {
		return t, own.error
	}
	r.divide(t)
	return t, named(r.path, err)
}

// divide gives each part its own records and rejects, of a table whose texts lie end to end.
func (r *reading) divide(t codec.Table) {
	slices.SortStableFunc(t.Rejects, func(a, b cells.Reject) int { return a.Start - b.Start })
	rejects := t.Rejects
	blocks := t.Records.Blocks()
	start := 0
	for _, p := range r.parts {
		end := start + len(p.data)
		for ; len(rejects) > 0 && rejects[0].Start < end; rejects = rejects[1:] {
			own := rejects[0]
			own.Start -= start
			own.End -= start
			p.table.Rejects = append(p.table.Rejects, own)
		}
		for ; len(blocks) > 0 && blocks[0].First.Start < end; blocks = blocks[1:] {
			p.table.Records.AddBlocks(blocks[0])
		}
		p.table.Records.Shift(-start)
		p.table.Rows = p.table.Records.Len()
		start = end
	}
}

// A partSource names its file in its errors.
type partSource struct {
	grid.Source
	path string
}

type scanError struct{ error }

func (s partSource) Scan(piece int, b *cells.Batch, yield func() bool) error {
	if err := s.Source.Scan(piece, b, yield); err != nil {
		return scanError{named(s.path, err)}
	}
	return nil
}

// concatenate puts the parts' own tables end to end.
func (r *reading) concatenate() (codec.Table, error) {
	for _, p := range r.parts {
		p.source = segment.Loaded(p.table.Fields, p.table.Rows, r.env.Compute.ChunkRows)
	}
	fields, err := r.survey(func(_ int, p *part, types []infer.Declaration) (err error) {
		job := r.jobFor(p)
		job.Typing.Types = types
		p.table, err = p.read(job)
		p.source = segment.Loaded(p.table.Fields, p.table.Rows, r.env.Compute.ChunkRows)
		return err
	})
	if err != nil {
		return codec.Table{}, err
	}
	t := codec.Table{Fields: fields}
	pieces := make([]map[string]*column.Vector, len(r.parts))
	for i, p := range r.parts {
		t.Rows += p.table.Rows
		pieces[i] = make(map[string]*column.Vector, len(p.table.Fields))
		for j, f := range p.fields() {
			pieces[i][f.Name] = p.table.Fields[j].Data.(*column.Vector)
		}
	}
	return t, r.env.Compute.Tasks(len(fields), func(w *work.Worker, c int) error {
		f := &fields[c]
		store := column.NewStore(f.Type, false)
		store.Grow(t.Rows)
		at := 0
		for i, p := range r.parts {
			if n := p.table.Rows; n > 0 {
				w.Reset()
				v := converted(w.Scratch, pieces[i][f.Name], f.Type, n, r.env.Zone)
				store.Write(column.Range(at, at+n), &v)
				at += n
			}
		}
		f.Data = new(store.Cells())
		return nil
	})
}
