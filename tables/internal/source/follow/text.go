package follow

import (
	"bytes"
	"time"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A part is one content from its start: a file's until it is truncated, or a whole pipe's.
// Once made, it belongs to whoever holds the source's lock.
type part struct {
	name    string // when it was found
	log     *logState
	seam    seam
	text    *text // nil until its first block
	leftOut bool  // it cannot be decoded, so no more of it is wanted

	cursor *cursor // nil unless it is a file's

	// These are guarded by the readOrder's lock.
	reached   boundary // the end of its last span
	converted bool     // it is not in UTF-8
}

// onlyPart gives a part that is all of its log.
func onlyPart(name string) *part { return &part{name: name, log: &logState{path: name}} }

// A logState is what the parts of one log share.
type logState struct {
	path    string
	stream  codec.Stream        // of its latest part; nil until one has shown its columns
	latest  *text               // of that part
	types   []infer.Declaration // the user's, and the columns that other logs have as text
	history *infer.History
	columns schema // that its schema samples have given
}

// A block is the next bytes of a part, or a notice, or both.
type block struct {
	part     *part
	data     []byte
	end      int64     // the offset after data, in a file
	modified time.Time // zero for the present
	last     bool      // the part has no more
	gap      bool      // bytes before these were passed over
	notice   string
}

// size is never 0, which stands for no block.
func (b block) size() int { return max(len(b.data), 1) }

// A text is how far one part has been decoded.
type text struct {
	*part
	chars    *charset.Stream
	opening  *opening     // its first rows, if they have been decoded and not yet queued
	stream   codec.Stream // nil until the part's header has been passed
	pending  []byte       // not yet decoded
	line     int          // of pending, or 0 if unknown
	modified time.Time
	midline  bool  // the rest of the present line is to be dropped
	finished bool  // the part has no more bytes
	received int64 // the end of pending, as a boundary counts it
	toSkip   int64 // bytes of converted text that are yet to be passed, after a restart
	hold     hold
	// These are set if the part opened its log. The verifier is for a first load.
	format   *codec.Format
	verifier *verifier
}

// receive adds a block, and reports whether that may have completed a record.
func (t *text) receive(b block) bool {
	t.modified = b.modified
	t.finished = b.last
	if b.gap {
		t.pending = nil
		t.line = 0
		t.midline = true
	}
	data := t.convert(b)
	if t.stream == nil && len(t.pending) == 0 {
		data = bytes.TrimLeft(data, "\x00") // the hole left by a writer that does not append
	}
	if t.midline {
		data = t.dropRestOfLine(data)
	}
	afterCR := bytes.HasSuffix(t.pending, []byte{'\r'})
	if len(t.pending) == 0 {
		t.pending = data
	} else {
		t.pending = append(t.pending, data...)
	}
	if b.last && codec.WholeLines(t.pending) < len(t.pending) {
		t.pending = append(t.pending, '\n')
	}
	return b.last || afterCR || bytes.ContainsAny(data, "\r\n") || len(t.pending) > cells.MaxRecordBytes
}

// convert gives a block's text.
func (t *text) convert(b block) []byte {
	data := t.chars.Next(b.data, b.last)
	if t.chars.IsUTF8() {
		t.received = max(t.received, b.end)
		return data
	}
	t.received += int64(len(data))
	passed := min(t.toSkip, int64(len(data)))
	t.toSkip -= passed
	return data[passed:]
}

func (t *text) dropRestOfLine(data []byte) []byte {
	_, rest, ended := bytes.Cut(data, []byte{'\n'})
	if ended {
		t.midline = false
		t.countLines([]byte{'\n'})
	}
	return rest
}

// readHeader gives the stream for a later part of a log, and the length of the part's header.
func (t *text) readHeader() (stream codec.Stream, headerBytes int, err error) {
	whole := t.log.stream.Whole(t.pending)
	return t.log.stream.Restart(t.pending[:whole])
}

// countLines counts the lines of what has been dealt with.
func (t *text) countLines(done []byte) {
	if t.line > 0 {
		t.line += charset.Lines(done)
	}
}

// consume drops the first n pending bytes, and counts their lines.
func (t *text) consume(n int) {
	t.countLines(t.pending[:n])
	t.drop(n)
}

// drop removes the first n pending bytes. It copies the rest, so that a large buffer is freed.
func (t *text) drop(n int) {
	if n > 0 {
		t.pending = bytes.Clone(t.pending[n:])
		t.hold = hold{}
	}
}

// setStream has t, and its log's next part, go on with a stream.
func (t *text) setStream(stream codec.Stream) {
	if t.stream == nil {
		t.log.latest = t
	}
	t.stream = stream
	if t.log.latest == t {
		t.log.stream = stream
	}
}

// splitInvalid gives the records before the first that is not UTF-8, and that one.
func splitInvalid(s codec.Stream, records []byte) (good, bad []byte) {
	at := charset.Invalid(records)
	if at < 0 {
		return records, nil
	}
	good = records[:s.Whole(records[:at+1])]
	return good, firstRecord(s, records[len(good):])
}

// firstRecord gives the first record of text, or all of text if no record ends in it.
func firstRecord(s codec.Stream, text []byte) []byte {
	_, joinsLines := s.(codec.Joiner)
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		// In delimited text, only a line with a quote can end a record that an earlier one left open.
		mayEnd := joinsLines || end == len(line) || bytes.IndexByte(line, '"') >= 0
		if mayEnd && s.Whole(text[:end]) == end {
			break
		}
	}
	return text[:end]
}

// replaceInvalid gives a copy of text with a question mark for each byte that is not UTF-8.
func replaceInvalid(text []byte) []byte {
	text = bytes.Clone(text)
	for line := range bytes.Lines(text) {
		for at := charset.Invalid(line); at >= 0; at = charset.Invalid(line) {
			line[at] = '?'
			line = line[at+1:]
		}
	}
	return text
}
