package charset

import (
	"bytes"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/work"
)

// Lines counts the line ends in text: LF, CRLF and CR alone.
func Lines(text []byte) (n int) {
	const staysCached = 16 << 10 // between the search for LF and that for CR
	for len(text) > 0 {
		end := min(staysCached, len(text))
		if bytes.HasPrefix(text[end-1:], []byte("\r\n")) {
			end++
		}
		n += lineEnds(text[:end])
		text = text[end:]
	}
	return n
}

func lineEnds(text []byte) int {
	n := bytes.Count(text, []byte{'\n'})
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 {
			return n
		}
		text = text[at+1:]
		if len(text) == 0 || text[0] != '\n' {
			n++
		}
	}
}

// ManyLines is Lines in parallel.
func ManyLines(run *work.Run, text []byte) (int, error) {
	const block = 1 << 18
	var n atomic.Int64
	err := run.Tasks((len(text)+block-1)/block, func(_ *work.Worker, i int) error {
		end := min((i+1)*block, len(text))
		n.Add(int64(Lines(text[i*block : end])))
		if bytes.HasPrefix(text[end-1:], []byte("\r\n")) {
			n.Add(-1) // the next block counts it too
		}
		return nil
	})
	return int(n.Load()), err
}

// A lineCounter counts the line ends of a text that comes in blocks.
type lineCounter struct {
	ends    int
	afterCR bool
}

func (c *lineCounter) add(block []byte) {
	if len(block) == 0 {
		return
	}
	c.ends += Lines(block)
	if c.afterCR && block[0] == '\n' {
		c.ends--
	}
	c.afterCR = block[len(block)-1] == '\r'
}
