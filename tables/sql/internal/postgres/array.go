package postgres

import (
	"cmp"
	"encoding/binary"
	"errors"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// An arraySink gives lists. The elements of all its rows are one column, and so take one type.
type arraySink struct {
	tally
	elements sink
	zone     *time.Location
	parser   *pgtype.Map // nil if the cells are binary
	shapes   []int32     // for each array, its number of dimensions and then their lengths
	nested   bool
	shifted  bool
}

func newArraySink(elements sink, format int16, zone *time.Location) *arraySink {
	s := &arraySink{elements: elements, zone: zone}
	if format == pgtype.TextFormatCode {
		s.parser = pgtype.NewMap()
	}
	return s
}

func (s *arraySink) add(cell []byte) error {
	s.count(cell)
	switch {
	case cell == nil:
		return nil
	case s.parser == nil:
		return s.addBinary(cell)
	}
	var array pgtype.Array[pgtype.Text]
	if err := s.parser.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, cell, &array); err != nil {
		return err
	}
	s.addShape(array.Dims)
	for _, element := range array.Elements {
		var text []byte
		if element.Valid {
			text = []byte(element.String)
		}
		if err := s.elements.add(text); err != nil {
			return err
		}
	}
	return nil
}

// addBinary reads the number of dimensions, a flag, the elements' type, each
// dimension, and each element after its length, which is -1 for a null.
func (s *arraySink) addBinary(cell []byte) error {
	const mostDimensions, short = 6, "the server sent an array that is cut short"
	at := func(i int) int32 { return int32(binary.BigEndian.Uint32(cell[4*i:])) }
	if len(cell) < 12 || uint32(at(0)) > mostDimensions || len(cell) < 12+8*int(at(0)) {
		return errors.New(short)
	}
	dims := make([]pgtype.ArrayDimension, at(0), mostDimensions)
	for i := range dims {
		dims[i] = pgtype.ArrayDimension{Length: at(3 + 2*i), LowerBound: at(4 + 2*i)}
	}
	s.addShape(dims)
	for cell = cell[12+8*len(dims):]; len(cell) > 0; {
		if len(cell) < 4 || int(at(0)) > len(cell)-4 {
			return errors.New(short)
		}
		var element []byte
		if size := at(0); size >= 0 {
			element = cell[4 : 4+size]
		}
		if err := s.elements.add(element); err != nil {
			return err
		}
		cell = cell[4+len(element):]
	}
	return nil
}

func (s *arraySink) addShape(dims []pgtype.ArrayDimension) {
	s.nested = s.nested || len(dims) > 1
	s.shapes = gather.Append(s.shapes, int32(len(dims)))
	for _, dim := range dims {
		s.shifted = s.shifted || dim.LowerBound != 1
		s.shapes = gather.Append(s.shapes, dim.Length)
	}
}

// BoxedBytes implements gather.Boxer.
func (s *arraySink) BoxedBytes() int64 {
	const list, element = 16 + 24, 16 + 8 // an interface, and the least that it points to
	return list*int64(s.n) + element*int64(s.elements.size())
}

func (s *arraySink) Finish() gather.Cells {
	elements := s.elements.Finish()
	next := 0
	var build func(lengths []int32) []any
	build = func(lengths []int32) []any {
		if len(lengths) == 0 {
			return []any{}
		}
		list := make([]any, lengths[0])
		for i := range list {
			if len(lengths) > 1 {
				list[i] = build(lengths[1:])
			} else {
				list[i] = elements.Element(next, s.zone)
				next++
			}
		}
		return list
	}
	lists := make([]any, s.n)
	shapes := s.shapes
	for i := range lists {
		if !s.isNull(i) {
			end := 1 + shapes[0]
			lists[i] = build(shapes[1:end])
			shapes = shapes[end:]
		}
	}
	cells := s.cells(column.Vector{Type: column.Any, Anys: lists})
	cells.GoType, cells.Notice = reflect.TypeFor[[]any](), elements.Notice
	if !s.nested {
		cells.Elem = cmp.Or(elements.GoType, elements.Type.GoType())
	}
	if !s.nested && (elements.Type == column.Date || elements.Type.IsDecimal()) {
		cells.ElemType = elements.Type
	}
	if s.shifted {
		if cells.Notice != "" {
			cells.Notice += ", and "
		}
		cells.Notice += "has an array whose subscripts do not start at 1: its list keeps only the elements"
	}
	return cells
}
