package jsontext

import (
	"bytes"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/work"
)

// A piece is a part of the text that one worker scans.
type piece struct {
	start, end int
	listed     []cells.Record // its records, unless they are its lines
	room       int            // no fewer than its rows, and exact once scanned

	isValid bool // it is known to be UTF-8
	scanned bool
	records cells.Extents
	rejects []cells.Reject
	seen    []*keyInfo
}

// pieceBytes gives the size of a piece, from the record at which it would usually
// end. A scan learns each key anew, which costs as much as reading it in dozens
// of records, so wide records get larger pieces.
func pieceBytes(job codec.Job, record []byte) int {
	const narrowKeys, mostGrowth = 256, 128
	keys := bytes.Count(record, []byte{':'}) // or fewer
	return job.PieceBytes * min(1+keys/narrowKeys, mostGrowth)
}

// cutLines cuts the lines from start on into pieces.
func (s *catalog) cutLines(text []byte, start int) ([]piece, error) {
	job := s.job
	parser := s.newLineParser()
	var pieces []piece
	for start < len(text) {
		usual := min(start+job.PieceBytes, len(text))
		lineStart := start + bytes.LastIndexAny(text[start:usual], "\r\n") + 1
		size := pieceBytes(job, text[lineStart:lineEnd(text, usual)])
		end := nextLine(text, min(start+size, len(text)))
		if s.log != nil {
			end += s.log.NextDated(parser, text[end:])
		}
		pieces = append(pieces, piece{start: start, end: end})
		start = end
	}
	return pieces, job.Run.Tasks(len(pieces), func(_ *work.Worker, i int) error {
		p := &pieces[i]
		own := text[p.start:p.end]
		lineCount := charset.Lines(own)
		if lacksLastEnd := lineEnd(own, len(own)-1) == len(own); lacksLastEnd {
			lineCount++
		}
		p.room = s.roomFor(own, lineCount)
		return nil
	})
}

// roomFor gives no fewer than the rows of some lines. Blank ones must cost no memory.
func (s *catalog) roomFor(text []byte, lineCount int) int {
	const shortLine = 16
	if lineCount*shortLine <= len(text) {
		return lineCount
	}
	if s.log != nil {
		lineEnds := bytes.Count(text, []byte{'\n'}) + bytes.Count(text, []byte{'\r'})
		return min(lineCount, len(text)-lineEnds)
	}
	return min(lineCount, bytes.Count(text, []byte{'{'}))
}

// lineEnd gives the offset of the first CR or LF from i on, or the text's length.
func lineEnd(text []byte, i int) int {
	const stride = 1 << 10 // keeps the search for one from running far past the other
	for ; i < len(text); i += stride {
		window := text[i:min(i+stride, len(text))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			return i + cr
		}
		if lf >= 0 {
			return i + lf
		}
	}
	return len(text)
}

func nextLine(text []byte, i int) int { return lines.PastEnd(text, lineEnd(text, i)) }
