package encode

import (
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// objects puts each row on a line as a JSON object, within an array if asked.
type objects struct {
	array bool
	keys  [][]byte
	zone  *time.Location
}

func newObjects(array bool, fields []column.Field, zone *time.Location) *objects {
	o := &objects{array: array, zone: zone}
	for _, field := range fields {
		o.keys = append(o.keys, append(appendString(nil, field.Name), ':'))
	}
	return o
}

func (o *objects) head(b []byte) []byte {
	if o.array {
		b = append(b, '[')
	}
	return b
}

func (o *objects) row(b []byte, chunk []column.Vector, i int, first bool) []byte {
	if o.array {
		if !first {
			b = append(b, ',')
		}
		b = append(b, '\n')
	}
	b = append(b, '{')
	for c := range chunk {
		if c > 0 {
			b = append(b, ',')
		}
		b = append(b, o.keys[c]...)
		b = o.cell(b, &chunk[c], i)
	}
	if o.array {
		return append(b, '}')
	}
	return append(b, "}\n"...)
}

func (o *objects) cell(b []byte, v *column.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(b, "null"...)
	}
	switch v.Type.Kind() {
	case column.Int, column.Decimal, column.Bool:
		return v.AppendText(b, i, o.zone)
	case column.Time, column.Date, column.Duration:
		b = append(b, '"')
		b = v.AppendText(b, i, o.zone)
		return append(b, '"')
	case column.Float:
		if f := v.Floats[i]; !math.IsNaN(f) && !math.IsInf(f, 0) {
			return column.AppendFloat(b, f)
		}
	case column.String:
		return appendString(b, v.Str(i))
	case column.Any:
	}
	return column.AppendJSON(b, v.Value(i, o.zone), o.zone)
}

func (o *objects) foot(b []byte, rows int) []byte {
	if !o.array {
		return b
	}
	if rows > 0 {
		b = append(b, '\n')
	}
	return append(b, "]\n"...)
}

// appendString spares plain ASCII the cost of the general encoder.
func appendString(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return column.AppendJSON(b, s, nil)
		}
	}
	b = append(b, '"')
	b = append(b, s...)
	return append(b, '"')
}
