// Package gather turns the rows that a database client receives into a table. A client is
// a Fetch. It adds a Column to the Result for each of the query's, and fills those row by row.
package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/work"
)

// The errors that all clients share.
var (
	ErrSeveral = errors.New("the query has several statements, and only one is allowed")
	ErrNoRows  = errors.New("the query must be a statement that only reads and gives columns, such as SELECT")
)

// A Fetch runs a query, whose args come from argument.Values, and fills in result.
type Fetch func(ctx context.Context, url, query string, args []any, result *Result) error

// A Column holds cells as they came, until all are there to decide its type.
type Column interface {
	Finish() Cells
}

// A Boxer is a Column that takes several times more memory once it is finished.
type Boxer interface {
	BoxedBytes() int64
}

// Cells are a finished column.
type Cells struct {
	column.Vector
	GoType, Elem reflect.Type // as in column.Field
	ElemType     column.Type
	Notice       string // it follows the column's name
}

// A Result is the columns of a query.
type Result struct {
	Zone  *time.Location
	Meter *budget.Meter

	names   []string
	columns []Column
	rows    int
}

// Add appends a column.
func (r *Result) Add(name string, c Column) {
	r.names = append(r.names, name)
	r.columns = append(r.columns, c)
}

// Admit fails if there is no room for a cell of size bytes. Small ones are left to EndRow.
func (r *Result) Admit(size int) error {
	const large = 16 << 10
	if size < large {
		return nil
	}
	return cmp.Or(r.Meter.Afford(int64(size)), r.Meter.Poll())
}

// EndRow counts a row whose cells the columns have, and fails if there is no room for more.
func (r *Result) EndRow() error {
	const stride = 16
	r.rows++
	if r.rows > column.MaxRows {
		return fmt.Errorf("the result has more than the %d rows that a table can hold", column.MaxRows)
	}
	if r.rows%stride != 0 {
		return nil
	}
	return r.Meter.Poll()
}

// Rows gives the number of rows so far.
func (r *Result) Rows() int { return r.rows }

// Finish decides the columns' types, in parallel, and gives the table.
func (r *Result) Finish(run *work.Run) (codec.Table, error) {
	var boxed int64
	for _, c := range r.columns {
		if boxer, ok := c.(Boxer); ok {
			boxed += boxer.BoxedBytes()
		}
	}
	if err := r.Meter.Afford(boxed); err != nil {
		return codec.Table{}, err
	}
	names := header.Names(r.names)
	notices := make([]string, len(names))
	table := codec.Table{Fields: make([]column.Field, len(names)), Rows: r.rows}
	err := run.Tasks(len(names), func(_ *work.Worker, i int) error {
		cells := r.columns[i].Finish()
		r.columns[i] = nil // so that its memory is free for the others
		notices[i] = cells.Notice
		table.Fields[i] = column.Field{
			Name:     names[i],
			Type:     cells.Type,
			GoType:   cells.GoType,
			Elem:     cells.Elem,
			ElemType: cells.ElemType,
			Data:     &cells.Vector,
		}
		return nil
	})
	for i, notice := range notices {
		if notice != "" {
			table.Notices = append(table.Notices, fmt.Sprintf("column %q %s", names[i], notice))
		}
	}
	return table, err
}
