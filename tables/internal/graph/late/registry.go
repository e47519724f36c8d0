// Package late lets a live source gain columns after tables have been made from it.
//
// A key is such a column, named for the JSON or logfmt key that brings it.
// The source's table has one hidden field, the carrier, whose cell leads to the row's
// late cells: it is the row's slot in the source or, if rows can leave that, the cells
// themselves, packed. Operators pass it on as any other column. Whoever looks at a
// table first calls Widen, which puts before each carrier a view for every key that has
// come since. Start at Columns for a source, and at Widen for the rest.
//
// A pivot's columns also go again: see Spread. Its carrier's keys are those that there
// are now, and a table's carrier counts as taken each that the table has a field for.
//
// Invariants:
//   - A registry changes only in its source's step. Any goroutine may look at its keys.
//   - A key comes no later than the first row that has a value for it, and gets its type
//     no later than that. So the cell of a view at a slot never changes.
//   - Late cells are read only in a step or between two cycles. A snapshot of a view
//     therefore holds cells, and a static table has no carrier: see Settle.
package late

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A key is one late column of a source.
type key struct {
	field  column.Field // without Data
	number int          // its position in the registry
	// reveals is set if the source has a hidden column of this name, which gets these cells too.
	reveals bool
	// store has a cell for each slot of the source. It is nil while the field is Untyped.
	store *column.Store
	// carrier is the source's own.
	carrier column.Column
	// spread takes the place of store and carrier in a pivot.
	spread *Spread
}

// A registry lists a source's late columns, in the order in which they came.
type registry struct {
	keys    atomic.Pointer[keyList]
	spread  *Spread // nil unless the keys are a pivot's
	derived bool    // the keys come from another table's cells
}

// A keyList never changes once it is published.
type keyList struct {
	all     []*key
	byName  map[string]*key // the latest of each name
	version int
}

func newRegistry() *registry {
	r := &registry{}
	r.keys.Store(&keyList{byName: map[string]*key{}})
	return r
}

// publish adds k, or puts it in the place of the key that has its number.
func (r *registry) publish(k *key) {
	old := r.keys.Load()
	next := &keyList{all: slices.Clone(old.all), byName: maps.Clone(old.byName), version: old.version + 1}
	if k.number == len(old.all) {
		next.all = append(next.all, nil)
	}
	next.all[k.number] = k
	next.byName[k.field.Name] = k
	r.keys.Store(next)
}

// A reference names a key that may have yet to come.
type reference struct {
	registry *registry
	name     string
	first    int // the lowest number that it may have
}

// find gives nil if the key has not come.
func (r reference) find() *key {
	k := r.registry.keys.Load().byName[r.name]
	if k == nil || k.number < r.first {
		return nil
	}
	return k
}

func (r reference) exists() bool { return r.find() != nil }

func haveOneSource(keys []reference) bool {
	return !slices.ContainsFunc(keys, func(r reference) bool { return r.registry != keys[0].registry })
}

// A carrier is the column.Late of a carrier's field. It never changes.
type carrier struct {
	registry *registry
	// seen counts the keys that are fields of the table already, or were once.
	seen int
	// taken has the names that a formula or a Merge has given a column, each with what that
	// is called now, or "" if it was dropped. A key of such a name adds no column.
	taken map[string]string
	// excluded has a test for each pattern that was dropped. A key that passes one counts as taken.
	excluded []func(name string) bool
	// foreign has the names of the table's hidden columns that are not this source's, for no key to reveal.
	foreign []string
	// group is shared by the carriers of a table that were merged. Their keys of one name are one column.
	group int
}

func (c *carrier) Version() int { return c.registry.keys.Load().version }

func (c *carrier) Declarable() bool { return !c.registry.derived }

func (c *carrier) hasTaken(name string) bool {
	_, taken := c.taken[name]
	return taken || c.excludes(name)
}

func (c *carrier) excludes(name string) bool {
	return slices.ContainsFunc(c.excluded, func(matches func(string) bool) bool { return matches(name) })
}

// taking gives a copy of c in which these names are taken too.
func (c *carrier) taking(names ...string) *carrier {
	next := *c
	next.taken = make(map[string]string, len(c.taken)+len(names))
	maps.Copy(next.taken, c.taken)
	for _, name := range names {
		if !c.hasTaken(name) {
			next.taken[name] = name
		}
	}
	return &next
}

// A placeholder is the column.Late of an Untyped field, whose cells are those of some keys, as text.
type placeholder struct{ keys []reference }

func (p *placeholder) Version() (sum int) {
	for _, r := range p.keys {
		sum += r.registry.keys.Load().version
	}
	return sum
}

func (*placeholder) Declarable() bool { return false }

// field gives an unnamed field with a type that suits all the keys that have one.
func (p *placeholder) field() column.Field {
	f := column.Field{Type: column.String, Untyped: true, Late: p}
	for _, r := range p.keys {
		k := r.find()
		switch {
		case k == nil || k.field.Untyped:
		case f.Untyped:
			f = k.field.OnlyType()
		case f.HasTypeOf(k.field):
		case f.Type.Numeric() && k.field.Type.Numeric():
			common, _ := column.Common(f.Type, k.field.Type)
			f = column.Field{Type: common}
		default:
			return column.Field{Type: column.String}
		}
	}
	return f
}
