package follow

import (
	"bytes"
	"hash/crc32"
)

const (
	// headBytes after a content's first line, and as many before the offset, are kept as they are.
	// Two files that share so many do not do so by chance.
	headBytes = 1 << 10
	// checkBytes is how many bytes each check sums.
	checkBytes = 256
	// longestHeader is as far as the files of one log are expected to start alike.
	longestHeader = 64 << 10
)

// A position is how far some content has been read, with enough of that content to
// know it again in any file. It refers to no file.
type position struct {
	offset int64
	head   []byte  // the start of the content, up to headLength; it may reach past offset
	last   []byte  // the bytes just before offset
	checks []check // at each power of two, for a copy that ends before offset
}

// A check is the sum of the bytes just before an offset.
type check struct {
	offset int64
	sum    uint32
}

// A match is how a file compares with the content that a position knows.
type match int

const (
	different match = iota
	shorter         // the file is the start of the content
	complete        // the file has all of the content, and perhaps more
)

// headLength gives the length of the full head of content that starts with some bytes.
// A head goes past the first line, which may be a header that many files have.
func headLength(start []byte) int {
	firstLine := bytes.IndexAny(start, "\r\n")
	if firstLine < 0 {
		return longestHeader
	}
	return min(firstLine+headBytes, longestHeader)
}

func headOf(start []byte) []byte { return bytes.Clone(start[:min(len(start), headLength(start))]) }

// distinctive reports whether the content is long enough to be known by its bytes alone.
func (p *position) distinctive() bool { return len(p.head) == headLength(p.head) }

// known gives how many bytes of the content have been read, or are in its head.
func (p *position) known() int64 { return max(p.offset, int64(len(p.head))) }

// advance moves the offset past the new bytes of window, which starts with p.last.
func (p *position) advance(window []byte) {
	start := p.offset - int64(len(p.last))
	end := start + int64(len(window))
	for at := int64(2 * headBytes); at <= end; at *= 2 {
		if at > p.offset && at-checkBytes >= start {
			summed := window[at-checkBytes-start : at-start]
			p.checks = append(p.checks, check{offset: at, sum: crc32.ChecksumIEEE(summed)})
		}
	}
	p.offset = end
	p.last = bytes.Clone(window[max(len(window)-headBytes, 0):])
}

// jump moves the offset on without reading.
func (p *position) jump(offset int64) {
	p.offset = offset
	p.last = nil
}

// compare reads an open file, and tells whether it has the content. A read that fails
// counts as the file's end, since a copy may be under way.
func (p *position) compare(f *diskFile) match {
	defer f.stopUnpacking()
	head, _ := f.readAt(0, len(p.head))
	if result := compareBytes(head, p.head); result != complete {
		return result
	}
	lastAt := p.offset - int64(len(p.last))
	for _, c := range p.checks {
		if c.offset > lastAt {
			break
		}
		found, _ := f.readAt(c.offset-checkBytes, checkBytes)
		if len(found) < checkBytes {
			return shorter
		}
		if crc32.ChecksumIEEE(found) != c.sum {
			return different
		}
	}
	if p.offset <= int64(len(p.head)) {
		return complete
	}
	found, _ := f.readAt(lastAt, len(p.last))
	return compareBytes(found, p.last)
}

func compareBytes(found, known []byte) match {
	switch {
	case bytes.HasPrefix(found, known):
		return complete
	case bytes.HasPrefix(known, found):
		return shorter
	}
	return different
}
