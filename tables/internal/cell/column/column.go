// Package column holds typed cells and the views that share them.
//
// A column is addressed by slot. In a static or append-only table a row's slot
// is its position; other tables map their rows to slots. Work is done a chunk
// of rows at a time, on a Vector.
//
// Start at Column, Field and Vector. An operator writes cells to a Store, or shares
// its input's through an Index. History moves the old cells of both to disk.
package column

import (
	"fmt"
	"math"
	"reflect"
)

// MaxRows is the most rows that a table can hold: slots are 32 bits.
const MaxRows = math.MaxInt32

// A Column gives the cells at any slots. It is safe for concurrent reads.
type Column interface {
	// Read gives one cell for each of rows. The result may share memory with
	// the column or with s: it must not be written, and is valid until s is
	// reset or the cycle ends.
	Read(s *Scratch, rows Rows) (Vector, error)
	// Snapshot gives a column whose slot i is rows.At(i), and which no later
	// cycle changes. It evaluates nothing: a lazy column stays lazy. The
	// columns that it is made of are given the same taken, which may be nil.
	Snapshot(taken *Snapshots, rows Rows) Column
}

// A Filler is a column that computes its cells, and can do so where they will stay.
type Filler interface {
	// ReadInto is Read, but the result may use the values of room, which has
	// the column's type and a cell for each of rows.
	ReadInto(s *Scratch, rows Rows, room Vector) (Vector, error)
}

// A Field is a named column of a table.
type Field struct {
	Name string
	Type Type
	// GoType is the type of an Any column's values, or nil if they vary. A slice
	// with a null element that its type cannot hold is a []any instead.
	GoType reflect.Type
	// Elem is the type of the elements, if the values are []any and each element
	// is of one type or nil.
	Elem reflect.Type
	// ElemType is Date or a decimal if the values are lists of those, which their Go type
	// does not tell. It is otherwise zero.
	ElemType Type
	// Lazy is set if each read runs a formula, so that two reads of one cell
	// may differ, or fail.
	Lazy bool
	// ReadsClock is set if the column is Lazy, and its cells change with the present time.
	ReadsClock bool
	// Hidden is set if the column can be named, but is not shown or written unless selected.
	Hidden bool
	// Untyped is set if the column has held only nulls. Its Type is String meanwhile.
	Untyped bool
	// Late is set if a live source may yet give the field a type, or add fields before it.
	Late Late
	Data Column
}

// OnlyType gives a field with f's type, and nothing else of it.
func (f Field) OnlyType() Field {
	return Field{Type: f.Type, GoType: f.GoType, Elem: f.Elem, ElemType: f.ElemType}
}

// HasTypeOf reports whether two fields agree in all that OnlyType keeps.
func (f Field) HasTypeOf(other Field) bool { return f.OnlyType() == other.OnlyType() }

// Failed is the snapshot of cells that could not be read.
type Failed struct{ Err error }

// Read implements Column.
func (c Failed) Read(*Scratch, Rows) (Vector, error) { return Vector{}, c.Err }

// Snapshot implements Column.
func (c Failed) Snapshot(*Snapshots, Rows) Column { return c }

// A Late is what package late knows of a field.
type Late interface {
	// Version rises whenever the field may have become out of date.
	Version() int
	// Declarable reports whether it stands for columns that a Follow could declare beforehand.
	Declarable() bool
}

// A CellError is the failure of a lazy or computed column at one row.
type CellError struct {
	Source Column
	// Row is the slot that was read. An operator that knows the row's position
	// puts that here instead.
	Row     int
	Formula string
	Err     error
}

func (e *CellError) Error() string {
	return fmt.Sprintf("row %d: %v\n    %s", e.Row, e.Err, e.Formula)
}

func (e *CellError) Unwrap() error { return e.Err }
