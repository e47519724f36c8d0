package logline

import (
	"bytes"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/severity"
)

// A sighting is a line of a sample that starts a record.
type sighting struct {
	line  []byte
	head  head
	stamp Stamp
}

// nearlyAll reports whether count is at least four fifths of total.
func nearlyAll(count, total int) bool { return count > 0 && 5*count >= 4*total }

// learnGeneral gives the general reader for a sample. Unless it is forced, it takes
// no bare numbers for times.
func learnGeneral(sample [][]byte, forced bool) *Layout {
	byCalendar, records := learnShape(sample, spelling{}, false)
	byClock, clocked := learnShape(sample, spelling{dateless: true}, true)
	if len(clocked) >= len(records) && areDatelessRecords(clocked) && !byClock.Delimited {
		return byClock
	}
	byNumber, numbered := learnShape(sample, spelling{}, true)
	if len(numbered) > 2*len(records) && areTimes(numbered) && (forced || areMarkedAsTimes(numbered)) {
		return byNumber
	}
	return byCalendar
}

// learnShape learns each part of a shape in turn, since each needs the ones before it.
func learnShape(sample [][]byte, sp spelling, numbers bool) (*Layout, []sighting) {
	l := newLayout("log", generalColumns, splitGeneral)
	l.spelling = sp
	l.shape.lead = l.commonLead(sample, numbers)
	if numbers && l.shape.lead.family.isSure() {
		return l, nil
	}
	l.learnSpelling(stampsOf(l.sightings(sample)))
	timed := l.sightings(sample)
	l.shape.scale = learnScale(timed)
	if l.shape.scale == nil {
		l.shape.level = learnSlot(timed)
	}
	records := l.sightings(sample)
	l.shape.learnFields(records)
	l.shape.twoLines = l.hasTwoLines(sample)
	if l.Order == Unsettled {
		l.Order = shippedOrder(records)
	}
	l.Delimited = l.looksDelimited(records)
	return l, records
}

func (l *Layout) sightings(sample [][]byte) []sighting {
	var records []sighting
	for _, line := range sample {
		var s Stamp
		if h, ok := l.findHead(line, &s); ok {
			records = append(records, sighting{line, h, s})
		}
	}
	return records
}

func stampsOf(records []sighting) []Stamp {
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

// learnSpelling settles the order of dates, and whether a word after the time is part of it.
func (l *Layout) learnSpelling(stamps []Stamp) {
	l.Order = settleOrder(stamps)
	isRare := func(test func(Stamp) bool) bool {
		having := slices.IndexFunc(stamps, test)
		if having < 0 {
			return len(stamps) > 0
		}
		alike := count(stamps, func(s Stamp) bool { return s.family == stamps[having].family })
		return 2*count(stamps, test) <= alike
	}
	l.spelling.noLateYear = isRare(func(s Stamp) bool { return s.lateYear })
	l.spelling.noZoneAfterSpace = isRare(func(s Stamp) bool { return s.zoneAfterSpace })
	l.spelling.rareWordZone = isRare(func(s Stamp) bool { return s.wordZone })
	l.spelling.fullDay = fullDayFamily(stamps)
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
func areTimes(records []sighting) bool {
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
func areMarkedAsTimes(records []sighting) bool {
	return nearlyAll(count(records, func(r sighting) bool {
		written := r.line[r.head.time.start:r.head.time.end]
		return r.head.hasLevel || r.head.lead.opener == '[' || r.head.time.gap == colonGap || bytes.ContainsAny(written, ".:")
	}), len(records))
}

// A tally is the evidence for one slot.
type tally struct {
	slot       slot
	lines      int
	plain      int // lines in which the level is plainly one
	marked     int // lines in which punctuation follows it
	indexes    [mostTokens]int
	severities map[string]bool
}

func (t *tally) add(text []byte, m mention) {
	t.lines++
	if m.isPlain(text) {
		t.plain++
	}
	if m.gap != spaceGap || m.bracketed {
		t.marked++
	}
	if word := m.word(text); m.form == letterForm || isFirmWord(word) {
		t.severities[severity.Of(string(word))] = true
	}
	t.indexes[m.index]++
	t.slot.last = max(t.slot.last, m.index)
	if t.indexes[m.index] > t.indexes[t.slot.usual] {
		t.slot.usual = m.index
	}
}

// convinces reports whether the slot holds levels, rather than words that messages happen to have there.
func (t *tally) convinces(records int) bool {
	switch {
	case t.slot.form == letterForm:
		isSteady := nearlyAll(t.indexes[t.slot.usual], records)
		isUsual := t.severities[severity.Info] || t.severities[severity.Debug] || t.severities[severity.Warn] || t.severities[severity.Error]
		return isSteady && isUsual && (len(t.severities) > 1 || nearlyAll(t.plain, records) || t.slot.beforeTime)
	case t.plain > 0 && 2*t.lines > records && 2*t.plain >= t.lines:
		return true
	case t.slot.opensLine() && len(t.severities) > 1: // the rest may have custom levels
		return true
	}
	// A message often starts with "error" or "warning", but seldom with "info" or "debug".
	isRoutine := t.severities[severity.Info] || t.severities[severity.Debug]
	isSteady := nearlyAll(t.indexes[t.slot.usual], records) || nearlyAll(t.marked, records)
	return isSteady && (len(t.severities) > 1 || isRoutine && (t.lines > 1 || t.marked > 0))
}

// learnSlot gives the slot that the most lines fill, among those that convince.
func learnSlot(records []sighting) slot {
	var best tally
	for f := noForm + 1; f < forms; f++ {
		for _, beforeTime := range []bool{true, false} {
			t := tallyOf(records, slot{form: f, beforeTime: beforeTime})
			if t.convinces(len(records)) && t.isBetterThan(&best) {
				best = t
			}
		}
	}
	return best.slot
}

// isBetterThan prefers the slot that more lines fill, and then the earlier, which is less likely to be in the message.
func (t *tally) isBetterThan(other *tally) bool {
	if t.lines != other.lines {
		return t.lines > other.lines
	}
	isEarlier := t.slot.beforeTime && !other.slot.beforeTime || t.slot.beforeTime == other.slot.beforeTime && t.slot.usual < other.slot.usual
	return isEarlier && t.slot.form != letterForm && (t.plain >= other.plain || len(t.severities) > len(other.severities))
}

// tallyOf counts each record's first mention of the slot's form, passing over a vague word for a firm one.
func tallyOf(records []sighting, s slot) tally {
	t := tally{slot: s, severities: map[string]bool{}}
	for _, r := range records {
		text := r.line
		at := r.head.time.next
		if s.beforeTime {
			text = r.line[:r.head.leadEnd]
			at = leadStart(text)
		}
		var found mention
		for m := range mentions(text, at) {
			isFirmer := found.form == noForm || !found.afterProse && m.isPlain(text) && !isFirmWord(found.word(text)) && s.form != letterForm
			if m.form == s.form && isFirmer {
				found = m
			}
		}
		if found.form != noForm {
			t.add(text, found)
		}
	}
	return t
}

// learnFields finds the classes of token that nearly all records have before their message.
func (s *shape) learnFields(records []sighting) {
	tokens := make([]token, len(records))
	for i := range records {
		tokens[i] = records[i].head.last()
	}
	for len(s.fields) < mostTokens {
		s.ruled = append(s.ruled, nearlyAll(count(tokens, func(t token) bool { return t.next > t.near }), len(records)))
		next := nextField(records, tokens)
		if next == noClass {
			return
		}
		s.fields = append(s.fields, next)
	}
	s.ruled = append(s.ruled, false)
}

// nextField moves each record's token on by one, and gives the class that nearly all then have.
func nextField(records []sighting, tokens []token) class {
	var counts [classes]int
	var plainWords, afterRule, afterColon int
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
		case ruleGap:
			afterRule++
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
	isPunctuated := nearlyAll(afterRule+afterColon, len(records))
	switch {
	case common == labelClass && isPlain && len(records) < 4:
		return noClass
	case common == labelClass && isPunctuated && !nearlyAll(len(records)-plainWords, len(records)):
		return noClass
	case common == ruledClass && isPlain && len(records) < 2 && !isPunctuated:
		return noClass
	}
	return common
}

// looksDelimited reports whether most records are rows of a table: a separator follows the time, or no words do.
func (l *Layout) looksDelimited(records []sighting) bool {
	rows := count(records, func(r sighting) bool {
		rest := bytes.TrimPrefix(r.line[r.head.time.end:], []byte(`"`))
		next := byteAt(rest, 0)
		before := byteAt(r.line, r.head.leadEnd-1)
		isSeparated := next == ';' || next == ',' && byteAt(rest, 1) != ' ' || before == ',' || before == ';'
		isSentence := r.head.lead.startsLine() && bytes.LastIndexByte(rest, '\t') == 0 && bytes.Count(rest, []byte(" ")) > 1
		mayBeSeparated := r.head.lead.opener != '[' && isOneOf(next, "\t|,") && !isSentence
		hasWords := slices.ContainsFunc(rest, func(c byte) bool { return isLetter(c) || c >= 0x80 })
		return isSeparated || mayBeSeparated && l.shape.level.form == noForm && l.shape.scale == nil || !hasWords
	})
	return 2*rows > len(records)
}
