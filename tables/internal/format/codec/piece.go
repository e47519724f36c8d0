package codec

import (
	"reflect"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Piece is N rows from Start, few enough for one task, as a vector for each field.
type Piece struct {
	Start, N int
	Cells    []column.Vector
	bytes    int64
}

// cellBytes is what a cell is taken to need, besides its text or its elements.
const cellBytes = 8

// variesInSize reports whether a cell of the type can be of any size.
func variesInSize(t column.Type) bool {
	return t.Storage() == column.InStrings || t.Storage() == column.InAnys
}

func newPiece(start, n int, cells []column.Vector) Piece {
	p := Piece{Start: start, N: n, Cells: cells, bytes: cellBytes * int64(n) * int64(len(cells))}
	for c := range cells {
		switch v := &cells[c]; {
		case v.Type.Storage() == column.InStrings:
			p.bytes += v.TextSize()
		case variesInSize(v.Type):
			for i := range n {
				p.bytes += extraBytes(v, i)
			}
		}
	}
	return p
}

// extraBytes gives about what a cell takes besides cellBytes.
func extraBytes(v *column.Vector, i int) int64 {
	const objectBytes = 512
	switch {
	case !variesInSize(v.Type) || v.IsNull(i):
		return 0
	case v.Type.Storage() == column.InStrings:
		return int64(len(v.Str(i)))
	}
	value := reflect.ValueOf(v.Anys[i])
	if kind := value.Kind(); kind == reflect.Map || kind == reflect.Pointer {
		return objectBytes
	}
	return column.SizeOf(value)
}

// cut ends the piece at mostRows, or with the row that brings it to mostBytes.
func (p Piece) cut(mostRows int, mostBytes int64) (head, rest Piece) {
	if p.N <= mostRows && p.bytes <= mostBytes {
		return p, Piece{}
	}
	head.Start = p.Start
	for head.N < min(p.N, mostRows) && head.bytes < mostBytes {
		for c := range p.Cells {
			head.bytes += cellBytes + extraBytes(&p.Cells[c], head.N)
		}
		head.N++
	}
	rest = Piece{Start: p.Start + head.N, N: p.N - head.N, bytes: p.bytes - head.bytes}
	for c := range p.Cells {
		head.Cells = append(head.Cells, p.Cells[c].Slice(0, head.N))
		rest.Cells = append(rest.Cells, p.Cells[c].Slice(head.N, p.N))
	}
	return head, rest
}

// mayHoldMore reports whether v's strings may keep alive much more memory than their own, as
// a few rows from each page of a large file would. The dictionary kept is alive in any case.
func mayHoldMore(v *column.Vector, kept *column.Dict) bool {
	const smallBytes = 64 << 10
	if v.Dict == nil {
		return true
	}
	return !v.Dict.Agrees(kept) && v.Dict.Size()+8*v.Dict.Len() > smallBytes
}

// ownText moves the strings of a vector, whose slices are its own, to memory of their own.
func ownText(v *column.Vector) {
	strs := v.Strings(nil)
	var text strings.Builder
	text.Grow(int(v.TextSize()))
	for i, s := range strs {
		start := text.Len()
		if !v.IsNull(i) {
			text.WriteString(s)
		}
		strs[i] = text.String()[start:]
	}
	*v = column.Vector{Type: v.Type, N: v.N, Strs: strs, Nulls: v.Nulls}
}
