package logs

import (
	"bytes"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/jsontext"
	"github.com/weir/weir/tables/internal/format/logline"
)

// A carry is what the records before a piece mean for it.
type carry struct {
	time      string          // the last, as a cell
	w3cLayout *logline.Layout // that of W3C's last directive, or nil in any other log
}

// A piece is whole records, for one worker.
type piece struct {
	text []byte
	// offset is what its records' ranges count from, and fileOffset is where it is in its file.
	offset, fileOffset int
	carry              carry
}

// A longRecordError is about the record at an offset of a piece.
type longRecordError struct{ offset int }

func (longRecordError) Error() string {
	return cells.ErrLongRecord.Error() + `; Format("text") gives plain lines`
}

// A parser joins the lines of a piece into records, and makes a row of each.
type parser struct {
	*reader
	builder
	times      timeSpeller
	fileOffset int
	// splitsLong is set if the lines past the limit of a record start another, and are no error.
	splitsLong bool

	time, level, msg int32 // columns
	labels           []int32
	layoutColumns    map[*logline.Layout][]int32

	lastTime, spelled []byte
	open              openRecord
}

// An openRecord is the current record.
type openRecord struct {
	exists, canContinue bool
	isHeading           bool // its next line may have the level and the message
	start, end          int
	labels              [2][]byte
	// more is its later lines, each after a line end. blanks have not been added to it yet.
	more   []byte
	blanks int
	log    []byte // Docker's, of all its lines
}

func (l *log) newParser(from piece) *parser {
	p := &parser{reader: l.newReader(from.carry.w3cLayout), fileOffset: from.fileOffset, lastTime: []byte(from.carry.time)}
	p.builder = newBuilder(&block{text: from.text, offset: from.offset}, l.fixed)
	p.times = timeSpeller{zone: l.typing.Zone, years: l.years, days: l.days}
	p.time = p.columnFor(timeName)
	p.level = p.columnFor(levelName)
	p.msg = p.columnFor(msgName)
	for _, name := range l.wrapper.labels() {
		p.labels = append(p.labels, p.columnFor(name))
	}
	p.layoutColumns = map[*logline.Layout][]int32{}
	return p
}

// run fills the block, and gives the carry for the next piece.
func (p *parser) run() (carry, error) {
	lineCount := charset.Lines(p.text) + 1
	p.rows = make([]row, 0, lineCount)
	p.cells = make([]cell, 0, 4*lineCount)
	for l := range p.lines(p.text, 0) {
		p.take(l)
		isTooLong := p.open.exists && p.open.end-p.open.start > cells.MaxRecordBytes
		if isTooLong && !p.splitsLong {
			p.err = longRecordError{p.open.start}
		}
		if p.err != nil {
			return carry{}, p.err
		}
	}
	p.finish()
	return carry{time: string(p.lastTime), w3cLayout: p.w3cLayout}, p.err
}

// take adds a line to the open record, or starts a record with it, or rejects it.
func (p *parser) take(l *line) {
	switch f := p.read(l); {
	case f == directive:
	case f == invalid:
		p.finish()
		p.reject(l.start, l.end, charset.InvalidLine)
	case f == laidOut && !p.hasMessages() && p.times.timeOf(p.reader, p.fileOffset+l.start) == nil:
		p.reject(l.start, l.end, p.unreadTime())
	case f == blank:
		if p.isFromWriter(l) {
			p.open.blanks++
		}
	case f == continuing && !p.hasMessages():
		p.reject(l.start, l.end, notInLayout(p.layouts()[0]))
	case f == continuing && p.continues(l):
		p.extendRecord(l)
	default:
		p.finish()
		p.begin(l, f)
	}
}

func notInLayout(layout *logline.Layout) string { return "it is not in the " + layout.Name + " layout" }

// isFromWriter reports whether a line is from the stream or service that wrote the current record.
func (p *parser) isFromWriter(l *line) bool {
	return bytes.Equal(l.labels[0], p.open.labels[0]) && bytes.Equal(l.labels[1], p.open.labels[1])
}

func (p *parser) continues(l *line) bool {
	isFull := p.splitsLong && l.end-p.open.start > cells.MaxRecordBytes
	return p.open.exists && p.open.canContinue && p.isFromWriter(l) && !isFull
}

func (p *parser) extendRecord(l *line) {
	o := &p.open
	body := l.body
	if o.isHeading {
		body = p.takeLevel(body)
		o.isHeading = false
	}
	for ; o.blanks > 0; o.blanks-- {
		o.more = append(o.more, '\n')
		o.log = append(o.log, '\n')
	}
	o.more = append(o.more, '\n')
	o.more = append(o.more, body...)
	o.log = append(o.log, l.log...)
	o.end = l.end
}

// takeLevel adds the level that starts a line, if one does, and gives the rest.
func (p *parser) takeLevel(body []byte) []byte {
	level, message, ok := logline.CutLevel(body)
	if !ok {
		return body
	}
	p.put(p.level, level, infer.Text)
	return message
}

// finish ends the current record, if there is one.
func (p *parser) finish() {
	o := &p.open
	if !o.exists {
		return
	}
	if len(o.more) > 0 {
		p.extend(p.msg, o.more)
	}
	if p.wrapper == docker && len(o.log) > 0 {
		p.extend(p.columnFor(logName), o.log)
	}
	p.endRow(o.start, o.end)
	o.exists = false
}

// begin makes the cells of a record's first line.
func (p *parser) begin(l *line, f form) {
	o := &p.open
	*o = openRecord{
		exists:      true,
		canContinue: !p.isClosed(f),
		start:       l.start,
		end:         l.end,
		// These keep their memory.
		labels: o.labels,
		more:   o.more[:0],
		log:    o.log[:0],
	}
	for i := range o.labels {
		o.labels[i] = append(o.labels[i][:0], l.labels[i]...)
	}
	for i, c := range p.labels {
		p.put(c, l.labels[i], infer.Text)
	}
	if p.wrapper == docker {
		p.putHidden(p.columnFor(logName), l.log, infer.Text)
	}
	if l.time != nil {
		p.putTime(l.time)
	}
	switch f {
	case laidOut:
		o.isHeading = p.record.IsHeading
		p.putOwnTime(l)
		p.putRecord()
	case levelled:
		p.inheritTime(l)
		p.putRecord()
	case structured:
		p.putStructured(l)
	case panicked:
		p.put(p.level, []byte("panic"), infer.Text)
		fallthrough
	case unjoined, continuing:
		p.inheritTime(l)
		p.put(p.msg, l.body, infer.Text)
	case blank, invalid, directive:
	}
	p.putMembers(l.others)
}

func (p *parser) putTime(spelled []byte) {
	p.put(p.time, spelled, infer.Strings)
	p.lastTime = append(p.lastTime[:0], spelled...)
}

// inheritTime gives the time of the record before to one that has none.
func (p *parser) inheritTime(l *line) {
	switch {
	case l.time != nil:
	case len(p.lastTime) > 0:
		p.put(p.time, p.lastTime, infer.Strings)
	default:
		p.reserve(p.time)
	}
}

// putOwnTime adds the time of a line that is laid out. After a wrapper's, it is time_2.
func (p *parser) putOwnTime(l *line) {
	spelled := p.times.timeOf(p.reader, p.fileOffset+l.start)
	written := p.cell(p.record.Cells[p.layout.Time])
	switch {
	case l.time != nil && spelled == nil && infer.IsClock(view(written)):
		p.put(p.time, written, infer.Text)
	case l.time != nil && spelled == nil:
		p.put(p.time, written, infer.Strings)
	case l.time != nil:
		p.put(p.time, spelled, infer.Strings)
	case spelled == nil:
		p.reject(l.start, l.end, p.unreadTime())
		fallthrough
	default:
		p.putTime(spelled)
	}
}

// putRecord adds all but the time of a line that a layout has parsed. A pair may give
// the level or the message that the line lacks.
func (p *parser) putRecord() {
	layout := p.layout
	record := &p.record
	for i, c := range p.columnsOf(layout) {
		value := p.cell(record.Cells[i])
		switch {
		case i == layout.Time:
		case len(value) > 0:
			p.put(c, value, classOf(layout.Columns[i].Kind))
		case i != layout.Level && i != layout.Msg:
			p.reserve(c)
		}
	}
	for _, pair := range record.Pairs {
		value := p.cell(pair.Value)
		if len(value) == 0 && !pair.Quoted {
			value = nil
		}
		p.put(p.columnFor(view(p.cell(pair.Key))), value, infer.Guessed)
	}
	if object := p.cell(record.Object); object != nil {
		p.putObject(object)
	}
}

func (p *parser) putObject(object []byte) {
	members, ok := p.json.Split(object)
	if !ok { // it is past some limit, so it stays in the message
		p.open.more = append(p.open.more, ' ')
		p.open.more = append(p.open.more, object...)
	}
	p.putMembers(members)
}

func (p *parser) putMembers(members []jsontext.Member) {
	for _, m := range members {
		p.put(p.columnFor(m.Name), m.Text, m.Class)
	}
}

func (p *parser) columnsOf(layout *logline.Layout) []int32 {
	columns := p.layoutColumns[layout]
	if columns == nil {
		for _, c := range layout.Columns {
			columns = append(columns, p.columnFor(c.Name))
		}
		p.layoutColumns[layout] = columns
	}
	return columns
}
