package column

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Bytes estimates the memory that fields hold: their cells, null marks and
// dictionaries, and the indexes and columns that they are read through. What is
// reached twice counts once. It evaluates nothing, and no cycle may be running.
func Bytes(fields []Field) int64 { return new(Ledger).Add(fields) }

// A Ledger is Bytes for several tables in turn. The zero value is empty.
type Ledger struct {
	sizer sizer
	total int64
}

// Add gives what fields hold besides what earlier calls have counted.
func (l *Ledger) Add(fields []Field) int64 {
	z := &l.sizer
	if z.seen == nil {
		z.own = reflect.TypeFor[Vector]().PkgPath()
		z.seen = map[visit]bool{}
		z.counted = map[*portion]bool{}
	}
	for _, f := range fields {
		z.walk(reflect.ValueOf(f.Data), z.own)
	}
	slices.SortFunc(z.arrays, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	before := l.total
	l.total = z.bytes
	var counted uintptr
	for _, a := range z.arrays {
		if a.to > counted {
			l.total += int64(a.to - max(a.from, counted))
			counted = a.to
		}
	}
	return l.total - before
}

// Disk gives the bytes on disk of all the fields that have been added.
func (l *Ledger) Disk() int64 { return l.sizer.disk }

// A sizer finds a column's arrays by reflection, so that a new kind of column
// cannot be forgotten.
type sizer struct {
	own    string // this package
	seen   map[visit]bool
	arrays []extent // they may overlap
	bytes  int64    // outside the arrays
	disk   int64
	// counted has the portions of segments, which a table shares with its snapshots.
	counted map[*portion]bool
}

type extent struct{ from, to uintptr }

type visit struct {
	at  uintptr
	n   int
	typ reflect.Type
}

// firstVisit marks a pointer, map or slice of n elements as seen, and reports whether it was new.
func (z *sizer) firstVisit(v reflect.Value, n int) bool {
	key := visit{v.Pointer(), n, v.Type()}
	seen := z.seen[key]
	z.seen[key] = true
	return !seen
}

// walk enters only the structs of this package and of home, the package of the
// column that it is in. Others, such as logs and compiled code, hold no cells.
func (z *sizer) walk(v reflect.Value, home string) {
	if !v.IsValid() {
		return
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Interface:
		z.walk(v.Elem(), home)
	case reflect.Pointer:
		switch {
		case v.IsNil() || !z.firstVisit(v, 0):
		case t == reflect.TypeFor[*segmented]():
			(*segmented)(v.UnsafePointer()).portions(z.count)
		case t == reflect.TypeFor[*segmentedIndex]():
			(*segmentedIndex)(v.UnsafePointer()).portions(z.count)
		default:
			z.walk(v.Elem(), home)
		}
	case reflect.Struct:
		if reflect.PointerTo(t).Implements(reflect.TypeFor[Column]()) {
			home = t.PkgPath()
		}
		if t.PkgPath() == home || t.PkgPath() == z.own {
			for i := range v.NumField() {
				z.walk(v.Field(i), home)
			}
		}
	case reflect.Slice:
		if v.Len() > 0 && z.firstVisit(v, v.Len()) {
			z.array(v, home)
		}
	}
}

func (z *sizer) count(p *portion) {
	if !z.counted[p] {
		z.counted[p] = true
		z.bytes += p.resident.Load()
		z.disk += p.disk.Load()
	}
}

func (z *sizer) array(v reflect.Value, home string) {
	n := v.Len()
	element := v.Type().Elem()
	z.arrays = append(z.arrays, extent{v.Pointer(), v.Pointer() + uintptr(n)*element.Size()})
	switch kind := element.Kind(); {
	case kind == reflect.String || element == reflect.TypeFor[any]():
		const deepest = 3
		z.bytes += contents(v, deepest)
	case element == reflect.TypeFor[decimal.Value](): // it refers to nothing
	case kind > reflect.Complex128:
		for i := range n {
			z.walk(v.Index(i), home)
		}
	}
}

// contents estimates what the elements of a slice refer to, from a sample if they are many.
func contents(list reflect.Value, depth int) int64 {
	n := list.Len()
	if n == 0 || list.Type().Elem().Kind() <= reflect.Complex128 {
		return 0
	}
	samples := min(n, 1<<(4*depth))
	var sum int64
	for i := range samples {
		from := i * n / samples
		to := (i + 1) * n / samples
		sum += referred(list.Index(from+i%(to-from)), depth) // not at a fixed stride, which data may share
	}
	return int64(float64(sum) * float64(n) / float64(samples))
}

// referred gives the bytes behind a cell's value. It follows no pointer and enters no map.
func referred(v reflect.Value, depth int) int64 {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return int64(v.Len())
	case kind == reflect.Interface && !v.IsNil():
		return int64(v.Elem().Type().Size()) + referred(v.Elem(), depth)
	case kind == reflect.Slice && depth > 0:
		return int64(v.Len())*int64(v.Type().Elem().Size()) + contents(v, depth-1)
	}
	return 0
}
