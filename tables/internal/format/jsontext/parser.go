package jsontext

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/cells"
)

// maxNestedName keeps one long key from being copied into the names of a great many columns.
const maxNestedName = 4096

// A parser turns a record into tokens, with nested objects flattened. It learns
// the order in which keys come, so most are known by one comparison.
type parser struct {
	lexer
	tokens      []token  // of the current record
	names       []string // dotted, in the order first met
	ids         map[string]int32
	root        member
	unflattened []string // names, in any case, of objects that are not to be flattened
	buffer      []byte
	// trace has, while tracing is set, the member of each token but parents and a prefix.
	trace   []*member
	tracing bool
}

// A token is a value, and the index of its name. A string's span is without the quotes.
type token struct {
	cells.Span
	name int32
	kind kind
}

// written gives the span of the value as it is in the text.
func (t token) written() cells.Span {
	if t.kind.has(quoted) {
		return cells.Span{Start: t.Start - 1, End: t.End + 1}
	}
	return t.Span
}

// A member is a key at one place in the records.
type member struct {
	// lead is the text last seen from the comma or brace to the value.
	lead          string
	head          head
	name          int32
	depth         int // the number of objects that it is in
	isUnflattened bool
	after         guesses // for the next member of the same object
	first         guesses // for the first member of its value
	children      map[string]*member
}

// restOfLeadStarts reports whether text, which starts with the member's head, starts with all its lead.
func (m *member) restOfLeadStarts(text []byte) bool {
	return len(m.lead) <= headBytes || string(text[:len(m.lead)]) == m.lead
}

// guesses are the members that lately came at some place, so that a key which
// only some records have costs no search.
type guesses [2]*member

func newParser(text []byte, unflattened []string) *parser {
	return &parser{lexer: lexer{text: text}, ids: map[string]int32{}, unflattened: unflattened}
}

func (p *parser) id(name string) int32 {
	id, ok := p.ids[name]
	if !ok {
		id = int32(len(p.names))
		p.ids[name] = id
		p.names = append(p.names, name)
	}
	return id
}

// newToken gives the token of the value that is written at [start, end).
func newToken(name int32, k kind, start, end int) token {
	if k.has(quoted) {
		start++
		end--
	}
	return token{cells.Span{Start: uint32(start), End: uint32(end)}, name, k}
}

func (p *parser) add(name int32, k kind, start, end int) {
	p.tokens = append(p.tokens, newToken(name, k, start, end))
}

// members adds the tokens of the object at i, which is parent's value.
func (p *parser) members(parent *member, i, depth int) int {
	if depth > maxDepth {
		return p.fail(i, tooDeep)
	}
	if end := p.space(i + 1); p.at(end) == '}' {
		return end + 1
	}
	text := p.text
	expected := &parent.first
	for {
		i++
		m := expected[0]
		mayBeExpected := m != nil && i+headBytes <= len(text) && i+len(m.lead) < p.end
		if mayBeExpected && m.head.starts(text[i:]) && m.restOfLeadStarts(text[i:]) {
			i += len(m.lead)
		} else {
			m, i = p.find(parent, expected, i)
			if i == failed {
				return failed
			}
		}
		i = p.memberValue(m, i, depth)
		if i == failed {
			return failed
		}
		expected = &m.after
		if p.at(i) == ',' {
			continue
		}
		i = p.space(i)
		if p.at(i) == '}' {
			return i + 1
		}
		if p.at(i) != ',' {
			return p.fail(i, unexpected)
		}
	}
}

// memberValue adds the token of the value at start, or the tokens of its members if it is flattened.
func (p *parser) memberValue(m *member, start, depth int) (end int) {
	var k kind
	switch c := p.at(start); {
	case c == '"':
		end, k = p.string(start)
	case c-'0' <= 9:
		end, k = p.number(start)
	case isSpace(c):
		return p.memberValue(m, p.space(start), depth)
	case p.flattens(m, start):
		p.add(m.name, kindParent, start, start)
		return p.members(m, start, depth+1)
	default:
		end, k = p.value(start, depth)
	}
	p.add(m.name, k, start, end)
	if p.tracing {
		p.trace = append(p.trace, m)
	}
	return end
}

// flattens reports whether a member's value is an object whose members get columns.
func (p *parser) flattens(m *member, start int) bool {
	return p.at(start) == '{' && !m.isUnflattened && p.at(p.space(start+1)) != '}'
}

// find reads a key that was not the first guess, and gives the start of its value.
func (p *parser) find(parent *member, expected *guesses, i int) (*member, int) {
	if m := expected[1]; m != nil && i+len(m.lead) < p.end && string(p.text[i:i+len(m.lead)]) == m.lead {
		return m, i + len(m.lead)
	}
	start := p.space(i)
	end, value := p.key(start)
	if value == failed {
		return nil, failed
	}
	p.buffer = appendUnescaped(p.buffer[:0], p.text[start+1:end-1])
	m := parent.children[string(p.buffer)]
	if m == nil {
		if len(p.tokens) > maxKeys {
			return nil, p.fail(start, tooWide)
		}
		m = p.newMember(parent, string(p.buffer))
		if m == nil {
			return nil, p.fail(start, nameTooLong)
		}
	}
	if lead := p.text[i:value]; string(lead) != m.lead {
		m.lead = string(lead)
		m.head = headOf(lead)
	}
	if expected[0] != m {
		*expected = guesses{m, expected[0]}
	}
	return m, value
}

// newMember gives nil if the name is too long.
func (p *parser) newMember(parent *member, key string) *member {
	name := key
	if parent != &p.root {
		name = p.names[parent.name] + "." + key
		if len(name) > maxNestedName {
			return nil
		}
	}
	m := &member{name: p.id(name), depth: parent.depth + 1}
	m.isUnflattened = slices.ContainsFunc(p.unflattened, func(s string) bool { return strings.EqualFold(s, name) })
	if parent.children == nil {
		parent.children = map[string]*member{}
	}
	parent.children[key] = m
	return m
}
