package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A leaf is a field that stores values. It has an entry for each value, for
// each null, and for each empty or null list above it.
type leaf struct {
	*node
	meaning
	index  int    // among the file's leaves
	width  int    // of a stored value in bytes, or 0 if that varies
	column string // that it is part of
	asText bool   // Types asks for a string
	// inVariant is set for a part of a VARIANT, whose values stay as they are stored.
	inVariant bool
}

func newLeaf(n *node) (*leaf, error) {
	const widest, mostPlaces = 1 << 26, 1000
	l := &leaf{node: n, meaning: meaningOf(n.SchemaElement)}
	switch n.Type.V {
	case format.Int32, format.Float:
		l.width = 4
	case format.Int64, format.Double:
		l.width = 8
	case format.Int96:
		l.width = 12
	case format.FixedLenByteArray:
		l.width = int(n.TypeLength.V)
		if l.width <= 0 || l.width > widest {
			return nil, damaged("its values claim %d bytes each", l.width)
		}
	case format.Boolean, format.ByteArray:
	default:
		return nil, damaged("its type is unknown")
	}
	if !n.Type.Valid {
		return nil, damaged("it has no type")
	}
	if l.scale < 0 || l.scale > mostPlaces {
		return nil, damaged("it claims %d decimal places", l.scale)
	}
	return l, nil
}

// assembled reports whether the leaf's entries are parts of cells, and not cells themselves.
func (l *leaf) assembled() bool { return l.rep > 0 || l.inVariant }

// storedType gives the type that the leaf's values are decoded to, before they are converted.
func (l *leaf) storedType() column.Type {
	stored := l.Type.V
	isShortDecimal := l.kind == fixedPoint && l.short
	switch {
	case stored == format.Boolean:
		return column.Bool
	case stored == format.Int32 || stored == format.Int64 || isShortDecimal:
		return column.Int
	case stored == format.Float || stored == format.Double || l.kind == float16:
		return column.Float
	case l.kind == int96 && !l.asText:
		return column.Time
	}
	return column.String
}

// fromBytes gives the function that makes a word of a stored byte string, or nil
// if numbers are stored. It is for a leaf whose stored type is not String.
func (l *leaf) fromBytes() func([]byte) (int64, error) {
	switch {
	case l.kind == float16:
		return widenFloat16
	case l.kind == int96:
		return l.int96Nanos
	case l.Type.V == format.ByteArray || l.Type.V == format.FixedLenByteArray:
		return shortDecimal
	}
	return nil
}

// claimsUTF8 reports whether the schema says that the leaf holds text.
func (l *leaf) claimsUTF8() bool {
	switch l.LogicalType.Value.(type) {
	case *format.EnumType, *format.JsonType:
		return true
	}
	return l.isText() || l.converted(deprecated.Enum) || l.converted(deprecated.Json)
}
