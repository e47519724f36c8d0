package jsontext

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// A catalog is what scanning has shown of a file's keys. It does not depend on the
// order in which the pieces are scanned, or on how often.
//
// Workers share it. The fields before mu do not change while they run, and mu guards the
// others. A scanner keeps its own findings, and publishes them when its piece is done.
type catalog struct {
	job         codec.Job
	areElements bool           // the records are an array's
	isLines     bool           // they are lines
	log         *structlog.Log // nil unless they are a log's
	growing     bool
	nullable    kind // the kinds of the values that Nulls may name

	mu            sync.Mutex
	seen          map[key]*keyInfo
	loneSurrogate bool
	idle          []*parser // parsers that know the keys of pieces scanned before
}

func newCatalog(job codec.Job, l layout, log *structlog.Log) *catalog {
	job.Typing = job.Typing.Implying(log.Implied())
	return &catalog{
		job:         job,
		areElements: l == asArrays,
		isLines:     l == asLines,
		log:         log,
		nullable:    kindsSpelled(job.Typing.Nulls),
		seen:        map[key]*keyInfo{},
	}
}

// A key is what a column holds: the values of a dotted name or, where one
// record has that name again, its second values, and so on.
type key struct {
	name   string
	repeat int
}

// A keyInfo is what is known of a key.
type keyInfo struct {
	key
	kinds    kind
	first    int                  // the offset of its first value
	examples [familyCount]excerpt // the first value of each family
}

// An excerpt is the start of a value, for a notice.
type excerpt struct {
	offset int
	text   string
}

const excerptRunes = 40

func newExcerpt(offset int, value []byte) excerpt {
	value = value[:min(len(value), excerptRunes*utf8.UTFMax)]
	return excerpt{offset, string(value[:lineEnd(value, 0)])}
}

func (s *keyInfo) merge(other *keyInfo) {
	s.kinds |= other.kinds
	s.first = min(s.first, other.first)
	for i, e := range other.examples {
		own := &s.examples[i]
		isEarlier := own.text == "" || e.offset < own.offset
		if e.text != "" && isEarlier {
			*own = e
		}
	}
}

// kindsSpelled gives the kinds of the values that may have one of these texts.
func kindsSpelled(texts []string) (kinds kind) {
	for _, text := range texts {
		l := lexer{text: []byte(text), end: len(text)}
		if end, k := l.value(0, 0); end == len(text) {
			kinds |= k
		}
		kinds |= kindOfPlain(l.text) | kindEscaped | kindPrefix
	}
	return kinds
}

// unflattenedNames gives the names declared as text, whose objects are not flattened.
func unflattenedNames(o infer.Options) (names []string) {
	for _, d := range o.Types {
		if d.Type == column.String {
			names = append(names, d.Name)
		}
	}
	return names
}

// takeParser gives a parser of a piece's text.
func (s *catalog) takeParser(text []byte) *parser {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return newParser(text, unflattenedNames(s.job.Typing))
	}
	p := s.idle[last]
	s.idle = s.idle[:last]
	p.lexer = lexer{text: text}
	return p
}

// keepParser saves a scan's parser for the next, unless most of the keys that it
// knows are no longer met: each costs every scan a slot.
func (s *catalog) keepParser(c *scanner) {
	if len(c.names) > 2*len(c.keysMet) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c.text = nil
	s.idle = append(s.idle, c.parser)
}

// publish adds what the scan of a whole piece has found.
func (s *catalog) publish(p *piece, c *scanner) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.scanned = true
	p.room = c.rows
	s.loneSurrogate = s.loneSurrogate || c.loneSurrogate
	for _, found := range c.keysMet {
		if known := s.seen[found.key]; known != nil {
			known.merge(found)
		} else {
			s.seen[found.key] = found
		}
		p.seen = append(p.seen, s.seen[found.key])
	}
	if len(s.seen) > maxKeys && c.pass.stream == nil {
		return errors.New(limitReason(tooWide))
	}
	return nil
}

// keysInOrder gives the keys in the order of their first appearance.
func (s *catalog) keysInOrder() []*keyInfo {
	return slices.SortedFunc(maps.Values(s.seen), func(a, b *keyInfo) int { return cmp.Compare(a.first, b.first) })
}
