package late

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// This file is for the columns of a Spread, which a table loses again.

// A transient is the column.Late of a field that lasts while any of some keys does. It
// no longer counts once the field has another name, or the table has no carrier of theirs.
type transient struct {
	name string // the field's
	keys []reference
}

// Version leaves it to the carriers to say when a key has gone.
func (*transient) Version() int { return 0 }

func (*transient) Declarable() bool { return false }

func transientOf(f column.Field) (*transient, bool) {
	t, ok := f.Late.(*transient)
	return t, ok && t.name == f.Name
}

// Keep gives f as a column that its table will not lose.
func Keep(f column.Field) column.Field {
	if _, ok := f.Late.(*transient); ok {
		f.Late = nil
	}
	return f
}

// WithLost gives the fields that a table has now, followed by those of earlier that it has lost.
func WithLost(now, earlier []column.Field) []column.Field {
	all := slices.Clip(now)
	for i, f := range earlier {
		isInPlace := i < len(now) && now[i].Name == f.Name
		if !isInPlace && column.IndexOf(now, f.Name) < 0 {
			all = append(all, f)
		}
	}
	return all
}

// mergedTransient gives the Late of a merged column that is transient in one of the tables.
func mergedTransient(tables [][]column.Field, name string) column.Late {
	merged := &transient{name: name}
	for _, fields := range tables {
		at := column.IndexOf(fields, name)
		if at < 0 {
			merged.keys = append(merged.keys, references(fields, name)...)
			continue
		}
		own, isTransient := transientOf(fields[at])
		if !isTransient || !own.isCarriedBy(fields) {
			return nil
		}
		merged.keys = append(merged.keys, own.keys...)
	}
	return merged
}

func (t *transient) isCarriedBy(fields []column.Field) bool {
	return slices.ContainsFunc(fields, func(f column.Field) bool { return t.keyOf(f) >= 0 })
}

// keyOf gives the position of the key that f carries, or -1.
func (t *transient) keyOf(f column.Field) int {
	c, isCarrier := f.Late.(*carrier)
	return slices.IndexFunc(t.keys, func(r reference) bool { return isCarrier && r.registry == c.registry })
}

// dropGone removes the fields whose keys have all gone, and lets their carriers bring them again.
func (w *widening) dropGone() {
	for _, f := range slices.Clone(w.fields) {
		t, isTransient := transientOf(f)
		if !isTransient || slices.ContainsFunc(t.keys, reference.exists) || !t.isCarriedBy(w.fields) {
			continue
		}
		at := column.IndexOf(w.fields, f.Name)
		w.fields = slices.Delete(w.fields, at, at+1)
		for i, other := range w.fields {
			k := t.keyOf(other)
			if k < 0 {
				continue
			}
			next := other.Late.(*carrier).taking()
			if name := t.keys[k].name; next.taken[name] == f.Name {
				delete(next.taken, name)
			}
			w.fields[i].Late = next
		}
	}
}

// addSpreadKeys is addKeys for a Spread's carrier. Each new column goes before that of the
// next key, and the carriers then count its name as taken.
func (w *widening) addSpreadKeys(carrierName string, c *carrier) {
	group := w.group(c)
	added := map[string]string{}
	next := carrierName
	for _, k := range slices.Backward(c.registry.keys.Load().all) {
		name := k.field.Name
		if c.hasTaken(name) {
			if c.taken[name] != name {
				w.placeRenamed(c.taken[name], next)
			}
			next = w.placeStandIn(c.taken[name], next, carrierName)
			continue
		}
		if at := column.IndexOf(w.fields, name); at >= 0 && w.fields[at].Hidden {
			w.fields = slices.Delete(w.fields, at, at+1)
		}
		keys := references(group, name)
		f := (&placeholder{keys}).field()
		if f.Untyped { // a cycle has just taken the key away
			f = k.field
		}
		f.Name = name
		f.Data = Await(group, f, ownZone)
		f.Name = FreeName(name, w.has)
		f.Late = &transient{name: f.Name, keys: keys}
		w.fields = slices.Insert(w.fields, column.IndexOf(w.fields, next), f)
		added[name] = f.Name
		next = f.Name
	}
	for i, f := range w.fields {
		other, isCarrier := f.Late.(*carrier)
		if !isCarrier || other.group != c.group {
			continue
		}
		other = other.taking()
		for name, now := range added {
			if !other.hasTaken(name) {
				other.taken[name] = now
			}
		}
		w.fields[i].Late = other
	}
}

// placeRenamed moves a renamed column up to next. It stays in the table while its key is
// gone, so the columns of earlier keys that came meanwhile were put after it.
func (w *widening) placeRenamed(name, next string) {
	at := column.IndexOf(w.fields, name)
	nextAt := column.IndexOf(w.fields, next)
	if at < 0 || at >= nextAt {
		return
	}
	lasts := func(f column.Field) bool {
		_, isTransient := transientOf(f)
		return !isTransient
	}
	renamed := w.fields[at]
	if !lasts(renamed) || slices.ContainsFunc(w.fields[at+1:nextAt], lasts) {
		return
	}
	w.fields = slices.Delete(w.fields, at, at+1)
	w.fields = slices.Insert(w.fields, nextAt-1, renamed)
}

// placeStandIn moves a column that a formula put after the carrier to before next. It
// gives the column that earlier keys go before.
func (w *widening) placeStandIn(name, next, carrierName string) string {
	at := column.IndexOf(w.fields, name)
	carrierAt := column.IndexOf(w.fields, carrierName)
	switch {
	case at < 0:
		return next
	case at < carrierAt && slices.ContainsFunc(w.fields[at:carrierAt], IsCarrier): // it is among another's columns
		return next
	case at > carrierAt:
		f := w.fields[at]
		w.fields = slices.Delete(w.fields, at, at+1)
		w.fields = slices.Insert(w.fields, column.IndexOf(w.fields, next), f)
	}
	return name
}

// nullWhileGone gives the cells of f, one of fields, without those that a pivot has only for an operator that named it.
func nullWhileGone(f column.Field, fields []column.Field) column.Column {
	t, isTransient := transientOf(f)
	if !isTransient || len(t.keys) == 0 || !haveOneSource(t.keys) { // a merge of several has seen to it
		return f.Data
	}
	key := t.keys[0]
	if spread := key.registry.spread; spread == nil || spread.empty == nil {
		return f.Data
	}
	m := &masked{cells: f.Data, name: key.name}
	for _, other := range fields {
		if t.keyOf(other) >= 0 {
			m.carriers = append(m.carriers, other.Data)
		}
	}
	return m
}

// masked is a pivot's column, but null in the rows that were written while there was no such column.
type masked struct {
	cells    column.Column
	carriers []column.Column // of one Spread, whose empty cell is not null
	name     string
}

// Read implements column.Column.
func (m *masked) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	cells, err := m.cells.Read(s, rows)
	if err != nil || rows.N == 0 {
		return cells, err
	}
	gone := make([]bool, rows.N)
	for _, carrier := range m.carriers {
		carried, err := carrier.Read(s, rows)
		if err != nil {
			return column.Vector{}, err
		}
		for i, packed := range carried.Anys {
			if !carried.IsNull(i) && !packed.(*Row).hadColumn(m.name) {
				gone[i] = true
			}
		}
	}
	if !slices.Contains(gone, true) {
		return cells, nil
	}
	positions := s.Slots(rows.N)[:0]
	for i, isGone := range gone {
		if !isGone {
			positions = append(positions, int32(i))
		}
	}
	if len(positions) == 0 {
		return s.AllNull(cells.Type, rows.N), nil
	}
	kept := cells.Take(s, column.List(positions))
	return column.Spread(s, &kept, positions, rows.N), nil
}

// Snapshot implements column.Column.
func (m *masked) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	cells, err := m.Read(nil, rows)
	if err != nil {
		return column.Failed{Err: err}
	}
	cells = cells.Clone()
	return &cells
}
