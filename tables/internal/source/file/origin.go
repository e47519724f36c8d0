package file

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/source/origin"
)

// hasLine reports whether the table has the column Line, which some text that is not
// delimited gives it.
func (r *reading) hasLine() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return !p.isBinary() && !p.isDelimited() })
}

// withOrigin adds the hidden columns to those of parts that are loaded.
func (r *reading) withOrigin(fields []column.Field) ([]column.Field, error) {
	hasLine := r.hasLine()
	parts := make([]origin.Part, len(r.parts))
	for i, p := range r.parts {
		parts[i] = origin.Part{Name: p.path, Rows: p.table.Rows, Numbers: p.table.Numbers}
		if p.isBinary() {
			continue
		}
		if n := p.table.Records.Len(); n != p.table.Rows {
			return nil, named(p.path, fmt.Errorf("internal error: there are %d records for %d rows", n, p.table.Rows))
		}
		parts[i].Text = p.data
		parts[i].Records = p.table.Records
		if r.keepsFiles && hasLine {
			parts[i].ReadAgain = p.rereader()
		}
	}
	return slices.Concat(fields, origin.Loaded(fields, parts, hasLine)), nil
}

// rereader gives a way to the part's data that holds only its file.
func (p *part) rereader() func() ([]byte, error) {
	path := p.path
	file := p.file
	checksum := crc32.ChecksumIEEE(p.data)
	return func() ([]byte, error) {
		text, err := readChecked(file, checksum)
		return text, named(path, err)
	}
}

// attachOrigin is withOrigin for parts that each have a file.
func (r *reading) attachOrigin(source segment.Source, places []origin.Place) segment.Source {
	names := make([]string, len(r.parts))
	for i, p := range r.parts {
		names[i] = p.path
	}
	return origin.Attach(source, origin.Lacking(source.Layout().Fields, r.hasLine()), names, places)
}
