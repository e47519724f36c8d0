package logline

// The general reader sees a line as a lead, a time, some fields and a message.
// The level is in the lead or among the fields, and the rest of both is the prefix.

var generalColumns = []Column{{Name: "time", Kind: Time}, {Name: "level", Optional: true}, {Name: "msg"}, {Name: "_prefix", Optional: true}}

const (
	generalTime = iota
	generalLevel
	generalMsg
	generalPrefix
)

// A shape is what the general reader has learnt of a log.
type shape struct {
	lead  lead
	level slot
	scale *scale // nil unless the program has levels of its own
	// fields has the class of each token between the message and the time or level, whichever is later.
	fields []class
	// hasDivider tells whether a dividerGap follows that time or level, and then each of fields.
	hasDivider []bool
	// twoLines is set if the level and the message are on the line after the time.
	twoLines bool
}

// splitGeneral splits a line by the shape that the layout has learnt.
func splitGeneral(l *Layout, line []byte, r *Record) bool {
	h, ok := l.findHead(line, &r.Stamp)
	if !ok {
		return splitGlogAsGeneral(l, line, r)
	}
	r.Cells[generalTime] = span(h.time.start, h.time.end)
	if level := redisLevel(line, h.time.start, h.time.afterGap); level != "" {
		r.Cells[generalLevel] = r.add(level)
		r.Cells[generalPrefix] = span(0, h.leadEnd-1)
		l.setMessage(line, h.time.afterGap+len("* "), r)
		return true
	}
	switch {
	case h.hasLevel:
		r.Cells[generalLevel] = h.level.level
	case l.shape.scale != nil:
		r.Cells[generalLevel] = l.shape.scale.level(line, r)
	default:
		r.Cells[generalLevel] = ciscoLevel(line, h.time.next)
	}
	if l.shape.twoLines && isJavaHeading(line, &h) {
		r.Cells[generalPrefix] = span(h.time.next, len(line))
		r.Whole = r.Cells[generalPrefix]
		r.IsHeading = true
		return true
	}
	fieldsEnd, message := l.shape.skipFields(line, &h)
	r.Cells[generalPrefix] = r.prefix(line, &h, fieldsEnd)
	l.setMessage(line, message, r)
	return true
}

// skipFields gives the end of the last token before the message, and the message's start.
func (s *shape) skipFields(line []byte, h *head) (end, message int) {
	last := h.last()
	if h.hasLevel && byteAt(line, h.time.end) == '\t' && byteAt(line, last.end) == '\t' {
		return skipTabbedFields(line, last)
	}
	depth := 0
	t := last
	for i, want := range s.fields {
		hasUnusualDivider := t.next > t.afterGap && !s.hasDivider[i]
		if t.next >= len(line) || hasUnusualDivider {
			break
		}
		t = tokenAt(line, t.next)
		if t.class(line) != want {
			break
		}
		if want != bareClass {
			last = t
			depth = i + 1
		}
	}
	hasDivider := depth < len(s.hasDivider) && s.hasDivider[depth]
	if hasDivider || hasAt(line, last.afterGap, ": ") {
		return last.end, last.next
	}
	return last.end, last.afterGap
}

// skipTabbedFields is skipFields for zap's console, in which any field may be missing.
// The message is the first field that has a space, or the last before the JSON.
func skipTabbedFields(line []byte, level token) (end, message int) {
	end = level.end
	for {
		next := wordEnd(line, end+1)
		if byteAt(line, next) != '\t' || next+1 == len(line) || line[next+1] == '{' {
			return end, end + 1
		}
		end = next
	}
}

// prefix joins the tokens of line[:end] that are neither the time nor the level.
func (r *Record) prefix(line []byte, h *head, end int) Span {
	omitted := -1
	if h.hasLevel && h.level.form != partForm {
		omitted = h.level.start
	}
	start := len(r.Made)
	r.appendTokens(line[:h.leadEnd], leadStart(line[:h.leadEnd]), h.leadEnd, omitted, start)
	r.appendTokens(line, h.time.next, end, omitted, start)
	if len(r.Made) == start {
		return Span{}
	}
	return r.madeSince(start)
}

// appendTokens adds those that start in text[at:end] to the prefix that starts at Made[start], with a space between them.
func (r *Record) appendTokens(text []byte, at, end, omitted, start int) {
	for at < end {
		t := tokenAt(text, at)
		at = t.next
		if t.start == omitted {
			continue
		}
		if len(r.Made) > start {
			r.Made = append(r.Made, ' ')
		}
		r.Made = append(r.Made, text[t.start:min(t.end, end)]...)
	}
}
