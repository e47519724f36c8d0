package logline

import (
	"encoding/binary"
	"math/bits"

	"github.com/weir/weir/tables/internal/format/cells"
)

// Nearly every line of an access log has no escapes, and quotes only round its fields. Given
// the places of those, its cells need almost no search. What is split here must be split
// alike by splitAccess, which reads all other lines.

// IsAccess reports whether l is the layout of access logs.
func (l *Layout) IsAccess() bool { return l.Name == "access" }

// SplitUsualAccess sets row to the cells of the line text[start:], which has no backslash and
// has quotes at these places. It gives false for a line that only Parse can judge. The time
// is as it was written, and is still to be checked by ParseAccessTime.
func SplitUsualAccess(text []byte, start int, quotes []uint32, row []cells.Span) bool {
	if len(quotes) < 2 {
		return false
	}
	own := (*[accessCells]cells.Span)(row)
	*own = [accessCells]cells.Span{}
	request := int(quotes[0]) + 1
	requestEnd := int(quotes[1])

	time := usualClient(text, start, own)
	timeEnd := request - len(`] "`)
	if time == 0 || timeEnd <= time || !hasAt(text, timeEnd, "] ") {
		return false
	}
	own[accessTime] = cell(time, timeEnd)

	methodEnd := skip(text, request, isUpper)
	pathEnd := requestEnd - len(" HTTP/1.1")
	if methodEnd == request || methodEnd >= pathEnd || text[methodEnd] != ' ' || !hasAt(text, pathEnd, " HTTP/") {
		return false
	}
	own[accessMethod] = cell(request, methodEnd)
	own[accessPath] = cell(methodEnd+1, pathEnd)
	own[accessProtocol] = cell(pathEnd+1, requestEnd)

	at := usualCount(text, requestEnd+1, &own[accessStatus])
	if at == 0 {
		return false
	}
	at = usualCount(text, at, &own[accessBytes])
	if at != 0 && len(quotes) > 2 {
		at = usualReferer(text, at, quotes[2:], own)
	}
	if at == 0 || !endsWord(text, at) {
		return false
	}
	if at+1 < len(text) {
		own[accessRest] = cell(at+1, len(text))
	}
	return true
}

// ParseAccessTime reports whether line[start:end] is a time. If so, it is the only cell that it sets in r.
func (l *Layout) ParseAccessTime(line []byte, start, end int, r *Record) bool {
	if len(r.Cells) != accessCells {
		r.Cells = make([]Span, accessCells)
	}
	r.Cells[accessTime] = span(start, end)
	return r.readAccessTime(l, line, start) == end
}

func cell(start, end int) cells.Span { return cells.Span{Start: uint32(start), End: uint32(end)} }

// usualClient reads the fields before the time, and gives where that starts, or 0.
func usualClient(text []byte, start int, row *[accessCells]cells.Span) int {
	end := spaceFrom(text, start)
	if end > start+len("-") && hasAt(text, end, " - - [") {
		row[accessClient] = cell(start, end)
		return end + len(" - - [")
	}
	var spans [accessCells]Span
	bracket := splitClient(text[start:], &spans)
	if bracket == 0 {
		return 0
	}
	for _, k := range [...]int{accessPrefix, accessClient, accessIdent, accessUser} {
		row[k] = cell(start+int(spans[k].Start), start+int(spans[k].End))
	}
	return start + bracket + 1
}

// usualCount reads a space and then digits or a dash, and gives their end or 0.
func usualCount(text []byte, at int, count *cells.Span) int {
	if byteAt(text, at) != ' ' {
		return 0
	}
	start := at + 1
	end := digitsEnd(text, start)
	switch {
	case end > start && end-start <= mostDigits:
		*count = cell(start, end)
		return end
	case byteAt(text, start) == '-':
		return start + 1
	}
	return 0
}

// usualReferer reads two quoted fields at text[at:], and gives their end or 0.
func usualReferer(text []byte, at int, quotes []uint32, row *[accessCells]cells.Span) int {
	if len(quotes) < 4 || !hasAt(text, at, ` "`) || !hasAt(text, int(quotes[1]), `" "`) {
		return 0
	}
	row[accessReferer] = quotedCell(text, quotes[0], quotes[1])
	row[accessAgent] = quotedCell(text, quotes[2], quotes[3])
	return int(quotes[3]) + 1
}

// quotedCell gives what is between two quotes, or a null for "-".
func quotedCell(text []byte, opening, closing uint32) cells.Span {
	start := opening + 1
	end := closing
	endsWithDash := binary.LittleEndian.Uint16(text[closing-1:]) == '-'|'"'<<8
	if endsWithDash && end == start+1 {
		end = start
	}
	return cells.Span{Start: start, End: end}
}

// Eight bytes are tested at once below, as a loop over each would end at a branch that cannot be predicted.
const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// spaceFrom gives the place of the first space from at on, or the end of text.
func spaceFrom(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:]) ^ eachByte*' '
		if spaces := (word - eachByte) &^ word & highBits; spaces != 0 {
			return at + bits.TrailingZeros64(spaces)/8
		}
	}
	return skip(text, at, func(c byte) bool { return c != ' ' })
}

// digitsEnd gives the end of the run of digits from at.
func digitsEnd(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:]) ^ eachByte*'0'
		if others := (word + eachByte*(0x80-10) | word) & highBits; others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
	return skip(text, at, isDigit)
}
