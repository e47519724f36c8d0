package nesting

import (
	"maps"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// A column that is nested deeper, or whose objects have more keys in all, is Text.
// Its keys are probably data, and each would take room in every object.
const mostDepth, mostKeys = 30, 1000

// Survey gives the shape of each field. It reads the columns that may hold lists of
// anything but one declared scalar, each until it proves not to.
func Survey(run *work.Run, rows codec.Rows) ([]*Shape, error) {
	const batchBytes = 8 << 20
	shapes := AllDeclared(rows.Fields)
	for i, f := range rows.Fields {
		mayHoldLists := f.GoType == nil || f.GoType.Kind() == reflect.Interface || isList(f.GoType)
		if f.Type != column.Any || !mayHoldLists || elementType(f) != column.Any {
			continue
		}
		var s survey
		alone := codec.Rows{Fields: rows.Fields[i : i+1], N: rows.N}
		for batch, err := range alone.Batches(run, run.ChunkRows, run.Buffer(batchBytes)) {
			if err != nil {
				return nil, err
			}
			s.addBatch(batch)
			if s.isText() {
				break
			}
		}
		if shape := s.root.shape(); !s.isText() && shape.Kind == List && !shape.listsJSON() {
			shapes[i] = shape
		}
	}
	return shapes, nil
}

// listsJSON reports whether s is JSON, or lists of that with no object between.
func (s *Shape) listsJSON() bool { return s.Kind == JSON || s.Kind == List && s.Element.listsJSON() }

// A survey is of one column.
type survey struct {
	root     finding
	keys     int
	tooLarge bool
}

// isText reports whether the column has proved too large, or to hold more than lists.
func (s *survey) isText() bool {
	mayBeLists := s.root.kind == List || s.root.kind == unknown
	return s.tooLarge || !mayBeLists
}

func (s *survey) addBatch(batch codec.Batch) {
	for _, p := range batch.Pieces {
		for i := range p.N {
			s.add(&s.root, Cell(&p.Cells[0], i), 0)
		}
	}
}

// A finding is what the values at one place in a column's cells have in common.
type finding struct {
	kind    Kind
	hasNull bool

	typ     column.Type // the Kind of a Scalar's
	inexact bool        // a float cannot hold one of the ints
	digits  decimal.Extent
	scale   int

	element *finding
	members map[string]*finding
}

func (s *survey) add(f *finding, v reflect.Value, depth int) {
	s.tooLarge = s.tooLarge || depth > mostDepth || s.keys > mostKeys
	if !v.IsValid() {
		f.hasNull = true
		return
	}
	if s.tooLarge {
		return
	}
	kind := kindOf(v.Type())
	if f.kind != unknown && f.kind != kind {
		kind = JSON
	}
	isFirst := f.kind == unknown
	f.kind = kind
	switch kind {
	case Scalar:
		f.addScalar(reflect.Indirect(v), isFirst)
	case List:
		if isFirst {
			f.element = new(finding)
		}
		for i := range v.Len() {
			s.add(f.element, Element(v, i), depth+1)
		}
	case Object:
		if isFirst {
			f.members = map[string]*finding{}
		}
		s.addMembers(f, v, depth+1)
	}
}

// scalarType is column.TypeOf, with Decimal for a decimal of any scale.
func scalarType(t reflect.Type) column.Type {
	if t == column.Decimal.GoType() {
		return column.Decimal
	}
	return column.TypeOf(t)
}

func kindOf(t reflect.Type) Kind {
	switch {
	case scalarType(t) != column.Any:
		return Scalar
	case t == reflect.TypeFor[[]byte]():
		return Bytes
	case isList(t):
		return List
	case isObject(t):
		return Object
	}
	return JSON
}

func (s *survey) addMembers(f *finding, object reflect.Value, depth int) {
	add := func(name string, v reflect.Value) {
		member := f.members[name]
		if member == nil {
			member = new(finding)
			f.members[name] = member
			s.keys++
		}
		s.add(member, unwrap(v), depth)
	}
	if usual, ok := object.Interface().(map[string]any); ok {
		for name, value := range usual {
			add(name, reflect.ValueOf(value))
		}
		return
	}
	for name, value := range object.Seq2() {
		add(name.String(), value)
	}
}

func (f *finding) addScalar(v reflect.Value, isFirst bool) {
	isIntOrFloat := func(t column.Type) bool { return t == column.Int || t == column.Float }
	typ := scalarType(v.Type())
	switch {
	case isFirst || typ == f.typ:
		f.typ = typ
	case isIntOrFloat(typ) && isIntOrFloat(f.typ):
		f.typ = column.Float
	default:
		f.kind = JSON
	}
	switch {
	case typ == column.Decimal:
		d := v.Interface().(decimal.Boxed)
		f.digits.Add(d.Coefficient(), -int(d.Exponent()))
		f.scale = max(f.scale, -int(d.Exponent()))
	case v.CanInt():
		f.inexact = f.inexact || !column.FloatHolds(v.Int())
	case v.CanUint() && int64(v.Uint()) < 0:
		f.kind = JSON
	case v.CanUint():
		f.inexact = f.inexact || !column.FloatHolds(int64(v.Uint()))
	}
}

func (f *finding) shape() *Shape {
	switch f.kind {
	case unknown:
		return &Shape{Kind: Scalar, Type: column.String}
	case Bytes:
		return &Shape{Kind: Bytes, Type: column.String}
	case List:
		return &Shape{Kind: List, Element: f.element.shape()}
	case Object:
		return f.objectShape()
	case Scalar:
		return f.scalarShape()
	}
	return jsonShape()
}

func jsonShape() *Shape { return &Shape{Kind: JSON, Type: column.String} }

func (f *finding) objectShape() *Shape {
	if len(f.members) == 0 { // Parquet has no empty struct
		return jsonShape()
	}
	s := &Shape{Kind: Object}
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		if name == "" || !utf8.ValidString(name) {
			return jsonShape()
		}
		member := f.members[name]
		s.Members = append(s.Members, Member{Name: name, Shape: member.shape(), Absent: !member.hasNull})
	}
	return s
}

// scalarShape is JSON if no one type holds all the values exactly.
func (f *finding) scalarShape() *Shape {
	if f.typ == column.Decimal {
		scale, fits := f.digits.Scale(f.scale)
		if !fits {
			return jsonShape()
		}
		return &Shape{Kind: Scalar, Type: column.DecimalOf(scale)}
	}
	if f.typ == column.Float && f.inexact {
		return jsonShape()
	}
	return &Shape{Kind: Scalar, Type: f.typ}
}
