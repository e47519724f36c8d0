package paged

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// A File says how to page a source.
type File struct {
	Source segment.Source
	// Pages have been decoded already.
	Pages []segment.Page
	// KeepAtOnce is set if more queries are likely, as at a prompt. Otherwise a page
	// is kept only once it has proved to be wanted again.
	KeepAtOnce bool
	// Log is told who decodes.
	Log *work.Log
}

// OfFile gives the table of a source.
func OfFile(cache *Cache, f File) *Table {
	layout := f.Source.Layout()
	d := &decoder{source: f.Source, byRow: layout.ByRow, cache: cache, log: f.Log, columns: make([]columnPages, len(layout.Fields))}
	switch {
	case f.KeepAtOnce:
		d.keepAt = 1
	case layout.ByRow:
		d.keepAt = 2
	default:
		d.keepAt = 3 // decoding is cheap, and one query may well read a column twice
	}
	for i := range d.columns {
		d.columns[i].pages = map[int]*page{}
	}
	for _, p := range f.Pages {
		d.columns[p.Field].pages[p.Segment] = &page{cells: &p.Cells, done: closed(), kept: true}
	}
	sizes := make([]int, len(layout.Segments))
	for i, s := range layout.Segments {
		sizes[i] = s.Rows
	}
	return newTable(cache, d, layout.Fields, sizes)
}

func closed() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

// A decoder is the pager of a source.
//
// A page is in its column's map from when someone begins to decode it, so no two
// goroutines decode the same one. It leaves when its decoding fails, when it is
// neither kept nor recent, or when memory runs short. Readers hold what they were
// given, so a page may leave at any time.
type decoder struct {
	source segment.Source
	byRow  bool
	cache  *Cache
	log    *work.Log
	keepAt uint8 // a page is kept from this decoding of it on

	mu      sync.Mutex
	columns []columnPages
	decodes int // so far, which is the clock for columnPages.readAt
}

type columnPages struct {
	pages   map[int]*page // by segment
	recent  []int         // the segments of the pages that are not kept, oldest first
	decodes []uint8       // by segment, up to keepAt
	readAt  int           // 0 if never
	loading bool          // along with some other column; see willLoad
	whole   bool
}

type page struct {
	done  chan struct{} // closed once cells or err is set
	cells column.Column
	err   error
	kept  bool // guarded by decoder.mu
}

// A claim is pages that one goroutine has undertaken to decode.
type claim struct {
	segment int
	fields  []int
	pages   []*page
}

func (d *decoder) page(ctx context.Context, segment, field int) (column.Column, error) {
	for {
		p, own := d.find(segment, field)
		if own != nil {
			d.decode(ctx, own)
		} else if !p.isDone() {
			d.readAhead(ctx, segment+1, field)
		}
		select {
		case <-p.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if own != nil || !isCancelledByAnother(ctx, p.err) {
			return p.cells, p.err
		}
	}
}

func (d *decoder) borrow(ctx context.Context, segment, field int) (column.Column, bool, error) {
	isPrivate := !d.byRow && d.claimPrivate(segment, field)
	if !isPrivate {
		page, err := d.page(ctx, segment, field)
		return page, false, err
	}
	pages, err := d.decodePages(ctx, segment, []int{field})
	if err != nil {
		return nil, false, err
	}
	return pages[0], true, nil
}

// claimPrivate reports whether a page must be decoded and is not to be kept, so that the
// caller may have it to itself. If so, it counts the decoding.
func (d *decoder) claimPrivate(segment, field int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := &d.columns[field]
	count := d.decodesOf(c, segment)
	isDueToBeKept := *count+1 >= d.keepAt
	if c.pages[segment] != nil || isDueToBeKept && d.cache.Spare() > 0 {
		return false
	}
	*count = min(*count+1, d.keepAt)
	return true
}

// decodesOf gives the count of a page's decodings. It needs mu.
func (d *decoder) decodesOf(c *columnPages, segment int) *uint8 {
	if c.decodes == nil {
		c.decodes = make([]uint8, len(d.source.Layout().Segments))
	}
	return &c.decodes[segment]
}

func (p *page) isDone() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// readAhead uses the time in which the caller would wait for another's decoding.
func (d *decoder) readAhead(ctx context.Context, segment, field int) {
	if segment == len(d.source.Layout().Segments) {
		return
	}
	if _, own := d.find(segment, field); own != nil {
		d.decode(ctx, own)
	}
}

// find gives a page, and a claim if the caller is to decode it.
func (d *decoder) find(segment, field int) (*page, *claim) {
	d.mu.Lock()
	defer d.mu.Unlock()
	wanted := &d.columns[field]
	wanted.readAt = d.decodes + 1
	if p := wanted.pages[segment]; p != nil {
		return p, nil
	}
	d.decodes++
	own := &claim{segment: segment}
	for _, i := range d.decodedWith(segment, field) {
		if c := &d.columns[i]; c.pages[segment] == nil {
			c.pages[segment] = &page{done: make(chan struct{})}
			own.fields = append(own.fields, i)
			own.pages = append(own.pages, c.pages[segment])
		}
	}
	return wanted.pages[segment], own
}

// decodedWith gives a field and, if rows must be parsed whole anyway, the others
// that are being read. A segment that has only just been parsed for some columns is
// parsed for all, so that it is not again for each. It needs mu.
func (d *decoder) decodedWith(segment, field int) []int {
	if !d.byRow {
		return []int{field}
	}
	isAgain := slices.ContainsFunc(d.columns, func(c columnPages) bool { return slices.Contains(c.recent, segment) })
	var fields []int
	for i := range d.columns {
		c := &d.columns[i]
		inUse := c.readAt > 0 && d.decodes-c.readAt <= 2*d.cache.workers
		willBeRead := inUse || c.loading || isAgain
		if i == field || willBeRead && !c.whole {
			fields = append(fields, i)
		}
	}
	return fields
}

func (d *decoder) decode(ctx context.Context, own *claim) {
	cells, err := d.decodePages(ctx, own.segment, own.fields)
	d.settle(own, cells, err)
}

// decodePages turns a panic into an error, so that nobody is left waiting for a claim.
func (d *decoder) decodePages(ctx context.Context, segment int, fields []int) (pages []column.Column, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error: %v", p)
		}
	}()
	start := time.Now()
	pages, err = d.source.Decode(ctx, segment, fields)
	if err == nil {
		d.log.Record(work.Read, d.source.Layout().Segments[segment].Rows, time.Since(start))
	}
	return pages, err
}

// settle completes the pages of a claim.
func (d *decoder) settle(own *claim, cells []column.Column, err error) {
	hasRoom := d.cache.Spare() > 0
	d.mu.Lock()
	defer d.mu.Unlock()
	for k, p := range own.pages {
		c := &d.columns[own.fields[k]]
		p.err = err
		if err == nil {
			p.cells = cells[k]
			d.admit(c, own.segment, p, hasRoom)
		} else {
			delete(c.pages, own.segment)
		}
		close(p.done)
	}
}

// admit decides whether a new page is kept. It needs mu.
func (d *decoder) admit(c *columnPages, segment int, p *page, hasRoom bool) {
	count := d.decodesOf(c, segment)
	*count = min(*count+1, d.keepAt)
	p.kept = hasRoom && (*count == d.keepAt || c.loading)
	if p.kept {
		return
	}
	c.recent = append(c.recent, segment)
	if len(c.recent) > d.cache.recentPages() {
		delete(c.pages, c.recent[0])
		c.recent = c.recent[1:]
	}
}

func (d *decoder) bounds(segment, field int) column.Bounds { return d.source.Bounds(segment, field) }

func (d *decoder) passed(segment int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.columns {
		c := &d.columns[i]
		if at := slices.Index(c.recent, segment); at >= 0 {
			delete(c.pages, segment)
			c.recent = slices.Delete(c.recent, at, at+1)
		}
	}
}

// willLoad has the pass for one column of text decode the others too, if there is
// room. Rows that are wanted out of order in one column mostly are in all.
func (d *decoder) willLoad(int) {
	if !d.byRow {
		return
	}
	const cellBytes = 32 // with room for text
	var rows int64
	for _, s := range d.source.Layout().Segments {
		rows += int64(s.Rows)
	}
	allFit := rows*int64(len(d.columns))*cellBytes <= d.cache.Spare()
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.columns {
		d.columns[i].loading = allFit
	}
}

func (d *decoder) loaded(field int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.columns {
		d.columns[i].loading = false
	}
	d.columns[field].whole = true
	d.columns[field].dropDone()
}

func (d *decoder) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.columns {
		c := &d.columns[i]
		c.whole = false
		c.loading = false
		maps.DeleteFunc(c.pages, func(_ int, p *page) bool { return p.kept })
	}
}

func (c *columnPages) dropDone() {
	maps.DeleteFunc(c.pages, func(_ int, p *page) bool { return p.isDone() })
	c.recent = nil
}
