package logline

import "github.com/weir/weir/tables/internal/cell/severity"

// A slot is where the lines of a log have their level.
type slot struct {
	form        form // noForm if they have none
	beforeTime  bool
	usual, last int // the commonest and the greatest index
}

// opensLine reports whether the level is a word in capitals at the start of a line.
func (s slot) opensLine() bool { return s.beforeTime && s.form == capitalsForm && s.last == 0 }

// find gives the candidate in text[at:] that fills the slot.
func (s slot) find(text []byte, at int) (candidate, bool) {
	for m := range candidates(text, at) {
		if m.index > s.last+1 {
			break
		}
		if m.form != s.form {
			continue
		}
		isMarked := m.gap != spaceGap && m.form == capitalsForm
		if m.index == s.usual || isMarked {
			return m, true
		}
		if m.index <= s.last && m.isPlain(text) {
			return m, true
		}
	}
	return candidate{}, false
}

// A slotEvidence is the evidence for one slot.
type slotEvidence struct {
	slot       slot
	lines      int
	plain      int // lines in which the level is plainly one
	marked     int // lines in which punctuation follows it
	indexes    [mostTokens]int
	severities map[string]bool
}

func (t *slotEvidence) add(text []byte, m candidate) {
	t.lines++
	if m.isPlain(text) {
		t.plain++
	}
	if m.gap != spaceGap || m.bracketed {
		t.marked++
	}
	if word := m.word(text); m.form == letterForm || isSureLevel(word) {
		t.severities[severity.Of(string(word))] = true
	}
	t.indexes[m.index]++
	t.slot.last = max(t.slot.last, m.index)
	if t.indexes[m.index] > t.indexes[t.slot.usual] {
		t.slot.usual = m.index
	}
}

// holdsLevels reports whether the slot holds levels, rather than words that messages happen to have there.
func (t *slotEvidence) holdsLevels(records int) bool {
	switch {
	case t.slot.form == letterForm:
		isSteady := nearlyAll(t.indexes[t.slot.usual], records)
		isUsual := t.severities[severity.Info] || t.severities[severity.Debug] || t.severities[severity.Warn] || t.severities[severity.Error]
		hasOtherSign := len(t.severities) > 1 || nearlyAll(t.plain, records) || t.slot.beforeTime
		return isSteady && isUsual && hasOtherSign
	case t.plain > 0 && 2*t.lines > records && 2*t.plain >= t.lines:
		return true
	case t.slot.opensLine() && len(t.severities) > 1: // the rest may have custom levels
		return true
	}
	// A message often starts with "error" or "warning", but seldom with "info" or "debug".
	isRoutine := t.severities[severity.Info] || t.severities[severity.Debug]
	isSteady := nearlyAll(t.indexes[t.slot.usual], records) || nearlyAll(t.marked, records)
	isMoreThanChance := t.lines > 1 || t.marked > 0
	return isSteady && (len(t.severities) > 1 || isRoutine && isMoreThanChance)
}

// learnSlot gives the slot that the most lines fill, among those that hold levels.
func learnSlot(records []sampleRecord) slot {
	var best slotEvidence
	for f := noForm + 1; f < forms; f++ {
		for _, beforeTime := range []bool{true, false} {
			t := evidenceFor(records, slot{form: f, beforeTime: beforeTime})
			if t.holdsLevels(len(records)) && t.isBetterThan(&best) {
				best = t
			}
		}
	}
	return best.slot
}

// isBetterThan prefers the slot that more lines fill, and then the earlier, which is less likely to be in the message.
func (t *slotEvidence) isBetterThan(other *slotEvidence) bool {
	if t.lines != other.lines {
		return t.lines > other.lines
	}
	isEarlier := t.slot.beforeTime
	if t.slot.beforeTime == other.slot.beforeTime {
		isEarlier = t.slot.usual < other.slot.usual
	}
	isAsConvincing := t.plain >= other.plain || len(t.severities) > len(other.severities)
	return isEarlier && isAsConvincing && t.slot.form != letterForm
}

// evidenceFor counts each record's first candidate of the slot's form, passing over a vague word for a sure one.
func evidenceFor(records []sampleRecord, s slot) slotEvidence {
	t := slotEvidence{slot: s, severities: map[string]bool{}}
	for _, r := range records {
		text := r.line
		at := r.head.time.next
		if s.beforeTime {
			text = r.line[:r.head.leadEnd]
			at = leadStart(text)
		}
		var found candidate
		for m := range candidates(text, at) {
			if m.form != s.form {
				continue
			}
			if found.form == noForm {
				found = m
				continue
			}
			isVague := s.form != letterForm && !found.afterProse && !isSureLevel(found.word(text))
			if isVague && m.isPlain(text) {
				found = m
			}
		}
		if found.form != noForm {
			t.add(text, found)
		}
	}
	return t
}
