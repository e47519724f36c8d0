package logline

import (
	"bytes"
	"slices"
	"time"
)

// A sampleRecord is a line of a sample that starts a record.
type sampleRecord struct {
	line  []byte
	head  head
	stamp Stamp
}

// nearlyAll reports whether count is at least four fifths of total.
func nearlyAll(count, total int) bool { return count > 0 && 5*count >= 4*total }

// nearlyAllOf reports whether nearly all the items pass a test.
func nearlyAllOf[T any](items []T, test func(T) bool) bool {
	return nearlyAll(count(items, test), len(items))
}

// learnGeneral gives the general reader for a sample. Unless it is forced, it takes
// no bare numbers for times.
func learnGeneral(sample [][]byte, forced bool) *Layout {
	byCalendar, records := learnShape(sample, stampOptions{}, false)
	byClock, clocked := learnShape(sample, stampOptions{dateless: true}, true)
	if len(clocked) >= len(records) && areDatelessRecords(clocked) && !byClock.Delimited {
		return byClock
	}
	byNumber, numbered := learnShape(sample, stampOptions{}, true)
	mayBeNumbered := len(numbered) > 2*len(records) && areTimes(numbered)
	if mayBeNumbered && (forced || areMarkedAsTimes(numbered)) {
		return byNumber
	}
	return byCalendar
}

// learnShape learns each part of a shape in turn, since each needs the ones before it.
func learnShape(sample [][]byte, options stampOptions, numbers bool) (*Layout, []sampleRecord) {
	l := newLayout("log", generalColumns, splitGeneral)
	l.stampOptions = options
	l.shape.lead = l.commonLead(sample, numbers)
	if numbers && l.shape.lead.family.isSure() {
		return l, nil
	}
	l.learnStampOptions(stampsOf(l.sampleRecords(sample)))
	timed := l.sampleRecords(sample)
	l.shape.scale = learnScale(timed)
	if l.shape.scale == nil {
		l.shape.level = learnSlot(timed)
	}
	records := l.sampleRecords(sample)
	l.shape.learnFields(records)
	l.shape.twoLines = l.hasTwoLines(sample)
	if l.Order == Unsettled {
		l.Order = shippedOrder(records)
	}
	l.Delimited = l.looksDelimited(records)
	return l, records
}

// sampleRecords gives the lines of a sample that start records, by what l has learnt so far.
func (l *Layout) sampleRecords(sample [][]byte) []sampleRecord {
	var records []sampleRecord
	for _, line := range sample {
		var s Stamp
		if h, ok := l.findHead(line, &s); ok {
			records = append(records, sampleRecord{line, h, s})
		}
	}
	return records
}

func stampsOf(records []sampleRecord) []Stamp {
	stamps := make([]Stamp, len(records))
	for i := range records {
		stamps[i] = records[i].stamp
	}
	return stamps
}

func count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// commonLead gives the lead that most lines have. A time inside a line must outnumber those that start one.
func (l *Layout) commonLead(sample [][]byte, numbers bool) lead {
	counts := map[lead]int{}
	var best lead
	starters := 0
	for _, line := range sample {
		var s Stamp
		h, ok := l.findTime(line, longestLead, numbers, &s)
		isInnerNumber := s.family == epoch && !h.lead.startsLine() && h.lead.opener == 0
		if !ok || isInnerNumber {
			continue
		}
		if h.lead.startsLine() {
			starters++
		}
		counts[h.lead]++
		if counts[h.lead] > counts[best] {
			best = h.lead
		}
	}
	if !best.startsLine() && counts[best] <= starters {
		return lead{}
	}
	return best
}

// learnStampOptions settles the order of dates, and whether a word after the time is part of it.
func (l *Layout) learnStampOptions(stamps []Stamp) {
	l.Order = settleOrder(stamps)
	isRare := func(test func(Stamp) bool) bool {
		having := slices.IndexFunc(stamps, test)
		if having < 0 {
			return len(stamps) > 0
		}
		alike := count(stamps, func(s Stamp) bool { return s.family == stamps[having].family })
		return 2*count(stamps, test) <= alike
	}
	l.stampOptions.noLateYear = isRare(func(s Stamp) bool { return s.lateYear })
	l.stampOptions.noZoneAfterSpace = isRare(func(s Stamp) bool { return s.zoneAfterSpace })
	l.stampOptions.rareWordZone = isRare(func(s Stamp) bool { return s.wordZone })
	l.stampOptions.fullDay = fullDayFamily(stamps)
}

// fullDayFamily gives the family of the first stamp, unless at least half of that family have AM or PM.
func fullDayFamily(stamps []Stamp) family {
	if len(stamps) == 0 {
		return 0
	}
	first := stamps[0].family
	alike := count(stamps, func(s Stamp) bool { return s.family == first })
	halfDays := count(stamps, func(s Stamp) bool { return s.family == first && s.hasHalfDay })
	if 2*halfDays >= alike {
		return 0
	}
	return first
}

// areTimes reports whether numbers run as a log's times do: mostly upward, and within a few years.
func areTimes(records []sampleRecord) bool {
	const longestSpan = 3 * 365 * 24 * time.Hour
	ref := time.Date(2000, time.December, 30, 0, 0, 0, 0, time.UTC)
	times := make([]int64, len(records))
	rising := 1
	for i := range records {
		times[i], _ = records[i].stamp.Nanos(ref)
		if i > 0 && times[i] >= times[i-1]-int64(time.Minute) {
			rising++
		}
	}
	return nearlyAll(rising, len(times)) && slices.Max(times)-slices.Min(times) < int64(longestSpan)
}

// areMarkedAsTimes reports whether numbers have something beside their size to tell them from identifiers.
func areMarkedAsTimes(records []sampleRecord) bool {
	return nearlyAllOf(records, func(r sampleRecord) bool {
		written := r.line[r.head.time.start:r.head.time.end]
		return r.head.hasLevel || r.head.lead.opener == '[' || r.head.time.gap == colonGap || bytes.ContainsAny(written, ".:")
	})
}

// learnFields finds the classes of token that nearly all records have before their message.
func (s *shape) learnFields(records []sampleRecord) {
	tokens := make([]token, len(records))
	for i := range records {
		tokens[i] = records[i].head.last()
	}
	for len(s.fields) < mostTokens {
		hasDivider := nearlyAllOf(tokens, func(t token) bool { return t.next > t.afterGap })
		s.hasDivider = append(s.hasDivider, hasDivider)
		next := nextField(records, tokens)
		if next == noClass {
			return
		}
		s.fields = append(s.fields, next)
	}
	s.hasDivider = append(s.hasDivider, false)
}

// nextField moves each record's token on by one, and gives the class that nearly all then have.
func nextField(records []sampleRecord, tokens []token) class {
	var counts [classes]int
	var plainWords, afterDivider, afterColon int
	for i, r := range records {
		before := tokens[i]
		if before.next >= len(r.line) {
			continue
		}
		t := tokenAt(r.line, before.next)
		tokens[i] = t
		counts[t.class(r.line)]++
		if isPlainWord(r.line[t.start:t.end]) {
			plainWords++
		}
		switch before.gap {
		case dividerGap:
			afterDivider++
		case colonGap:
			afterColon++
		case spaceGap:
		}
	}
	common := class(slices.Index(counts[:], slices.Max(counts[:])))
	if !nearlyAll(counts[common], len(records)) {
		return noClass
	}
	// A plain word could as well start the message, so it takes more to show that it is a field.
	isPlain := nearlyAll(plainWords, len(records))
	isPunctuated := nearlyAll(afterDivider+afterColon, len(records))
	switch {
	case common == labelClass && isPlain && len(records) < 4:
		return noClass
	case common == labelClass && isPunctuated && !nearlyAll(len(records)-plainWords, len(records)):
		return noClass
	case common == dividedClass && isPlain && len(records) < 2 && !isPunctuated:
		return noClass
	}
	return common
}

// looksDelimited reports whether most records are rows of a table: a separator follows the time, or no words do.
func (l *Layout) looksDelimited(records []sampleRecord) bool {
	return 2*count(records, l.looksLikeRow) > len(records)
}

func (l *Layout) looksLikeRow(r sampleRecord) bool {
	rest := bytes.TrimPrefix(r.line[r.head.time.end:], []byte(`"`))
	next := byteAt(rest, 0)
	before := byteAt(r.line, r.head.leadEnd-1)
	hasBareComma := next == ',' && byteAt(rest, 1) != ' '
	if next == ';' || hasBareComma || isOneOf(before, ",;") {
		return true
	}
	isSentence := r.head.lead.startsLine() && bytes.LastIndexByte(rest, '\t') == 0 && bytes.Count(rest, []byte(" ")) > 1
	mayBeSeparated := r.head.lead.opener != '[' && isOneOf(next, "\t|,") && !isSentence
	hasLevels := l.shape.level.form != noForm || l.shape.scale != nil
	if mayBeSeparated && !hasLevels {
		return true
	}
	hasWords := slices.ContainsFunc(rest, func(c byte) bool { return isLetter(c) || c >= 0x80 })
	return !hasWords
}
