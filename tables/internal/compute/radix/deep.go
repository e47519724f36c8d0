package radix

import (
	"encoding/binary"
	"sort"

	"github.com/weir/weir/tables/internal/work"
)

// A Deepen is given rows that agree on every word of their keys before depth. It sets their
// values to the word at depth, or reports that they have none. It may be called in parallel.
type Deepen func(tied Pairs, depth int) (hasWord bool)

// SortDeep sorts rows stably by keys of several words. Their values are the first words, and
// are overwritten. Later words are fetched only for rows that are still tied.
// The result says of each sorted row whether its key equals the one before.
func SortDeep(run *work.Run, rows Pairs, deepen Deepen) (repeats []bool, err error) {
	n := len(rows.Values)
	s := &deepSort{rows: rows, spare: Make(n), deepen: deepen, repeats: make([]bool, n)}
	for large := []span{{to: n}}; len(large) > 0; {
		next := pop(&large)
		if err := Sort(run, next.of(s.rows), next.of(s.spare)); err != nil {
			return nil, err
		}
		pieces := s.cut(next, run.ChunkRows, &large)
		err := run.Tasks(len(pieces), func(_ *work.Worker, i int) error {
			s.finish(pieces[i])
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return s.repeats, nil
}

type deepSort struct {
	rows, spare Pairs
	deepen      Deepen
	repeats     []bool
}

// A span is the rows [from, to), whose values are their words at depth. They agree on all earlier words.
type span struct{ from, to, depth int }

func (sp span) of(rows Pairs) Pairs { return rows.slice(sp.from, sp.to) }

func pop(stack *[]span) span {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}

// cut divides a sorted span into pieces of about size rows, and divides no tie. A tie that
// is worth sorting in parallel is in no piece, and goes to large.
func (s *deepSort) cut(sorted span, size int, large *[]span) (pieces []span) {
	for from := sorted.from; from < sorted.to; {
		rest := s.rows.Values[from:sorted.to]
		last := rest[min(size, len(rest))-1]
		tie := span{
			from:  from + sort.Search(len(rest), func(i int) bool { return rest[i] >= last }),
			to:    from + sort.Search(len(rest), func(i int) bool { return rest[i] > last }),
			depth: sorted.depth,
		}
		piece := span{from, tie.to, sorted.depth}
		if tie.to-tie.from > 16*size {
			piece.to = tie.from
			s.breakTie(tie, large)
		}
		pieces = append(pieces, piece)
		from = tie.to
	}
	return pieces
}

// finish orders the ties of a sorted span, to any depth, on the calling goroutine.
func (s *deepSort) finish(sorted span) {
	var unsorted []span
	s.breakTies(sorted, &unsorted)
	for len(unsorted) > 0 {
		next := pop(&unsorted)
		SortHere(next.of(s.rows), next.of(s.spare))
		s.breakTies(next, &unsorted)
	}
}

func (s *deepSort) breakTies(sorted span, unsorted *[]span) {
	values := s.rows.Values
	for from := sorted.from; from < sorted.to; {
		to := from + 1
		for to < sorted.to && values[to] == values[from] {
			to++
		}
		if to-from > 1 {
			s.breakTie(span{from, to, sorted.depth}, unsorted)
		}
		from = to
	}
}

// breakTie gives rows of one value their next words, and adds them to unsorted. If they have none, they are equal.
func (s *deepSort) breakTie(tie span, unsorted *[]span) {
	tie.depth++
	if s.deepen(tie.of(s.rows), tie.depth) {
		*unsorted = append(*unsorted, tie)
		return
	}
	for i := tie.from + 1; i < tie.to; i++ {
		s.repeats[i] = true
	}
}

// SortTexts sorts n strings stably by their bytes. It gives their numbers in order,
// and says of each whether it equals the one before. It calls text in parallel.
func SortTexts(run *work.Run, n int, text func(id int) string) (ids []int32, repeats []bool, err error) {
	rows := Make(n)
	err = run.Tasks(run.ChunkCount(n), func(_ *work.Worker, chunk int) error {
		from, to := run.Bounds(chunk, n)
		for id := from; id < to; id++ {
			rows.Values[id] = textWord(text(id))
			rows.IDs[id] = int32(id)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	repeats, err = SortDeep(run, rows, func(tied Pairs, depth int) bool {
		haveEnded := byte(tied.Values[0]) <= wordBytes
		if haveEnded {
			return false
		}
		for i, id := range tied.IDs {
			tied.Values[i] = textWord(text(int(id))[depth*wordBytes:])
		}
		return true
	})
	return rows.IDs, repeats, err
}

// wordBytes of a string fit in a word, beside a byte for its length.
const wordBytes = 7

// textWord gives the first wordBytes bytes of s, and then how many it has, up to one more than that.
func textWord(s string) uint64 {
	var b [wordBytes + 1]byte
	copy(b[:], s)
	b[wordBytes] = byte(min(len(s), wordBytes+1))
	return binary.BigEndian.Uint64(b[:])
}
