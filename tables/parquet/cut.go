package parquet

import (
	"slices"
	"sort"
	"sync"

	"github.com/parquet-go/parquet-go/format"
)

// A cutChunk is a column chunk of a row group that has several segments. Its pages
// are listed only as far as a segment has needed, and what several segments need
// is decoded once, and held until each has had it.
//
// Segments are decoded concurrently. The lock guards the fields after it, and is held
// while pages are listed. A shared page is decoded under its slot's lock alone.
type cutChunk struct {
	segments int

	mu         sync.Mutex
	walk       pageWalk
	pages      []listedPage // of data
	rows       int          // that start in them
	dictionary *page        // the last one seen

	shared []*sharedPage
	served int // segments, since shared was last emptied
}

// A listedPage is a data page in which the rows [first, first+rows) start.
type listedPage struct {
	*page
	dictionary  *page
	first, rows int
}

// partsOf gives the parts that hold the rows [lo, hi) of the chunk's total.
func (c *cutChunk) partsOf(d *decoder, file *window, l *leaf, lo, hi, total int) (parts []part, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.list(d, file, l, lo, hi, total); err != nil {
		return nil, err
	}
	var dictionary *page
	first := sort.Search(len(c.pages), func(i int) bool { return c.pages[i].first+c.pages[i].rows > lo })
	for _, p := range c.pages[first:] {
		isPastRows := p.first > hi || p.first == hi && l.rep == 0
		if isPastRows {
			break
		}
		file.ahead = p.end()
		next := part{page: p.page, from: max(lo-p.first, 0), to: min(hi-p.first, p.count)}
		if l.rep > 0 {
			next.from, next.to, err = d.entriesOf(file, l, p, lo, hi)
			if err != nil {
				return nil, err
			}
		}
		if next.from == next.to {
			continue
		}
		if p.isCoded() && p.dictionary != dictionary {
			dictionary = p.dictionary
			parts = append(parts, part{page: dictionary, shared: c.share(dictionary, 0)})
		}
		if next.to-next.from < p.count {
			next.shared = c.share(p.page, next.to-next.from)
		}
		parts = append(parts, next)
	}
	c.served++
	if c.served == c.segments {
		c.forgetShared()
	}
	file.keep = file.size
	return parts, nil
}

// list walks on until the pages that hold the rows before hi are known.
func (c *cutChunk) list(d *decoder, file *window, l *leaf, lo, hi, total int) error {
	const headerBytes = 1 << 10
	meta := c.walk.meta
	perRow := float64(meta.TotalCompressedSize) / float64(total)
	file.keep = file.size
	// The last row of a list may go on in the next page, and the last segment checks every page.
	looksFurther := l.rep > 0 || hi == total
	for c.walk.left > 0 && (c.rows < hi || c.rows == hi && looksFurther) {
		file.ahead = min(meta.end(), c.walk.at+int64(perRow*float64(hi-c.rows))+headerBytes)
		at := c.walk.at
		p, err := c.walk.next(file, l, d.budget)
		if err != nil {
			return err
		}
		if p.kind == format.DictionaryPage {
			c.dictionary = p
			continue
		}
		rows := p.count
		if l.rep > 0 {
			starts, err := d.rowStarts(file, l, p)
			if err != nil { // step back, so that another call meets the same page
				c.walk.at = at
				c.walk.left += int64(p.count)
				return err
			}
			rows = len(starts)
		}
		c.pages = append(c.pages, listedPage{page: p, dictionary: c.dictionary, first: c.rows, rows: rows})
		c.rows += rows
		if c.rows > lo {
			file.keep = min(file.keep, at)
		}
	}
	if c.rows > total || c.walk.left == 0 && c.rows < total {
		return errListsAndRows
	}
	return nil
}

// share gives the shared form of a page of which so many entries are being taken.
func (c *cutChunk) share(p *page, entries int) *sharedPage {
	const mostPages = 8
	i := slices.IndexFunc(c.shared, func(s *sharedPage) bool { return s.page == p })
	var s *sharedPage
	if i >= 0 {
		s = c.shared[i] // the chunk's hold on it passes to the part
		c.shared = slices.Delete(c.shared, i, i+1)
	} else {
		s = &sharedPage{page: p}
		s.holders.Store(1)
	}
	s.taken += entries
	if s.taken < p.count {
		s.holders.Add(1)
		c.shared = append(c.shared, s)
	}
	if len(c.shared) > mostPages {
		c.shared[0].drop()
		c.shared = slices.Delete(c.shared, 0, 1)
	}
	return s
}

// release frees what the chunk holds for segments that have not been asked for.
func (c *cutChunk) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forgetShared()
}

func (c *cutChunk) forgetShared() {
	for _, s := range c.shared {
		s.drop()
	}
	c.served = 0
	c.shared = nil
}

// rowStarts gives the entries of a page of lists at which rows start.
func (d *decoder) rowStarts(file *window, l *leaf, p *page) ([]int32, error) {
	b, err := d.unpack(file, p)
	if err != nil {
		return nil, err
	}
	reps, _, err := d.levelsOf(p, p.repEncoding, b.reps, b.values, l.rep)
	starts := reps[:0]
	for i, rep := range reps {
		if rep == 0 {
			starts = append(starts, int32(i))
		}
	}
	return starts, err
}

// entriesOf gives the entries of a page of lists that belong to the rows [lo, hi).
func (d *decoder) entriesOf(file *window, l *leaf, p listedPage, lo, hi int) (from, to int, err error) {
	startsInside := lo >= p.first
	endsInside := hi < p.first+p.rows
	if !startsInside && !endsInside {
		return 0, p.count, nil
	}
	starts, err := d.rowStarts(file, l, p.page)
	if err != nil {
		return 0, 0, err
	}
	if len(starts) != p.rows || p.first == 0 && starts[0] != 0 {
		return 0, 0, errListsAndRows
	}
	to = p.count
	if startsInside {
		from = int(starts[lo-p.first])
	}
	if endsInside {
		to = int(starts[hi-p.first])
	}
	return from, to, nil
}
