package delimited

import (
	"bytes"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/work"
)

// A piece is a run of whole lines.
type piece struct {
	start, end int
	lines      int
	endsQuoted bool
	multiline  bool    // some record may have more than one line
	strays     []stray // ascending, and counted from start
}

// cut divides text[start:] into pieces of whole records, of about size bytes.
// It cuts at line ends, and follows the quotes of each piece in parallel, as if it
// began outside quotes. Only a piece that did not is gone over again.
func cut(run *work.Run, text []byte, start, size int, separator []byte) ([]piece, error) {
	var pieces []piece
	for start < len(text) {
		end := nextLine(text, min(start+size-1, len(text)))
		pieces = append(pieces, piece{start: start, end: end})
		start = end
	}
	err := run.Tasks(len(pieces), func(_ *work.Worker, i int) error {
		p := &pieces[i]
		lines := text[p.start:p.end]
		p.lines = charset.Lines(lines)
		p.multiline = !linesAreRecords(lines, separator)
		p.endsQuoted = p.multiline && endsQuoted(lines, separator)
		if !isLineEnd(text[p.end-1]) {
			p.lines++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	whole := pieces[:0]
	for _, p := range pieces {
		if n := len(whole); n > 0 && whole[n-1].endsQuoted {
			p = finishRecord(text, &whole[n-1], p, separator)
		}
		if p.start < p.end {
			whole = append(whole, p)
		}
	}
	return whole, nil
}

// finishRecord extends open, which ends within quotes, to the end of its last record. It takes
// that text from next, and gives what remains of next.
func finishRecord(text []byte, open *piece, next piece, separator []byte) piece {
	at := next.start
	for open.endsQuoted && at < next.end {
		closing, _ := closingQuote(text[:next.end], at)
		if closing < 0 {
			at = next.end
			break
		}
		at = nextLine(text[:next.end], closing)
		open.endsQuoted = quotedFrom(text[:at], closing+1, separator)
	}
	open.end = at
	return piece{
		start: at, end: next.end,
		lines:      next.lines - charset.Lines(text[next.start:at]),
		endsQuoted: endsQuoted(text[at:next.end], separator),
		multiline:  true,
	}
}

// linesAreRecords reports whether each quote that opens a field of text, which
// starts a record, is surely closed on its line.
func linesAreRecords(text, separator []byte) bool {
	if bytes.IndexByte(text, '"') < 0 {
		return true
	}
	return tuning.Fast && len(separator) == 1 && closedByParity(text, separator[0])
}

// endsQuoted reports whether text, which starts a record, ends within quotes.
func endsQuoted(text, separator []byte) bool {
	if tuning.Fast && len(separator) == 1 {
		if bytes.IndexByte(text, '"') < 0 {
			return false
		}
		if quoted, sure := quotedByParity(text, separator[0]); sure {
			return quoted
		}
	}
	return quotedFrom(text, 0, separator)
}

// quotedFrom is endsQuoted for text in which at is known to be outside quotes.
func quotedFrom(text []byte, at int, separator []byte) bool {
	for {
		i := indexQuote(text[at:])
		if i < 0 {
			return false
		}
		at += i
		if startsField(text[:at], separator) {
			at, _ = closingQuote(text, at+1)
			if at < 0 {
				return true
			}
		}
		at++
	}
}

// startsField reports whether a quote that follows before, outside quotes, opens a field.
func startsField(before, separator []byte) bool {
	n := len(before)
	for n > 0 && isBlank(before[n-1], separator) {
		n--
	}
	if n == 0 || isLineEnd(before[n-1]) {
		return true
	}
	if len(separator) == 1 {
		return before[n-1] == separator[0]
	}
	return bytes.HasSuffix(before[:n], separator)
}
