package scalar

import (
	"fmt"
	"strings"
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
)

// The parts of a Go layout that can be sent.
var (
	layoutPart   = lazyregexp.New(`^(?:January|Jan|Monday|Mon|2006|002|0[1-6]|15|_2|[1-5]|PM|pm|[-Z]07:?00)`)
	fractionPart = lazyregexp.New(`^([.,](?:0{1,9}|9{1,9}))(?:\D|$)`)
)

// layoutParts cuts a layout into parts of a time and single bytes. Package time
// does not tell how it reads one, so the cut is checked against what it writes.
func layoutParts(layout string) (parts []string, ok bool) {
	for rest := layout; rest != ""; {
		size := max(len(layoutPart.FindString(rest)), 1)
		if size > 1 && strings.HasPrefix(rest, "_2006") {
			size = 1
		} else if fraction := fractionPart.FindStringSubmatch(rest); fraction != nil {
			size = len(fraction[1])
		}
		parts = append(parts, rest[:size])
		rest = rest[size:]
	}
	for _, probe := range []time.Time{
		time.Date(1987, 9, 8, 7, 6, 3, 120000000, time.FixedZone("A", 5*3600+1817)),
		time.Date(2031, 11, 27, 22, 48, 59, 987654321, time.UTC),
	} {
		var written strings.Builder
		for _, part := range parts {
			written.WriteString(probe.Format(part))
		}
		if written.String() != probe.Format(layout) {
			return nil, false
		}
	}
	return parts, true
}

func (c call) formatTime(layout string, z zone) (string, error) {
	parts, ok := layoutParts(layout)
	if !ok {
		return c.refuse(fmt.Sprintf("with the layout %q", layout))
	}
	var pieces []string
	text := ""
	for _, part := range parts {
		piece := c.layoutPiece(part)
		if piece == "" {
			text += part
		} else {
			pieces = append(pieces, Text(text), piece)
			text = ""
		}
	}
	template := "concat(" + strings.Join(append(pieces, Text(text)), ", ") + ")"
	return c.let(c.args[0], func(moment string) string {
		nanos := moment
		second := c.floorDiv(moment, 1e9)
		if c.Args[0].Type == column.Date {
			nanos = "(" + moment + " * 0L)" // only its fraction is used, and whether it is null
			second = c.dayStart(z, moment)
		}
		return c.let(second, func(second string) string {
			return c.let(c.offset(z, second), func(offset string) string {
				return c.fill("IF($0 IS NULL, NULL, "+template+")", nanos, "("+second+" + "+offset+")", offset)
			})
		})
	}), nil
}

// layoutPiece gives the template for one part of a layout, or "" if that is plain text.
// In it $0 is the time, $1 its wall second and $2 its zone's offset.
func (t *translator) layoutPiece(part string) string {
	padded := func(n string, width int, with string) string {
		return fmt.Sprintf("lpad(CAST(%s AS STRING), %d, '%s')", n, width, with)
	}
	numbers := map[string]string{
		"1": t.part("month", "$1"),
		"2": t.part("day", "$1"),
		"3": "((" + t.part("hour", "$1") + " + 11) % 12 + 1)",
		"4": t.part("minute", "$1"),
		"5": t.part("second", "$1"),
	}
	switch part {
	case "1", "2", "3", "4", "5":
		return "CAST(" + numbers[part] + " AS STRING)"
	case "01", "02", "03", "04", "05":
		return padded(numbers[part[1:]], 2, "0")
	case "_2":
		return padded(numbers["2"], 2, " ")
	case "15":
		return padded(t.part("hour", "$1"), 2, "0")
	case "002":
		return padded("dayofyear("+t.date("$1")+")", 3, "0")
	case "06":
		return padded(t.part("year", "$1")+" % 100", 2, "0")
	case "2006":
		return padded(t.part("year", "$1"), 4, "0")
	case "PM", "pm":
		return fmt.Sprintf("IF(%s < 12, '%s', '%s')", t.part("hour", "$1"), time.Time{}.Format(part), part)
	case "Jan", "January":
		return named(part, numbers["1"], 12, func(i int) time.Time { return time.Time{}.AddDate(0, i, 0) })
	case "Mon", "Monday": // the zero time is a Monday
		return named(part, t.part("weekday", "$1")+" + 1", 7, func(i int) time.Time { return time.Time{}.AddDate(0, 0, i+6) })
	case "-0700", "-07:00", "Z0700", "Z07:00":
		offset := fmt.Sprintf("concat(IF($2 <= -60, '-', '+'), %s, '%s', %s)",
			padded("abs($2) div 3600", 2, "0"), part[3:len(part)-2], padded("abs($2) div 60 % 60", 2, "0"))
		if part[0] == 'Z' {
			return "IF($2 = 0, 'Z', " + offset + ")"
		}
		return offset
	}
	if len(part) == 1 {
		return ""
	}
	fraction := fmt.Sprintf("concat('%c', left(%s, %d))", part[0], padded("pmod($0, 1000000000L)", 9, "0"), len(part)-1)
	if part[1] == '9' {
		return "TRIM(TRAILING '0.,' FROM " + fraction + ")"
	}
	return fraction
}

// named gives SQL for the name of a month or a weekday, whose number is from 1 to count.
// It finds the names by formatting a sample time for each.
func named(layout, number string, count int, sample func(i int) time.Time) string {
	names := make([]string, count)
	for i := range names {
		names[i] = Text(sample(i).Format(layout))
	}
	return "elt(CAST(" + number + " AS INT), " + strings.Join(names, ", ") + ")"
}
