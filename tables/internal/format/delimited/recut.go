package delimited

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/work"
)

// recut corrects the pieces, which cut made as if no quote were a stray. It cuts again
// from the first piece that has one, and rules on the quotes one by one.
func (f *File) recut(run *work.Run, size int) error {
	if !slices.ContainsFunc(f.pieces, func(p piece) bool { return p.multiline }) {
		return nil
	}
	h := f.shape()
	hasStray := make([]bool, len(f.pieces))
	err := run.Tasks(len(f.pieces), func(_ *work.Worker, i int) error {
		p := f.pieces[i]
		if !p.multiline {
			return nil
		}
		hasFastPath := tuning.Fast && len(h.separator) == 1
		isSurelyClean := hasFastPath && lacksStraysByParity(f.text[p.start:p.end], h.separator[0], h.width)
		if !isSurelyClean {
			hasStray[i] = h.hasStray(f.text, p.start, p.end)
		}
		return nil
	})
	first := slices.Index(hasStray, true)
	if err != nil || first < 0 {
		return err
	}
	start := f.pieces[first].start
	f.pieces = f.pieces[:first]
	for start < len(f.text) && run.Ctx.Err() == nil {
		p, err := f.pieceFrom(start, size, f.rule)
		if err != nil {
			return err
		}
		f.pieces = append(f.pieces, p)
		start = p.end
	}
	return run.Ctx.Err()
}

// pieceFrom gives the whole records from start, of about size bytes, with their strays.
// Rule may add to the text, and find the closing quote there.
func (f *File) pieceFrom(start, size int, rule func(*opening) (ruling, error)) (piece, error) {
	h := f.shape()
	p := piece{start: start, end: nextLine(f.text, min(start+size-1, len(f.text)))}
	o, found := h.nextOpening(f.text, start, start, p.end)
	for found {
		r, err := rule(&o)
		if err != nil {
			return p, err
		}
		f.noteStray(o, r)
		next := o.at + 1
		switch r {
		case literal, broken:
			p.strays = append(p.strays, stray{at: o.at - start, ruling: r})
		case unclosed: // the scanner gives the error
			p.end = len(f.text)
		default:
			next = o.closing + 1
			p.end = max(p.end, nextLine(f.text, o.closing))
		}
		o, found = h.nextOpening(f.text, o.record, next, p.end)
	}
	p.lines = charset.Lines(f.text[p.start:p.end]) + 1
	return p, nil
}

// rule rules on an opening in a text that is all at hand.
func (f *File) rule(o *opening) (ruling, error) {
	if o.closing < 0 {
		return f.ruleUnclosed(*o), nil
	}
	return f.shape().rule(f.text, *o), nil
}

// ruleUnclosed rules on a quote that nothing closes. If it is the file's only bad quote,
// the file may have been cut short within a field, so it stays an error. That cannot be
// so of a growing text, which ends with a whole record.
func (f *File) ruleUnclosed(o opening) ruling {
	h := f.shape()
	lineEnd := nextLine(f.text, o.at)
	r := h.ruleLone(f.text[o.record:lineEnd])
	if f.growing {
		return r
	}
	rest := h.stats(f.text[lineEnd:])
	rowsFollow := h.width > 1 && (rest.lines == 0 || rest.mostlyRows())
	hasOtherStrays := f.seen[literal] || f.seen[broken]
	if rowsFollow && (r == literal || hasOtherStrays) {
		return r
	}
	return unclosed
}

// noteStray gives a notice for the first quote of each ruling that rejects nothing.
func (f *File) noteStray(o opening, r ruling) {
	if f.seen[r] {
		return
	}
	f.seen[r] = true
	if r != literal && r != doubtful {
		return
	}
	line := "a line"
	if !f.growing {
		line = fmt.Sprintf("line %d", f.lineAt(o.at))
	}
	notice := "%s opens a quote that it does not close; as the lines are each a whole row, such quotes are read as text"
	if r == doubtful {
		notice = "%s opens a quote that a later line closes, so they are read as one row, although each has the fields of a whole row"
	}
	f.Notices = append(f.Notices, fmt.Sprintf(notice, line))
}
