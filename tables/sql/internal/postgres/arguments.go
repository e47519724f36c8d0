package postgres

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// declaredType gives the type of an argument that must not be inferred, or 0.
// In "now() - $1", the server would take a duration for a timestamp.
func declaredType(arg any) uint32 {
	if _, ok := arg.(time.Duration); ok {
		return pgtype.IntervalOID
	}
	return 0
}

// betterType gives a type for an argument that the inferred one does not suit, or 0.
func (s *session) betterType(arg any, inferred dataType) uint32 {
	pick := func(scalar, array uint32) uint32 {
		if inferred.array {
			return array
		}
		return scalar
	}
	text := isText(inferred.oid) // which is also the server's guess when the query tells it nothing
	whole := slices.Contains([]uint32{pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID}, inferred.oid)
	switch x := arg.(type) {
	case []any:
		if inferred.array {
			return s.betterArrayType(x, inferred)
		}
	case bool:
		if text {
			return pick(pgtype.BoolOID, pgtype.BoolArrayOID)
		}
	case int64:
		fitsInt4 := x == int64(int32(x))
		fitsInt2 := x == int64(int16(x))
		if text && !inferred.array && fitsInt4 {
			return pgtype.Int4OID // as a literal is: many functions take no bigint
		}
		overflows := inferred.oid == pgtype.Int4OID && !fitsInt4 || inferred.oid == pgtype.Int2OID && !fitsInt2
		if text || overflows {
			return pick(pgtype.Int8OID, pgtype.Int8ArrayOID)
		}
	case float64:
		if text || whole {
			return pick(pgtype.Float8OID, pgtype.Float8ArrayOID)
		}
	case decimal.Boxed:
		if text || whole {
			return pick(pgtype.NumericOID, pgtype.NumericArrayOID)
		}
	case []byte:
		if inferred.oid != pgtype.ByteaOID && !isJSON(inferred.oid) {
			return pick(pgtype.ByteaOID, pgtype.ByteaArrayOID)
		}
	case time.Time:
		if text {
			return pick(pgtype.TimestamptzOID, pgtype.TimestamptzArrayOID)
		}
		x = x.In(s.zone)
		startsDay := x.Add(-time.Nanosecond).Day() != x.Day()
		if inferred.oid == pgtype.DateOID && !startsDay { // a date would drop the time of day
			return pick(pgtype.TimestampOID, pgtype.TimestampArrayOID)
		}
	}
	return 0
}

// betterArrayType is betterType for a list. Among the types that its elements want,
// floats win over numerics, and those over any other.
func (s *session) betterArrayType(list []any, inferred dataType) (better uint32) {
	for _, element := range list {
		next := s.betterType(element, inferred)
		isFloat := next == pgtype.Float8ArrayOID
		numericWins := next == pgtype.NumericArrayOID && better != pgtype.Float8ArrayOID
		if better == 0 || isFloat || numericWins {
			better = next
		}
	}
	return better
}

// encode gives the text of an argument, or nil for a null. The server reads it
// as the parameter's type, and so refuses what does not fit.
func (s *session) encode(arg any, oid uint32) ([]byte, error) {
	t, ok := s.types[oid]
	if !ok {
		t = dataType{oid: oid}
	}
	_, isList := arg.([]any)
	if isList && !t.array && isText(t.oid) {
		return nil, errors.New("a slice needs an array parameter, as in id = ANY($1) or $1::int[]")
	}
	if text, ok := arg.(string); ok && t.array {
		return []byte(text), nil // it spells the whole array
	}
	return s.appendValue([]byte{}, arg, t), nil
}

func (s *session) appendValue(b []byte, arg any, t dataType) []byte {
	json := isJSON(t.oid)
	switch x := arg.(type) {
	case nil:
		return nil
	case string:
		if t.oid == pgtype.ByteaOID { // whose text has escapes
			return s.appendValue(b, []byte(x), t)
		}
		return append(b, x...)
	case int64:
		return strconv.AppendInt(b, x, 10)
	case float64:
		return column.AppendFloat(b, x)
	case decimal.Boxed:
		return append(b, x.StringFixed(max(-x.Exponent(), 0))...)
	case []byte:
		if json {
			return append(b, x...)
		}
		return hex.AppendEncode(append(b, '\\', 'x'), x)
	case time.Time: // a timestamp or date ignores the offset
		return x.In(s.zone).AppendFormat(b, "2006-01-02 15:04:05.999999999-07:00:00")
	case time.Duration:
		return appendInterval(b, x)
	case []any:
		if t.array || !json {
			return s.appendArray(b, x, t)
		}
	}
	return column.AppendJSON(b, arg, s.zone)
}

// appendInterval writes hours, minutes and seconds, to the microsecond.
func appendInterval(b []byte, d time.Duration) []byte {
	d = d.Round(time.Microsecond)
	if d < 0 {
		b = append(b, '-')
	}
	d = d.Abs()
	hours := int64(d / time.Hour)
	minutes := int64(d / time.Minute % 60)
	seconds := int64(d / time.Second % 60)
	return fmt.Appendf(b, "%d:%02d:%02d.%06d", hours, minutes, seconds, d.Microseconds()%1e6)
}

func (s *session) appendArray(b []byte, list []any, t dataType) []byte {
	b = append(b, '{')
	for i, element := range list {
		if i > 0 {
			b = append(b, ',')
		}
		switch x := element.(type) {
		case nil:
			b = append(b, "NULL"...)
		case []any:
			b = s.appendArray(b, x, t)
		default:
			b = append(b, '"')
			for _, c := range s.appendValue(nil, x, t) {
				if c == '"' || c == '\\' {
					b = append(b, '\\')
				}
				b = append(b, c)
			}
			b = append(b, '"')
		}
	}
	return append(b, '}')
}
