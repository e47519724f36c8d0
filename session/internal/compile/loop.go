package compile

import (
	"go/ast"
	"reflect"
	"unicode/utf8"
)

func (c *compiler) loop(s *ast.ForStmt, label string) stmt {
	holds := func(*frame) bool { return true }
	if s.Cond != nil {
		holds = c.expr(s.Cond).bool
	}
	return c.repeat(label, holds, nil, s.Body, c.block(s.Post))
}

// repeat runs head, the body and post for as long as holds is true.
func (c *compiler) repeat(label string, holds func(*frame) bool, head []stmt, block *ast.BlockStmt, post stmt) stmt {
	t := c.enter(label, true)
	defer c.leave()
	body := sequence(append(head, c.stmts(block.List)...))
	line := c.line(block.Lbrace)
	return func(f *frame) flow {
		for holds(f) {
			to := body(f)
			if to != next && to != t.continued {
				return t.after(to)
			}
			post(f)
			if f.machine.step() {
				f.poll(line)
			}
		}
		return next
	}
}

// bind gives the statements that set a range's variables. element is called only if there are two.
func (c *compiler) bind(s *ast.RangeStmt, key value, element func() value) (head []stmt) {
	if s.Key != nil {
		head = append(head, c.set(s.Key, key))
	}
	if s.Value != nil {
		head = append(head, c.set(s.Value, element()))
	}
	return head
}

func (c *compiler) rangeLoop(s *ast.RangeStmt, label string) []stmt {
	x := c.expr(s.X)
	if x.typ.Kind() == reflect.Map {
		return []stmt{c.rangeOverMap(s, x, label)}
	}
	require(x.typ.Kind() != reflect.Array || s.Value != nil) // Go might not evaluate it
	over := c.temporary(x.typ)
	counter := c.temporary(reflect.TypeFor[int]())
	whole := over.read()
	at := counter.read()
	i := counter.index
	holds := func(f *frame) bool { return f.slots[i].int < whole.int(f) }
	post := func(f *frame) flow {
		f.slots[i].int++
		return next
	}
	item := func() value { return element(whole, at, c.line(s.For)) }
	switch {
	case x.class() != integer:
		count := length(whole).int
		holds = func(f *frame) bool { return f.slots[i].int < count(f) }
	case isUnsigned(x.typ):
		holds = func(f *frame) bool { return uint64(f.slots[i].int) < uint64(whole.int(f)) }
	}
	if x.class() == text {
		decode := func(f *frame) (rune, int) { return utf8.DecodeRuneInString(whole.text(f)[f.slots[i].int:]) }
		item = func() value {
			return value{typ: reflect.TypeFor[rune](), int: func(f *frame) int64 {
				r, _ := decode(f)
				return int64(r)
			}}
		}
		post = func(f *frame) flow {
			_, width := decode(f)
			f.slots[i].int += int64(width)
			return next
		}
	}
	head := c.bind(s, at, item)
	return []stmt{over.assign(x, next), counter.zero(), c.repeat(label, holds, head, s.Body, post)}
}

func (c *compiler) rangeOverMap(s *ast.RangeStmt, m value, label string) stmt {
	require(classOf(m.typ.Key()) != unsupported && classOf(m.typ.Elem()) != unsupported)
	key := c.temporary(m.typ.Key())
	item := c.temporary(m.typ.Elem())
	head := c.bind(s, key.read(), item.read)
	t := c.enter(label, true)
	defer c.leave()
	body := sequence(append(head, c.stmts(s.Body.List)...))
	line := c.line(s.For)
	put := m.store()
	return func(f *frame) flow {
		var entries slot
		put(f, &entries)
		f.machine.epoch++ // another call may meet the keys in another order
		for k, v := range entries.get(m.typ).Seq2() {
			f.slots[key.index].set(k)
			f.slots[item.index].set(v)
			to := body(f)
			if to != next && to != t.continued {
				return t.after(to)
			}
			if f.machine.step() {
				f.poll(line)
			}
		}
		return next
	}
}
