package structlog

import (
	"context"
	"slices"
	"strconv"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/segment"
)

// WithAliases adds a field for each alias of one of the fields. Only journald's host, program and pid are shown.
func WithAliases(fields []column.Field, aliases []Alias) []column.Field {
	for _, a := range aliases {
		i := slices.IndexFunc(fields, func(f column.Field) bool { return f.Name == a.Of })
		if i < 0 {
			continue
		}
		f := fields[i]
		f.Name = a.Role.Alias()
		f.Hidden = a.Role < logkeys.Host
		if a.isQuotedNumber(f.Type) {
			f.Type = column.Int
			f.Untyped = false
			f.Data = unquoted(f.Data)
		}
		fields = append(fields, f)
	}
	return fields
}

// isQuotedNumber reports whether the column is journald's pid, which other logs have as a number.
func (a Alias) isQuotedNumber(t column.Type) bool { return a.Role == logkeys.PID && t == column.String }

// unquoted gives the ints in a vector of text, or nil for a field that has no cells.
func unquoted(data column.Column) column.Column {
	texts, hasCells := data.(*column.Vector)
	if !hasCells {
		return nil
	}
	v := &column.Vector{Type: column.Int, N: texts.N, Ints: make([]int64, texts.N), Nulls: make([]bool, texts.N)}
	for i := range v.N {
		n, err := strconv.ParseInt(texts.Str(i), 10, 64)
		if err != nil || texts.IsNull(i) {
			v.Nulls[i] = true
			continue
		}
		v.Ints[i] = n
	}
	return v
}

// An aliased source has the aliases after its own fields.
type aliased struct {
	segment.Source
	isConverted []bool // by field: its cells are text in the Source, and must be made ints
}

// Aliased gives a source with the aliases of a log, which may be nil.
func (l *Log) Aliased(own segment.Source) segment.Source {
	ownFields := own.Layout().Fields
	names := column.Names(ownFields)
	aliases := l.Aliases(names)
	if len(aliases) == 0 {
		return own
	}
	fields := WithAliases(slices.Clone(ownFields), aliases)
	origins := make([]int, len(fields))
	isConverted := make([]bool, len(fields))
	for i := range ownFields {
		origins[i] = i
	}
	for i, a := range aliases {
		field := len(ownFields) + i
		origin := slices.Index(names, a.Of)
		origins[field] = origin
		isConverted[field] = a.isQuotedNumber(ownFields[origin].Type)
	}
	return &aliased{Source: segment.Select(own, fields, origins), isConverted: isConverted}
}

func (s *aliased) Bounds(index, field int) column.Bounds {
	if s.isConverted[field] {
		return column.Bounds{}
	}
	return s.Source.Bounds(index, field)
}

func (s *aliased) Decode(ctx context.Context, index int, fields []int) ([]column.Column, error) {
	pages, err := s.Source.Decode(ctx, index, fields)
	if err != nil {
		return nil, err
	}
	for i, field := range fields {
		if s.isConverted[field] {
			pages[i] = unquoted(pages[i])
		}
	}
	return pages, nil
}

// An Alias is another name for a column.
type Alias struct {
	Role logkeys.Role
	Of   string
}

// Aliases gives those of a log, which may be nil, with columns of these names. No alias
// takes a name that a column has.
func (l *Log) Aliases(names []string) (aliases []Alias) {
	if l == nil {
		return nil
	}
	for i, key := range logkeys.Find(names) {
		role := logkeys.Role(i)
		if l.keys[role] != "" {
			key = l.keys[role]
		}
		if slices.Contains(names, key) && !slices.Contains(names, role.Alias()) {
			aliases = append(aliases, Alias{role, key})
		}
	}
	return aliases
}
