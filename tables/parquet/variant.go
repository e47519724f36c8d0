package parquet

import (
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// The fields of a VARIANT. A writer may shred a value, or parts of it, out of the
// binary encoding and into typed fields; each part then has the last two of its own.
const (
	metadataField = "metadata"
	encodedField  = "value"
	typedField    = "typed_value"
)

// sparkKey has Spark's own schema. Spark 4.0 marks a VARIANT only there.
const sparkKey = "org.apache.spark.sql.parquet.row.metadata"

// markVariants finds the VARIANT fields of a schema, and checks their layout.
func markVariants(root *node, metadata []keyValue) error {
	bySpark := slices.ContainsFunc(metadata, func(kv keyValue) bool {
		return kv.Key == sparkKey && strings.Contains(kv.Value, `ype":"variant"`) // of a type, elementType or valueType
	})
	for pending := slices.Clone(root.children); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		_, annotated := n.LogicalType.Value.(*format.VariantType)
		fits := n.child(metadataField).isBinary() && n.holdsVariantPart()
		isSparks := bySpark && fits && n.child(metadataField).RepetitionType.V == format.Required
		switch {
		case annotated && !fits:
			return inColumn(n.path(), damaged("it is not laid out as a VARIANT is"))
		case annotated || isSparks:
			n.variant = true
			for _, l := range n.leaves {
				l.inVariant = true
			}
		default:
			pending = append(pending, n.children...)
		}
	}
	return nil
}

// isBinary reports whether n, which may be nil, has one plain byte string.
func (n *node) isBinary() bool {
	if n == nil || n.children != nil || n.repeated() {
		return false
	}
	return n.Type.V == format.ByteArray && !n.isText() && n.leaves[0].kind == asStored
}

// holdsVariantPart reports whether n has a value in the binary encoding, a typed one, or both.
func (n *node) holdsVariantPart() bool {
	encoded := n.child(encodedField)
	typed := n.child(typedField)
	switch {
	case typed == nil:
		return encoded.isBinary()
	case typed.repeated() || encoded != nil && !encoded.isBinary():
		return false
	case typed.isList():
		return typed.element() != typed.children[0] && typed.element().holdsVariantPart()
	}
	return !slices.ContainsFunc(typed.children, func(c *node) bool { return c.repeated() || !c.holdsVariantPart() })
}

// A variantAssembler puts the parts of a VARIANT together. Its functions give
// JSON text as a string, an object's []member, or nil for a part that is missing.
type variantAssembler struct {
	*assembler
	decoder variantDecoder
}

// variant gives the values of n as JSON text, or nil for JSON's null.
func (a *assembler) variant(n *node) func() any {
	v := &variantAssembler{assembler: a, decoder: variantDecoder{zone: a.zone, budget: a.budget}}
	nextMetadata := a.field(n.child(metadataField))
	next := v.part(n)
	return func() any {
		metadata, _ := nextMetadata().(string)
		v.check(v.decoder.use(metadata))
		text := jsonText(next())
		if text != "null" {
			return text
		}
		return nil
	}
}

// check keeps the first error.
func (v *variantAssembler) check(err error) {
	if v.err == nil {
		v.err = err
	}
}

// part gives the values of an n that holdsVariantPart.
func (v *variantAssembler) part(n *node) func() any {
	missing := func() any { return nil }
	nextEncoded := missing
	nextTyped := missing
	if encoded := n.child(encodedField); encoded != nil {
		nextEncoded = v.field(encoded)
	}
	if typed := n.child(typedField); typed != nil {
		nextTyped = v.optional(typed, v.typed)
	}
	return func() any {
		encoded, _ := nextEncoded().(string)
		typed := nextTyped()
		if encoded == "" {
			return typed
		}
		decoded, err := v.decoder.decode([]byte(encoded))
		v.check(err)
		if typed == nil {
			return decoded
		}
		shredded, typedIsObject := typed.([]member)
		others, decodedIsObject := decoded.([]member)
		if !typedIsObject || !decodedIsObject {
			v.check(damaged("a VARIANT has two values"))
		}
		return append(shredded, others...)
	}
}

// typed gives the values of a typed field that is known to be there.
func (v *variantAssembler) typed(n *node) func() any {
	optionalPart := func(n *node) func() any { return v.optional(n, v.part) }
	switch {
	case n.children == nil:
		next := v.present(n)
		return func() any { return v.spend(shreddedText(n.leaves[0], next(), v.zone)) }
	case n.isList():
		next := v.list(n.children[0], n.element(), optionalPart)
		return func() any { return arrayText(next().([]any)) }
	}
	fields := make([]func() any, len(n.children))
	for i, child := range n.children {
		fields[i] = optionalPart(child)
	}
	return func() any {
		members := make([]member, 0, len(fields))
		for i, next := range fields {
			value := next()
			if value != nil {
				members = append(members, member{v.spend(n.children[i].Name), value})
			}
		}
		return members
	}
}

// spend counts text that the file stores once and a row repeats.
func (v *variantAssembler) spend(text string) string {
	v.check(v.budget.spend(1, int64(len(text))))
	return text
}

// shreddedText gives the JSON for a stored value, as it would be in the binary encoding.
func shreddedText(l *leaf, stored any, zone *time.Location) string {
	switch x := stored.(type) {
	case int64:
		if l.kind == unsigned && l.Type.V == format.Int32 {
			x = int64(uint32(x))
		}
		return l.intJSON(x, zone)
	case string:
		switch {
		case l.kind == fixedPoint:
			return string(decimal.AppendLong(nil, decimal.LongFromBigEndian([]byte(x)), l.scale))
		case l.kind == uuid:
			return uuidJSON([]byte(x))
		case !l.isText():
			return binaryJSON([]byte(x))
		}
	}
	return string(column.AppendJSON(nil, stored, zone))
}
