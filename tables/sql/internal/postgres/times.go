package postgres

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/sql/internal/gather"
)

const (
	epoch      = 946_684_800 // PostgreSQL counts from 2000
	daySeconds = 86_400
)

// A timeSink gathers dates, which count days, or timestamps, which count microseconds.
type timeSink struct {
	wordSink
	zone *time.Location
}

// infinity gives the name of n if it stands for no time.
func (s *timeSink) infinity(n int64) string {
	most := int64(math.MaxInt64)
	if s.oid == pgtype.DateOID {
		most = math.MaxInt32
	}
	switch n {
	case most:
		return "infinity"
	case -most - 1:
		return "-infinity"
	}
	return ""
}

func (s *timeSink) inUTC(n int64) time.Time {
	if s.oid == pgtype.DateOID {
		return time.Unix(epoch+n*daySeconds, 0).UTC()
	}
	return time.Unix(epoch+n/1e6, n%1e6*1e3).UTC()
}

func (s *timeSink) appendText(b []byte, i int) []byte {
	if name := s.infinity(s.words[i]); name != "" {
		return append(b, name...)
	}
	layout := time.RFC3339Nano
	switch s.oid {
	case pgtype.DateOID:
		layout = time.DateOnly
	case pgtype.TimestampOID:
		layout = "2006-01-02T15:04:05.999999"
	}
	t := s.inUTC(s.words[i])
	if t.Year() < 1 { // as PostgreSQL reads it back
		return append(t.AppendFormat(fmt.Appendf(b, "%04d", 1-t.Year()), layout[len("2006"):]), " BC"...)
	}
	return t.AppendFormat(b, layout)
}

func (s *timeSink) dates() gather.Cells {
	days := gather.Map(s.words, func(n int64) int64 { return n + epoch/daySeconds })
	for i, day := range days {
		if day < column.MinDate || day > column.MaxDate {
			why := fmt.Sprintf("%s is outside the years 1 to 9999 that a date can hold", s.appendText(nil, i))
			return gather.AsText(s.n, s.nulls, why, s.appendText)
		}
	}
	return s.cells(column.Vector{Type: column.Date, Ints: days})
}

func (s *timeSink) Finish() gather.Cells {
	if s.oid == pgtype.DateOID {
		return s.dates()
	}
	cells := s.cells(column.Vector{Type: column.Time, Ints: make([]int64, s.n)})
	clock := when.Reader{Zone: s.zone}
	for i, n := range s.words {
		var err error
		cells.Ints[i], err = clock.Read(i, when.Parsed{Time: s.inUTC(n), Wall: s.oid != pgtype.TimestamptzOID})
		if err != nil { // as for the infinities
			why := fmt.Sprintf("%s is outside the years 1678 to 2261 that a time can hold", s.appendText(nil, i))
			return gather.AsText(s.n, s.nulls, why, s.appendText)
		}
	}
	cells.Notice = new(when.Order).Settle(when.Column{Times: cells.Ints, Nulls: s.nulls, Odd: clock.Odd, Zone: s.zone})
	return cells
}

type interval struct {
	micros       int64
	days, months int32
}

// nanos takes a day as 24 hours.
func (v interval) nanos() (int64, bool) {
	const most, dayMicros = math.MaxInt64 / 1000, daySeconds * 1_000_000
	if v.months != 0 || v.micros > most || v.micros < -most || v.days > most/dayMicros || v.days < -most/dayMicros {
		return 0, false
	}
	micros := v.micros + int64(v.days)*dayMicros
	return micros * 1000, -most <= micros && micros <= most
}

func (v interval) appendISO(b []byte) []byte {
	switch v {
	case interval{math.MaxInt64, math.MaxInt32, math.MaxInt32}:
		return append(b, "infinity"...)
	case interval{math.MinInt64, math.MinInt32, math.MinInt32}:
		return append(b, "-infinity"...)
	}
	b = decimal.FromInt(v.micros).Append(fmt.Appendf(b, "P%dM%dDT", v.months, v.days), 6)
	return append(bytes.TrimSuffix(bytes.TrimRight(b, "0"), []byte(".")), 'S')
}

// An intervalSink gives durations, or ISO 8601 text if an interval has months or is too long.
type intervalSink struct {
	tally
	values []interval
}

func (s *intervalSink) add(cell []byte) error {
	var v interval
	if order := binary.BigEndian; len(cell) == 16 {
		v = interval{int64(order.Uint64(cell)), int32(order.Uint32(cell[8:])), int32(order.Uint32(cell[12:]))}
	} else if cell != nil {
		return fmt.Errorf("the server sent an interval of %d bytes", len(cell))
	}
	s.count(cell)
	s.values = gather.Append(s.values, v)
	return nil
}

func (s *intervalSink) Finish() gather.Cells {
	nanos := make([]int64, s.n)
	for i, v := range s.values {
		var ok bool
		nanos[i], ok = v.nanos()
		if !ok {
			return gather.AsText(s.n, s.nulls, "an interval of months, or of centuries, is not a duration",
				func(b []byte, i int) []byte { return s.values[i].appendISO(b) })
		}
	}
	return s.cells(column.Vector{Type: column.Duration, Ints: nanos})
}
