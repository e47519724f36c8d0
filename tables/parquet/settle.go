package parquet

import (
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// settle finds the columns' types and notices. It decodes only those that the
// schema and the statistics leave in doubt.
func (s *source) settle(job codec.Job) error {
	s.verdicts = make([]verdict, len(s.leaves))
	s.moves = make([]when.Moves, len(s.leaves))
	var doubtful []int
	for i, n := range s.columns {
		inDoubt := n.holdsMap()
		for _, l := range n.leaves {
			isSettled := s.settleLeaf(l)
			inDoubt = inDoubt || !isSettled
		}
		if inDoubt {
			doubtful = append(doubtful, i)
		}
	}
	err := job.Run.Tasks(len(doubtful), func(_ *work.Worker, i int) error { return s.survey(job.Run.Ctx, doubtful[i]) })
	if err != nil {
		return err
	}
	c := &converter{run: segment.RunFor(job.Run.Ctx, s.chunkRows), zone: s.zone, order: func(*piece, when.Column) {}}
	for i, n := range s.columns {
		pieces := s.emptyPieces(n)
		if err := c.finish(n, pieces, &s.fields[i]); err != nil {
			return err
		}
		s.fields[i].Data = nil
		s.notices = appendNotices(s.notices, pieces, job.Typing)
	}
	return nil
}

// emptyPieces gives a column's leaves with no rows, which convert to its type.
func (s *source) emptyPieces(n *node) (pieces []*piece) {
	for _, l := range n.leaves {
		p := &piece{leaf: l, verdict: s.verdicts[l.index]}
		p.allocate()
		if p.values.Type == column.String {
			p.values.Dict = column.NewDictBuilder().Dict()
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func (n *node) holdsMap() bool {
	return !n.variant && (n.isMap() || slices.ContainsFunc(n.children, (*node).holdsMap))
}

// settleLeaf reports whether a leaf's verdict can be told without its values.
func (s *source) settleLeaf(l *leaf) bool {
	if l.inVariant {
		return true
	}
	switch l.kind {
	case unsigned:
		return l.Type.V == format.Int32 || s.allWithin(l, 0, math.MaxInt64, false)
	case fixedPoint:
		return s.settleDecimal(l)
	case timestamp, span:
		return l.asText || s.inRange(l) && !s.mayBeOdd(l)
	case date:
		return l.asText || s.allWithin(l, column.MinDate, column.MaxDate, true)
	case interval, nothing:
		return false
	case int96, float16, uuid:
		return true
	case asStored:
	}
	if l.storedType() != column.String {
		return true
	}
	// Other bytes in such a column are an error when they are decoded.
	return l.claimsUTF8() && s.boundsAreUTF8(l) && !l.asText
}

// settleDecimal also has a leaf decoded as ints if its statistics allow, which is much faster.
func (s *source) settleDecimal(l *leaf) bool {
	if l.scale > decimal.MaxDigits {
		return false
	}
	l.short = l.storedType() == column.Int || s.allWithin(l, math.MinInt64, math.MaxInt64, false)
	return l.short || !l.isLong()
}

// inRange reports whether no statistics show a time or a duration that is out of
// range. One that they do not show is an error when it is decoded.
func (s *source) inRange(l *leaf) bool {
	return s.allWithin(l, math.MinInt64/int64(l.unit), math.MaxInt64/int64(l.unit), true)
}

// allWithin reports whether the statistics put every stored int of a leaf in
// [least, most]. A chunk with no statistics passes only if trustUnknown is set.
func (s *source) allWithin(l *leaf, least, most int64, trustUnknown bool) bool {
	for g := range s.RowGroups {
		lo, hi, known := s.storedInts(l, g)
		switch {
		case s.isEmpty(l, g):
		case !known && !trustUnknown:
			return false
		case known && (min(lo, hi) < least || max(lo, hi) > most):
			return false
		}
	}
	return true
}

// mayBeOdd reports whether a leaf may have a local time that the clocks skipped or showed twice.
func (s *source) mayBeOdd(l *leaf) bool {
	if l.kind != timestamp || !l.shifted(s.zone) {
		return false
	}
	unit := int64(l.unit)
	for g := range s.RowGroups {
		lo, hi, known := s.storedInts(l, g)
		switch {
		case s.isEmpty(l, g):
		case !known:
			return when.HasOdd(s.zone, math.MinInt64, math.MaxInt64, l.unit)
		case when.HasOdd(s.zone, lo*unit, hi*unit, l.unit):
			return true
		}
	}
	return false
}

// boundsAreUTF8 reports whether the statistics give no sign of other bytes.
func (s *source) boundsAreUTF8(l *leaf) bool {
	for g := range s.RowGroups {
		stats := &s.chunkOf(l, g).Statistics
		if !utf8.Valid(stats.MinValue) || !utf8.Valid(stats.MaxValue) {
			return false
		}
	}
	return true
}

// survey decodes all of a column, in order, for its leaves' verdicts.
func (s *source) survey(ctx context.Context, i int) error {
	leaves := s.columns[i].leaves
	digests := map[*leaf]*when.Digest{}
	for index := range s.spans {
		err := s.visit(ctx, index, []int{i}, func(v *visit) error {
			v.order = func(p *piece, times when.Column) {
				if digests[p.leaf] == nil {
					digests[p.leaf] = new(when.Digest)
				}
				digests[p.leaf].Add(index, times)
			}
			pieces, _, err := v.column(i, false)
			for _, p := range pieces {
				s.verdicts[p.index] = p.verdict
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, l := range leaves {
		if d := digests[l]; d != nil {
			s.moves[l.index], s.verdicts[l.index].remark = d.Settle(s.zone)
		}
	}
	return nil
}
