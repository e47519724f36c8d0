package follow

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A schema is the columns of the rows so far, matched by name. The table
// starts with those that are known at its first step.
type schema struct {
	fields   []column.Field
	byName   map[string]int
	evidence *evidence
}

// add merges fields into the schema, and reports whether any is new or has its first value.
func (s *schema) add(fields []column.Field) (grew bool) {
	if s.byName == nil {
		s.byName = map[string]int{}
	}
	for _, f := range fields {
		f.Data = nil
		if !f.Hidden && s.evidence.isText(f.Name) {
			f = column.Field{Name: f.Name, Type: column.String}
		}
		i, known := s.byName[f.Name]
		switch {
		case !known:
			s.byName[f.Name] = len(s.fields)
			s.fields = append(s.fields, f)
			grew = true
		case s.fields[i].Untyped && !f.Untyped:
			f.Hidden = f.Hidden && s.fields[i].Hidden
			s.fields[i] = f
			grew = true
		case !f.Hidden && (f.Untyped || f.Type == s.fields[i].Type):
			s.fields[i].Hidden = false
		}
	}
	return grew
}

// widen gives each column the type of the field of its name, if that is text or is wider than its own.
func (s *schema) widen(fields []column.Field) {
	for _, f := range fields {
		i, known := s.byName[f.Name]
		if !known {
			continue
		}
		if isText(f) || isWider(f.Type, s.fields[i].Type) {
			s.fields[i] = column.Field{Name: f.Name, Type: f.Type, Hidden: f.Hidden && s.fields[i].Hidden}
		}
	}
}

// isWider reports whether the text of a column of type narrow can be read as the other type, wide.
func isWider(wide, narrow column.Type) bool {
	switch {
	case wide == column.Time:
		return narrow == column.Date
	case narrow.IsDecimal():
		return wide.Scale() > narrow.Scale()
	}
	return wide.IsDecimal() && narrow == column.Float
}

func isText(f column.Field) bool { return f.Type == column.String && !f.Untyped }

// widerTypes gives the schema's type for each field whose own is narrower. Text is the widest.
func (s *schema) widerTypes(fields []column.Field) (types []infer.Declaration) {
	for _, f := range fields {
		i, known := s.byName[f.Name]
		isTextColumn := known && isText(s.fields[i]) && !s.fields[i].Hidden || s.evidence.isText(f.Name)
		switch {
		case f.Hidden:
		case isTextColumn && f.Type != column.String:
			types = append(types, infer.Declaration{Name: f.Name, Type: column.String})
		case known && isWider(s.fields[i].Type, f.Type):
			types = append(types, infer.Declaration{Name: f.Name, Type: s.fields[i].Type})
		}
	}
	return types
}

// columns gives the table's columns, with the hidden ones last.
func (s *schema) columns() []column.Field {
	hidden := slices.DeleteFunc(slices.Clone(s.fields), func(f column.Field) bool { return !f.Hidden })
	return slices.Concat(column.Shown(s.fields), hidden)
}
