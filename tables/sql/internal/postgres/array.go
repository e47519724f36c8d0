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

// An arrayDecoder gives lists. The elements of all its rows are one column, and so take one type.
type arrayDecoder struct {
	nullTracker
	elements decoder
	zone     *time.Location
	parser   *pgtype.Map // nil if the cells are binary
	shapes   []int32     // for each array, its number of dimensions and then their lengths
	nested   bool        // some array has several dimensions
	shifted  bool        // the subscripts of some array do not start at 1
}

func newArrayDecoder(elements decoder, format int16, zone *time.Location) *arrayDecoder {
	s := &arrayDecoder{elements: elements, zone: zone}
	if format == pgtype.TextFormatCode {
		s.parser = pgtype.NewMap()
	}
	return s
}

func (s *arrayDecoder) add(cell []byte) error {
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

var errShortArray = errors.New("the server sent an array that is cut short")

// int32At reads one of the big-endian numbers at the start of b.
func int32At(b []byte, i int) int32 { return int32(binary.BigEndian.Uint32(b[4*i:])) }

// addBinary reads an array's header, and then each element after its length, which is -1 for a null.
func (s *arrayDecoder) addBinary(cell []byte) error {
	dims, rest, err := cutArrayHeader(cell)
	if err != nil {
		return err
	}
	s.addShape(dims)
	for len(rest) > 0 {
		if len(rest) < 4 {
			return errShortArray
		}
		size := int(int32At(rest, 0))
		rest = rest[4:]
		if size > len(rest) {
			return errShortArray
		}
		var element []byte
		if size >= 0 {
			element = rest[:size]
			rest = rest[size:]
		}
		if err := s.elements.add(element); err != nil {
			return err
		}
	}
	return nil
}

// cutArrayHeader reads the number of dimensions, a flag and the elements' type, and then
// each dimension's length and lower bound.
func cutArrayHeader(cell []byte) (dims []pgtype.ArrayDimension, rest []byte, err error) {
	const fixedBytes, dimensionBytes, mostDimensions = 12, 8, 6
	if len(cell) < fixedBytes {
		return nil, nil, errShortArray
	}
	n := int(int32At(cell, 0))
	rest = cell[fixedBytes:]
	if n < 0 || n > mostDimensions || len(rest) < n*dimensionBytes {
		return nil, nil, errShortArray
	}
	dims = make([]pgtype.ArrayDimension, n)
	for i := range dims {
		dims[i] = pgtype.ArrayDimension{Length: int32At(rest, 0), LowerBound: int32At(rest, 1)}
		rest = rest[dimensionBytes:]
	}
	return dims, rest, nil
}

func (s *arrayDecoder) addShape(dims []pgtype.ArrayDimension) {
	s.nested = s.nested || len(dims) > 1
	s.shapes = gather.Append(s.shapes, int32(len(dims)))
	for _, dim := range dims {
		s.shifted = s.shifted || dim.LowerBound != 1
		s.shapes = gather.Append(s.shapes, dim.Length)
	}
}

// BoxedBytes implements gather.Boxer.
func (s *arrayDecoder) BoxedBytes() int64 {
	const list, element = 16 + 24, 16 + 8 // an interface, and the least that it points to
	return list*int64(s.n) + element*int64(s.elements.size())
}

func (s *arrayDecoder) Finish() gather.Cells {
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
	cells.GoType = reflect.TypeFor[[]any]()
	cells.Notice = elements.Notice
	if !s.nested {
		cells.Elem = cmp.Or(elements.GoType, elements.Type.GoType())
		if elements.Type == column.Date || elements.Type.IsDecimal() {
			cells.ElemType = elements.Type
		}
	}
	if s.shifted {
		if cells.Notice != "" {
			cells.Notice += ", and "
		}
		cells.Notice += "has an array whose subscripts do not start at 1: its list keeps only the elements"
	}
	return cells
}
