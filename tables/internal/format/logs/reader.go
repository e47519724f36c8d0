package logs

import (
	"bytes"
	"slices"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/jsontext"
	"github.com/weir/weir/tables/internal/format/logfmt"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/logline"
)

// A form is what a line holds, once its wrapper is off.
type form uint8

const (
	blank      form = iota
	invalid         // it is not UTF-8
	directive       // a comment of W3C's
	laidOut         // a record in one of the log's layouts
	levelled        // a record with a level and no time of its own
	structured      // a JSON object or logfmt
	panicked        // the first line of a Go panic
	unjoined        // other text, from a program whose lines stand alone
	continuing      // other text, which belongs to the record before it
)

// A reader finds the form of one line at a time, and keeps its parts until the next.
// It is for one goroutine.
type reader struct {
	*scheme
	*unwrapper
	w3cLayout *logline.Layout // that of W3C's last directive, or nil in any other log

	// Of a line that is laidOut or levelled:
	layout *logline.Layout
	record logline.Record
	parsed []byte // what the record's spans refer to
	// Of one that is structured:
	members []jsontext.Member
	roles   roles

	json            *jsontext.Splitter
	logfmt          logfmt.Splitter
	pairs           []jsontext.Member
	values, stamped []byte
}

func (s *scheme) newReader(w3cLayout *logline.Layout) *reader {
	return &reader{scheme: s, unwrapper: newUnwrapper(s.wrapper, s.isTimed), w3cLayout: w3cLayout, json: jsontext.NewSplitter(s.typing)}
}

// read gives the form of a line.
func (r *reader) read(l *line) form {
	if l.isInvalid {
		return invalid
	}
	if len(bytes.TrimSpace(l.body)) == 0 {
		return blank
	}
	if r.w3cLayout != nil {
		return r.readW3C(l.body)
	}
	isWrapped := r.wrapper != unwrapped
	isStructured := r.splitStructured(l.body)
	if isStructured && r.hasMessages() {
		return structured
	}
	p := r.programOf(l)
	for _, layout := range p.layouts {
		if r.parse(layout, l.body) {
			return laidOut
		}
	}
	switch {
	case isPanic(l.body) && r.hasMessages():
		return panicked
	case !isWrapped || looksContinued(l.body):
		return continuing
	case r.parseUntimed(l.body):
		return levelled
	case p.writesRecords:
		return continuing
	}
	return unjoined
}

func (r *reader) readW3C(body []byte) form {
	next, isComment := r.w3cLayout.Directive(body)
	r.w3cLayout = next
	switch {
	case isComment:
		return directive
	case r.parse(r.w3cLayout, body):
		return laidOut
	}
	return continuing
}

// parse makes body the current line, and reports whether it starts a record of the layout.
func (r *reader) parse(layout *logline.Layout, body []byte) bool {
	r.layout = layout
	r.parsed = body
	return layout.Parse(body, &r.record)
}

// parseUntimed reads a line whose program leaves the time to the wrapper. It puts a
// dummy time first, since the general layout needs one, and reports whether it has a level.
func (r *reader) parseUntimed(body []byte) bool {
	r.stamped = append(r.stamped[:0], "2000-01-01T00:00:00Z "...)
	r.stamped = append(r.stamped, body...)
	isRecord := r.parse(generalLayout, r.stamped)
	return isRecord && !r.record.Cells[generalLayout.Level].IsNull()
}

// cell gives the text of one of the record's spans, or nil.
func (r *reader) cell(s logline.Span) []byte { return r.record.Text(r.parsed, s) }

// splitStructured is split for a line that is to be a row of its own. With no wrapper
// it must be a log's record, since other data may be the rest of a message.
func (r *reader) splitStructured(body []byte) bool {
	if r.wrapper == unwrapped {
		return r.splitRecord(body)
	}
	return r.split(body)
}

// splitRecord is split for a line that has a time, and a level or a message.
func (r *reader) splitRecord(body []byte) bool {
	if !r.split(body) {
		return false
	}
	at := r.roles.of(r.members)
	hasText := at.level >= 0 || at.msg >= 0
	if at.time < 0 || !hasText {
		return false
	}
	written := r.members[at.time].Text
	_, isEpoch := logkeys.Epoch(view(written))
	_, isStamp := logline.ParseStamp(written, logline.Unsettled)
	return isEpoch || isStamp
}

// split sets members, and reports whether body is a JSON object or logfmt.
func (r *reader) split(body []byte) (ok bool) {
	if body[0] == '{' {
		r.members, ok = r.json.Split(body)
		return ok
	}
	if !isLogfmt(body) {
		return false
	}
	pairs, ok := r.logfmt.Split(body)
	if !ok {
		return false
	}
	r.pairs = r.pairs[:0]
	r.values = slices.Grow(r.values[:0], len(body))
	for key, value := range pairs {
		if value != nil {
			start := len(r.values)
			r.values = append(r.values, value...)
			value = r.values[start:]
		}
		r.pairs = append(r.pairs, jsontext.Member{Name: key, Text: value, Class: infer.Guessed})
	}
	r.members = r.pairs
	return true
}

// isClosed reports whether the current line, of this form, is a record that no line can continue.
func (r *reader) isClosed(f form) bool {
	if f == laidOut {
		return r.layout.Msg < 0
	}
	return f == invalid || f == structured
}

func isLogfmt(body []byte) bool {
	return opensWithPair(body) && !logline.IsAudit(body) && logfmt.Recognises(body)
}

func opensWithPair(body []byte) bool {
	n := 0
	for n < len(body) && (isNameByte(body[n]) || body[n] == '@') {
		n++
	}
	return n > 0 && n < len(body) && body[n] == '='
}

func isPanic(body []byte) bool {
	return bytes.HasPrefix(body, []byte("panic: ")) || bytes.HasPrefix(body, []byte("fatal error: "))
}

// traceLine matches the lines of Go's, Java's and Python's stack traces that are not indented.
var traceLine = lazyregexp.New(`^(?:goroutine \d|created by |\[signal |exit status \d|Caused by: |Traceback \(|During handling of |The above exception ` +
	`|[\w.$]+(?:Error|Exception)(?::|$)|(?:panic|[\w./-]+\.\S+)\([^()]*\)$|[\])}][,;]?$)`)

// looksContinued reports whether a line that is not blank is plainly the rest of something.
func looksContinued(body []byte) bool {
	return body[0] == '\t' || bytes.HasPrefix(body, []byte("  ")) || traceLine.Match(body)
}
