package asof

import (
	"encoding/binary"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A place puts the rows of both sides in one order, in which a left row's match
// is the nearest right row before it, if that is of its group.
type place struct {
	// key is the encoded keys, the stamp, a tier, and the row's order key. It is
	// empty for a row that can match nothing.
	key   string
	group int // the length of the encoded keys
}

// The tiers order the rows of one stamp.
const (
	leftBefore byte = iota
	rightTier
	leftAfter
)

func (p place) inGroup(key string) bool { return strings.HasPrefix(key, p.key[:p.group]) }

// places gives those of some rows of one side.
func (j *Join) places(s *column.Scratch, side *Side, rows graph.Batch) ([]place, error) {
	cells, stamps, err := side.read(s, rows.Slots)
	if err != nil {
		return nil, err
	}
	marks := s.Slots(rows.Len())
	clear(marks)
	dropVoid(marks, cells, &stamps)
	var sc scale
	if stamps.Type != column.String {
		sc = scaleOf(s, &stamps, j.Right.Stamp.Type)
	}
	places := make([]place, rows.Len())
	flip := j.flip()
	var buf []byte
	for i, mark := range marks {
		if mark == column.Missing {
			continue
		}
		buf = keys.AppendRow(buf[:0], cells, i)
		group := len(buf)
		if stamps.Type == column.String {
			buf = keys.Append(buf, &stamps, i, j.Forward)
		} else {
			buf = binary.BigEndian.AppendUint64(buf, keys.IntBits(sc.ordinals[i]^flip))
		}
		tier := leftBefore
		if side == &j.Right {
			tier = rightTier
		} else if j.reaches(&sc, i) {
			tier = leftAfter
		}
		buf = append(buf, tier)
		own := len(buf)
		buf = rows.AppendKey(buf, i)
		if tier == rightTier && j.Forward {
			keys.Invert(buf[own:])
		}
		places[i] = place{string(buf), group}
	}
	return places, nil
}
