package follow

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/source/origin"
	"github.com/weir/weir/tables/internal/source/reject"
)

// A decoder turns blocks of text into rows, rejects and notices. Each log has its
// own format and columns, which pass from each of its parts to the next.
type decoder struct {
	*shared
	format   *codec.Format // that the options or the followed path state, or nil
	many     bool          // there may be several logs
	encoding encoding.Encoding
	declared codec.Stream // for logs to start from, if the columns were known before any text
	holding  []*text      // the texts that may have a hold
	skip     bool         // while it is set, whole records are dropped unread
	// readOrder is nil unless these are files that a later run may go on with.
	readOrder *readOrder
}

func newDecoder(s *shared, path string, many bool) (*decoder, error) {
	format, err := s.chooseFormat(path)
	if err != nil {
		return nil, err
	}
	encoding, err := charset.Lookup(s.options.Encoding)
	if err != nil {
		return nil, err
	}
	return &decoder{shared: s, format: format, many: many, encoding: encoding, skip: s.options.FromEnd}, nil
}

// receive gives the text that a block has added to, or nil, and reports whether
// that may have a new record.
func (d *decoder) receive(b block) (*text, bool) {
	if b.notice != "" {
		d.out.queue.notice(b.notice)
	}
	p := b.part
	if p == nil || p.leftOut {
		return nil, false
	}
	if p.text == nil {
		p.text = &text{part: p, chars: charset.NewStream(d.encoding), line: 1}
	}
	return p.text, p.text.receive(b)
}

// take decodes a block, and gives its size.
func (d *decoder) take(b block) (int, error) {
	t, mayHaveRecord := d.receive(b)
	if !mayHaveRecord {
		return b.size(), nil
	}
	return b.size(), d.advance(t)
}

// jobFor gives the job for the next rows of t.
func (d *decoder) jobFor(t *text) codec.Job {
	if t.log.history == nil {
		t.log.history = new(infer.History)
	}
	job := d.job
	job.Run = d.env.Compute
	job.Typing.History = t.log.history
	isOverruled := func(given infer.Declaration) bool {
		return infer.Options{Types: t.log.types}.Declares(given.Name)
	}
	standing := slices.DeleteFunc(slices.Clone(job.Typing.Types), isOverruled)
	job.Typing.Types = append(standing, t.log.types...)
	job.Date = t.modified
	if job.Date.IsZero() {
		job.Date = time.Unix(0, d.env.Now())
	}
	return job
}

// advance decodes the records that t has, but for one that later lines may continue.
func (d *decoder) advance(t *text) error {
	if t.stream == nil {
		if err := d.start(t); err != nil {
			return err
		}
	}
	if t.stream != nil {
		whole := t.stream.Whole(t.pending)
		settled := d.settled(t, t.stream, whole)
		if err := d.decode(t, settled); err != nil {
			return err
		}
		d.noteHold(t, whole-settled)
	}
	switch {
	case t.finished && t.hold.bytes > 0:
		return d.release(t)
	case len(t.pending) > cells.MaxRecordBytes:
		return d.dropLine(t, fmt.Sprintf("the record is longer than the limit of %d MiB", cells.MaxRecordBytes>>20))
	case t.finished && len(t.pending) > 0:
		return d.dropLine(t, "the record never ends")
	}
	return nil
}

// settled gives how many of t's whole bytes need not wait for more lines.
func (d *decoder) settled(t *text, stream codec.Stream, whole int) int {
	joiner, joinsLines := stream.(codec.Joiner)
	cannotWait := t.finished || d.skip || len(t.pending) > cells.MaxRecordBytes
	if !joinsLines || whole == 0 || cannotWait {
		return whole
	}
	return joiner.Settled(t.pending[:whole])
}

// start gives t a stream, if enough of it has come.
func (d *decoder) start(t *text) error {
	if t.log.stream == nil {
		t.log.stream = d.declared
	}
	if t.opening == nil && t.log.stream == nil {
		if err := d.openLater(t); err != nil {
			return err
		}
	}
	switch {
	case t.opening != nil:
		return d.takeOpening(t)
	case t.log.stream != nil:
		return d.restart(t)
	}
	return nil
}

// restart gives t, a later part of its log, a stream, and drops its header if it has one.
func (d *decoder) restart(t *text) error {
	stream, headerBytes, err := t.readHeader()
	if t.seam.before != nil && codec.WholeLines(t.pending) > 0 {
		if err := d.closeSeam(t, headerBytes > 0); err != nil {
			return err
		}
		stream, headerBytes, err = t.readHeader() // half a line may have been put in front
	}
	switch {
	case errors.Is(err, codec.ErrNoRecord) && !t.finished:
		return nil // the header is yet to come
	case err != nil:
		t.setStream(t.log.stream)
		return nil
	}
	t.setStream(stream)
	return d.takeSpan(t, dropped, func() error {
		t.consume(headerBytes)
		return nil
	})
}

// decode takes the first n pending bytes, which are whole records.
func (d *decoder) decode(t *text, n int) error {
	return d.takeSpan(t, decoded, func() error { return d.decodeRecords(t, n) })
}

func (d *decoder) decodeRecords(t *text, n int) error {
	if d.skip {
		t.consume(n)
		return nil
	}
	for rest := t.pending[:n]; len(rest) > 0; {
		good, bad := splitInvalid(t.stream, rest)
		if err := d.decodeValid(t, good); err != nil {
			return err
		}
		if len(bad) > 0 {
			if err := d.rejectRecord(t, bad, `it is not valid text; name the encoding, as in Encoding("windows-1252")`); err != nil {
				return err
			}
		}
		rest = rest[len(good)+len(bad):]
	}
	t.drop(n)
	return nil
}

func (d *decoder) decodeValid(t *text, records []byte) error {
	if len(records) == 0 {
		return nil
	}
	job := d.jobFor(t)
	open := func(text []byte) (codec.Stream, codec.Table, error) {
		return t.format.Follow(trialJob(job), text)
	}
	table, err := t.verifier.decode(t.stream, job, records, open)
	if err != nil {
		return err
	}
	d.noteRecords(t, records, table)
	if table.Next != nil {
		t.setStream(table.Next)
	}
	err = d.emit(t, records, table)
	t.countLines(records)
	return err
}

// emit passes on the table of records, which start at t's line.
func (d *decoder) emit(t *text, records []byte, table codec.Table) error {
	for _, notice := range table.Notices {
		d.out.notice(t.name, notice)
	}
	if len(table.Rejects) > 0 {
		if err := d.out.reject(file.Locate(t.name, t.line, records, table.Rejects)); err != nil {
			return err
		}
	}
	table.Fields = slices.Concat(table.Fields, origin.Fields(t.name, t.line, records, table))
	d.out.rows(table)
	return nil
}

// rejectRecord rejects a record at t's line, and counts its lines.
func (d *decoder) rejectRecord(t *text, record []byte, reason string) error {
	shown := strings.TrimRight(rejectText(record), "\r\n")
	r := reject.Reject{File: t.name, Line: t.line, Reason: reason, Text: shown}
	t.countLines(record)
	return d.out.reject([]reject.Reject{r})
}

// dropLine rejects the first pending line, so that those after it can be read.
func (d *decoder) dropLine(t *text, reason string) error {
	n := bytes.IndexByte(t.pending, '\n') + 1
	t.midline = n == 0 && !t.finished
	if n == 0 {
		n = len(t.pending)
	}
	line := t.pending[:n]
	err := d.takeSpan(t, dropped, func() error {
		t.drop(n)
		return d.rejectRecord(t, line, reason)
	})
	if err != nil {
		return err
	}
	return d.advance(t)
}

// takeOrEnd is take for an input that has one part, and ends with it.
func (d *decoder) takeOrEnd(b block) (int, error) {
	size, err := d.take(b)
	if err == nil && b.last {
		return size, io.EOF
	}
	return size, err
}
