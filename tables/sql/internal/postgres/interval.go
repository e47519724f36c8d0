package postgres

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/sql/internal/gather"
)

type interval struct {
	micros       int64
	days, months int32
}

// nanos gives the interval as a duration, in which a day has 24 hours. It reports
// false if the interval has months, or is too long.
func (v interval) nanos() (int64, bool) {
	const most, dayMicros = math.MaxInt64 / 1000, daySeconds * 1_000_000
	microsFit := -most <= v.micros && v.micros <= most
	daysFit := -most/dayMicros <= v.days && v.days <= most/dayMicros
	if v.months != 0 || !microsFit || !daysFit {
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
	b = fmt.Appendf(b, "P%dM%dDT", v.months, v.days)
	b = decimal.FromInt(v.micros).Append(b, 6)
	b = bytes.TrimRight(b, "0")
	b = bytes.TrimSuffix(b, []byte("."))
	return append(b, 'S')
}

// An intervalDecoder gives durations, or ISO 8601 text if an interval has months or is too long.
type intervalDecoder struct {
	nullTracker
	values []interval
}

func (s *intervalDecoder) add(cell []byte) error {
	var v interval
	if len(cell) == 16 {
		v = interval{micros: int64(binary.BigEndian.Uint64(cell)), days: int32At(cell, 2), months: int32At(cell, 3)}
	} else if cell != nil {
		return fmt.Errorf("the server sent an interval of %d bytes", len(cell))
	}
	s.count(cell)
	s.values = gather.Append(s.values, v)
	return nil
}

func (s *intervalDecoder) Finish() gather.Cells {
	nanos := make([]int64, s.n)
	for i, v := range s.values {
		var ok bool
		nanos[i], ok = v.nanos()
		if !ok {
			return gather.AsText(s.n, s.nulls, "an interval of months, or of centuries, is not a duration", s.appendText)
		}
	}
	return s.cells(column.Vector{Type: column.Duration, Ints: nanos})
}

func (s *intervalDecoder) appendText(b []byte, i int) []byte { return s.values[i].appendISO(b) }
