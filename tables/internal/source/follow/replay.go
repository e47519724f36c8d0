package follow

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
)

// replaySpan reads on in the first of the last run's spans, and gives the size of what it read.
func (f *files) replaySpan() (int, error) {
	s := f.replay[0]
	missing := s.to.Offset
	if s.part.text != nil {
		missing -= s.part.text.received
	}
	var b block
	if missing > 0 {
		var err error
		b, err = f.readPart(s.part, int(min(missing, int64(f.blockBytes()))))
		if err != nil {
			return 0, fmt.Errorf("%s: %w", s.part.name, err)
		}
		t, _ := f.receive(b)
		switch {
		case t.received >= s.to.Offset:
		case s.kind == decoded:
			return b.size(), f.advance(t)
		default:
			return b.size(), nil
		}
	}
	if err := f.finishSpan(s); err != nil {
		return 0, err
	}
	f.replay = f.replay[1:]
	if len(f.replay) > 0 {
		return b.size(), nil
	}
	f.readOrder.replaying = false
	return b.size(), f.takeSurplus()
}

// readPart gives the next block of a part, outside any round.
func (f *files) readPart(p *part, limit int) (b block, err error) {
	c := p.cursor
	err = f.onIOPool(func() error {
		return f.tail.useFile(c, func() (err error) {
			b, err = c.read(c.size, limit)
			return err
		})
	})
	if err == nil && len(b.data) == 0 {
		err = errGone
	}
	return b, err
}

// finishSpan decodes the rest of a span whose bytes have all been received, and checks its number of rows.
func (f *files) finishSpan(s span) error {
	t := s.part.text
	if s.kind == carried {
		return nil
	}
	surplus := int(t.received - s.to.Offset)
	if surplus == 0 && codec.WholeLines(t.pending) < len(t.pending) {
		t.pending = append(t.pending, '\n') // it was the last line of a rotated file
	}
	if t.stream == nil {
		if err := f.start(t); err != nil {
			return err
		}
	}
	if t.stream == nil {
		t.setStream(t.log.stream)
	}
	n := max(len(t.pending)-surplus, 0)
	if s.kind == dropped {
		t.consume(n)
	} else if err := f.decode(t, n); err != nil {
		return err
	}
	t.line = s.to.Line
	given := f.out.decoded - s.firstRow
	if given != s.rows {
		return fmt.Errorf("%s: lines that gave %d rows in the last run now give %d, so it cannot be gone on from; "+
			"to start afresh, remove the state folder and move the outputs away", t.name, s.rows, given)
	}
	if surplus > 0 && !slices.Contains(f.surplus, t) {
		f.surplus = append(f.surplus, t)
	}
	return nil
}

// takeSurplus decodes what was read past the spans, as converted text may be.
func (f *files) takeSurplus() error {
	for _, t := range f.surplus {
		if err := f.advance(t); err != nil {
			return err
		}
	}
	f.surplus = nil
	return nil
}
