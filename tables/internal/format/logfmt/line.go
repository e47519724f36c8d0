package logfmt

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/structlog"
)

const prefixName = "_prefix"

// A lineReader reads lines as they are in a file, where they may have colour codes and a
// prefix. It is a structlog.Parser.
type lineReader struct {
	reader
	// line is what the pairs are ranges of. It is the line that was given, or a copy if isMade.
	line      []byte
	isMade    bool
	hasPrefix bool // it is the first pair's value
	plain     []byte
	made      []byte
}

// parseLine finds the pairs of a line, and does not yet number their keys.
func (r *lineReader) parseLine(given []byte) (err error) {
	r.line = charset.DropColours(charset.SkipZeros(given), &r.plain)
	r.isMade = len(r.line) < len(given)
	r.hasPrefix = false
	r.pairs, err = parse(r.line, r.pairs[:0])
	if !errors.Is(err, errNotPairs) {
		return err
	}
	if hasPairs := r.parsePrefixed(); hasPairs {
		return nil
	}
	return err
}

// parsePrefixed reads a line in which other text comes before two or more pairs.
func (r *lineReader) parsePrefixed() bool {
	start := firstPair(r.line)
	pairs, err := parse(r.line[start:], r.pairs[:0])
	r.pairs = pairs
	if err != nil || countValued(pairs) < max(2, len(pairs)-1) {
		return false
	}
	r.made = append(r.made[:0], r.line[start:]...)
	prefix := r.makePair(prefixName, bytes.TrimSpace(r.line[:start]))
	r.pairs = slices.Insert(pairs, 0, prefix)
	r.hasPrefix = true
	r.useMade()
	return true
}

// firstPair gives the start of the first word that is a key and its value, or the line's length.
func firstPair(line []byte) int {
	for at := range line {
		startsWord := at == 0 || isSpace(line[at-1])
		if startsWord && keyLength(line[at:]) > 0 {
			return at
		}
	}
	return len(line)
}

func countValued(pairs []pair) (n int) {
	for _, p := range pairs {
		if !p.bare {
			n++
		}
	}
	return n
}

// makeRun makes pairs of the cells of a run.
func (r *lineReader) makeRun(log *structlog.Log, run structlog.Run) {
	r.made = r.made[:0]
	r.pairs = r.pairs[:0]
	for role, cell := range run.Cells {
		if len(cell) > 0 {
			r.pairs = append(r.pairs, r.makePair(log.Key(logkeys.Role(role)), cell))
		}
	}
	r.hasPrefix = false
	r.useMade()
}

func (r *lineReader) makePair(key string, value []byte) pair {
	start := len(r.made)
	r.made = append(r.made, key...)
	r.made = append(r.made, value...)
	middle := start + len(key)
	return pair{key: token{start: start, end: middle}, value: token{start: middle, end: len(r.made)}}
}

func (r *lineReader) useMade() {
	r.line = r.made
	r.isMade = true
}

// value gives that of a pair, which is valid until the next call.
func (r *lineReader) value(p pair) []byte {
	if p.bare {
		return []byte("true")
	}
	return p.value.text(r.line, &r.scratch)
}

// cell gives the value of a pair of the line that starts at b.Text[start].
func (r *lineReader) cell(b *cells.Batch, start int, p pair) cells.Span {
	v := p.value
	isEmpty := v.start == v.end
	switch {
	case isEmpty && !v.quoted && !p.bare:
		return cells.Span{}
	case isEmpty || v.escaped || r.isMade:
		return b.Add(r.value(p))
	}
	return cells.Span{Start: uint32(start + v.start), End: uint32(start + v.end)}
}

func (r *lineReader) Parse(line []byte) bool {
	if r.parseLine(line) != nil {
		return false
	}
	r.numberKeys(r.line)
	return true
}

func (r *lineReader) Prefix() []byte {
	if !r.hasPrefix {
		return nil
	}
	return r.value(r.pairs[0])
}

func (r *lineReader) MayBeText() bool {
	return !r.hasPrefix && (r.pairs[0].bare || isSpace(r.line[0]))
}

func (r *lineReader) Members() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for i, p := range r.pairs {
			if !yield(r.keys[r.keyOf[i]].name, r.value(p)) {
				return
			}
		}
	}
}

// RecognisesPrefixed reports whether a line is some other text, and then the pairs of a log's record.
func RecognisesPrefixed(line []byte) bool {
	var r lineReader
	isPairs := r.Parse(line)
	if !isPairs || !r.hasPrefix {
		return false
	}
	return slices.ContainsFunc(r.keys, func(k key) bool { return logkeys.Level.Has(k.name) || logkeys.Message.Has(k.name) })
}
