// Package structlog is what JSON and logfmt have in common when they are logs. Each format
// gives it a Parser. Recognise tells a log from other data (log.go). Lines between records,
// such as a stack trace, become rows of their own (run.go). The time, level and message get
// the same names in every log (alias.go).
package structlog

import (
	"cmp"
	"iter"
	"strconv"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logkeys"
)

// A Parser reads lines of one syntax, for one goroutine.
type Parser interface {
	// Parse reports whether a line is a record, which is then the current one.
	Parse(line []byte) bool
	// Prefix gives the text before the record's first key.
	Prefix() []byte
	// MayBeText reports whether the record is written as prose or code may be: indented, or opening with a plain word.
	MayBeText() bool
	// Members gives the keys and their values, of which a null is empty. Each is valid until the next.
	Members() iter.Seq2[string, []byte]
}

// A Log is what the first records have shown of a log. It never changes.
type Log struct {
	keys logkeys.Keys
	// isTimed is set if the times are in a spelling that can be read.
	isTimed bool
	// isDateless is set if they are times of day alone, which stay as they were written.
	isDateless bool
	panicLevel string
	// earlier is the last time before the current text, as it was written.
	earlier string
}

// So many first records, within so many bytes, decide whether a text is a log.
const (
	HeadRecords = 20
	HeadBytes   = 1 << 20
)

// Recognise gives the log that a text of lines is, or nil, and how many records it has looked at.
func Recognise(p Parser, text []byte) (log *Log, records int) {
	head := text[:min(len(text), HeadBytes)]
	return RecogniseRecords(func(yield func(Parser) bool) {
		for start, end := range lines.All(head) {
			if p.Parse(head[start:end]) && !yield(p) {
				return
			}
		}
	})
}

// RecogniseRecords is Recognise for records that have been parsed. At least half
// must have a time, and a level or a message.
func RecogniseRecords(all iter.Seq[Parser]) (log *Log, records int) {
	var names []string
	first := map[string]string{} // the first value of each key
	var timeKey string
	logged := 0 // the records that are a log's
	for p := range all {
		own, values := membersOf(p)
		keys := logkeys.Find(own)
		mayOnlyQuoteData := !keys.IsLog() && (len(p.Prefix()) > 0 || p.MayBeText())
		if mayOnlyQuoteData {
			continue
		}
		records++
		if keys.IsLog() {
			logged++
			timeKey = cmp.Or(timeKey, keys[logkeys.Time])
			for i, name := range own {
				if _, isKnown := first[name]; !isKnown {
					first[name] = values[i]
					names = append(names, name)
				}
			}
		}
		if records == HeadRecords {
			break
		}
	}
	if logged == 0 || 2*logged < records {
		return nil, records
	}
	keys := logkeys.Find(names)
	keys[logkeys.Time] = timeKey
	log = &Log{
		keys:       keys,
		isTimed:    infer.IsTime(first[timeKey]),
		isDateless: infer.IsClock(first[timeKey]),
		panicLevel: panicLevel(first[keys[logkeys.Level]]),
	}
	return log, records
}

var clock = lazyregexp.New(`\d:\d\d`)

// membersOf leaves out a key such as "time" that holds no time.
func membersOf(p Parser) (names, values []string) {
	for name, value := range p.Members() {
		if !logkeys.Time.Has(name) || isTime(value) {
			names = append(names, name)
			values = append(values, string(value))
		}
	}
	return names, values
}

func isTime(value []byte) bool { return infer.IsTime(string(value)) || clock.Match(value) }

// Panic is the level of a Go panic, in a log whose levels are words.
const Panic = "panic"

// panicLevel gives the level for a Go panic, in a log that has this level. Where levels are
// numbers, it is the number for fatal, or "" if the scale is not known.
func panicLevel(level string) string {
	n, err := strconv.Atoi(level)
	switch {
	case err != nil:
		return Panic
	case n >= 10 && n <= 60 && n%10 == 0: // pino's and bunyan's
		return "60"
	}
	return ""
}

// Key gives the log's key for a role, or the alias if it has none.
func (l *Log) Key(role logkeys.Role) string {
	if l.keys[role] == "" {
		return role.Alias()
	}
	return l.keys[role]
}

// Implied gives the declarations that a log, which may be nil, makes by being one.
func (l *Log) Implied() []infer.Declaration {
	switch {
	case l == nil:
		return nil
	case l.isDateless:
		return []infer.Declaration{{Name: l.keys[logkeys.Time], Type: column.String}}
	case l.isTimed:
		return []infer.Declaration{{Name: l.keys[logkeys.Time], Type: column.Time}}
	}
	return nil
}

// After gives the log for what follows a text of whole lines.
func (l *Log) After(p Parser, text []byte) *Log {
	if l == nil {
		return nil
	}
	time, _ := l.lastDated(p, text)
	if time == "" {
		return l
	}
	next := *l
	next.earlier = time
	return &next
}
