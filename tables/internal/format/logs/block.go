package logs

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

// A block is the rows of a piece of text, each with only the cells that it has.
type block struct {
	text   []byte
	offset int // of text, among that of all the blocks
	// made has the cells that are not in text. Their spans start past its end.
	made    []byte
	columns []columnInfo
	cells   []cell
	rows    []row
	rejects []cells.Reject
}

type cell struct {
	cells.Span
	column int32
}

type row struct {
	cells.Record
	endCell int // its cells are those from the end of the row before up to this one
}

// span gives a cell for value, which it copies unless that is a part of the block's text.
func (b *block) span(value []byte) cells.Span {
	start := cap(b.text) - cap(value) // if value is a slice of text
	isInRange := len(value) > 0 && start >= 0 && start+len(value) <= len(b.text)
	if !isInRange || &b.text[start] != &value[0] {
		start = len(b.text) + 1 + len(b.made)
		b.made = append(b.made, value...)
	}
	return cells.Span{Start: uint32(start), End: uint32(start + len(value))}
}

func (b *block) isMade(s cells.Span) bool { return int(s.Start) > len(b.text) }

func (b *block) at(s cells.Span) []byte {
	if !b.isMade(s) {
		return b.text[s.Start:s.End]
	}
	past := uint32(len(b.text)) + 1
	return b.made[s.Start-past : s.End-past]
}

// namesOf gives the blocks' columns in order of first appearance.
func namesOf(blocks []*block) (names []string) {
	seen := map[string]bool{}
	for _, b := range blocks {
		for _, c := range b.columns {
			if !seen[c.name] {
				seen[c.name] = true
				names = append(names, c.name)
			}
		}
	}
	return names
}

// A blockSource is a grid.Source of some of the blocks' columns.
type blockSource struct {
	blocks []*block
	places map[string]int
	// extra, if set, names the columns that go together to column.Extra, as a JSON object.
	extra map[string]bool
}

func newBlockSource(blocks []*block, names []string) *blockSource {
	s := &blockSource{blocks: blocks, places: make(map[string]int, len(names))}
	for i, name := range names {
		s.places[name] = i
	}
	return s
}

func (s *blockSource) Size() (size int) {
	for _, b := range s.blocks {
		size = max(size, b.offset+len(b.text))
	}
	return size
}

func (s *blockSource) Room() []int {
	room := make([]int, len(s.blocks))
	for i, b := range s.blocks {
		room[i] = len(b.rows)
	}
	return room
}

func (s *blockSource) Rejects() (rejects []cells.Reject) {
	for _, b := range s.blocks {
		rejects = append(rejects, b.rejects...)
	}
	return rejects
}

func (s *blockSource) Scan(piece int, batch *cells.Batch, yield func() bool) error {
	b := s.blocks[piece]
	places := s.placesIn(b)
	width := len(s.places)
	firstCell := 0
	for rows := b.rows; len(rows) > 0; {
		n := min(batch.Reset(b.text, width), len(rows))
		batch.Spans = batch.Spans[:n*width]
		clear(batch.Spans)
		for i, r := range rows[:n] {
			spans := batch.Spans[i*width:]
			own := b.cells[firstCell:r.endCell]
			for _, c := range own {
				switch place := places[c.column]; {
				case place < 0:
				case b.isMade(c.Span):
					spans[place] = batch.Add(b.at(c.Span))
				default:
					spans[place] = c.Span
				}
			}
			if object := s.extraOf(b, own); object != nil {
				spans[s.places[column.Extra]] = batch.Add(object)
			}
			batch.Records = append(batch.Records, r.Record)
			firstCell = r.endCell
		}
		if !yield() {
			break
		}
		rows = rows[n:]
	}
	return nil
}

// placesIn gives the place in a row of each of a block's columns, or -1.
func (s *blockSource) placesIn(b *block) []int {
	places := make([]int, len(b.columns))
	for i, c := range b.columns {
		place, isWanted := s.places[c.name]
		if !isWanted {
			place = -1
		}
		places[i] = place
	}
	return places
}

// extraOf gives the object of a row's extra cells, or nil if it has none.
func (s *blockSource) extraOf(b *block, own []cell) (object []byte) {
	if len(s.extra) == 0 {
		return nil
	}
	for _, c := range own {
		if name := b.columns[c.column].name; s.extra[name] {
			object = append(object, ',')
			object = column.AppendJSON(object, name, nil)
			object = append(object, ':')
			object = column.AppendJSON(object, view(b.at(c.Span)), nil)
		}
	}
	if object == nil {
		return nil
	}
	object[0] = '{'
	return append(object, '}')
}
