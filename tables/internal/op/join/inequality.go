package join

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
)

// A Sign is the outcomes of a comparison that satisfy it.
type Sign uint8

// The outcomes. "<=" is Less | Equal, and "!=" is Less | Greater.
const (
	Less Sign = 1 << iota
	Equal
	Greater

	unequal  = Less | Greater
	anything = Less | Equal | Greater
)

// Signs has the Sign of each inequality, as it is written.
var Signs = map[string]Sign{"<": Less, "<=": Less | Equal, ">": Greater, ">=": Greater | Equal, "!=": unequal}

// holds reports whether "a sign b".
func (sign Sign) holds(a, b *collate.Value) bool { return sign&(1<<(collate.Compare(*a, *b)+1)) != 0 }

// mirrored gives the sign that says the same with its operands exchanged.
func (sign Sign) mirrored() Sign { return sign&Equal | sign&Less<<2 | sign&Greater>>2 }

// An Inequality is "Left Sign Right", of columns over each table's slots whose types
// are collate.Comparable. It is false of a null or a NaN.
type Inequality struct {
	Left, Right column.Field
	Sign        Sign
}

func (j *Join) pairOf(in Inequality) collate.Pair {
	return collate.Pair{Left: in.Left.Type, Right: in.Right.Type, Zone: j.Zone}
}

// arranged gives inequalities in the order in which an index serves them best. Its
// searches are exact for the first two, so those are the two that are most like a range.
// Every "!=" is last.
func arranged(written []Inequality) []Inequality {
	var bounds, others []Inequality
	for _, in := range written {
		if in.Sign == unequal {
			others = append(others, in)
		} else {
			bounds = append(bounds, in)
		}
	}
	best := 0
	first := 0
	second := 0
	for i := range bounds {
		for k := i + 1; k < len(bounds); k++ {
			if score := rangeScore(bounds[i], bounds[k]); score > best {
				best = score
				first = i
				second = k
			}
		}
	}
	if best > 0 {
		bounds[0], bounds[first] = bounds[first], bounds[0]
		bounds[1], bounds[second] = bounds[second], bounds[1]
	}
	return slices.Concat(bounds, others)
}

// rangeScore is 2 for the two ends of a range of one column, 1 for what may be an overlap, and else 0.
func rangeScore(a, b Inequality) int {
	switch {
	case a.Sign&Less == b.Sign&Less:
		return 0
	case a.Left.Name == b.Left.Name || a.Right.Name == b.Right.Name:
		return 2
	}
	return 1
}
