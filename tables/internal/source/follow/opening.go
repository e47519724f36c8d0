package follow

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/source/origin"
)

// An opening is what the start of a log's text shows of its format and columns.
type opening struct {
	stream codec.Stream
	table  codec.Table
	format *codec.Format
	sample []byte // as valid text; nil if it is all that there is
	bytes  int    // that the table is of; 0 if they must be decoded again, record by record
	// The stream was made from these two, one after the other.
	text, witnesses []byte
}

// open gives the opening of t's pending text, or codec.ErrNoRecord. Unless that is
// all that there is for now, it leaves out a last record that later lines may continue.
func (d *decoder) open(t *text, isAll bool) (*opening, error) {
	o, err := d.openFirst(t, len(t.pending))
	if err == nil && isAll {
		o.sample = nil
	}
	if err != nil || isAll || o.bytes == 0 {
		return o, err
	}
	settled := d.settled(t, o.stream, o.bytes)
	if settled == o.bytes {
		return o, nil
	}
	shorter, err := d.openFirst(t, settled)
	if errors.Is(err, codec.ErrNoRecord) || settled == 0 {
		o.bytes = 0
		return o, nil
	}
	return shorter, err
}

// openFirst gives the opening of t's first n pending bytes.
func (d *decoder) openFirst(t *text, n int) (*opening, error) {
	t.log.history = nil // a trial leaves no trace
	job := d.jobFor(t)
	sample := t.pending[:n]
	whole := codec.WholeLines(sample)
	valid := charset.Validate(job.Run, sample[:whole]) == nil
	if !valid || charset.Invalid(sample[whole:]) >= 0 {
		sample = replaceInvalid(sample)
	}
	format, err := d.formatOf(t, sample)
	if err != nil {
		return nil, err
	}
	stream, table, err := format.Follow(job, sample)
	if errors.Is(err, codec.ErrNoRecord) {
		return nil, d.checkWait(sample)
	} else if err != nil {
		return nil, err
	}
	witnessed := d.out.evidence.withWitnesses(t.name, sample, stream)
	if witnessed != nil {
		stream, table, err = format.Follow(trialJob(job), witnessed)
		if err != nil {
			return nil, err
		}
	}
	if table.Next != nil {
		stream = table.Next
	}
	o := &opening{stream: stream, table: table, format: format, sample: sample, text: sample}
	if witnessed != nil {
		o.text = sample[:len(witnessed)-len(d.out.evidence.witnesses[t.name])]
		o.witnesses = witnessed[len(o.text):]
	}
	if valid && !d.skip && witnessed == nil {
		o.bytes = stream.Whole(sample)
	}
	return o, nil
}

// formatOf gives the format that the options or t's path state, or else that its sample looks like.
func (d *decoder) formatOf(t *text, sample []byte) (format *codec.Format, err error) {
	format = d.format
	if format == nil && d.many {
		format, err = d.chooseFormat(t.log.path)
	}
	switch {
	case format != nil || err != nil:
		return format, err
	case d.many && bytes.IndexByte(sample[:min(len(sample), headBytes)], 0) >= 0:
		return nil, errors.New("it has zero bytes, so it is not text")
	}
	return d.env.Formats.Sniff(sample, d.options), nil
}

// checkWait gives codec.ErrNoRecord, unless a text has gone on too long without a record.
func (d *decoder) checkWait(sample []byte) error {
	const mostLines = 1_000_000
	switch {
	case len(sample) > cells.MaxRecordBytes:
		return fmt.Errorf("no record ends within the limit of %d MiB", cells.MaxRecordBytes>>20)
	case charset.Lines(sample)-d.options.SkipRows > mostLines:
		return fmt.Errorf("there is no record, from which to take the columns, within the limit of %d lines", mostLines)
	}
	return codec.ErrNoRecord
}

// matchTypes opens t again with the table's types, where those are wider than its own. A column
// that the table has as text is always read as text, so that its values keep their spelling.
// Any other takes the wider type only if all its values fit that.
func (d *decoder) matchTypes(t *text, isAll bool) (err error) {
	for _, declared := range d.out.schema.widerTypes(t.opening.table.Fields) {
		types := t.log.types
		narrow := t.opening
		t.log.types = append(slices.Clip(types), declared)
		t.opening, err = d.open(t, isAll)
		allFit := err == nil && len(t.opening.table.Rejects) <= len(narrow.table.Rejects)
		if !allFit && declared.Type != column.String {
			t.log.types = types
			t.opening, err = d.open(t, isAll)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// openLater opens a log that was not among the first, if it has a record.
func (d *decoder) openLater(t *text) (err error) {
	if len(t.pending) == 0 {
		return nil
	}
	t.opening, err = d.open(t, false)
	if err == nil {
		err = d.matchTypes(t, false)
	}
	switch {
	case err == nil || errors.Is(err, codec.ErrNoRecord):
		return nil
	case !d.mayLeaveOut():
		return fmt.Errorf("%s: %w", t.name, err)
	}
	d.leaveOut(t, err)
	return nil
}

// mayLeaveOut reports whether the failure to open a file is that file's alone.
func (d *decoder) mayLeaveOut() bool {
	return d.many && !d.options.Strict && d.env.Compute.Ctx.Err() == nil
}

func (d *decoder) leaveOut(t *text, cause error) {
	t.leftOut = true
	t.pending = nil
	d.out.notice(t.name, "the file is left out: "+cause.Error())
}

// takeOpening queues t's first rows. If they are to be decoded again, it queues only their columns.
func (d *decoder) takeOpening(t *text) error {
	o := t.opening
	t.opening = nil
	t.log.stream = o.stream
	t.format = o.format
	d.noteOpening(t, o)
	if o.sample != nil {
		t.verifier = d.out.evidence.verifier(t.name, o.sample, o.stream, o.table)
	}
	if err := d.closeSeam(t, true); err != nil {
		return err
	}
	if o.bytes == 0 {
		if !d.skip {
			t.log.history = nil
		}
		if err := d.emit(t, nil, withoutRows(o.table)); err != nil {
			return err
		}
		return d.restart(t)
	}
	return d.takeSpan(t, decoded, func() error { return d.takeFirstRows(t, o) })
}

func (d *decoder) takeFirstRows(t *text, o *opening) error {
	records := t.pending[:o.bytes]
	if err := d.emit(t, records, o.table); err != nil {
		return err
	}
	lines, err := charset.ManyLines(d.env.Compute, records)
	if t.line > 0 {
		t.line += lines
	}
	t.setStream(o.stream)
	t.drop(o.bytes)
	return err
}

// withoutRows gives t's columns and notices alone.
func withoutRows(t codec.Table) codec.Table {
	empty := codec.Table{Notices: t.Notices, NoLine: t.NoLine}
	for _, f := range t.Fields {
		f.Data = new((*column.Scratch)(nil).AllNull(f.Type, 0))
		empty.Fields = append(empty.Fields, f)
	}
	return empty
}

// fields gives the columns that the opening's rows will have.
func (o *opening) fields() []column.Field {
	own := o.table.Fields
	return slices.Concat(own, origin.Lacking(own, !o.table.NoLine))
}
