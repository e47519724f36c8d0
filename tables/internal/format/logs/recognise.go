package logs

import (
	"bytes"
	"unicode"

	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
)

// A Likeness is how much the start of a text looks like a log.
type Likeness uint8

// The likenesses, least first.
const (
	// Unlike is for anything else, and for JSON and logfmt, which have formats of their own.
	Unlike Likeness = iota
	// AfterHeading is a log unless its first line, which is no record, is a table's header.
	AfterHeading
	// Sure is a log whose first line cannot be a header.
	Sure
	// Wrapped is the output of a container runtime or its client, which may be JSON too.
	Wrapped
)

// Recognise weighs the first lines of a text.
func Recognise(text []byte) Likeness {
	sample := sampleOf(text)
	if w, _ := findWrapper(sample); w != unwrapped {
		return Wrapped
	}
	if isMostlyStructured(sample) {
		return Unlike
	}
	s := learn(generalFormat, sample, infer.Options{})
	if s.records == 0 || s.layouts()[0].Delimited {
		return Unlike
	}
	const mostOthers = 3 // lines for each record, besides stack traces
	v := s.countVotes(sample)
	hasCommasInTimes := 2*v.splitInTime > v.records
	switch {
	case v.worded == 0, v.structured >= v.records, v.others > mostOthers*v.records:
		return Unlike
	case v.opensWithRecord, hasCommasInTimes && !hasOtherDelimiter(sample):
		return Sure
	case v.records == 1 && v.others > 1:
		return Unlike
	}
	return AfterHeading
}

// IsStructured reports whether the first lines of a text are mainly the records of a JSON or logfmt log.
func IsStructured(text []byte) bool {
	const mostOthers = 5 // lines for each record, besides stack traces
	records := 0
	others := 0
	r := new(scheme).newReader(nil)
	for l := range r.lines(sampleOf(text), 0) {
		switch {
		case len(l.body) == 0 || l.isInvalid:
		case r.splitRecord(l.body):
			records++
		case !looksContinued(l.body):
			others++
		}
	}
	return records > 0 && others <= mostOthers*records
}

// isMostlyStructured spares JSON lines and logfmt the cost of looking for a layout.
func isMostlyStructured(sample []byte) bool {
	lead := 0
	for start, end := range lines.All(sample) {
		if body := sample[start:end]; bytes.HasPrefix(body, []byte(`{"`)) || isLogfmt(body) {
			lead++
		} else {
			lead--
		}
	}
	return lead > 0
}

// hasOtherDelimiter reports whether the first line may be a header that is not split by commas.
func hasOtherDelimiter(sample []byte) bool {
	return bytes.ContainsAny(sample[:lines.Skip(sample, 1)], "\t;|")
}

// votes count the lines of a text with no wrapper.
type votes struct {
	records, structured, others int
	// Of the records, worded have more than figures, and splitInTime have a level
	// and a comma in their time, which must not pass for a delimiter.
	worded, splitInTime int
	opensWithRecord     bool
}

func (s *scheme) countVotes(sample []byte) (v votes) {
	r := s.newReader(s.firstW3CLayout())
	for l := range r.lines(sample, 0) {
		f := r.read(l)
		switch {
		case f == blank || f == invalid || f == directive:
		case r.split(l.body):
			v.structured++
		case f == laidOut:
			if isFirst := v.records+v.structured+v.others == 0; isFirst {
				v.opensWithRecord = true
			}
			v.addRecord(r)
		case !looksContinued(l.body):
			v.others++
		}
	}
	return v
}

func (v *votes) addRecord(r *reader) {
	v.records++
	layout := r.layout
	record := &r.record
	hasLevel := layout.Level >= 0 && !record.Cells[layout.Level].IsNull()
	if layout.Name != generalFormat || hasLevel || bytes.ContainsFunc(r.cell(record.Whole), unicode.IsLetter) {
		v.worded++
	}
	if hasLevel && bytes.Contains(r.cell(record.Cells[layout.Time]), []byte{','}) {
		v.splitInTime++
	}
}
