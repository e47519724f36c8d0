package infer

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A builder holds one column while it is parsed. Workers fill different rows at once.
type builder struct {
	*loader
	index    int
	name     string
	declared bool
	class    Class
	readings []reading
	ruledOut atomic.Uint32 // a bit for each of readings
	doubted  *reading      // one that fitted, but was not certain
	// symbol is that of some cell that a plain number cannot spell. If all cells
	// have the same one, it does not matter which cell gave it.
	symbol atomic.Pointer[string]
	remark string // a notice about the finished column's values
	// diagnosis is set if the finished column is text, and a notice may say why.
	diagnosis *diagnosis
	// checksOnly is set if no cells are made.
	checksOnly bool
	// countsDigitCells is set if the cells that are only digits are counted, for the diagnosis.
	countsDigitCells bool
	// unmetDemands has the texts that are demanded of a segment, and that no cell has yet had.
	unmetDemands []string
	// earlier is the extent of the column's decimals in other segments.
	earlier Extent

	// These belong to the current pass.
	reading  *reading // nil for text
	bit      uint32   // the reading's, in ruledOut
	values   []int64
	decimals []decimal.Value
	codes    []uint32
	nulls    []bool
	anyNull  *sync.Once // makes nulls
	partials []partial  // by worker
}

// A partial is what one worker has gathered of a column.
type partial struct {
	verdict     verdict
	doubted     string // the first cell with a doubt
	doubtedRow  int
	nulled      spellings // those that were read as null
	misfits     []cells.Reject
	text        *coder
	clock       when.Reader
	versions    versions
	extent      Extent
	firstAmount amountCell // the first that does not fit a declared float or decimal

	// Only a Survey has these, of a column of text.
	spelled      spellings // those that occur as text
	digitCells   int
	hasNonDigits bool
	hasText      bool // some cell is not empty
}

// best gives the index of the first reading that is not ruled out, or -1.
func (c *builder) best() int {
	if i := bits.TrailingZeros32(^c.ruledOut.Load()); i < len(c.readings) {
		return i
	}
	return -1
}

// failed reports whether the reading of the current pass has been ruled out.
func (c *builder) failed() bool { return c.ruledOut.Load()&c.bit != 0 }

// ruleOutAll leaves the column as text.
func (c *builder) ruleOutAll() { c.ruledOut.Store(^uint32(0)) }

// setReadings replaces the column's readings, of which none is yet ruled out.
func (c *builder) setReadings(readings []reading) {
	c.readings = readings
	c.ruledOut.Store(0)
}

// isGuessed reports whether the column's type depends on how its text is spelled.
func (c *builder) isGuessed() bool {
	return !c.declared && (c.class == Guessed || c.class == Strings)
}

func (c *builder) typ() column.Type {
	switch {
	case c.reading == nil:
		return column.String
	case c.reading.anyScale:
		return c.extent().Type()
	}
	return c.reading.typ
}

// chooseReading takes the best reading that is left.
func (c *builder) chooseReading() {
	symbol := c.symbol.Load()
	mayBeAmounts := symbol != nil && c.best() < 0 && c.doubted == nil
	if mayBeAmounts && c.readings[0].symbol == "" {
		c.setReadings(symbolGuesses(*symbol, c.options))
	}
	c.reading = nil
	c.bit = 0
	if i := c.best(); i >= 0 {
		c.reading = &c.readings[i]
		c.bit = 1 << i
	}
}

// beginPass readies the column for a pass with its best reading.
func (c *builder) beginPass() {
	c.nulls = nil
	c.anyNull = new(sync.Once)
	c.partials = make([]partial, c.run.Workers)
	for i := range c.partials {
		c.partials[i].clock.Zone = c.options.zone()
	}
	c.chooseReading()
	switch {
	case c.checksOnly:
	case c.reading == nil:
		c.values = nil
		c.codes = pages.Dirty[uint32](c.room)
	case c.values == nil && c.reading.typ != column.String:
		c.values = pages.Dirty[int64](c.room)
	}
	c.decimals = nil
	if !c.checksOnly && c.typ().IsDecimal() {
		c.decimals = pages.Make[decimal.Value](c.room)
	}
}

// valuesFrom gives the memory for the values of n rows.
func (c *builder) valuesFrom(row, n int) []int64 {
	if c.checksOnly {
		c.discarded = slices.Grow(c.discarded[:0], n)
		return c.discarded[:n]
	}
	if c.values == nil { // the reading fits only nulls
		return nil
	}
	return c.values[row : row+n]
}

func (c *builder) setNull(row int) {
	if c.checksOnly {
		return
	}
	c.anyNull.Do(func() { c.nulls = pages.Make[bool](c.room) })
	c.nulls[row] = true
	if c.values != nil {
		c.values[row] = 0
	}
}

// applyNulls blanks the column's cells that the user's Nulls name.
func (c *builder) applyNulls(b *cells.Batch) {
	if len(c.options.Nulls) == 0 {
		return
	}
	for i := c.index; i < len(b.Spans); i += b.Width {
		if slices.Contains(c.options.Nulls, b.At(b.Spans[i])) {
			b.Spans[i] = cells.Span{}
		}
	}
}

// ruleOut drops the readings that a cell of the batch does not fit.
func (c *builder) ruleOut(b *cells.Batch) {
	for i := c.index; i < len(b.Spans) && c.best() >= 0; i += b.Width {
		if cell := b.At(b.Spans[i]); cell != "" && c.options.nullSpelling(cell) == 0 {
			c.ruleOutBy(cell)
		}
	}
}

// ruleOutBy drops the readings that cell does not fit, unless that is all those
// of a declared type: then the fault is the cell's, and it reports false.
func (c *builder) ruleOutBy(cell string) bool {
	var unfit uint32
	for i := range c.readings {
		if !c.declared && c.ruledOut.Load()&(1<<i) != 0 {
			continue
		}
		if c.readings[i].verdictOn(cell)&misfit != 0 {
			unfit |= 1 << i
		}
	}
	fitsNone := unfit == 1<<len(c.readings)-1
	if c.declared && fitsNone {
		return false
	}
	c.ruledOut.Or(unfit)
	hasNoGuessLeft := c.class == Guessed && !c.declared && c.best() < 0
	if hasNoGuessLeft && c.symbol.Load() == nil {
		if a, ok := splitAmount(cell); ok {
			c.symbol.Store(new(strings.Clone(a.symbol)))
		}
	}
	return true
}

// fill parses the column's cells of a batch into the rows from row on.
func (c *builder) fill(worker int, b *cells.Batch, row int) {
	c.applyNulls(b)
	s := &c.partials[worker]
	if c.reading == nil {
		c.fillText(s, b, row)
		return
	}
	if c.reading.typ.IsDecimal() {
		c.fillDecimals(s, b, row)
		return
	}
	if c.reading.mayBeVersions {
		s.versions.addCells(b, c.index, row)
	}
	seen := s.verdict
	values := c.valuesFrom(row, len(b.Records))
	bareFloats := c.reading.decimalMark != 0 && c.reading.symbol == ""
	var last cells.Span
	var lastValue int64
	for i, end := 0, len(b.Records); i < end; i++ {
		// A fast loop reads as many cells as it can. The reading's parser takes the next one.
		at := c.index + i*b.Width
		switch {
		case c.reading.fastInts:
			i += shortInts(b, at, values[i:])
		case bareFloats && seen&proof != 0:
			if c.checksOnly {
				i += tinyFloats(b, at, end-i, c.reading.decimalMark)
			}
			i += shortFloats(b, c.index+i*b.Width, values[i:], c.reading.decimalMark)
		case c.reading.fastDays:
			i += shortDays(b, at, values[i:])
		case c.reading.fastTimes && seen&wallTime != 0:
			n := shortDates(b, at, values[i:])
			c.placeInZone(s, values[i:i+n], row+i)
			i += n
		}
		if i == end {
			break
		}
		span := b.Spans[c.index+i*b.Width]
		if span.Start == span.End {
			c.setNull(row + i)
			continue
		}
		isRepeat := span == last || c.reading.typ == column.Time && b.At(span) == b.At(last)
		if isRepeat { // as are the times of a busy log
			values[i] = lastValue
			continue
		}
		cell := b.At(span)
		value, v := c.reading.parse(cell)
		if v&misfit != 0 {
			isNull := c.takeMisfit(s, cell, b.Records[i])
			if !isNull {
				c.ruleOut(b)
				return
			}
			c.setNull(row + i)
			continue
		}
		if v&wallTime != 0 {
			value, _ = s.clock.Instant(row+i, value) // timeValue leaves room for any offset
		} else {
			last = span
			lastValue = value
		}
		if isFirstDoubt := v&^seen&doubt != 0; isFirstDoubt {
			s.doubted = strings.Clone(cell)
			s.doubtedRow = row + i
		}
		values[i] = value
		seen |= v
	}
	if seen != s.verdict { // workers' partials may share a cache line
		s.verdict = seen
	}
}

// placeInZone makes instants of the wall times of the rows from row on.
func (c *builder) placeInZone(s *partial, times []int64, row int) {
	if c.checksOnly || s.clock.Zone == time.UTC {
		return
	}
	for i, wall := range times {
		times[i], _ = s.clock.Instant(row+i, wall)
	}
}

// takeMisfit takes a cell that does not fit the reading, and reports whether it is read as null:
// it spells null, or is a reject in a declared column. Otherwise the reading is ruled out.
func (c *builder) takeMisfit(s *partial, cell string, record cells.Record) bool {
	if spelling := c.options.nullSpelling(cell); spelling != 0 {
		s.nulled |= spelling
		return true
	}
	if c.ruleOutBy(cell) {
		return false
	}
	if c.reading.decimalMark != 0 && c.reading.symbol == "" {
		s.firstAmount.note(cell, record.Start)
	}
	reason := fmt.Sprintf("%.60q in column %q %s", cell, c.name, c.whyUnfit(cell))
	s.misfits = append(s.misfits, cells.Reject{Record: record, Reason: reason})
	return true
}

// verdict joins those on all the cells so far.
func (c *builder) verdict() (v verdict) {
	for i := range c.partials {
		v |= c.partials[i].verdict
	}
	return v
}

// misfitsInOrder gives the cells that do not fit a declared type.
func (c *builder) misfitsInOrder() (misfits []cells.Reject) {
	for i := range c.partials {
		misfits = append(misfits, c.partials[i].misfits...)
	}
	slices.SortFunc(misfits, cells.ByStart)
	return misfits
}

// firstDoubted gives the earliest cell with a doubt, or "".
func (c *builder) firstDoubted() string {
	first := partial{doubtedRow: math.MaxInt}
	for _, s := range c.partials {
		if s.doubted != "" && s.doubtedRow < first.doubtedRow {
			first = s
		}
	}
	return first.doubted
}

// vector gives the cells, before any review.
func (c *builder) vector() (v column.Vector, err error) {
	v = column.Vector{Type: c.typ(), N: c.rows}
	switch v.Type.Storage() {
	case column.InStrings:
		if c.reading != nil { // the one that fits only nulls
			v.Dict = column.NewDictBuilder().Dict()
			v.Codes = make([]uint32, c.rows)
			break
		}
		v.Dict, err = c.mergeText()
		if err != nil {
			return v, err
		}
		v.Codes = closeGaps(c.loader, c.codes)
	case column.InFloats:
		values := closeGaps(c.loader, c.values)
		v.Floats = unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
	case column.InDecimals:
		v.Decimals = c.decimalCells()
	case column.InBools:
		v.Bools = make([]bool, c.rows)
		for i, value := range closeGaps(c.loader, c.values) {
			v.Bools[i] = value != 0
		}
	case column.InInts:
		v.Ints = closeGaps(c.loader, c.values)
	case column.InAnys: // no reading of text gives them
		panic(column.Unexpected(v.Type))
	}
	if c.nulls != nil {
		v.Nulls = closeGaps(c.loader, c.nulls)
	}
	c.values = nil
	c.codes = nil
	c.nulls = nil
	c.decimals = nil
	return v, nil
}
