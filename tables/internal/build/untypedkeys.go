package build

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
)

// groupKeys are the keys of an aggregate as its operator is given them.
//
// A key that has held only nulls is text to the operator, whatever type it gets later. So an
// ordering key goes before it. That puts the groups in the order of the later type, and is not shown.
type groupKeys struct {
	fields     []column.Field
	isOrdering []bool // for each of fields, whether it is an ordering key
}

func newGroupKeys(by []column.Field) groupKeys {
	var k groupKeys
	for _, key := range by {
		if late.IsPlaceholder(key) {
			k.fields = append(k.fields, late.OrderKey(key))
			k.isOrdering = append(k.isOrdering, true)
		}
		k.fields = append(k.fields, key)
		k.isOrdering = append(k.isOrdering, false)
	}
	return k
}

// resultFields is given the operator's fields, whose keys start at first. It leaves
// out the ordering keys, and lets the key after each take its type when that is known.
func (k groupKeys) resultFields(fields []column.Field, first int) []column.Field {
	if !slices.Contains(k.isOrdering, true) {
		return fields // a static operator has yet to fill in their Data
	}
	result := slices.Clone(fields[:first])
	for i, key := range k.fields {
		if k.isOrdering[i] {
			continue
		}
		f := fields[first+i]
		if late.IsPlaceholder(key) {
			f.Untyped = true
			f.Late = key.Late
		}
		result = append(result, f)
	}
	return append(result, fields[first+len(k.fields):]...)
}
