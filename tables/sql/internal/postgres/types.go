package postgres

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

const (
	moneyOID = 790
	// Types from this one up are made by users and extensions.
	firstUserOID = 16384
)

// A session is one query's connection.
type session struct {
	conn  *pgconn.PgConn
	zone  *time.Location
	types map[uint32]dataType
}

// A dataType is a type with its domains taken off.
type dataType struct {
	oid   uint32 // of the elements, for an array
	array bool
}

// resolve asks the catalog what a type is made of.
func (s *session) resolve(ctx context.Context, oid uint32) (dataType, error) {
	if t, ok := s.types[oid]; ok {
		return t, nil
	}
	t := dataType{oid: oid}
	if oid < firstUserOID && (s.binarySink(oid) != nil || isText(oid) || oid == pgtype.NumericOID) {
		return t, nil
	}
	// An array of boxes has its own delimiter, and so stays text.
	numbers, err := s.numbers(ctx, "SELECT typbasetype, CASE WHEN typinput = 'pg_catalog.array_in'::pg_catalog.regproc AND typdelim = ',' "+
		"THEN typelem ELSE 0 END FROM pg_catalog.pg_type WHERE oid = $1", strconv.AppendUint(nil, uint64(oid), 10))
	if err != nil {
		return t, err
	}
	switch base, element := numbers[0], numbers[1]; {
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

// sink gives what gathers a column, and the format in which it wants the cells.
func (s *session) sink(ctx context.Context, field pgconn.FieldDescription) (cells sink, format int16, err error) {
	t, err := s.resolve(ctx, field.DataTypeOID)
	if err != nil {
		return nil, 0, err
	}
	cells, format = s.binarySink(t.oid), pgtype.BinaryFormatCode
	switch {
	case cells != nil:
	case t.oid == moneyOID:
		scale, err := s.numbers(ctx, "SELECT pg_catalog.scale(0::money::numeric)")
		if err != nil {
			return nil, 0, err
		}
		cells = &moneySink{decimalSink: newDecimalSink(int(scale[0]))}
	case t.oid == pgtype.NumericOID:
		cells, format = newDecimalSink(declaredScale(field.TypeModifier)), pgtype.TextFormatCode
	default:
		cells, format = newTextSink(), pgtype.TextFormatCode
	}
	if t.array {
		cells = newArraySink(cells, format, s.zone)
	}
	return cells, format, nil
}

// binarySink gives nil for a type whose text serves as well as its binary form.
func (s *session) binarySink(oid uint32) sink {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.BoolOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.TimeOID:
		return &wordSink{oid: oid}
	case pgtype.TimestamptzOID, pgtype.TimestampOID, pgtype.DateOID:
		return &timeSink{wordSink: wordSink{oid: oid}, zone: s.zone}
	case pgtype.IntervalOID:
		return &intervalSink{}
	case pgtype.ByteaOID:
		return newTextSink()
	}
	return nil
}
