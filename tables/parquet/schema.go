package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
)

const maxNesting = 200

// A node is a field of a file's schema.
type node struct {
	*format.SchemaElement
	parent   *node
	children []*node
	leaves   []*leaf // beneath it, or its own
	def, rep uint8   // the levels at which it is present, and repeats
	variant  bool    // it is a VARIANT, whose children hold one value between them
	absent   bool    // its nulls are keys that their objects lack
}

func (n *node) repeated() bool { return n.RepetitionType.V == format.Repeated }

func (n *node) converted(t deprecated.ConvertedType) bool {
	return n.ConvertedType.Valid && n.ConvertedType.V == t
}

func (n *node) isList() bool {
	_, annotated := n.LogicalType.Value.(*format.ListType)
	annotated = annotated || n.converted(deprecated.List)
	return annotated && len(n.children) == 1 && n.children[0].repeated()
}

func (n *node) isMap() bool {
	_, annotated := n.LogicalType.Value.(*format.MapType)
	annotated = annotated || n.converted(deprecated.Map) || n.converted(deprecated.MapKeyValue)
	if !annotated || len(n.children) != 1 {
		return false
	}
	entry := n.children[0]
	if !entry.repeated() || len(entry.children) != 2 {
		return false
	}
	key := entry.children[0]
	return key.children == nil && !key.repeated()
}

// isStruct reports whether n is one plain group of fields.
func (n *node) isStruct() bool {
	isCollection := n.repeated() || n.isList() || n.isMap()
	return n.children != nil && !n.variant && !isCollection
}

// element gives a list's element. Older writers leave out the group around it.
func (n *node) element() *node {
	item := n.children[0]
	if len(item.children) != 1 || item.children[0].repeated() || item.Name == "array" || item.Name == n.Name+"_tuple" {
		return item
	}
	return item.children[0]
}

func (n *node) path() string {
	if n.parent.parent == nil {
		return strings.Clone(n.Name)
	}
	return n.parent.path() + "." + n.Name
}

// columns gives the fields that become a table's columns: structs are opened.
func (n *node) columns() (found []*node) {
	for _, child := range n.children {
		if child.isStruct() {
			found = append(found, child.columns()...)
		} else {
			found = append(found, child)
		}
	}
	return found
}

// parseSchema gives the root of the tree that elements list depth first.
func parseSchema(elements []format.SchemaElement) (*node, error) {
	p := schemaParser{rest: elements}
	root, err := p.parse(nil, 0)
	if err == nil && len(p.rest) > 0 {
		err = damaged("its schema has fields outside the root")
	}
	return root, err
}

type schemaParser struct {
	rest   []format.SchemaElement
	leaves []*leaf
}

func (p *schemaParser) parse(parent *node, depth int) (*node, error) {
	switch {
	case len(p.rest) == 0:
		return nil, damaged("its schema ends early")
	case depth > maxNesting:
		return nil, fmt.Errorf("fields are nested deeper than the limit of %d", maxNesting)
	case len(p.leaves) >= cells.MaxColumns:
		return nil, cells.ErrManyColumns
	}
	n := &node{SchemaElement: &p.rest[0], parent: parent}
	first := len(p.leaves)
	p.rest = p.rest[1:]
	if parent != nil {
		n.def = parent.def
		n.rep = parent.rep
		if n.RepetitionType.V != format.Required {
			n.def++
		}
		if n.repeated() {
			n.rep++
		}
		if n.NumChildren.V <= 0 {
			l, err := newLeaf(n)
			if err != nil {
				return nil, inColumn(n.path(), err)
			}
			l.index = len(p.leaves)
			p.leaves = append(p.leaves, l)
		}
	}
	for range n.NumChildren.V {
		child, err := p.parse(n, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	n.leaves = p.leaves[first:]
	return n, nil
}

// distinct gives names as they stand, unless one is empty or repeats.
func distinct(names []string) []string {
	unique := slices.Compact(slices.Sorted(slices.Values(names)))
	if slices.Contains(names, "") || len(unique) < len(names) {
		return header.Names(names)
	}
	return names
}

// child gives the field of this name, or nil.
func (n *node) child(name string) *node {
	i := slices.IndexFunc(n.children, func(c *node) bool { return c.Name == name })
	if i < 0 {
		return nil
	}
	return n.children[i]
}

func (n *node) isText() bool {
	_, is := n.LogicalType.Value.(*format.StringType)
	return is || n.converted(deprecated.UTF8)
}
