package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/work"
)

func bytesType() reflect.Type { return reflect.TypeFor[[]byte]() }

// A converter makes cells of stored values.
type converter struct {
	run    *work.Run
	zone   *time.Location
	budget *budget
	// order chooses between the two instants of local times that the clocks showed twice.
	order func(*piece, when.Column)
}

// finish gives f the type and cells of a column whose pieces are decoded.
func (r *converter) finish(n *node, pieces []*piece, f *column.Field) error {
	if pieces[0].packed != nil {
		f.Data = pieces[0].packed
		return nil
	}
	for _, p := range pieces {
		if p.inVariant {
			continue
		}
		if err := r.convert(p); err != nil {
			return err
		}
	}
	if pieces[0].assembled() {
		return r.assemble(n, pieces, f)
	}
	v := pieces[0].values // a copy, which does not keep the piece alive
	f.Type = v.Type
	f.Data = &v
	if v.Type == column.Any {
		f.GoType = bytesType()
	}
	return nil
}

// convert turns a leaf's stored values into what they mean.
func (r *converter) convert(l *piece) error {
	v := &l.values
	switch l.kind {
	case unsigned:
		return r.convertUnsigned(l)
	case timestamp:
		return r.convertTimestamps(l)
	case date:
		return r.convertDates(l)
	case int96:
		if l.asText {
			recode(v, func(b []byte, s string) []byte { return appendTime(b, int96Time([]byte(s)), r.zone) })
		}
	case span:
		return r.convertSpans(l)
	case interval:
		r.convertIntervals(l)
	case fixedPoint:
		return r.convertDecimals(l)
	case uuid:
		recode(v, func(b []byte, s string) []byte {
			return fmt.Appendf(b, "%x-%x-%x-%x-%x", s[:4], s[4:6], s[6:8], s[8:10], s[10:])
		})
	case nothing:
		l.hasValues = l.hasValues || len(v.Nulls) < v.N || slices.Contains(v.Nulls, false)
		if !l.hasValues {
			*v = column.Vector{Type: column.String, N: v.N, Codes: make([]uint32, v.N), Dict: column.NewDictBuilder().Dict(), Nulls: v.Nulls}
		}
	default:
		if v.Type == column.String {
			return r.convertStrings(l)
		}
	}
	return nil
}

// convertStrings leaves byte strings as text if they are all UTF-8.
func (r *converter) convertStrings(l *piece) error {
	const codesPerTask = 1 << 16
	dict := l.values.Dict
	var isBinary atomic.Bool
	isBinary.Store(l.binary)
	check := func(_ *work.Worker, task int) error {
		lo := task * codesPerTask
		if !isBinary.Load() && !dict.IsUTF8(lo, min(lo+codesPerTask, dict.Len())) {
			isBinary.Store(true)
		}
		return nil
	}
	var err error
	if dict.Len() <= codesPerTask {
		err = check(nil, 0)
	} else {
		err = r.run.Tasks((dict.Len()+codesPerTask-1)/codesPerTask, check)
	}
	l.binary = isBinary.Load()
	if l.binary {
		toBytes(&l.values)
	}
	return err
}

func (r *converter) convertUnsigned(l *piece) error {
	ints := l.values.Ints
	if l.Type.V == format.Int32 {
		return r.run.Chunks(len(ints), func(_ *work.Worker, lo, hi int) error { return dropSigns(ints[lo:hi]) })
	}
	if i := slices.IndexFunc(ints, func(n int64) bool { return n < 0 }); i >= 0 {
		l.mustBeText(fmt.Sprintf("%d is too large for an int", uint64(ints[i])))
	}
	if !l.text {
		return nil
	}
	return r.toText(&l.values, func(b []byte, i int) []byte { return fmt.Append(b, uint64(ints[i])) })
}

// toText replaces each of v's cells by what appendText gives for it.
func (r *converter) toText(v *column.Vector, appendText func(b []byte, i int) []byte) error {
	dict := column.NewDictBuilder()
	codes := make([]uint32, v.N)
	var text []byte
	err := r.run.InOrder(v.N, func(_ *work.Worker, lo, hi int) error {
		for i := lo; i < hi; i++ {
			if !v.IsNull(i) {
				text = appendText(text[:0], i)
				codes[i] = dict.Code(string(text))
			}
		}
		return nil
	})
	*v = column.Vector{Type: column.String, N: v.N, Codes: codes, Dict: dict.Dict(), Nulls: v.Nulls}
	return err
}

// recode replaces each string of v but the empty one by what appendText gives for it.
func recode(v *column.Vector, appendText func(b []byte, s string) []byte) {
	dict := column.NewDictBuilder()
	codes := make([]uint32, v.Dict.Len())
	var text []byte
	for code := 1; code < len(codes); code++ {
		text = appendText(text[:0], v.Dict.At(uint32(code)))
		codes[code] = dict.Code(string(text))
	}
	v.Codes = byCode(v.Codes, codes)
	v.Dict = dict.Dict()
}

func byCode[T any](codes []uint32, values []T) []T {
	cells := make([]T, len(codes))
	for i, code := range codes {
		cells[i] = values[code]
	}
	return cells
}

func toBytes(v *column.Vector) {
	values := make([]any, v.Dict.Len())
	for code := range values {
		values[code] = []byte(v.Dict.At(uint32(code)))
	}
	*v = column.Vector{Type: column.Any, N: v.N, Anys: byCode(v.Codes, values), Nulls: v.Nulls}
}

// widenFloat16 gives the bits of the float64 that equals a half-precision float.
func widenFloat16(b []byte) (int64, error) {
	half := binary.LittleEndian.Uint16(b)
	exponent := int(half >> 10 & 31)
	fraction := float64(half & 1023)
	f := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		f = math.Inf(1)
	case exponent == 31:
		f = math.NaN()
	}
	return int64(math.Float64bits(f) | uint64(half>>15)<<63), nil
}
