package infer

import (
	"fmt"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// dateInFigures takes apart the likes of 06/07/2026 2:30:15 PM +02:00.
var dateInFigures = lazyregexp.New(`^(?P<first>\d\d?)(?P<mark>\D)(?P<second>\d\d?)\D(?P<year>\d+)` +
	`(?:(?P<beforeClock>\D+)\d+:\d+(?P<seconds>:[\d.,]+)?)?(?P<amPM>\s?[AaPp][Mm])?` +
	`(?P<beforeOffset>\s?)(?P<offset>Z|[+-]\d\d:\d\d|[+-]\d+)?`)

// adviseOnOrder offers a layout for each order, modelled on the cell.
func adviseOnOrder(name, cell string) string {
	m := dateInFigures.FindStringSubmatch(cell)
	if m == nil {
		return "could have the day or the month first; " + TypesCall(name, "time LAYOUT") + " reads it, given a layout of Go's time package"
	}
	part := func(name string) string { return m[dateInFigures.SubexpIndex(name)] }
	day, month := "02", "01"
	if len(part("first")) == 1 || len(part("second")) == 1 {
		day, month = "2", "1"
	}
	mark := part("mark")
	year := "2006"[4-len(part("year")):]
	typ := "date "
	rest := ""
	if part("beforeClock") != "" {
		typ = "time "
		rest = clockLayout(part)
	}
	reads := func(parts ...string) string { return TypesCall(name, typ+strings.Join(parts, mark)+rest) }
	if len(year) == 2 && mark != "/" {
		return fmt.Sprintf("has no year of four digits to show its order; %s reads the day first, %s the month, %s the year",
			reads(day, month, year), reads(month, day, year), reads(year, month, day))
	}
	return fmt.Sprintf("could have the day or the month first; %s reads the day first, %s the month", reads(day, month, year), reads(month, day, year))
}

// clockLayout gives the layout of what follows the date, from the parts of a match of dateInFigures.
func clockLayout(part func(name string) string) string {
	layout := part("beforeClock")
	if part("amPM") == "" {
		layout += "15:04"
	} else {
		layout += "3:04"
	}
	if part("seconds") != "" {
		layout += ":05"
	}
	layout += strings.NewReplacer("A", "P", "a", "p").Replace(part("amPM"))
	layout += part("beforeOffset")
	switch len(part("offset")) {
	case len("Z"), len("+02:00"):
		layout += "Z07:00"
	case len("+02"):
		layout += "Z07"
	case len("+0200"):
		layout += "Z0700"
	}
	return layout
}

// adviseOnMarks says which option settles the decimal mark of a cell.
func adviseOnMarks(name, cell string) string {
	_, asPoint := pointStyle().declaredFloat(cell)
	_, asComma := commaStyle().declaredFloat(cell)
	switch {
	case strings.Trim(cell, "+-0123456789") == "":
		return ""
	case asPoint&misfit == 0 && asComma&misfit == 0 && strings.ContainsAny(cell, ".,"):
		return fmt.Sprintf("could have a decimal point or a decimal comma; %s reads it with a point, DecimalComma() with a comma", TypesCall(name, "float"))
	case asPoint&misfit == 0:
		return fmt.Sprintf("may be a number; %s reads it", TypesCall(name, "float"))
	}
	return "may be a number with a decimal comma; DecimalComma() reads it"
}
