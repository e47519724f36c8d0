package logline

import "bytes"

var accessColumns = []Column{
	{Name: "client"}, {Name: "user"}, {Name: "time", Kind: Time}, {Name: "method"}, {Name: "path"}, {Name: "protocol"},
	{Name: "status", Kind: Int}, {Name: "bytes", Kind: Int}, {Name: "referer"}, {Name: "agent"},
	{Name: "ident", Optional: true}, {Name: "request", Optional: true}, {Name: "_prefix", Optional: true}, {Name: "_rest", Optional: true},
}

const (
	accessClient = iota
	accessUser
	accessTime
	accessMethod
	accessPath
	accessProtocol
	accessStatus
	accessBytes
	accessReferer
	accessAgent
	accessIdent
	accessRequest // one that is not a method and a path
	accessPrefix  // a virtual host
	accessRest
	accessCells
)

// The lengths of a usual time, and of its parts.
const (
	usualDate = len("02/Jan/2006:")
	usualTime = usualDate + paddedClockLength + usualZone
	usualZone = len(" -0700")
)

// An accessDay is the last usual time that was read in full. Later lines mostly differ only in the time of day.
type accessDay struct {
	date  [usualDate]byte
	zone  [usualZone + len("]")]byte
	stamp Stamp
}

// splitAccess reads: client ident user [time] "request" status bytes, and perhaps "referer" "agent".
func splitAccess(l *Layout, line []byte, r *Record) bool {
	cells := (*[accessCells]Span)(r.Cells)
	bracket := splitClient(line, cells)
	if bracket == 0 {
		return false
	}
	timeEnd := r.readAccessTime(l, line, bracket+1)
	if timeEnd == 0 || !hasAt(line, timeEnd, `] "`) {
		return false
	}
	cells[accessTime] = span(bracket+1, timeEnd)

	request := timeEnd + len(`] "`)
	escaped := !r.NoBackslashes && bytes.IndexByte(line[request:], '\\') >= 0
	requestEnd := quotedEnd(line, request, escaped)
	if requestEnd < 0 {
		return false
	}
	splitRequest(line[:requestEnd], request, cells)
	at := readCount(line, requestEnd+1, &cells[accessStatus])
	if at == 0 {
		return false
	}
	at = readCount(line, at, &cells[accessBytes])
	if at == 0 {
		return false
	}
	at = splitReferer(line, at, escaped, cells)
	if at+1 < len(line) {
		cells[accessRest] = span(at+1, len(line))
	}
	if escaped {
		for _, k := range [...]int{accessPath, accessRequest, accessReferer, accessAgent} {
			if !cells[k].IsNull() {
				cells[k] = r.unescaped(line, int(cells[k].Start), int(cells[k].End))
			}
		}
	}
	return true
}

// splitClient reads the fields before the time, and gives the place of its bracket, or 0.
func splitClient(line []byte, cells *[accessCells]Span) int {
	first := bytes.IndexByte(line, ' ')
	if first <= 0 {
		return 0
	}
	if hasAt(line, first, " - - [") {
		cells[accessClient] = unlessDash(line, 0, first)
		return first + len(" - - ")
	}
	end := bytes.Index(line, []byte(" ["))
	if end <= first {
		return 0
	}
	head := line[:end]
	start := 0
	hasHost := bytes.Count(head, []byte(" ")) > 2 && head[first-1] != ',' && !hasAt(head, first, " - ")
	if hasHost {
		cells[accessPrefix] = span(0, first)
		start = first + 1
	}
	clientEnd := find(head, start, ' ')
	for clientEnd > 0 && head[clientEnd-1] == ',' { // a list of proxies
		clientEnd = find(head, clientEnd+1, ' ')
	}
	identEnd := find(head, clientEnd+1, ' ')
	if clientEnd <= start || identEnd < 0 {
		return 0
	}
	cells[accessClient] = unlessDash(line, start, clientEnd)
	cells[accessIdent] = unlessDash(line, clientEnd+1, identEnd)
	cells[accessUser] = unlessDash(line, identEnd+1, end)
	userHasSpace := find(head, identEnd+1, ' ') >= 0
	if !userHasSpace {
		return end + 1
	}
	mayBeOtherFields := hasHost || !cells[accessIdent].IsNull() || head[identEnd+1] == '-'
	if mayBeOtherFields {
		return 0
	}
	return end + 1
}

// readAccessTime reads the time at line[at:] into r.Stamp, and gives its end or 0.
func (r *Record) readAccessTime(l *Layout, line []byte, at int) int {
	seconds, isPadded := paddedClock(line, at+usualDate)
	usualEnd := at + usualTime
	if !isPadded || byteAt(line, usualEnd) != ']' {
		return stampOptions{order: l.Order}.read(line, at, &r.Stamp)
	}
	last := &r.lastAccess
	date := (*[usualDate]byte)(line[at:])
	zone := (*[len(last.zone)]byte)(line[usualEnd-usualZone:])
	if *date == last.date && *zone == last.zone {
		r.Stamp = last.stamp
		r.Stamp.second = seconds
		return usualEnd
	}
	end := stampOptions{order: l.Order}.read(line, at, &r.Stamp)
	hasUsualDate := r.Stamp.family == monthName && r.Stamp.numbers == (numericDate{}) && date[usualDate-1] == ':'
	hasOffset := zone[0] == ' ' && isOneOf(zone[1], "+-")
	if end == usualEnd && hasUsualDate && hasOffset {
		*last = accessDay{date: *date, zone: *zone, stamp: r.Stamp}
	}
	return end
}

// quotedEnd gives the place of the quote that ends the field whose text starts at line[at], or -1.
// Not every server escapes quotes, so the last is the one before a space or the line's end.
func quotedEnd(line []byte, at int, escaped bool) int {
	for {
		i := bytes.IndexByte(line[at:], '"')
		if i < 0 {
			return -1
		}
		end := at + i
		if end+1 == len(line) {
			return end
		}
		isEscaped := escaped && backslashesBefore(line, end)%2 == 1
		if line[end+1] == ' ' && !isEscaped {
			return end
		}
		at = end + 1
	}
}

func backslashesBefore(line []byte, end int) int {
	return end - skipBack(line, end, func(c byte) bool { return c == '\\' })
}

// splitRequest reads text[at:] as a method, a path and perhaps a protocol.
func splitRequest(text []byte, at int, cells *[accessCells]Span) {
	methodEnd := skip(text, at, func(c byte) bool { return isUpper(c) || c == '-' || c == '_' })
	path := methodEnd + 1
	if methodEnd == at || path >= len(text) || text[methodEnd] != ' ' {
		cells[accessRequest] = unlessDash(text, at, len(text))
		return
	}
	cells[accessMethod] = span(at, methodEnd)
	space := len(text) - len(" HTTP/1.1")
	if space < path || !hasAt(text, space, " HTTP/") {
		space = bytes.LastIndexByte(text, ' ')
		nameEnd := skip(text, space+1, isUpper)
		if space < path || nameEnd == space+1 || byteAt(text, nameEnd) != '/' {
			cells[accessPath] = span(path, len(text))
			return
		}
	}
	cells[accessPath] = span(path, space)
	cells[accessProtocol] = span(space+1, len(text))
}

// readCount reads a space and then a number or a dash, and gives their end or 0.
func readCount(line []byte, at int, cell *Span) int {
	start := at + 1
	end := skip(line, start, isDigit)
	switch {
	case end > start:
		*cell = span(start, end)
	case byteAt(line, start) == '-':
		end++
	default:
		return 0
	}
	if end-start > mostDigits || !endsWord(line, end) {
		return 0
	}
	return end
}

// splitReferer reads the two quoted fields that the combined layout has at line[at:], if both are there.
func splitReferer(line []byte, at int, escaped bool, cells *[accessCells]Span) int {
	if !hasAt(line, at, ` "`) {
		return at
	}
	referer := at + len(` "`)
	refererEnd := quotedEnd(line, referer, escaped)
	if refererEnd < 0 || !hasAt(line, refererEnd, `" "`) {
		return at
	}
	agent := refererEnd + len(`" "`)
	agentEnd := quotedEnd(line, agent, escaped)
	if agentEnd < 0 {
		return at
	}
	cells[accessReferer] = unlessDash(line, referer, refererEnd)
	cells[accessAgent] = unlessDash(line, agent, agentEnd)
	return agentEnd + 1
}
