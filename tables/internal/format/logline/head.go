package logline

import "bytes"

// A lead describes a time, and what stands before it.
type lead struct {
	family   family
	tokens   int
	opener   byte // the bracket or quote just before the time, or 0
	indented bool
	wordy    bool // several tokens, all of them plain words
}

func (d lead) startsLine() bool { return d.tokens == 0 && !d.indented }

// Limits on what stands before a time.
const (
	longestLead    = 128
	mostLeadTokens = 6
)

// A head is a line's time and level.
type head struct {
	lead     lead
	leadEnd  int
	time     token
	level    candidate
	hasLevel bool
}

// findTime reads the first time in line[:limit] that has a plausible lead. Numbers count as times only if asked.
func (l *Layout) findTime(line []byte, limit int, numbers bool, s *Stamp) (head, bool) {
	for at := range min(len(line), limit) {
		before := byteAt(line, at-1)
		startsField := at == 0 || isOneOf(before, " \t[(<|:,;\"*>") || before == barOf(line)
		if !isAlnum(line[at]) || !startsField {
			continue
		}
		end := l.stampAt(line, at, s)
		isAllowed := numbers || s.family.isSure()
		if end == 0 || !isAllowed {
			continue
		}
		h := head{lead: lead{family: s.family}, leadEnd: at, time: tokenOf(line, at, end)}
		if isOneOf(before, `[(<"`) {
			h.lead.opener = before
			h.leadEnd--
		}
		ok := h.lead.countTokens(line[:h.leadEnd])
		h.lead.indented = h.lead.tokens == 0 && isBlank(line[0])
		return h, ok
	}
	return head{}, false
}

// leadStart skips the blanks or the hash before a lead, and a bracket that closes only after the time.
func leadStart(text []byte) int {
	if barOf(text) == '#' {
		return 1
	}
	at := skip(text, 0, isBlank)
	if byteAt(text, at) == '[' && groupEnd(text, at) == 0 {
		return skip(text, at+1, isBlank)
	}
	return at
}

// countTokens counts the tokens before a time. It fails if they are a sentence, JSON or logfmt.
func (d *lead) countTokens(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	if bytes.HasSuffix(text, []byte("=")) || bytes.Contains(text, []byte(`":`)) || bytes.Contains(text, []byte(`="`)) {
		return false
	}
	proseWords := 0
	var last token
	for at := leadStart(text); at < len(text); at = last.next {
		last = tokenAt(text, at)
		d.tokens++
		if last.isProse(text) {
			proseWords++
		}
	}
	switch string(text[last.start:last.end]) {
	case "at", "on", "On", "At", "since", "until", "from", "to", "of", "is", "was":
		return false
	}
	d.wordy = d.tokens > 1 && proseWords == d.tokens
	return d.tokens <= mostLeadTokens && proseWords <= mostProseWords
}

// findHead reads the time of a line that starts a record, and finds its level.
func (l *Layout) findHead(line []byte, s *Stamp) (head, bool) {
	want := l.shape.lead
	limit := longestLead
	if want.startsLine() {
		limit = len("[1")
	}
	h, ok := l.findTime(line, limit, !want.family.isSure(), s)
	if !ok && mayBeRequest(line) {
		h, ok = l.findTime(line, longestLead, false, s)
	}
	if !ok {
		return head{}, false
	}
	level := l.shape.level
	switch before := line[:h.leadEnd]; {
	case level.beforeTime:
		h.level, h.hasLevel = level.find(before, leadStart(before))
	case level.form != noForm:
		h.level, h.hasLevel = level.find(line, h.time.next)
	}
	leadsWithLevel := level.beforeTime && h.hasLevel && h.lead.family == want.family
	leadsWithTime := h.lead.startsLine() && s.family.isSure()
	hasRequestLine := h.lead.family == monthName && hasAt(line, h.time.end, `] "`)
	isRequest := h.lead.opener == '[' && s.family.isSure() && (hasRequestLine || startsWithAddress(line))
	if h.lead != want && !leadsWithLevel && !leadsWithTime && !isRequest {
		return head{}, false
	}
	if !h.hasLevel {
		h.level, h.hasLevel = leadingLevel(line, h.time.next)
	}
	if !h.hasLevel && level.opensLine() && h.lead == want && want.tokens == 1 {
		h.level, h.hasLevel = customLevel(line[:h.leadEnd])
	}
	return h, true
}

// mayBeRequest reports whether line may be an access log's. A server often mixes those with its other lines.
func mayBeRequest(line []byte) bool {
	hasRequestLine := isAlnum(byteAt(line, 0)) && bytes.Contains(line[:min(len(line), longestLead)], []byte(`] "`))
	return hasRequestLine || startsWithAddress(line)
}

// startsWithAddress reports whether the first word of line is like an IP address, which may have a port.
func startsWithAddress(line []byte) bool {
	end := skip(line, 0, func(c byte) bool { return isDigit(c) || isOneOf(c, "abcdef.:[]") })
	word := line[:end]
	isIPv4 := isDigit(byteAt(word, 0)) && bytes.Count(word, []byte(".")) == 3
	isIPv6 := bytes.Contains(word, []byte("::")) || bytes.Count(word, []byte(":")) >= 7
	return byteAt(line, end) == ' ' && (isIPv4 || isIPv6)
}

// last gives the time or the level, whichever is later.
func (h *head) last() token {
	if h.hasLevel && h.level.start > h.time.start {
		return h.level.token
	}
	return h.time
}
