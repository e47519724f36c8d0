package postgres

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

const moneyOID = 790

// A session is one query's connection.
type session struct {
	conn  *pgconn.PgConn
	zone  *time.Location
	types map[uint32]dataType
}

// A dataType is a type in which each domain is replaced by its base type.
type dataType struct {
	oid   uint32 // of the elements, for an array
	array bool
}

// baseAndElement gives a domain's base type and an array's element type, or 0 for each.
// An array of boxes has its own delimiter, so it counts as no array and stays text.
const baseAndElement = "SELECT typbasetype, CASE WHEN typinput = 'pg_catalog.array_in'::pg_catalog.regproc AND typdelim = ',' " +
	"THEN typelem ELSE 0 END FROM pg_catalog.pg_type WHERE oid = $1"

// resolve asks the catalog what a type is made of.
func (s *session) resolve(ctx context.Context, oid uint32) (dataType, error) {
	if t, ok := s.types[oid]; ok {
		return t, nil
	}
	t := dataType{oid: oid}
	isKnownScalar := s.binaryDecoder(oid) != nil || isText(oid) || oid == pgtype.NumericOID
	if isKnownScalar {
		return t, nil
	}
	numbers, err := s.numbers(ctx, baseAndElement, strconv.AppendUint(nil, uint64(oid), 10))
	if err != nil {
		return t, err
	}
	base := numbers[0]
	element := numbers[1]
	switch {
	case base != 0:
		t, err = s.resolve(ctx, base)
	case element != 0:
		t, err = s.resolve(ctx, element)
		if t.array {
			t.oid = element // a domain over an array, which is read as its text
		}
		t.array = true
	}
	s.types[oid] = t
	return t, err
}

func isText(oid uint32) bool { return oid == pgtype.TextOID || oid == pgtype.VarcharOID }

func isJSON(oid uint32) bool { return oid == pgtype.JSONOID || oid == pgtype.JSONBOID }

// numbers runs a query that gives one row of natural numbers.
func (s *session) numbers(ctx context.Context, query string, params ...[]byte) ([]uint32, error) {
	result := s.conn.ExecParams(ctx, query, params, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	if len(result.Rows) != 1 {
		return nil, fmt.Errorf("the server does not know its type %s", params)
	}
	var numbers []uint32
	for _, cell := range result.Rows[0] {
		n, err := strconv.ParseUint(string(cell), 10, 32)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, uint32(n))
	}
	return numbers, nil
}

// decoder gives what gathers a column, and the format in which it wants the cells.
func (s *session) decoder(ctx context.Context, field pgconn.FieldDescription) (cells decoder, format int16, err error) {
	t, err := s.resolve(ctx, field.DataTypeOID)
	if err != nil {
		return nil, 0, err
	}
	cells = s.binaryDecoder(t.oid)
	format = pgtype.BinaryFormatCode
	switch {
	case cells != nil:
	case t.oid == moneyOID:
		scale, err := s.numbers(ctx, "SELECT pg_catalog.scale(0::money::numeric)")
		if err != nil {
			return nil, 0, err
		}
		cells = &moneyDecoder{decimalDecoder: newDecimalDecoder(int(scale[0]))}
	case t.oid == pgtype.NumericOID:
		cells = newDecimalDecoder(declaredScale(field.TypeModifier))
		format = pgtype.TextFormatCode
	default:
		cells = newTextDecoder()
		format = pgtype.TextFormatCode
	}
	if t.array {
		cells = newArrayDecoder(cells, format, s.zone)
	}
	return cells, format, nil
}

// binaryDecoder gives nil for a type whose text serves as well as its binary form.
func (s *session) binaryDecoder(oid uint32) decoder {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.BoolOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.TimeOID:
		return &wordDecoder{oid: oid}
	case pgtype.TimestamptzOID, pgtype.TimestampOID, pgtype.DateOID:
		return &timeDecoder{wordDecoder: wordDecoder{oid: oid}, zone: s.zone}
	case pgtype.IntervalOID:
		return &intervalDecoder{}
	case pgtype.ByteaOID:
		return newTextDecoder()
	}
	return nil
}
