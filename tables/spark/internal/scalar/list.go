package scalar

import (
	"reflect"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/check"
)

// elementOf gives the type of a list's elements, or Any if n is not a list that Spark holds.
func elementOf(n *check.Node) column.Type {
	element := n.Elem
	if element == nil && n.GoType != nil && n.GoType.Kind() == reflect.Slice {
		element = n.GoType.Elem()
	}
	if element == nil {
		return column.Any
	}
	t := column.TypeOf(element)
	if t == column.Time || t == column.Duration || element.Kind() == reflect.Uint8 {
		return column.Any
	}
	return t
}

// isOpaque reports whether n is a Go value that Spark cannot hold, even as a list.
func isOpaque(n *check.Node) bool { return n.Type == column.Any && elementOf(n) == column.Any }

// cellOf gives a Go value as a cell, if it has a type other than Any.
func cellOf(value any) (cell column.Vector, ok bool) {
	v := reflect.ValueOf(value)
	if !v.IsValid() || column.TypeOf(v.Type()) == column.Any {
		return cell, false
	}
	cell = (*column.Scratch)(nil).Vector(column.TypeOf(v.Type()), 1)
	err := cell.Set(0, v, time.UTC)
	return cell, err == nil
}

func (c call) constantList() (string, error) {
	if isNull(c.Node) {
		return "NULL", nil
	}
	list := reflect.ValueOf(c.Value.Anys[0])
	of := elementOf(c.Node)
	if of == column.Any || list.Kind() != reflect.Slice {
		return c.refuse("of type " + list.Type().String())
	}
	elements := make([]string, list.Len())
	for i := range elements {
		if list.Index(i).Interface() == nil {
			elements[i] = null(of)
			continue
		}
		cell, ok := cellOf(list.Index(i).Interface())
		if !ok {
			return c.refuse("of type " + list.Type().String())
		}
		elements[i] = literal(&cell)
	}
	return "CAST(array(" + strings.Join(elements, ", ") + ") AS ARRAY<" + sqlType(of) + ">)", nil
}

// list gives a slice literal.
func (c call) list() (string, error) {
	if elementOf(c.Node) == column.Any {
		return c.refuse("")
	}
	for _, arg := range c.Args {
		if arg.Type == column.Any {
			return c.refuse("of values of type any")
		}
	}
	return "array(" + strings.Join(c.args, ", ") + ")", nil
}

// size gives a template for the length of the first argument, if that is text or a list.
func (c call) size() (template string, ok bool) {
	if c.Args[0].Type == column.String {
		return "octet_length($0)", true
	}
	return "array_size($0)", elementOf(c.Args[0]) != column.Any
}

func (c call) length() (string, error) {
	size, ok := c.size()
	if !ok {
		return c.refuse("of a value of type any")
	}
	return cast(c.apply(size), column.Int), nil
}

// index gives x[k], x[from:] or x[from:to].
func (c call) index() (string, error) {
	size, ok := c.size()
	c.Name = "indexing"
	if !ok || isOpaque(c.Node) {
		return c.refuse("of a value of type any")
	}
	text := c.Args[0].Type == column.String
	if c.Type != c.Args[0].Type {
		element := "get($0, CAST($1 AS INT))"
		if text {
			element = "CAST(conv(hex(substring(CAST($0 AS BINARY), CAST($1 AS INT) + 1, 1)), 16, 10) AS BIGINT)"
		}
		wrong := c.raise("'index '", "$1", "' is out of range for length '", size)
		return c.strict("IF($1 < 0 OR $1 >= " + size + ", " + wrong + ", " + element + ")"), nil
	}
	to := size
	if len(c.args) > 2 {
		to = "$2"
	}
	span := "CAST($1 AS INT) + 1, CAST(" + to + " - $1 AS INT)"
	part := "slice($0, " + span + ")"
	if text {
		part = "CAST(substring(CAST($0 AS BINARY), " + span + ") AS STRING)"
	}
	wrong := c.raise(Text("["), "$1", "':'", to, Text("]"), "' is out of range for length '", size)
	return c.strict("IF($1 < 0 OR $1 > " + to + " OR " + to + " > " + size + ", " + wrong + ", " + part + ")"), nil
}
