package compile

import (
	"go/ast"
	"reflect"
	"unsafe"
)

// A finder puts a map's element, or else a zero, in a slot, and reports whether the key was there.
type finder func(f *frame, to *slot) bool

// entry gives m[k].
func (c *compiler) entry(m value, e *ast.IndexExpr) value {
	find := c.lookup(m, e)
	t := m.typ.Elem()
	switch classOf(t) {
	case integer:
		i := c.temporary(t).index
		return value{typ: t, int: func(f *frame) int64 {
			s := &f.slots[i]
			find(f, s)
			return s.int
		}}
	case float:
		i := c.temporary(t).index
		return value{typ: t, float: func(f *frame) float64 {
			s := &f.slots[i]
			find(f, s)
			return s.float
		}}
	}
	return c.filled(t, func(f *frame, to *slot) { find(f, to) })
}

func (c *compiler) lookup(m value, e *ast.IndexExpr) finder {
	keyType := m.typ.Key()
	elemType := m.typ.Elem()
	require(classOf(keyType) != unsupported && classOf(elemType) != unsupported)
	require(elemType.Size() <= largestCopy)
	key := c.expr(e.Index)
	var find finder
	switch {
	case classOf(keyType) == text:
		find = direct(m.address, key.textOperand(), elemType)
	case classOf(keyType) == integer && keyType.Size() == 8:
		find = direct(m.address, key.intOperand(), elemType)
	case classOf(keyType) == integer && keyType.Size() == 4:
		find = direct(m.address, narrowed[int32](key), elemType)
	case classOf(keyType) == integer && keyType.Size() == 1:
		find = direct(m.address, narrowed[uint8](key), elemType)
	}
	if find == nil {
		return reflected(m, key, c.line(e.Lbrack))
	}
	return find
}

func narrowed[K int32 | uint8](key value) operand[K] {
	return operand[K]{eval: func(f *frame) K { return K(key.int(f)) }}
}

// direct gives nil unless it knows the element's layout. It reads the map as one
// of other types, which are laid out, compared and hashed as the real ones are.
//
//go:noinline
func direct[K comparable](address func(*frame) unsafe.Pointer, key operand[K], elem reflect.Type) finder {
	switch class := classOf(elem); {
	case class == integer && elem.Size() == 8:
		return func(f *frame, to *slot) (found bool) {
			to.int, found = (*(*map[K]int64)(address(f)))[key.in(f)]
			return found
		}
	case class == float:
		return func(f *frame, to *slot) (found bool) {
			to.float, found = (*(*map[K]float64)(address(f)))[key.in(f)]
			return found
		}
	case class == boolean:
		return func(f *frame, to *slot) (found bool) {
			to.bool, found = (*(*map[K]bool)(address(f)))[key.in(f)]
			return found
		}
	case class == text:
		return func(f *frame, to *slot) (found bool) {
			to.text, found = (*(*map[K]string)(address(f)))[key.in(f)]
			return found
		}
	}
	return nil
}

func reflected(m, key value, line int) finder {
	putKey := key.store()
	var blank slot
	blank.set(reflect.Zero(m.typ.Elem()))
	return func(f *frame, to *slot) bool {
		entries := reflect.NewAt(m.typ, m.address(f)).Elem()
		putKey(f, to)
		f.reach(line) // a struct may hold a key that cannot be hashed
		found := entries.MapIndex(to.get(m.typ.Key()))
		if !found.IsValid() {
			*to = blank
			return false
		}
		to.set(found)
		return true
	}
}
