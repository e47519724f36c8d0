package late

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// IsCarrier reports whether f stands for the columns that have yet to come.
func IsCarrier(f column.Field) bool {
	_, ok := f.Late.(*carrier)
	return ok
}

// Widen gives fields with the keys that have come since they were made, without those
// that have gone, and with the types that placeholders have got. It reads no cell.
func Widen(fields []column.Field) []column.Field {
	w := &widening{fields: slices.Clone(fields)}
	for i, f := range fields {
		if p, isPlaceholder := f.Late.(*placeholder); isPlaceholder {
			w.fields[i] = retype(f, p)
		}
	}
	w.dropGone()
	for _, f := range fields {
		if IsCarrier(f) {
			w.addKeys(f.Name)
		}
	}
	return w.fields
}

// Settle gives fields as they are for a copy that will not change: without carriers,
// and with placeholders that await nothing.
func Settle(fields []column.Field) []column.Field {
	settled := slices.DeleteFunc(slices.Clone(fields), IsCarrier)
	for i := range settled {
		settled[i].Late = nil
	}
	return settled
}

// retype gives a placeholder's field in the type that its keys have now, if they have one.
func retype(f column.Field, p *placeholder) column.Field {
	typed := p.field()
	if typed.Untyped {
		return f
	}
	typed.Name = f.Name
	typed.Hidden = f.Hidden
	typed.Lazy = f.Lazy
	typed.Data = Convert(f, typed, ownZone)
	return typed
}

// A widening is the fields of one call of Widen, as they are so far.
type widening struct{ fields []column.Field }

func (w *widening) has(name string) bool { return column.IndexOf(w.fields, name) >= 0 }

// addKeys places the new keys of the carrier that has this name.
func (w *widening) addKeys(name string) {
	c := w.fields[column.IndexOf(w.fields, name)].Late.(*carrier)
	if c.registry.spread != nil {
		w.addSpreadKeys(name, c)
		return
	}
	keys := c.registry.keys.Load().all
	var added []string
	for _, k := range keys[c.seen:] {
		if w.place(k, name, c) {
			added = append(added, k.field.Name)
		}
	}
	for i, f := range w.fields {
		other, isCarrier := f.Late.(*carrier)
		if !isCarrier || other.group != c.group {
			continue
		}
		if other == c {
			next := *c
			next.seen = len(keys)
			w.fields[i].Late = &next
		} else {
			w.fields[i].Late = other.taking(added...)
		}
	}
}

// place puts a key's column just before its carrier, and reports whether that is newly shown or made.
func (w *widening) place(k *key, carrierName string, c *carrier) bool {
	name := k.field.Name
	at := column.IndexOf(w.fields, name)
	overridesHidden := at >= 0 && w.fields[at].Hidden && !k.field.Hidden
	switch {
	case c.hasTaken(name):
		standIn := column.IndexOf(w.fields, c.taken[name])
		if standIn >= 0 && !k.field.Hidden {
			w.bringForward(standIn, carrierName)
		}
		return false
	case overridesHidden && k.reveals && !slices.Contains(c.foreign, name):
		w.bringForward(at, carrierName)
		return true
	case at >= 0 && k.field.Hidden:
		return false
	case overridesHidden:
		w.fields = slices.Delete(w.fields, at, at+1)
	}
	group := w.group(c)
	f := (&placeholder{references(group, name)}).field()
	f.Name = name
	f.Hidden = k.field.Hidden
	f.Data = Await(group, f, ownZone)
	f.Name = FreeName(name, w.has)
	w.fields = slices.Insert(w.fields, column.IndexOf(w.fields, carrierName), f)
	return true
}

// group gives the carriers of c's group.
func (w *widening) group(c *carrier) (carriers []column.Field) {
	for _, f := range w.fields {
		if other, isCarrier := f.Late.(*carrier); isCarrier && other.group == c.group {
			carriers = append(carriers, f)
		}
	}
	return carriers
}

// bringForward shows a column, and moves it to just before a carrier unless it was shown before that.
func (w *widening) bringForward(at int, carrierName string) {
	f := w.fields[at]
	if !f.Hidden && at < column.IndexOf(w.fields, carrierName) {
		return
	}
	f.Hidden = false
	w.fields = slices.Delete(w.fields, at, at+1)
	w.fields = slices.Insert(w.fields, column.IndexOf(w.fields, carrierName), f)
}

// FreeName gives the first of name, name_2, name_3 and so on that is not in use.
func FreeName(name string, inUse func(string) bool) string {
	free := name
	for n := 2; inUse(free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	return free
}
