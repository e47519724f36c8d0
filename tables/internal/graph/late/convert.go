package late

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Convert gives the cells of f in the type of as. Reading one that does not fit is an error.
// Dates and times meet in zone.
func Convert(f, as column.Field, zone *time.Location) column.Column {
	as.Data = nil
	if v, isView := f.Data.(*view); isView {
		return &view{carrier: v.carrier, key: v.key, as: as, zone: zone, known: v.key.find(), awaited: v.awaited}
	}
	if f.Type == as.Type {
		return f.Data
	}
	return &converted{source: f.Data, as: as, zone: zone}
}

// ownZone serves the types that this package chooses, which never turn a date into a time or back.
var ownZone = time.UTC

type converted struct {
	source column.Column
	as     column.Field
	zone   *time.Location
}

func (c *converted) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	cells, err := c.source.Read(s, rows)
	if err != nil {
		return column.Vector{}, err
	}
	return convert(s, cells, c.as, c.zone)
}

func (c *converted) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	return &converted{source: c.source.Snapshot(taken, rows), as: c.as, zone: c.zone}
}

// convert goes by way of each cell's text, which reads back as the same value.
func convert(s *column.Scratch, cells column.Vector, as column.Field, zone *time.Location) (column.Vector, error) {
	if cells.Type == as.Type {
		return cells, nil
	}
	out := s.AllNull(as.Type, cells.N)
	var buffer []byte
	for i := range cells.N {
		if cells.IsNull(i) {
			continue
		}
		buffer = cells.AppendText(buffer[:0], i, time.UTC)
		text := string(buffer)
		var err error
		if hasValueAs(cells.Type, as.Type) {
			err = out.Set(i, reflect.ValueOf(cells.Value(i, zone)), zone)
		} else {
			err = parse(&out, i, text, as, zone)
		}
		isRounded := cells.Type == column.Int && as.Type == column.Float && !column.FloatHolds(cells.Ints[i])
		if err != nil || isRounded {
			return column.Vector{}, fmt.Errorf("column %q has type %s, but a table that was merged has %.40q in it; give it one type in each, with Types",
				as.Name, as.Type.Spelled(), text)
		}
		out.Nulls[i] = false
	}
	return out, nil
}

// hasValueAs reports whether cells may be equal in the two types though their texts are not.
func hasValueAs(from, to column.Type) bool {
	if from.IsDecimal() {
		return to == column.Int
	}
	return from.Temporal() && to.Temporal()
}

var errOtherType = errors.New("the text is of another type")

// parse sets cell i of out from the text of a value.
func parse(out *column.Vector, i int, text string, as column.Field, zone *time.Location) (err error) {
	switch as.Type.Kind() {
	case column.Int:
		out.Ints[i], err = strconv.ParseInt(text, 10, 64)
	case column.Float:
		out.Floats[i], err = strconv.ParseFloat(text, 64)
	case column.Bool:
		out.Bools[i] = text == "true"
		if text != "true" && text != "false" {
			err = errOtherType
		}
	case column.String:
		out.Strs[i] = text
	case column.Time, column.Date, column.Duration, column.Decimal:
		err = out.Set(i, reflect.ValueOf(text), zone)
	case column.Any:
		out.Anys[i], err = parseList(text, as.Elem)
	}
	return err
}

// parseList reads a JSON list. Elem is the type of its elements, or nil if they vary.
func parseList(text string, elem reflect.Type) ([]any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var list []any
	if err := decoder.Decode(&list); err != nil {
		return nil, err
	}
	for i := range list {
		list[i] = withNumbers(list[i], elem == column.Float.GoType())
		if elem != nil && list[i] != nil && reflect.TypeOf(list[i]) != elem {
			return nil, errOtherType
		}
	}
	return list, nil
}

// withNumbers makes each json.Number in value an int64, if it is one and asFloat is not set, or else a float64.
func withNumbers(value any, asFloat bool) any {
	switch value := value.(type) {
	case json.Number:
		if n, err := value.Int64(); err == nil && !asFloat {
			return n
		}
		f, _ := value.Float64() // it was written from one
		return f
	case []any:
		for i := range value {
			value[i] = withNumbers(value[i], false)
		}
	case map[string]any:
		for name := range value {
			value[name] = withNumbers(value[name], false)
		}
	}
	return value
}

// AsTyped gives cells that were read from f in the type that f has by now, if it was a
// placeholder. It gives any others as they are, and so too those that do not fit.
func AsTyped(f column.Field, cells column.Vector) column.Vector {
	p, isPlaceholder := f.Late.(*placeholder)
	if !isPlaceholder {
		return cells
	}
	typed, err := convert(nil, cells, p.field(), ownZone)
	if err != nil || typed.Type == column.Any { // which has no order
		return cells
	}
	return typed
}
