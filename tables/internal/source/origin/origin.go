// Package origin gives the hidden columns that say where each row of a file came from.
//
// There are three ways to get them: Fields for the rows of a followed text, Loaded for
// files that are in memory, and Attach for a large file that is read a segment at a time.
package origin

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
)

// The names of the columns.
const (
	File = "_file"
	// LineNumber is the line on which the record starts, or in a binary file its row.
	LineNumber = "_line"
	// Line is the record as it was written.
	Line = "Line"
)

// IsName reports whether name is that of one of the columns.
func IsName(name string) bool { return name == File || name == LineNumber || name == Line }

// Lacking gives those of the columns whose names own does not have. They have no Data.
func Lacking(own []column.Field, withLine bool) []column.Field {
	fields := []column.Field{
		{Name: File, Type: column.String, Hidden: true},
		{Name: LineNumber, Type: column.Int, Hidden: true},
	}
	if withLine {
		fields = append(fields, column.Field{Name: Line, Type: column.String, Hidden: true})
	}
	return slices.DeleteFunc(fields, func(f column.Field) bool { return column.IndexOf(own, f.Name) >= 0 })
}

// Fields gives the columns for t, which a stream made of text. That starts on firstLine,
// which is 0 if unknown. Each Data is a *column.Vector with memory of its own.
//
// It gives a column even if t has one of that name. Tables that were made before
// t's column came still read the hidden one.
func Fields(file string, firstLine int, text []byte, t codec.Table) []column.Field {
	fields := Lacking(nil, !t.NoLine)
	for i, f := range fields {
		var v column.Vector
		switch {
		case f.Name == File:
			v = repeated(dictOf([]string{file}), 0, t.Rows)
		case t.Records.Len() != t.Rows, f.Name == LineNumber && firstLine == 0:
			v = (*column.Scratch)(nil).AllNull(f.Type, t.Rows)
		case f.Name == LineNumber:
			v = numbersOf(text, firstLine, &t.Records)
		default:
			v = linesOf(text, &t.Records)
		}
		fields[i].Data = &v
	}
	return fields
}

// dictOf gives a dictionary in which each file has the code that codeOf gives.
func dictOf(files []string) *column.Dict {
	ends := []int64{0, 0}
	for i, name := range files {
		ends = append(ends, ends[i+1]+int64(len(name)))
	}
	return column.DictOf([]byte(strings.Join(files, "")), ends)
}

func codeOf(file int) uint32 { return uint32(file + 1) }

// repeated gives n times the name of one file.
func repeated(names *column.Dict, file, n int) column.Vector {
	return column.Vector{Type: column.String, N: n, Dict: names, Codes: slices.Repeat([]uint32{codeOf(file)}, n)}
}

// linesOf gives the text of records, as parts of one copy.
func linesOf(text []byte, records *cells.Extents) column.Vector {
	v := column.Vector{Type: column.String, N: records.Len(), Strs: make([]string, records.Len())}
	if v.N == 0 {
		return v
	}
	own := string(text)
	for row, r := range records.All() {
		v.Strs[row] = own[r.Start:r.End]
	}
	return v
}
