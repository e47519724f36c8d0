package delimited

import "github.com/weir/weir/tables/internal/format/cells"

// Records calls yield with the fields of each record in text that is not empty,
// and gives the length read. It stops before a record whose quote never closes.
// The fields are valid only during the call.
func Records(text []byte, separator string, yield func(fields []string)) int {
	s := newScanner(text, separator)
	var spans []cells.Span
	var fields []string
	for s.more() {
		start := s.pos
		b := cells.Batch{Text: text}
		var err error
		spans, err = s.wholeRecord(&b, spans)
		if err != nil {
			return start
		}
		if isEmpty(&b, spans) {
			continue
		}
		fields = fields[:0]
		for _, span := range spans {
			fields = append(fields, b.At(span))
		}
		yield(fields)
	}
	return len(text)
}

// wholeRecord gives the fields of the next record, up to one past the limit,
// in spans if they fit.
func (s *scanner) wholeRecord(b *cells.Batch, spans []cells.Span) ([]cells.Span, error) {
	before := *s
	n, err := s.record(b, spans[:cap(spans)])
	n = min(n, cells.MaxColumns+1)
	if n > cap(spans) {
		*s = before
		spans = make([]cells.Span, n)
		_, err = s.record(b, spans)
	}
	return spans[:n], err
}

func isEmpty(b *cells.Batch, spans []cells.Span) bool {
	for _, span := range spans {
		if !b.IsNull(span) {
			return false
		}
	}
	return true
}

// fieldsOf gives the texts of spans, which are valid until the batch is reset.
func fieldsOf(b *cells.Batch, spans []cells.Span) []string {
	fields := make([]string, len(spans))
	for i, span := range spans {
		fields[i] = b.At(span)
	}
	return fields
}
