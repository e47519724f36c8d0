package postgres

import (
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/sql/internal/gather"
)

const (
	epoch      = 946_684_800 // PostgreSQL counts from 2000
	daySeconds = 86_400
)

// A timeDecoder gathers dates, which count days, or timestamps, which count microseconds.
type timeDecoder struct {
	wordDecoder
	zone *time.Location
}

// infinity gives the name of n if it stands for no time.
func (s *timeDecoder) infinity(n int64) string {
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

func (s *timeDecoder) inUTC(n int64) time.Time {
	if s.oid == pgtype.DateOID {
		return time.Unix(epoch+n*daySeconds, 0).UTC()
	}
	return time.Unix(epoch+n/1e6, n%1e6*1e3).UTC()
}

func (s *timeDecoder) appendText(b []byte, i int) []byte {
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
		b = fmt.Appendf(b, "%04d", 1-t.Year())
		b = t.AppendFormat(b, layout[len("2006"):])
		return append(b, " BC"...)
	}
	return t.AppendFormat(b, layout)
}

func (s *timeDecoder) dates() gather.Cells {
	days := gather.Map(s.words, func(n int64) int64 { return n + epoch/daySeconds })
	for i, day := range days {
		if day < column.MinDate || day > column.MaxDate {
			why := fmt.Sprintf("%s is outside the years 1 to 9999 that a date can hold", s.appendText(nil, i))
			return gather.AsText(s.n, s.nulls, why, s.appendText)
		}
	}
	return s.cells(column.Vector{Type: column.Date, Ints: days})
}

func (s *timeDecoder) Finish() gather.Cells {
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
