// Package logline splits one line of a text log into its time, level, message
// and other fields.
//
// A few common layouts are known by name. Any other is read by a general reader,
// which learns from a sample where the time and the level stand. Joining lines
// into records and typing the cells are left to the caller.
//
// Start at Learn (named.go), which gives a Layout, and at Layout.Parse. Each known layout has
// a file. The general reader is in general.go, and learn.go has how it learns. Times are read
// in stamp.go. Most functions that read text take an offset, and give the offset after what
// they read, or 0 if it is not there.
package logline

import "slices"

// Kind says what a column's cells hold.
type Kind uint8

// The kinds.
const (
	Text  Kind = iota
	Int        // at most 18 digits
	Time       // the time as it was written; Record.Stamp has its value
	Guess      // whatever the cells show
)

// A Column is one field of a layout.
type Column struct {
	Name string
	Kind Kind
	// Optional is set if most logs of the layout have nothing to put there.
	Optional bool
}

// A Layout reads the lines of one log. It never changes, so goroutines may share it.
type Layout struct {
	Name    string
	Columns []Column
	// Time, Level and Msg are places in Columns, or -1.
	Time, Level, Msg int
	// Order is that of dates such as 03/04/2026.
	Order DateOrder
	// Delimited is set if the sample looks more like a table that has a column of times.
	Delimited bool

	split        func(l *Layout, line []byte, r *Record) bool
	stampOptions stampOptions // its order is unset, as Order has that
	shape        shape        // of the general reader
	fields       w3cFields
}

func newLayout(name string, columns []Column, split func(*Layout, []byte, *Record) bool) *Layout {
	place := func(name string) int {
		return slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
	}
	return &Layout{Name: name, Columns: columns, Time: place("time"), Level: place("level"), Msg: place("msg"), split: split}
}

// WithOrder gives a layout like l that reads dates in the given order.
func (l *Layout) WithOrder(order DateOrder) *Layout {
	ordered := *l
	ordered.Order = order
	return &ordered
}

// Parse reports whether line, which has no line end, starts a record. If so, it fills in r.
func (l *Layout) Parse(line []byte, r *Record) bool {
	r.Cells = slices.Grow(r.Cells[:0], len(l.Columns))[:len(l.Columns)]
	clear(r.Cells)
	r.Pairs = r.Pairs[:0]
	r.Made = r.Made[:0]
	r.Object = Span{}
	r.Whole = Span{}
	r.IsHeading = false
	return len(line) <= longestLine && l.split(l, line, r)
}

// longestLine keeps a Span's positions in range.
const longestLine = 1 << 29

// stampAt reads the time at line[at:], and gives its end, or 0 if there is none.
func (l *Layout) stampAt(line []byte, at int, s *Stamp) int {
	options := l.stampOptions
	options.order = l.Order
	return options.read(line, at, s)
}

// Place says where a Span's text is.
type Place uint8

// The places.
const (
	Null Place = iota
	InLine
	InMade
)

// A Span is a piece of a line, or of its Record's Made. The zero Span is null.
type Span struct {
	Start, End int32
	In         Place
}

// IsNull reports whether s stands for no value.
func (s Span) IsNull() bool { return s.In == Null }

func span(start, end int) Span { return Span{int32(start), int32(end), InLine} }

// unlessDash is null for the "-" that stands for no value.
func unlessDash(line []byte, start, end int) Span {
	if end-start == 1 && line[start] == '-' {
		return Span{}
	}
	return span(start, end)
}

// A Pair is a key=value at the end of a line, without quotes or escapes.
type Pair struct {
	Key, Value Span
	Quoted     bool
}

// A Record is a parsed line. Parse reuses its memory, so it is for one goroutine.
type Record struct {
	Stamp Stamp
	// Cells has one Span for each of the layout's Columns.
	Cells []Span
	// Pairs, or else Object if that is JSON, have been cut from the message's end. No key comes twice.
	Pairs  []Pair
	Object Span
	// Whole is the message before that cut.
	Whole Span
	// Made holds the text that is not in the line as it stands.
	Made []byte
	// IsHeading is set if the level and the message are on the next line: see CutLevel.
	IsHeading bool

	// NoBackslashes may be set by a caller whose lines have none, which spares a search in each.
	NoBackslashes bool

	lastAccess accessDay
}

// Text gives the text of s, or nil if it is null.
func (r *Record) Text(line []byte, s Span) []byte {
	switch s.In {
	case InLine:
		return line[s.Start:s.End]
	case InMade:
		return r.Made[s.Start:s.End]
	case Null:
	}
	return nil
}

// madeSince gives what has been added to Made since it had that length.
func (r *Record) madeSince(start int) Span { return Span{int32(start), int32(len(r.Made)), InMade} }

func (r *Record) add(text string) Span {
	start := len(r.Made)
	r.Made = append(r.Made, text...)
	return r.madeSince(start)
}
