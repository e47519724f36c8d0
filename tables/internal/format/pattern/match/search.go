package match

import (
	"regexp/syntax"
	"unicode/utf8"
)

type outcome uint8

const (
	failed outcome = iota
	matched
	gaveUp
)

const (
	// A line is given up after this much effort for each of its bytes and each step of the program.
	effortPerUnit = 16
	mostChoices   = 1 << 12
)

// A choice is what to try, or to undo, if what follows a step fails.
type choice struct {
	step int
	// at is where a fork was met, where a run now ends, or what a slot held.
	at int
	// limit is where a greedy run ends at its shortest, or how many more members a lazy one may take.
	limit int
	// start is where a run begins.
	start int
}

func (m *Matcher) search(line []byte) outcome {
	p := m.program
	m.effort = effortPerUnit * (len(line) + len(p.steps))
	if p.hasOptionalGroup {
		for i := range m.groups {
			m.groups[i] = -1
		}
	}
	if p.isAnchored {
		return m.try(line, 1, 0)
	}
	for at := 0; at < len(line); {
		if p.starts[line[at]] {
			if result := m.try(line, 0, at); result != failed {
				return result
			}
		}
		_, width := utf8.DecodeRune(line[at:])
		at += width
	}
	return m.try(line, 0, len(line))
}

// try looks for a match that starts at line[at], with the steps from i on.
func (m *Matcher) try(line []byte, i, at int) outcome {
	steps := m.program.steps
	m.groups[0] = at
	m.choices = m.choices[:0]
	mayOverread := cap(line)-len(line) >= overread
	for m.effort > 0 && len(m.choices) < mostChoices {
		if fields := steps[i].fields; len(fields) > 0 && mayOverread {
			taken, end := takeFields(fields, line, at, m.groups)
			m.effort -= taken + end - at
			i += taken
			at = end
		}
		s := &steps[i]
		start := at
		holds := true
		switch s.op {
		case opLiteral:
			at, holds = s.pastText(line, at)
		case opRun:
			if s.isLazy || s.mayGiveBack || s.most != unbounded || s.least > 1 {
				at, holds = m.beginRun(line, i, at)
			} else {
				at = s.class.takeAll(line, at)
				holds = at-start >= s.least
			}
			if holds {
				m.saveRun(s, start, at)
				at, holds = s.pastText(line, at)
			}
		case opSave:
			if s.isOptional {
				m.choices = append(m.choices, choice{step: i, at: m.groups[s.slot]})
			}
			m.groups[s.slot] = at
		case opFork:
			m.choices = append(m.choices, choice{step: i, at: at})
			i = s.next - 1
		case opJump:
			i = s.next - 1
		case opAssert:
			holds = contextAt(line, at)&s.assertion != 0
		case opMatch:
			m.groups[1] = at
			return matched
		}
		i++
		m.effort -= 1 + at - start
		if !holds {
			i, at, holds = m.backtrack(line)
			if !holds {
				return failed
			}
		}
	}
	return gaveUp
}

// pastText steps over the step's text, if that is at line[at].
func (s *step) pastText(line []byte, at int) (end int, found bool) {
	if len(line)-at < len(s.text) {
		return at, false
	}
	for i := range len(s.text) {
		if line[at+i] != s.text[i] {
			return at + i, false
		}
	}
	return at + len(s.text), true
}

func (m *Matcher) saveRun(s *step, start, end int) {
	if s.slot != 0 {
		m.groups[s.slot] = start
		m.groups[s.slot+1] = end
	}
}

// beginRun gives the end that step i prefers for its run, and leaves a choice of the others.
func (m *Matcher) beginRun(line []byte, i, start int) (end int, found bool) {
	s := &m.program.steps[i]
	shortest, count := s.class.take(line, start, s.least)
	if count < s.least || s.least == s.most {
		return shortest, count == s.least
	}
	more := s.most - s.least
	switch {
	case s.isLazy:
		if s.most == unbounded {
			more = len(line)
		}
		m.choices = append(m.choices, choice{step: i, at: shortest, limit: more, start: start})
		return shortest, true
	case s.most == unbounded:
		end = s.class.takeAll(line, shortest)
	default:
		end, _ = s.class.take(line, shortest, more)
	}
	if s.mayGiveBack {
		m.choices = append(m.choices, choice{step: i, at: end, limit: shortest, start: start})
	}
	return end, true
}

// backtrack takes the latest choice that is left, and gives the step and the place to go on from.
func (m *Matcher) backtrack(line []byte) (i, at int, found bool) {
	for len(m.choices) > 0 {
		last := len(m.choices) - 1
		c := &m.choices[last]
		s := &m.program.steps[c.step]
		if s.op == opRun && m.resize(line, s, c) {
			m.saveRun(s, c.start, c.at)
			return c.step + 1, c.at + len(s.text), true
		}
		m.choices = m.choices[:last]
		if s.op == opFork {
			return s.other, c.at, true
		}
		if s.op == opSave {
			m.groups[s.slot] = c.at
		}
	}
	return 0, 0, false
}

// resize moves the end of a run to the next place at which the step's text follows, if there is one.
func (m *Matcher) resize(line []byte, s *step, c *choice) bool {
	for c.move(line, s) {
		m.effort--
		if c.at < len(line) && !s.follow[line[c.at]] {
			continue
		}
		end, found := s.pastText(line, c.at)
		m.effort -= end - c.at
		if found {
			return true
		}
	}
	return false
}

// move makes a lazy run one character longer, and a greedy one shorter, if it can.
func (c *choice) move(line []byte, s *step) bool {
	if s.isLazy {
		width := s.class.width(line, c.at)
		c.at += width
		c.limit--
		return width > 0 && c.limit >= 0
	}
	_, width := utf8.DecodeLastRune(line[c.limit:c.at])
	c.at -= width
	return width > 0
}

// contextAt gives the assertions that hold at a place. They tell apart only ASCII characters.
func contextAt(line []byte, at int) syntax.EmptyOp {
	before := rune(-1)
	after := rune(-1)
	if at > 0 {
		before = rune(line[at-1])
	}
	if at < len(line) {
		after = rune(line[at])
	}
	return syntax.EmptyOpContext(before, after)
}
