package jsontext

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/structlog"
	"github.com/weir/weir/tables/internal/work"
)

// A source is a text in pieces. It is a whole file, or one segment of a large one.
type source struct {
	*catalog
	text   []byte
	pieces []piece
	// start and line are where the text is in its file.
	start, line int
}

// linesSource gives the lines of a text from start on.
func linesSource(job codec.Job, log *structlog.Log, text []byte, start int) (*source, error) {
	c := newCatalog(job, asLines, log)
	pieces, err := c.cutLines(text, start)
	return &source{catalog: c, text: text, pieces: pieces, line: 1}, err
}

// Size implements infer.Source.
func (s *source) Size() int { return len(s.text) }

// Room implements infer.Source.
func (s *source) Room() []int {
	room := make([]int, len(s.pieces))
	for i := range s.pieces {
		room[i] = s.pieces[i].room
	}
	return room
}

// scanKeys scans those of the pieces that have not been, only to learn their keys.
func (s *source) scanKeys(pieces ...int) error {
	return s.job.Run.Tasks(len(pieces), func(_ *work.Worker, i int) error {
		if s.pieces[pieces[i]].scanned {
			return nil
		}
		return newPass(s, nil).Scan(pieces[i], new(cells.Batch), func() bool { return s.job.Run.Ctx.Err() == nil })
	})
}

// sample learns the keys of the first, middle and last pieces.
func (s *source) sample() error {
	n := len(s.pieces)
	if n == 0 {
		return nil
	}
	if err := s.scanKeys(slices.Compact([]int{0, n / 2, n - 1})...); err != nil {
		return s.scanAllKeys() // for the earliest error
	}
	return nil
}

func (s *source) scanAllKeys() error {
	all := make([]int, len(s.pieces))
	for i := range all {
		all[i] = i
	}
	return s.scanKeys(all...)
}

func (s *source) rows() (n int) {
	for i := range s.pieces {
		n += s.pieces[i].room
	}
	return n
}

func (s *source) rejects() (all []cells.Reject) {
	for i := range s.pieces {
		all = append(all, s.pieces[i].rejects...)
	}
	return all
}

func (s *source) records() (all cells.Extents) {
	for i := range s.pieces {
		all.AddBlocks(s.pieces[i].records.Blocks()...)
	}
	return all
}
