package arrowcols

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/header"
)

// members are the sinks for a struct's fields.
type members []sink

func (b *Builder) newMembers(t *arrow.StructType, prefix string, within *leaf) (m members, err error) {
	m = make(members, t.NumFields())
	for i := 0; i < len(m) && err == nil; i++ {
		m[i], err = b.newSink(t.Field(i), prefix+t.Field(i).Name, within)
	}
	return m, err
}

// add gives each member its rows, of which those of a null struct are null.
func (m members) add(arr arrow.Array, rows column.Rows) error {
	if validity(arr) != nil {
		visible := make([]int32, rows.N)
		for i := range visible {
			visible[i] = int32(rows.At(i))
			if visible[i] != column.Missing && arr.IsNull(rows.At(i)) {
				visible[i] = column.Missing
			}
		}
		rows = column.List(visible)
	}
	for i, s := range m {
		if err := s.add(arr.(*array.Struct).Field(i), rows); err != nil {
			return err
		}
	}
	return nil
}

// finish gives a part that is only its members, each of which becomes a column.
func (m members) finish() (p *part, err error) {
	p = &part{members: make([]*part, len(m))}
	for i := 0; i < len(m) && err == nil; i++ {
		p.members[i], err = m[i].finish()
	}
	return p, err
}

// absentKey marks a member of a struct whose nulls are keys that their objects lacked.
const absentKey = "weir:absent"

const objectBytes = 300 // of a small Go map

// An objectSink gives a map[string]any for each struct.
type objectSink struct {
	tally
	members members
	typ     *arrow.StructType
}

func (s *objectSink) add(arr arrow.Array, rows column.Rows) error {
	if _, err := s.count(arr, rows, objectBytes+boxedBytes*len(s.members)); err != nil {
		return err
	}
	return s.members.add(arr, rows)
}

func (s *objectSink) finish() (*part, error) {
	p, err := s.members.finish()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(p.members))
	absent := make([]bool, len(names))
	for i := range names {
		names[i] = s.typ.Field(i).Name
		_, absent[i] = s.typ.Field(i).Metadata.GetValue(absentKey)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	if slices.Contains(names, "") || len(distinct) < len(names) {
		names = header.Names(names)
	}
	return boxed(&s.tally, func(i int) map[string]any {
		object := make(map[string]any, len(names))
		for k, m := range p.members {
			if !absent[k] || !m.IsNull(i) {
				object[names[k]] = m.Element(i, s.options.Zone)
			}
		}
		return object
	})
}

// A listSink gives a []any for each list.
type listSink struct {
	tally
	elements sink
	lengths  []int32
}

func (s *listSink) add(arr arrow.Array, rows column.Rows) error {
	nulls, err := s.count(arr, rows, boxedBytes)
	if err != nil {
		return err
	}
	lists := arr.(array.ListLike)
	lengths := extend(&s.lengths, rows.N, s.expected)
	values := lists.ListValues()
	var from, to int // elements that follow one another are added together
	for i := range lengths {
		if nulls != nil && nulls[i] {
			continue
		}
		start, end := lists.ValueOffsets(rows.At(i))
		if start < 0 || end < start || end > int64(values.Len()) {
			panic("a list is outside its values")
		}
		if end > column.MaxRows {
			return s.errorf("has more elements than the limit of %d", column.MaxRows)
		}
		if int(start) != to {
			if err := s.addElements(values, from, to); err != nil {
				return err
			}
			from = int(start)
		}
		to = int(end)
		lengths[i] = int32(end - start)
	}
	return s.addElements(values, from, to)
}

func (s *listSink) addElements(values arrow.Array, from, to int) error {
	err := s.spend(to-from, boxedBytes)
	for ; from < to && err == nil; from += stride {
		err = s.elements.add(values, column.Range(from, min(from+stride, to)))
	}
	return err
}

func (s *listSink) finish() (*part, error) {
	elements, err := s.elements.finish()
	if err != nil {
		return nil, err
	}
	p, err := s.lists(func(k int) any { return elements.Element(k, s.options.Zone) })
	if err != nil {
		return nil, err
	}
	if elements.Type != column.Any {
		p.elem = elements.Type.GoType()
	}
	if elements.Type == column.Date || elements.Type.IsDecimal() {
		p.elemType = elements.Type
	}
	return p, nil
}

func (s *listSink) lists(element func(k int) any) (*part, error) {
	next := 0
	return boxed(&s.tally, func(i int) []any {
		list := make([]any, s.lengths[i])
		for k := range list {
			list[k] = element(next + k)
		}
		next += len(list)
		return list
	})
}

// A mapSink gives a map[string]any for each map, by the text of its keys. If any
// map repeats a key, it gives lists of entries instead, which lose no value.
type mapSink struct{ listSink }

func (s *mapSink) finish() (*part, error) {
	entries, err := s.elements.finish()
	if err != nil {
		return nil, err
	}
	keys := entries.members[0]
	values := entries.members[1]
	zone := s.options.Zone
	next := 0
	repeats := s.verdict.unusual
	p, err := boxed(&s.tally, func(i int) map[string]any {
		n := int(s.lengths[i])
		object := make(map[string]any, n)
		for k := next; k < next+n; k++ {
			if keys.Type == column.String {
				object[keys.Str(k)] = values.Element(k, zone)
			} else {
				object[string(keys.AppendText(nil, k, zone))] = values.Element(k, zone)
			}
		}
		next += n
		repeats = repeats || len(object) < n
		return object
	})
	if err != nil || !repeats {
		return p, err
	}
	if err := s.spend(keys.N, objectBytes); err != nil {
		return nil, err
	}
	s.verdict.findUnusual("is read as lists of keys and values, because one of its maps repeats a key")
	return s.lists(func(k int) any {
		return map[string]any{"key": keys.Element(k, zone), "value": values.Element(k, zone)}
	})
}
