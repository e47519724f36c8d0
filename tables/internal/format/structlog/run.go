package structlog

import (
	"bytes"
	"unicode/utf8"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logkeys"
)

// What a line is depends on nothing before the last dated record. A text may thus be
// cut before any of those, and its parts read apart.

// MostRunBytes is the size after which a run goes on in another row.
const MostRunBytes = 1 << 20

// A kind is what a line is.
type kind uint8

const (
	blank     kind = iota
	invalid        // it is not UTF-8
	other          // text that is no record
	panicking      // it opens a Go panic
	quoted         // data that is the rest of a run, if it is in one, and otherwise a record
	undated        // a record, unless it is within a panic
	dated          // a record with a time
)

// joinsRun reports whether a line of this kind is a part of a run, as its first line or a later one.
func (k kind) joinsRun(isFirst, isInPanic bool) bool {
	switch k {
	case other, panicking:
		return true
	case undated:
		return isInPanic
	case blank, quoted:
		return !isFirst
	case invalid, dated:
	}
	return false
}

var panicStart = lazyregexp.New(`^(?:[\w.-]+ +\| |\[pod/\S+\] )?(?:panic|fatal error): `)

// OpensPanic reports whether a line is the first of a Go panic.
func OpensPanic(line []byte) bool {
	const longestStart = 256
	start := line[:min(len(line), longestStart)]
	if !bytes.Contains(start, []byte("panic: ")) && !bytes.Contains(start, []byte("fatal error: ")) {
		return false
	}
	return panicStart.Match(charset.DropColours(start, new([]byte)))
}

// classify also gives a dated record's time, as it is written.
func (l *Log) classify(p Parser, line []byte) (_ kind, time string) {
	switch {
	case !utf8.Valid(line):
		return invalid, ""
	case len(bytes.TrimSpace(charset.DropColours(line, new([]byte)))) == 0:
		return blank, ""
	case OpensPanic(line):
		return panicking, ""
	case !p.Parse(line):
		return other, ""
	}
	hasLogKey := false
	hasMessage := false
	for name, value := range p.Members() {
		isOwn := name == l.keys[logkeys.Time]
		isTimeKey := isOwn || logkeys.Time.Has(name)
		isBestSoFar := isOwn || time == ""
		if isTimeKey && isBestSoFar && l.fits(value) {
			time = string(value)
		}
		hasLogKey = hasLogKey || isTimeKey || logkeys.Level.Has(name)
		hasMessage = hasMessage || logkeys.Message.Has(name)
	}
	isIndented := line[0] == '\t' // as Go indents a panic's later lines
	isOnlyData := !hasLogKey && !hasMessage
	prefix := p.Prefix()
	switch {
	case time != "" && !isIndented:
		return dated, time
	case len(prefix) > 0 && (hasLogKey || bytes.HasSuffix(prefix, []byte("|"))):
		return undated, ""
	case len(prefix) > 0, isOnlyData && p.MayBeText():
		return other, ""
	case isOnlyData, isIndented, line[0] == ' ':
		return quoted, ""
	}
	return undated, ""
}

// fits reports whether a value is a time as the log spells them.
func (l *Log) fits(time []byte) bool {
	if l.isTimed {
		return infer.IsTime(string(time))
	}
	return clock.Match(time)
}

// lastDated gives the time of the last dated record in some lines and where it ends, or "" and 0.
func (l *Log) lastDated(p Parser, text []byte) (time string, end int) {
	for end = len(text); end > 0; {
		start := bytes.LastIndexAny(text[:end], "\r\n") + 1
		if k, time := l.classify(p, text[start:end]); k == dated {
			return time, end
		}
		end = start - 1
	}
	return "", 0
}

// NextDated gives the start of the first dated record in some lines, or their length.
func (l *Log) NextDated(p Parser, text []byte) int {
	for start, end := range lines.All(text) {
		if k, _ := l.classify(p, text[start:end]); k == dated {
			return start
		}
	}
	return len(text)
}

// Settled is codec.Joiner's, for a log that may be nil.
func (l *Log) Settled(p Parser, text []byte) int {
	if l == nil {
		return len(text)
	}
	_, at := l.lastDated(p, text)
	runs := l.Runs(p, text)
	for at < len(text) {
		run, isRun := runs.At(at)
		switch {
		case !isRun:
			at += lines.Skip(text[at:], 1)
		case run.Next == len(text):
			return at
		default:
			at = run.Next
		}
	}
	return len(text)
}

// A Run is adjacent lines that are not records. Its row has the time of the last dated one.
type Run struct {
	cells.Record
	// Next is the start of the line after it, and after any blank ones.
	Next int
	// Cells has the time, the level and the message, by role. An empty one is null.
	Cells [logkeys.Message + 1][]byte
}

// Runs finds the runs of a text that starts a file, or with a dated record, or where the log left off.
type Runs struct {
	log      *Log
	parser   Parser
	text     []byte
	searched int // time is that of the text before this
	time     []byte
	message  []byte
	scratch  []byte
}

// Runs gives those of a text, for one goroutine.
func (l *Log) Runs(p Parser, text []byte) *Runs {
	return &Runs{log: l, parser: p, text: text, time: []byte(l.earlier)}
}

// At gives the run that starts with the line at an offset, if one does. Offsets must
// ascend, and the cells are valid until the next call.
func (r *Runs) At(offset int) (run Run, ok bool) {
	rest := r.text[offset:]
	run.Start = offset
	run.Next = len(r.text)
	r.message = r.message[:0]
	kept := 0 // of the message, without its last blank lines
	isPanic := false
	for start, end := range lines.All(rest) {
		k, _ := r.log.classify(r.parser, rest[start:end])
		isFirst := start == 0
		isFull := !isFirst && k != blank && end > MostRunBytes
		if isFull || !k.joinsRun(isFirst, isPanic) {
			run.Next = offset + start
			break
		}
		isPanic = isPanic || k == panicking
		r.message = append(r.message, charset.DropColours(rest[start:end], &r.scratch)...)
		if k != blank {
			run.End = offset + end
			kept = len(r.message)
		}
		r.message = append(r.message, '\n')
	}
	if kept == 0 {
		return Run{}, false
	}
	if time, _ := r.log.lastDated(r.parser, r.text[r.searched:offset]); time != "" {
		r.time = []byte(time)
	}
	r.searched = run.Next
	run.Cells[logkeys.Time] = r.time
	run.Cells[logkeys.Message] = r.message[:kept]
	if isPanic {
		run.Cells[logkeys.Level] = []byte(r.log.panicLevel)
	}
	return run, true
}
