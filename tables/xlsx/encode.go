package xlsx

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
)

// An encoder writes the rows of a sheet. A value that no cell of its own type
// holds exactly is written as text, which reads back as that value.
type encoder struct {
	out            *bufio.Writer
	zone           *time.Location
	styles         styleIDs
	names, letters []string // by column
	row, column    int      // from 1 and from 0
	b              []byte
}

// writeRow writes row i of chunk as the sheet's next.
func (e *encoder) writeRow(chunk []column.Vector, i int) error {
	e.row++
	e.b = e.b[:0]
	e.put(`<row r="`)
	e.putInt(e.row)
	e.put(`">`)
	for c := range chunk {
		e.column = c
		if err := e.cell(&chunk[c], i); err != nil {
			return fmt.Errorf("cell %s, in column %.60q: %w", cellName(e.column+1, e.row), e.names[e.column], err)
		}
	}
	e.put("</row>")
	_, err := e.out.Write(e.b)
	return err
}

func (e *encoder) put(markup string) { e.b = append(e.b, markup...) }

func (e *encoder) putInt(n int) { e.b = strconv.AppendInt(e.b, int64(n), 10) }

func (e *encoder) cell(v *column.Vector, i int) error {
	switch {
	case v.IsNull(i):
	case v.Type == column.String:
		return e.string(v.Str(i))
	case v.Type == column.Int && v.Ints[i] > -exactBelow && v.Ints[i] < exactBelow:
		e.number(float64(v.Ints[i]), e.styles.whole)
	case v.Type == column.Float && !math.IsNaN(v.Floats[i]) && !math.IsInf(v.Floats[i], 0):
		e.number(v.Floats[i], 0)
	case v.Type.IsDecimal():
		return e.decimal(v.Decimals[i], v.Type.Scale())
	case v.Type == column.Date && v.Ints[i]+unixDay1900 > leapDay1900:
		e.number(float64(v.Ints[i]+unixDay1900), e.styles.day)
	case v.Type == column.Bool && v.Bools[i]:
		e.open(0, ` t="b"><v>1</v></c>`)
	case v.Type == column.Bool:
		e.open(0, ` t="b"><v>0</v></c>`)
	case v.Type == column.Time:
		return e.time(time.Unix(0, v.Ints[i]).In(e.zone))
	case v.Type == column.Duration && v.Ints[i] >= 0 && v.Ints[i]%1e9 == 0:
		e.number(float64(v.Ints[i]/1e6)/millisPerDay, e.styles.elapsed)
	case v.Type == column.Duration && v.Ints[i] >= 0 && v.Ints[i]%1e6 == 0:
		e.number(float64(v.Ints[i]/1e6)/millisPerDay, e.styles.elapsedMilli)
	case v.Type == column.Any:
		return e.string(string(v.AppendText(nil, i, e.zone)))
	default:
		return e.text(string(v.AppendText(nil, i, e.zone)), 0)
	}
	return nil
}

// open starts the current cell's tag, and goes on with rest.
func (e *encoder) open(style int, rest string) {
	e.put(`<c r="`)
	e.put(e.letters[e.column])
	e.putInt(e.row)
	if style != 0 {
		e.put(`" s="`)
		e.putInt(style)
	}
	e.put(`"`)
	e.put(rest)
}

func (e *encoder) number(f float64, style int) {
	e.open(style, "><v>")
	e.b = appendFloat(e.b, f)
	e.put("</v></c>")
}

func (e *encoder) decimal(value decimal.Value, scale int) error {
	const keptDigits = 15
	style := e.styles.decimals[scale]
	digits := value.Text(scale)
	significant := strings.Trim(strings.Replace(digits, ".", "", 1), "-0")
	if len(significant) > keptDigits || value.Digits()-scale > keptDigits || scale > mostPlaces {
		return e.text(digits, style)
	}
	e.number(value.Float(scale), style)
	return nil
}

func (e *encoder) time(t time.Time) error {
	_, offset := t.Zone()
	millis := t.UnixMilli() + int64(offset)*1000 + unixDay1900*millisPerDay
	// In the hour that repeats when clocks go back, a date cell could be either of two times.
	_, once := when.Local(t.Add(time.Duration(offset)*time.Second), e.zone)
	isTooEarly := millis < (leapDay1900+1)*millisPerDay
	isTooFine := t.Nanosecond()%1e6 != 0
	if isTooEarly || isTooFine || !once {
		return e.text(string(when.AppendTime(nil, t)), 0)
	}
	style := e.styles.milli
	if millis%1000 == 0 {
		style = e.styles.second
	}
	e.number(float64(millis)/millisPerDay, style)
	return nil
}

// string marks its cell so that reading neither types nor trims it.
func (e *encoder) string(s string) error {
	if s == "" || strings.TrimSpace(s) != s {
		return e.text(s, e.styles.quotedText)
	}
	return e.text(s, e.styles.text)
}

func (e *encoder) text(s string, style int) error {
	if !utf8.ValidString(s) {
		return errors.New("the text is not valid UTF-8, and a workbook cannot hold other bytes")
	}
	if len(s) > maxCellChars {
		length := 0
		for _, r := range s {
			length += utf16.RuneLen(r)
		}
		if length > maxCellChars {
			return fmt.Errorf("the text has %d characters, and a cell holds at most %d", length, maxCellChars)
		}
	}
	e.open(style, ` t="inlineStr"><is><t xml:space="preserve">`)
	e.b = appendEscaped(e.b, s)
	e.put("</t></is></c>")
	return nil
}
