package column

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// A Vector is N cells in flat slices; only those of its Type's Storage are set. A
// *Vector that nobody writes is a Column.
//
// Strings are either plain, in Strs, or coded, in Codes and Dict. The value
// under a null is arbitrary, but a code there is still in range.
type Vector struct {
	Type Type
	N    int

	Ints     []int64
	Floats   []float64
	Decimals []decimal.Value
	Bools    []bool
	Strs     []string
	Codes    []uint32
	Dict     *Dict
	Anys     []any

	Nulls []bool // nil if no cell is null
}

// IsNull reports whether cell i is null.
func (v *Vector) IsNull(i int) bool { return v.Nulls != nil && v.Nulls[i] }

// SetNull makes cell i null.
func (v *Vector) SetNull(i int) {
	if v.Nulls == nil {
		v.Nulls = make([]bool, v.N)
	}
	v.Nulls[i] = true
}

// Str gives cell i of a String vector, plain or coded.
func (v *Vector) Str(i int) string {
	if v.Dict != nil {
		return v.Dict.At(v.Codes[i])
	}
	return v.Strs[i]
}

// Strings gives the cells of a String vector as plain strings.
func (v *Vector) Strings(s *Scratch) []string {
	if v.Dict == nil {
		return v.Strs
	}
	strs := s.Strs(v.N)
	for i, code := range v.Codes {
		strs[i] = v.Dict.At(code)
	}
	return strs
}

// AsFloats gives the cells of a vector of numbers or durations.
func (v *Vector) AsFloats(s *Scratch) []float64 {
	switch v.Type.Kind() {
	case Float:
		return v.Floats
	case Int, Duration:
		floats := s.Floats(v.N)
		for i, n := range v.Ints {
			floats[i] = float64(n)
		}
		return floats
	case Decimal:
		floats := s.Floats(v.N)
		decimalsToFloats(floats, v)
		return floats
	case Bool, String, Time, Date, Any:
	}
	panic(Unexpected(v.Type))
}

// Unscaled gives the cells of a vector of decimals as ints, if all that are not null fit.
func (v *Vector) Unscaled(s *Scratch) ([]int64, bool) {
	ints := s.Ints(v.N)
	for i, d := range v.Decimals {
		n, fits := d.Int()
		if !fits && !v.IsNull(i) {
			return nil, false
		}
		ints[i] = n
	}
	return ints, true
}

// Slice gives cells [from, to), sharing memory with v.
func (v *Vector) Slice(from, to int) Vector {
	return Vector{
		Type: v.Type, N: to - from, Dict: v.Dict,
		Ints: part(v.Ints, from, to), Floats: part(v.Floats, from, to),
		Bools: part(v.Bools, from, to), Strs: part(v.Strs, from, to),
		Codes: part(v.Codes, from, to), Anys: part(v.Anys, from, to),
		Decimals: part(v.Decimals, from, to), Nulls: part(v.Nulls, from, to),
	}
}

func part[T any](s []T, from, to int) []T {
	if len(s) == 0 {
		return nil
	}
	return s[from:to:to]
}

// Take gives the cells at rows: shared with v for a range, copied for a list.
func (v *Vector) Take(s *Scratch, rows Rows) Vector {
	if rows.N == 0 {
		return Vector{Type: v.Type}
	}
	if rows.List == nil {
		return v.Slice(rows.Start, rows.Start+rows.N)
	}
	out := Vector{Type: v.Type, N: rows.N, Dict: v.Dict}
	switch v.Type.Storage() {
	case InInts:
		out.Ints = kernel.Gather(s.Ints(rows.N), v.Ints, rows.List)
	case InFloats:
		out.Floats = kernel.Gather(s.Floats(rows.N), v.Floats, rows.List)
	case InDecimals:
		out.Decimals = gather(s.Decimals(rows.N), v.Decimals, rows.List)
	case InBools:
		out.Bools = gather(s.Bools(rows.N), v.Bools, rows.List)
	case InStrings:
		if v.Dict != nil {
			out.Codes = gather(s.Codes(rows.N), v.Codes, rows.List)
		} else {
			out.Strs = gather(s.Strs(rows.N), v.Strs, rows.List)
		}
	case InAnys:
		out.Anys = gather(make([]any, rows.N), v.Anys, rows.List)
	}
	if v.Nulls != nil {
		out.Nulls = gather(s.Bools(rows.N), v.Nulls, rows.List)
	}
	return out
}

// Put writes the cells of src, which has v's type, to these positions of v.
// Strings in v must be plain, and v must have Nulls if src has.
func (v *Vector) Put(s *Scratch, positions Rows, src *Vector) {
	switch v.Type.Storage() {
	case InInts:
		scatter(v.Ints, positions, src.Ints)
	case InFloats:
		scatter(v.Floats, positions, src.Floats)
	case InDecimals:
		scatter(v.Decimals, positions, src.Decimals)
	case InBools:
		scatter(v.Bools, positions, src.Bools)
	case InStrings:
		scatter(v.Strs, positions, src.Strings(s))
	case InAnys:
		scatter(v.Anys, positions, src.Anys)
	}
	putNulls(v.Nulls, positions, src.Nulls)
}

func putNulls(dst []bool, positions Rows, src []bool) {
	if src != nil {
		scatter(dst, positions, src)
	} else if dst != nil {
		erase(dst, positions)
	}
}

// Clone gives a copy of v that shares only its dictionary.
func (v *Vector) Clone() Vector {
	return Vector{
		Type: v.Type, N: v.N, Dict: v.Dict,
		Ints: slices.Clone(v.Ints), Floats: slices.Clone(v.Floats),
		Bools: slices.Clone(v.Bools), Strs: slices.Clone(v.Strs),
		Codes: slices.Clone(v.Codes), Anys: slices.Clone(v.Anys),
		Decimals: slices.Clone(v.Decimals), Nulls: slices.Clone(v.Nulls),
	}
}

// Read implements Column.
func (v *Vector) Read(s *Scratch, rows Rows) (Vector, error) { return v.Take(s, rows), nil }

// Snapshot implements Column.
func (v *Vector) Snapshot(_ *Snapshots, rows Rows) Column {
	taken := v.Take(nil, rows)
	return &taken
}
