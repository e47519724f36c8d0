package logs

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/severity"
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
	v := s.poll(sample)
	switch {
	case v.worded == 0 || v.structured >= v.records || v.others > mostOthers*v.records:
		return Unlike
	case v.opensWithRecord || 2*v.splitInTime > v.records && !hasOtherDelimiter(sample):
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

func (s *scheme) poll(sample []byte) (v votes) {
	r := s.newReader(s.firstFields())
	for l := range r.lines(sample, 0) {
		f := r.read(l)
		switch {
		case f == blank || f == invalid || f == directive:
		case r.split(l.body):
			v.structured++
		case f == laidOut:
			v.opensWithRecord = v.opensWithRecord || v.records+v.structured+v.others == 0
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

// findWrapper gives the wrapper that most lines of a sample have.
func findWrapper(sample []byte) (w wrapper, isTimed bool) {
	for _, w := range []wrapper{cri, docker, kubectl, compose, timestamps} {
		wrapped, total := peelAll(w, sample)
		switch {
		case 2*len(wrapped) <= total:
		case w == docker && !haveLineEnds(wrapped):
		case w == compose && !areServices(wrapped):
		case w == timestamps && (len(wrapped) < total || !areStamped(wrapped)):
		case w == compose || w == kubectl:
			return w, cutTimes(wrapped) && areStamped(wrapped)
		default:
			return w, false
		}
	}
	return unwrapped, false
}

// peelAll gives the lines that have a wrapper, and the number that are not blank.
func peelAll(w wrapper, sample []byte) (wrapped []line, total int) {
	const enoughToRefuse = 50
	p := peeler{wrapper: w}
	for start, end := range lines.All(sample) {
		if start == end {
			continue
		}
		total++
		var l line
		if p.peel(sample[start:end], &l) {
			wrapped = append(wrapped, l)
			p.plain = nil // the line keeps it
		}
		if total == enoughToRefuse && len(wrapped) == 0 {
			break
		}
	}
	return wrapped, total
}

// haveLineEnds tells Docker's lines from those of a log shipper, which has the same keys
// and trims each line. All of those would pass for parts of one line.
func haveLineEnds(wrapped []line) bool {
	const partBytes = 16 << 10 // at which Docker splits
	trimmed := 0
	for _, l := range wrapped {
		if l.isPart && len(l.log) < partBytes {
			trimmed++
		}
	}
	return 3*trimmed <= 2*len(wrapped)
}

var replicaName = lazyregexp.New(`^[A-Za-z].*[-_]\d+$`)

// areServices tells the output of docker compose from a table split by bars, and from a
// log that starts with its level. What would be the table's first name recurs below
// it, or every name is a replica's, or no header could hold what follows the name.
func areServices(wrapped []line) bool {
	first := wrapped[0]
	name := first.labels[0]
	if name[0]|0x20-'a' >= 26 || severity.IsWord(name) {
		return false
	}
	recurs := slices.ContainsFunc(wrapped, func(l line) bool { return bytes.Equal(l.labels[0], name) && !bytes.Equal(l.body, first.body) })
	areReplicas := !slices.ContainsFunc(wrapped, func(l line) bool { return !replicaName.Match(l.labels[0]) })
	return recurs || areReplicas || countRecords(wrapped[:1]) == 1
}

// cutTimes moves the time at the start of each body, and reports whether all had one.
func cutTimes(wrapped []line) bool {
	for i := range wrapped {
		l := &wrapped[i]
		l.time, l.body = cutTime(l.body)
		if l.time == nil {
			return false
		}
	}
	return true
}

// areStamped reports whether the lines' times are a client's, and not the program's own.
// Docker and kubectl write nine places, and a program does not put a time before its time.
func areStamped(wrapped []line) bool {
	lacksPlaces := func(l line) bool {
		_, fraction, _ := bytes.Cut(l.time, []byte{'.'})
		return bytes.IndexAny(fraction, "Z+-") != 9
	}
	return !slices.ContainsFunc(wrapped, lacksPlaces) || 2*countRecords(wrapped) > countOpenings(wrapped)
}

// countRecords counts the bodies that are JSON or logfmt, or that open with a time.
func countRecords(wrapped []line) (n int) {
	r := new(scheme).newReader(nil)
	for _, l := range wrapped {
		if len(l.body) > 0 && (r.split(l.body) || r.opensWithTime(l.body)) {
			n++
		}
	}
	return n
}

func (r *reader) opensWithTime(body []byte) bool {
	const mostBefore = 1 // a bracket, or glog's letter
	for _, layout := range unknownProgram.layouts {
		if r.parse(layout, body) {
			return layout != generalLayout || r.record.Cells[layout.Time].Start <= mostBefore
		}
	}
	return false
}

// countOpenings counts the bodies that are neither blank nor part of a stack trace.
func countOpenings(wrapped []line) (n int) {
	for _, l := range wrapped {
		if len(l.body) > 0 && !looksContinued(l.body) {
			n++
		}
	}
	return n
}
