package codec

import "bytes"

// A Stream decodes a growing text. It never changes, so a caller may try a text and
// drop the result, and must itself drop repeated notices. What it learns from a text,
// such as a new column, is in the table's Next. Callers match columns by name.
type Stream interface {
	// Whole gives the length of the whole records in text, which starts with one.
	Whole(text []byte) int
	// Decode reads whole records. One that it cannot read is a reject, not an error.
	Decode(job Job, text []byte) (Table, error)
	// Restart is given the first whole records of the log's next file, and gives the
	// stream for that file and where its rows start, or ErrNoRecord.
	Restart(text []byte) (Stream, int, error)
}

// WholeLines gives the length of the whole lines in text. A last CR may be half
// of a CRLF, so it ends no line yet.
func WholeLines(text []byte) int {
	end := bytes.LastIndexByte(text, '\n') + 1
	return end + bytes.LastIndexByte(text[end:max(end, len(text)-1)], '\r') + 1
}

// A Joiner is a Stream in which later lines may continue a record, as a stack trace does.
//
// Its Whole includes a last record that may go on. A caller holds that one back for
// a while, and then decodes it. So Decode takes a text that starts with lines which
// continue an earlier record: they are a row of their own, with that record's time.
type Joiner interface {
	// Settled is given whole lines, and gives the length of the records that no
	// later line can continue.
	Settled(text []byte) int
}

// A Staller is a Stream in which a record that never ends, as after a stray
// quote, would hold up all the later ones.
type Staller interface {
	// Stalled is given text with no whole record. If records seem to wait behind
	// the first, it gives the length of what Decode should take to free them.
	Stalled(text []byte) int
}
