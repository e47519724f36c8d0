package textsearch

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

const memoBits = 13

// A memo has recent answers, since spelling is slow and a log's numbers repeat.
type memo [1 << memoBits]answer

// An answer is about a number or, for a time, about its fraction of a second.
type answer struct {
	bits         uint64
	of           column.Type
	known, holds bool
}

// find gives the place of a value's answer, which is not known if another had it.
func (m *memo) find(of column.Type, bits uint64) *answer {
	const scatter = 0x9e3779b97f4a7c15
	a := &m[(bits+uint64(of)<<32)*scatter>>(64-memoBits)]
	if a.bits != bits || a.of != of {
		*a = answer{bits: bits, of: of}
	}
	return a
}

func (q *Query) markNumbers(v *column.Vector, found []bool) {
	m := q.memos.Get().(*memo)
	defer q.memos.Put(m)
	var text []byte
	for i := range v.N {
		if found[i] || v.IsNull(i) {
			continue
		}
		var a *answer
		if v.Type == column.Float {
			a = m.find(v.Type, math.Float64bits(v.Floats[i]))
		} else {
			a = m.find(v.Type, uint64(v.Ints[i]))
		}
		if !a.known {
			text = q.appendNumber(text[:0], v, i)
			a.known = true
			a.holds = q.isIn(text)
		}
		found[i] = a.holds
	}
}

// appendNumber is AppendText, but quicker for a positive float of few digits.
// It spells a duration as a clock time if the query asks for one.
func (q *Query) appendNumber(text []byte, v *column.Vector, i int) []byte {
	const million, most = 1e6, 1e9 // 15 digits in all, which no two floats share
	if v.Type == column.Float && 0 < v.Floats[i] && v.Floats[i] < most {
		if millionths := int64(v.Floats[i]*million + 0.5); float64(millionths)/million == v.Floats[i] {
			return appendFraction(strconv.AppendInt(text, millionths/million, 10), millionths%million*1000)
		}
	}
	if v.Type == column.Duration && v.Ints[i] >= 0 && v.Ints[i] < int64(24*time.Hour) && q.clockLayouts != nil {
		for _, layout := range q.clockLayouts {
			text = append(time.Unix(0, v.Ints[i]).UTC().AppendFormat(text, layout), '\n')
		}
		return text
	}
	return v.AppendText(text, i, q.zone)
}

// A second is what all the times in one share: the text before the fraction, and the zone after it.
type second struct {
	start       int64
	clock, zone string
	// always is set if the clock holds the text. Otherwise, if the text has a
	// point, pointFits says whether it could be the one after the clock.
	always, pointFits bool
}

func (q *Query) secondOf(nanos int64) second {
	const clockSize = len("2006-01-02T15:04:05")
	t := time.Unix(0, nanos)
	var room [2 * clockSize]byte
	whole := string(when.AppendTime(room[:0], time.Unix(t.Unix(), 0).In(q.zone)))
	s := second{start: nanos - int64(t.Nanosecond()), clock: whole[:clockSize], zone: whole[clockSize:]}
	s.always = q.needle.In(s.clock)
	s.pointFits = strings.HasSuffix(s.clock, q.beforePoint)
	return s
}

func (q *Query) markTimes(v *column.Vector, found []bool) {
	m := q.memos.Get().(*memo)
	defer q.memos.Put(m)
	var s second
	var zone uint64 // tells the zones of seconds apart
	var text []byte
	for i, nanos := range v.Ints {
		if found[i] || v.IsNull(i) {
			continue
		}
		if s.clock == "" || nanos < s.start || nanos >= s.start+int64(time.Second) {
			s = q.secondOf(nanos)
			zone = zoneCode(s.zone)
		}
		fraction := nanos - s.start
		switch {
		case s.always:
			found[i] = true
		case q.hasPoint && !s.pointFits:
		case q.hasPoint || fraction == 0: // a match may begin in the clock
			text = append(appendFraction(append(text[:0], s.clock...), fraction), s.zone...)
			found[i] = q.isIn(text)
		default:
			a := m.find(column.Time, zone<<32|uint64(fraction))
			if !a.known {
				text = append(appendFraction(text[:0], fraction), s.zone...)
				a.known = true
				a.holds = q.isIn(text)
			}
			found[i] = a.holds
		}
	}
}

// zoneCode gives a different number of 32 bits for each spelling of an offset.
func zoneCode(zone string) (code uint64) {
	for i := range len(zone) {
		code = code<<4 | uint64(zone[i]&0xf)
	}
	return code
}

// appendFraction appends billionths, with their point and no zeros at the end.
func appendFraction(text []byte, billionths int64) []byte {
	const billion = 1e9
	if billionths == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendInt(text, billion+billionths, 10)
	text[point] = '.' // in place of the 1 that kept the leading zeros
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}
