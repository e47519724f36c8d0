package pattern

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/pattern/match"
)

const level = `\[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\b`

// entryStart is how a log's own entries begin: with a level, or with a time of day near the start.
var entryStart = sync.OnceValue(func() *match.Expression {
	return match.New(regexp.MustCompile(`^(?:` + level + `|(?:\S.{0,47}?)?\d\d:\d\d:\d\d|\[?\d{4}[-/]\d\d[-/]\d\d)`))
})

// mentionStart is how a line begins that only mentions a time: with an exception's name, or with prose.
var mentionStart = lazyregexp.New(`^(?:Caused by: |[\w.$:]*(?:Error|Exception|Warning)(?: \[\w+\])?: ` +
	`|[A-Za-z_][\w.$]*: [A-Za-z][a-z]* [a-z]+\b|[A-Za-z][a-z]* [a-z]+ [a-z]+ )`)

// levelStart is a level that opens an entry, whatever follows it.
var levelStart = lazyregexp.New(`^` + level)

// A reader tells where records start and end. It is for one goroutine.
type reader struct {
	*Pattern
	matcher, entries *match.Matcher
}

func (p *Pattern) reader() reader { return reader{p, p.expression.Matcher(), entryStart().Matcher()} }

// isEntry tells a line that the pattern leaves out from one that continues a record.
func (r reader) isEntry(line []byte) bool {
	return r.entries.Find(line) != nil && (!mentionStart.Match(line) || levelStart.Match(line))
}

// continues reports whether a line would join an open record before it.
func (r reader) continues(line []byte) bool { return r.matcher.Find(line) == nil && !r.isEntry(line) }

// tailStart gives where the group that later lines join starts, or -1 if the line opens no record.
func (p *Pattern) tailStart(line []byte, found []int) int {
	if found == nil {
		return -1
	}
	for _, g := range p.tails {
		if end := found[2*g.number+1]; end >= 0 && len(bytes.TrimSpace(line[end:])) == 0 {
			return found[2*g.number]
		}
	}
	return -1
}

// lastStart gives the last of some whole lines that continues nothing, and whether it opens
// a record. The line's Start is -1 if they all may continue one.
func (r reader) lastStart(text []byte) (line cells.Record, isOpen bool) {
	for len(text) > 0 {
		text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
		start := bytes.LastIndexAny(text, "\r\n") + 1
		if last := text[start:]; !r.continues(last) {
			return cells.Record{Start: start, End: len(text)}, r.tailStart(last, r.matcher.Find(last)) >= 0
		}
		text = text[:start]
	}
	return cells.Record{Start: -1}, false
}

// continuation gives the length of the lines at the start of text that continue a record.
func (r reader) continuation(text []byte) int {
	for start, end := range lines.All(text) {
		if !r.continues(text[start:end]) {
			return start
		}
	}
	return len(text)
}

// keepRecordsWhole moves the ends of pieces so that none divides a record.
func (r reader) keepRecordsWhole(text []byte, pieces []lines.Piece) []lines.Piece {
	for i := 0; i+1 < len(pieces); i++ {
		p := &pieces[i]
		if _, isOpen := r.lastStart(text[p.Start:p.End]); !isOpen {
			continue
		}
		for isWhole := false; !isWhole && i+1 < len(pieces); {
			next := &pieces[i+1]
			moved := text[next.Start : next.Start+r.continuation(text[next.Start:next.End])]
			for range lines.All(moved) {
				p.Lines++
				next.Lines--
			}
			p.End += len(moved)
			next.Start = p.End
			isWhole = next.Start < next.End
			if !isWhole {
				i++
			}
		}
	}
	return pieces
}
