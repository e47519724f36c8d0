// Package grid types the cells of one or more files together. A format of untyped text
// gives a Grid for each file. Join matches their columns by name, and has package infer
// type them. JoinLarge does the same for files that are not in memory.
package grid

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// A Source is rows, and the records that scanning them left out.
type Source interface {
	infer.Source
	Rejects() []cells.Reject
}

// A Grid is a file's cells before they have types.
type Grid struct {
	Source
	Names []string
	// Nameless counts the last columns whose names are made up. They are
	// dropped if they are empty.
	Nameless    int
	CommaLikely bool // see infer.Options
	// Implied are declarations that hold unless Types has their columns.
	Implied []infer.Declaration
	Notices []string
}

// An Opener finds the grid of a text.
type Opener func(job codec.Job, text []byte) (Grid, error)

// Read is a codec.Format's Read.
func (open Opener) Read(job codec.Job, text []byte) (codec.Table, error) {
	g, err := open(job, text)
	if err != nil {
		return codec.Table{}, err
	}
	t, err := Join(job, []Grid{g})
	t.Notices = append(g.Notices, t.Notices...)
	return t, err
}

// Table adds what the source rejected to its typed cells.
func Table(s Source, t infer.Table) codec.Table {
	return codec.Table{Fields: t.Fields, Rows: t.Rows, Records: t.Records, Rejects: append(s.Rejects(), t.Misfits...), Notices: t.Notices}
}

// Join types grids as if they were one file, with columns matched by name. The
// rejects refer to their texts laid end to end. The grids' own notices are left out.
func Join(job codec.Job, grids []Grid) (codec.Table, error) {
	u := newUnion(grids)
	if len(u.names) > cells.MaxColumns {
		return codec.Table{}, cells.ErrManyColumns
	}
	for _, g := range grids {
		job.Typing = job.Typing.Implying(g.Implied)
	}
	job.Typing.CommaLikely = slices.ContainsFunc(grids, func(g Grid) bool { return g.CommaLikely })
	t, err := infer.Columns(job.Run, u, u.names, job.Typing)
	if err == nil && len(u.names) == 0 { // typing had no cause to scan, but there may be rejects
		err = job.Run.Tasks(len(u.pieces), func(_ *work.Worker, i int) error {
			return u.Scan(i, new(cells.Batch), func() bool { return true })
		})
	}
	if err != nil {
		return codec.Table{}, err
	}
	t.Fields = u.unpadded(t.Fields)
	return Table(u, t), nil
}
