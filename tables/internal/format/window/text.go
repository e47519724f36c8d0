package window

import "hash/crc32"

// A Text is the segments of one or more files. Only one call of Each may run at a time.
// Once one has succeeded, With is safe for concurrent use.
type Text struct {
	parts []Part
	slots []slot
	isCut bool
	// sharesLines is set if several records may start on one line.
	sharesLines bool
}

// A slot is a range of a file, and once the text is cut, the records that start in it.
type slot struct {
	part     int
	from, to int // the range

	start, end  int    // the records
	line, lines int    // the number of their first line, and how many lines they have
	nextLine    int    // 0 if the slot could not be cut
	sum         uint32 // their checksum
}

// New gives the text of the parts, in segments of about size bytes.
func New(size int, parts ...Part) *Text {
	t := &Text{parts: parts}
	for i, p := range parts {
		end := int(p.File.Size())
		for from := p.Start; from < end || from == p.Start; from += size {
			t.slots = append(t.slots, slot{part: i, from: from, to: min(from+size, end)})
		}
	}
	return t
}

// Len gives the number of segments, of which some may be empty.
func (t *Text) Len() int { return len(t.slots) }

// File gives the index of the part that holds a segment.
func (t *Text) File(segment int) int { return t.slots[segment].part }

// Size gives the number of bytes in the files.
func (t *Text) Size() int {
	size := 0
	for _, p := range t.parts {
		size += int(p.File.Size())
	}
	return size
}

// With calls f for one segment, on this goroutine.
func (t *Text) With(segment int, f func(*Window) error) error {
	w := t.window(segment)
	defer w.buffer.release()
	if err := t.reread(w); err != nil {
		return w.part.Named(err)
	}
	return w.part.Named(f(w))
}

func (t *Text) window(segment int) *Window {
	s := &t.slots[segment]
	part := &t.parts[s.part]
	return &Window{Segment: segment, File: s.part, part: part, buffer: newBuffer(part.File, s.from)}
}

// reread loads the window of a segment whose bounds are known, and checks that it has not changed.
func (t *Text) reread(w *Window) error {
	s := &t.slots[w.Segment]
	w.buffer.offset = s.start
	if err := w.buffer.fill(s.end); err != nil {
		return err
	}
	w.Text = w.buffer.data
	w.Start = s.start
	w.Line = s.line
	w.Lines = s.lines
	if crc32.ChecksumIEEE(w.Text) != s.sum {
		return ErrRewritten
	}
	return nil
}
