package parquet

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// assemble builds the cells of a list, map or VARIANT column from its leaves.
func (r *converter) assemble(n *node, pieces []*piece, f *column.Field) error {
	groups := pieces[0].chunks
	starts := make([]int, len(groups)+1)
	repeats := make([]bool, len(groups))
	for i, g := range groups {
		starts[i+1] = starts[i] + g.rows
	}
	rows := starts[len(groups)]
	v := &column.Vector{Type: column.Any, N: rows, Anys: make([]any, rows)}
	f.Data = v
	setNestedType(f, n, pieces[0])
	err := r.run.Tasks(len(groups), func(_ *work.Worker, g int) error {
		a := &assembler{pieces: pieces, group: g, zone: r.zone, budget: r.budget}
		next := a.column(n)
		cursors := a.cursors
		for row := starts[g]; row < starts[g+1] && !a.broken; row++ {
			if row%r.run.ChunkRows == 0 {
				if err := cmp.Or(r.run.Ctx.Err(), r.run.Poll()); err != nil {
					return err
				}
			}
			a.broken = slices.ContainsFunc(cursors, func(c *cursor) bool { return c.at >= c.end || c.reps[c.at] != 0 })
			v.Anys[row] = next()
			if a.err != nil {
				return a.err
			}
		}
		if a.broken || slices.ContainsFunc(cursors, func(c *cursor) bool { return c.at != c.end }) {
			return errListsAndRows
		}
		repeats[g] = a.repeatedKey
		return nil
	})
	for i, cell := range v.Anys {
		if cell == nil {
			v.SetNull(i)
		}
	}
	if slices.Contains(repeats, true) {
		pieces[0].repeatedKey = true
	}
	if err != nil || !n.variant || n.repeated() {
		return err
	}
	texts := v.Anys
	f.Type = column.String
	f.GoType = nil
	return r.toText(v, func(b []byte, i int) []byte { return append(b, texts[i].(string)...) })
}

// setNestedType gives f the types of a column's cells and, where known, of their elements.
func setNestedType(f *column.Field, n *node, first *piece) {
	f.Type = column.Any
	f.GoType = reflect.TypeFor[[]any]()
	switch {
	case n.isMap() && !n.repeated():
		f.GoType = reflect.TypeFor[map[string]any]()
	case first.inVariant:
		isRepeatedVariant := n.variant && n.repeated()
		isListOfVariants := n.isList() && n.element().variant
		if isRepeatedVariant || isListOfVariants {
			f.Elem = column.String.GoType()
		}
	case first.values.Type != column.Any && n.isListOf(first.leaf):
		element := first.values.Type
		f.Elem = element.GoType()
		if element == column.Date || element.IsDecimal() {
			f.ElemType = element
		}
	}
}

// isListOf reports whether n is a list whose elements are the values of l, with no deeper nesting.
func (n *node) isListOf(l *leaf) bool {
	isElement := l.node == n || n.isList() && l.node == n.element()
	return l.rep == 1 && isElement
}

// A cursor is a place among a leaf's entries.
type cursor struct {
	*piece
	at, end int
}

// An assembler makes functions that each give a field's next value in one row group.
type assembler struct {
	pieces      []*piece // the column's
	group       int
	zone        *time.Location
	cursors     []*cursor
	broken      bool // the levels of the leaves disagree
	repeatedKey bool // some map has a key twice
	budget      *budget
	err         error // of the first VARIANT that could not be read
}

// column gives the values of n, which are null where a struct around it is.
func (a *assembler) column(n *node) func() any {
	return a.optional(n.parent, func(*node) func() any { return a.field(n) })
}

// field gives the values of n within its parent.
func (a *assembler) field(n *node) func() any {
	if n.repeated() {
		return a.list(n, n, a.present)
	}
	return a.optional(n, a.present)
}

// optional gives nil where n is absent, and elsewhere the values that build makes of it.
func (a *assembler) optional(n *node, build func(*node) func() any) func() any {
	first := len(a.cursors)
	next := build(n)
	cursors := a.cursors[first:]
	return func() any {
		if a.skipAbsent(cursors, n.def) {
			return nil
		}
		return next()
	}
}

// skipAbsent passes the entries of a field that is not defined to this level.
func (a *assembler) skipAbsent(cursors []*cursor, def uint8) bool {
	if c := cursors[0]; c.at < c.end && c.defs[c.at] >= def {
		return false
	}
	for _, c := range cursors {
		a.broken = a.broken || c.at >= c.end || c.defs[c.at] >= def
		c.at++
	}
	return true
}

// present gives the values of an n that is known to be there.
func (a *assembler) present(n *node) func() any {
	switch {
	case n.children == nil:
		l := a.pieces[n.leaves[0].index-a.pieces[0].index]
		c := &cursor{piece: l, at: l.chunks[a.group].start, end: l.chunks[a.group].end}
		a.cursors = append(a.cursors, c)
		return func() any {
			c.at++
			return l.values.Element(c.at-1, a.zone)
		}
	case n.variant:
		return a.variant(n)
	case n.isList() && n.element() == n.children[0]:
		return a.list(n.children[0], n.element(), a.present)
	case n.isList():
		return a.list(n.children[0], n.element(), a.field)
	case n.isMap():
		return a.mapOf(n.children[0])
	}
	names := make([]string, len(n.children))
	fields := make([]func() any, len(n.children))
	for i, child := range n.children {
		names[i] = strings.Clone(child.Name) // so that cells do not keep the footer alive
		fields[i] = a.field(child)
	}
	names = distinct(names)
	return func() any {
		object := make(map[string]any, len(names))
		for i, name := range names {
			value := fields[i]()
			if value != nil || !n.children[i].absent {
				object[name] = value
			}
		}
		return object
	}
}

// each calls take for every repeat of item.
func (a *assembler) each(item *node, cursors []*cursor, take func()) {
	if a.skipAbsent(cursors, item.def) {
		return
	}
	c := cursors[0]
	for !a.broken {
		take()
		if c.at >= c.end || c.reps[c.at] != item.rep {
			return
		}
	}
}

// list gives a slice for each run of item, of the values that build makes of element.
func (a *assembler) list(item, element *node, build func(*node) func() any) func() any {
	first := len(a.cursors)
	next := build(element)
	cursors := a.cursors[first:]
	var held []any
	return func() any {
		held = held[:0]
		a.each(item, cursors, func() { held = append(held, next()) })
		return append(make([]any, 0, len(held)), held...)
	}
}

// mapOf gives maps whose keys are the text of the stored ones.
func (a *assembler) mapOf(entry *node) func() any {
	first := len(a.cursors)
	nextKey := a.field(entry.children[0])
	nextValue := a.field(entry.children[1])
	cursors := a.cursors[first:]
	return func() any {
		object := map[string]any{}
		a.each(entry, cursors, func() {
			key := column.Vector{Type: column.Any, N: 1, Anys: []any{nextKey()}}
			text := string(key.AppendText(nil, 0, a.zone))
			before := len(object)
			object[text] = nextValue()
			a.repeatedKey = a.repeatedKey || len(object) == before
		})
		return object
	}
}
