package parquet

import (
	"crypto/subtle"
	"reflect"
	"slices"
	"time"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// A gathered is one chunk's levels, and its values that are not null.
type gathered struct {
	defs, reps []uint8
	ints       []int64
	floats     []float64
	bools      []bool
	decimals   []decimal.Value
	found      []reflect.Value // in nested cells, and not yet added

	codes    []uint32 // in strings
	strings  *column.DictBuilder
	hasEmpty bool
	// borrowed, if set, is the column's own dictionary, and stands in for strings.
	borrowed *column.Dict
	// recode holds one more than the code in strings for each of source's codes, or 0.
	recode  []uint32
	source  *column.Dict
	recoded []uint32 // the entries of recode that are set
}

// gather takes one leaf of a batch.
func (e *encoder) gather(job codec.Job, w *work.Worker, batch codec.Batch) (err error) {
	e.reset()
	e.reserve(e.stored, batch.N)
	for _, p := range batch.Pieces {
		if err := job.Run.Ctx.Err(); err != nil {
			return err
		}
		w.Reset()
		v := p.Cells[e.field]
		if len(e.steps) > 0 {
			v, err = e.shred(w.Scratch, &v, job.Typing.Zone)
		} else {
			e.defs = appendDefined(e.defs, &v)
		}
		if err != nil {
			return inColumn(e.column, err)
		}
		e.add(&v, job.Typing.Zone)
	}
	return nil
}

// reset empties g, and keeps its memory.
func (g *gathered) reset() {
	g.decimals = g.decimals[:0]
	g.defs = g.defs[:0]
	g.reps = g.reps[:0]
	g.ints = g.ints[:0]
	g.floats = g.floats[:0]
	g.bools = g.bools[:0]
	g.codes = g.codes[:0]
	g.strings = column.NewDictBuilder()
	g.hasEmpty = false
	g.source = nil
	g.borrowed = nil
}

// reserve makes room for n values, since growing by steps leaves much garbage.
func (g *gathered) reserve(t column.Type, n int) {
	g.defs = sized(&g.defs, n)[:0]
	switch t.Storage() {
	case column.InFloats:
		g.floats = sized(&g.floats, n)[:0]
	case column.InBools:
		g.bools = sized(&g.bools, n)[:0]
	case column.InStrings, column.InAnys:
		g.codes = sized(&g.codes, n)[:0]
	case column.InInts:
		g.ints = sized(&g.ints, n)[:0]
	case column.InDecimals:
		g.decimals = sized(&g.decimals, n)[:0]
	}
}

// appendDefined appends the levels of a flat column that is not empty: 0 for a null, else 1.
func appendDefined(defs []uint8, v *column.Vector) []uint8 {
	at := len(defs)
	defs = slices.Grow(defs, v.N)[:at+v.N]
	defs[at] = 1
	for n := 1; n < v.N; n *= 2 {
		copy(defs[at+n:], defs[at:at+n])
	}
	subtle.XORBytes(defs[at:], defs[at:], unsafecast.Slice[uint8](v.Nulls))
	return defs
}

// add gathers the values of v that are not null.
func (e *encoder) add(v *column.Vector, zone *time.Location) {
	if e.borrowed != nil && e.borrowed != v.Dict {
		e.adopt(e.codes, e.borrowed)
		e.borrowed = nil
	}
	switch v.Type.Storage() {
	case column.InInts:
		e.ints = appendPresent(e.ints, v.Ints, v.Nulls)
	case column.InFloats:
		e.floats = appendPresent(e.floats, v.Floats, v.Nulls)
	case column.InBools:
		e.bools = appendPresent(e.bools, v.Bools, v.Nulls)
	case column.InStrings, column.InAnys:
		e.addText(v, zone)
	case column.InDecimals:
		e.decimals = appendPresent(e.decimals, v.Decimals, v.Nulls)
	}
}

// addText is add for cells that are stored as byte strings.
func (e *encoder) addText(v *column.Vector, zone *time.Location) {
	if v.Dict != nil {
		at := len(e.codes)
		e.codes = appendPresent(e.codes, v.Codes, v.Nulls)
		if tuning.Fast && at == 0 && seemUnique(e.codes, v.Dict) {
			e.borrowed = v.Dict
		} else if e.borrowed == nil {
			e.adopt(e.codes[at:], v.Dict)
		}
		return
	}
	var text []byte
	for i := range v.N {
		switch {
		case v.IsNull(i):
		case v.Type == column.String:
			e.codes = append(e.codes, e.code(v.Strs[i]))
		case e.isBinary():
			raw, _ := v.Anys[i].([]byte)
			e.codes = append(e.codes, e.code(string(raw)))
		default:
			text = v.AppendText(text[:0], i, zone)
			e.codes = append(e.codes, e.code(string(text)))
		}
	}
}

// seemUnique reports whether a chunk that starts with these codes is unlikely
// to be worth a dictionary.
func seemUnique(codes []uint32, dict *column.Dict) bool {
	const fewest = 256
	if dict.Len() <= mostEntries || len(codes) < fewest {
		return false
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(codes)))
	return len(distinct) > len(codes)-len(codes)/100
}

// appendPresent appends the values that are not null.
func appendPresent[T any](dst, values []T, nulls []bool) []T {
	at := len(dst)
	if nulls == nil {
		return append(dst, values...)
	}
	dst = slices.Grow(dst, len(values))[:at+len(values)]
	nulls = nulls[:len(values)]
	for i, value := range values {
		dst[at] = value
		at += 1 - flag(nulls[i])
	}
	return dst[:at]
}

// flag gives 1 for true, with no branch.
func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (g *gathered) code(s string) uint32 {
	g.hasEmpty = g.hasEmpty || s == ""
	return g.strings.Code(s)
}

// adopt turns codes in dict into the chunk's own, and looks each string up once.
func (g *gathered) adopt(codes []uint32, dict *column.Dict) {
	if !dict.Agrees(g.source) {
		for _, code := range g.recoded {
			g.recode[code] = 0
		}
		g.source = dict
		g.recoded = g.recoded[:0]
	}
	if lack := dict.Len() - len(g.recode); lack > 0 {
		g.recode = append(g.recode, make([]uint32, lack)...)
	}
	recode := g.recode
	for i, code := range codes {
		if recode[code] == 0 {
			recode[code] = g.code(dict.At(code)) + 1
			g.recoded = append(g.recoded, code)
		}
		codes[i] = recode[code] - 1
	}
}
