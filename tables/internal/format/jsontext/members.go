package jsontext

import "github.com/weir/weir/tables/internal/format/infer"

// A Member is one value of an object, under its dotted name.
type Member struct {
	Name string
	// Text is a string's characters or another value's JSON, and nil for null.
	Text  []byte
	Class infer.Class
}

// A Splitter reads the objects that another format finds in its lines. It is for one goroutine.
type Splitter struct {
	parser    *parser
	members   []Member
	unescaped []byte
}

// NewSplitter gives a splitter that leaves whole the objects that the options declare as text.
func NewSplitter(o infer.Options) *Splitter {
	return &Splitter{parser: newParser(nil, unflattenedNames(o))}
}

// Split gives the members of object, which are valid until the next call, and
// reports whether it is one JSON object and no more.
func (s *Splitter) Split(object []byte) ([]Member, bool) {
	p := s.parser
	p.lexer = lexer{text: object}
	if len(object) == 0 || object[0] != '{' {
		return nil, false
	}
	isValid := p.record(0, len(object), false)
	if !isValid {
		return nil, false
	}
	s.members = s.members[:0]
	s.unescaped = s.unescaped[:0]
	for _, t := range p.tokens {
		m := Member{Name: p.names[t.name], Text: object[t.Start:t.End], Class: classOf(t.kind)}
		switch {
		case t.kind.has(kindPrefix):
			return nil, false
		case t.kind == kindParent:
			continue
		case t.kind == kindNull:
			m.Text = nil
		case t.kind.has(quoted):
			m.Class = infer.Strings
		}
		if t.kind.has(kindEscaped) {
			start := len(s.unescaped)
			s.unescaped = p.appendString(s.unescaped, t)
			m.Text = s.unescaped[start:]
		}
		s.members = append(s.members, m)
	}
	return s.members, true
}
