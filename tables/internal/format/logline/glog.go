package logline

// A program that uses glog often has libraries that log in other ways to the same
// file, so this layout and the general reader each take the other's records.

var glogColumns = []Column{{Name: "time", Kind: Time}, {Name: "level"}, {Name: "thread", Kind: Int}, {Name: "source"}, {Name: "msg"}}

const (
	glogTime = iota
	glogLevel
	glogThread
	glogSource
)

// A glogHead is what stands before the message.
type glogHead struct {
	time, thread, source Span
	end                  int
}

// readGlogHead reads "I0304 10:00:00.000000 thread file:line]". The date may have a year,
// and CockroachDB leaves out the bracket.
func readGlogHead(line []byte, s *Stamp) (glogHead, bool) {
	day, digits := number(line, 1)
	hasDate := digits == 4 || digits == 6 || digits == 8
	if !hasDate || !isOneOf(line[0], "DIWEF") {
		return glogHead{}, false
	}
	*s = Stamp{Wall: true, Yearless: digits == 4, family: glogDigits, date: date{day / 10000, day / 100 % 100, day % 100}}
	if digits == 6 {
		s.date.year = fullYear(s.date.year)
	}
	timeEnd := readClock(line, 1+digits, false, s)
	if timeEnd == 0 || !s.date.isValid() {
		return glogHead{}, false
	}
	thread := skip(line, timeEnd, isBlank)
	threadEnd := wordEnd(line, thread)
	source := skip(line, threadEnd, isBlank)
	end := wordEnd(line, source)
	sourceEnd := end
	if line[end-1] == ']' {
		sourceEnd--
	}
	ok := isInt(line[thread:threadEnd]) && find(line[:sourceEnd], source, ':') > source
	return glogHead{time: span(1, timeEnd), thread: span(thread, threadEnd), source: span(source, sourceEnd), end: end}, ok
}

// fill sets the cells that both layouts have.
func (h glogHead) fill(l *Layout, line []byte, r *Record) {
	r.Cells[l.Time] = h.time
	r.Cells[l.Level] = span(0, 1)
	l.setMessage(line, h.end+1, r)
	r.Cells[l.Msg] = r.unwrapped(line, r.Cells[l.Msg], '"', '"') // klog quotes the message of a structured call
}

func splitGlog(l *Layout, line []byte, r *Record) bool {
	h, ok := readGlogHead(line, &r.Stamp)
	if !ok {
		return splitGeneralAsGlog(l, line, r)
	}
	r.Cells[glogThread] = h.thread
	r.Cells[glogSource] = h.source
	h.fill(l, line, r)
	return true
}

func splitGlogAsGeneral(l *Layout, line []byte, r *Record) bool {
	h, ok := readGlogHead(line, &r.Stamp)
	if ok {
		r.Cells[generalPrefix] = span(int(h.thread.Start), int(h.source.End))
		h.fill(l, line, r)
	}
	return ok
}

func splitGeneralAsGlog(l *Layout, line []byte, r *Record) bool {
	h, ok := l.findHead(line, &r.Stamp)
	if ok {
		r.Cells[glogTime] = span(h.time.start, h.time.end)
		r.Cells[glogLevel] = h.level.level
		l.setMessage(line, h.last().afterGap, r)
	}
	return ok
}

// isGlog reports whether nearly all the records of a sample are glog's own.
func isGlog(l *Layout, sample [][]byte) bool {
	return nearlyAllOf(l.stamps(sample), func(s Stamp) bool { return s.family == glogDigits })
}
