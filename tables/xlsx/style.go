package xlsx

import (
	"encoding/xml"
	"strconv"
	"strings"
)

// A meaning is what a number format says that a value is.
type meaning uint8

const (
	asNumber  meaning = iota
	asDate            // a day alone
	asTime            // a day and a time of day
	asDecimal         // as decimalFormat gives
	asClock           // a time of day alone
	asElapsed         // [h]:mm
	asText            // @
)

// A style is what a cell's format tells of its value.
type style struct {
	meaning meaning
	digits  uint8 // of a code such as 00000, or after the point of a decimal
	quoted  bool  // typed with a leading apostrophe
}

func readStyles(a *archive, part string) (styles []style, err error) {
	custom := map[int]style{}
	within := ""
	err = a.walk(part, visitor{
		start: func(e *xml.StartElement) error {
			id, _ := strconv.Atoi(attribute(e, "numFmtId")) // 0, General, if absent
			switch name := e.Name.Local; {
			case name == "numFmts" || name == "cellXfs":
				within = name
			case name == "numFmt" && within == "numFmts":
				custom[id] = styleOf(attribute(e, "formatCode"))
			case name == "xf" && within == "cellXfs":
				s, ok := custom[id]
				if !ok {
					s.meaning = builtIn(id)
				}
				s.quoted = isSet(e, "quotePrefix")
				styles = append(styles, s)
			}
			return nil
		},
		end: func(name string) error {
			if name == within {
				within = ""
			}
			return nil
		},
	})
	return styles, err
}

// builtIn knows the formats that a workbook need not spell out, with those of
// East Asian and Thai editions.
func builtIn(id int) meaning {
	switch {
	case id == 46 || id == 79:
		return asElapsed
	case id == 49:
		return asText
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47, id == 75, id == 76, id == 78, id == 80:
		return asClock
	case id == 22:
		return asTime
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return asDate
	}
	return asNumber
}

// mostPlaces is how many decimal places a number format may have.
const mostPlaces = 30

// decimalFormat shows what 0.00 does. Its four sections tell a decimal from a float that is shown so.
func decimalFormat(scale int) string {
	digits := strings.TrimSuffix("0."+strings.Repeat("0", min(scale, mostPlaces)), ".")
	return digits + `;\-` + digits + ";" + digits + ";@"
}

// styleOf gives what a number format's code, such as yyyy-mm-dd, says of a value.
func styleOf(code string) style {
	first, _, _ := strings.Cut(code, ";")
	if scale := max(len(first)-len("0."), 0); code == decimalFormat(scale) {
		return style{meaning: asDecimal, digits: uint8(scale)}
	}
	symbols, elapsed := symbolsOf(strings.ToLower(code))
	symbols = strings.NewReplacer("general", "", "am/pm", "h", "a/p", "h").Replace(symbols)
	has := func(set string) bool { return strings.ContainsAny(symbols, set) }
	clock := has("hs")
	hasSubseconds := strings.Contains(symbols, "s.0") || strings.Contains(symbols, "s,0")
	switch {
	case elapsed:
		return style{meaning: asElapsed}
	case has("#?"), has("0") && !hasSubseconds:
		if zeros := strings.Count(symbols, "0"); zeros > 1 && strings.Trim(symbols, "0-/ ()") == "" {
			return style{digits: uint8(min(zeros, 64))}
		}
	case has("dy") && clock:
		return style{meaning: asTime}
	case has("dy"), has("m") && !clock:
		return style{meaning: asDate}
	case clock:
		return style{meaning: asClock}
	case symbols == "@":
		return style{meaning: asText}
	}
	return style{}
}

// symbolsOf gives the first section of a number format, less its literal text,
// colours, conditions and locale.
func symbolsOf(code string) (symbols string, elapsed bool) {
	var kept []byte
	for code != "" && code[0] != ';' {
		c := code[0]
		code = code[1:]
		switch c {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '[':
			var inner string
			inner, code, _ = strings.Cut(code, "]")
			if inner != "" && strings.Trim(inner, "hms") == "" { // as in [h]:mm
				elapsed = true
			}
		case '\\', '_', '*':
			code = code[min(1, len(code)):]
		default:
			kept = append(kept, c)
		}
	}
	return string(kept), elapsed
}
