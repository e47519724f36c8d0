package plan

import (
	"maps"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
)

// Columns is a set of names as a user spelled them. A function must not write one that it was given.
type Columns map[string]bool

// All gives the name of every field that is shown.
func All(fields []column.Field) Columns { return Columns{}.with(column.Names(column.Shown(fields))...) }

// Has reports whether a column is in the set. Users may spell it in any case.
func (c Columns) Has(name string) bool {
	if c[name] {
		return true
	}
	for spelled := range c {
		if strings.EqualFold(spelled, name) {
			return true
		}
	}
	return false
}

// with gives a copy of c that has these names too.
func (c Columns) with(names ...string) Columns {
	more := make(Columns, len(c)+len(names))
	maps.Copy(more, c)
	for _, name := range names {
		more[name] = true
	}
	return more
}

// withReads adds what formulas over fields may read. One that does not parse reads nothing.
func (c Columns) withReads(fields []column.Field, formulas []Formula) Columns {
	var names []string
	for _, f := range formulas {
		if def, err := ParseDef(f.Text, fields); err == nil {
			names = append(names, reads(def, fields)...)
		} else if condition, err := formula.Parse(f.Text); err == nil {
			names = append(names, readBy(condition, fields)...)
		}
	}
	return c.with(names...)
}

func reads(def formula.Def, fields []column.Field) []string {
	if def.Bare {
		return []string{def.Name}
	}
	return readBy(def.Expr, fields)
}

func readBy(e *formula.Expr, fields []column.Field) []string {
	if e.Searches() {
		return append(e.Spellings(), column.Names(column.Shown(fields))...)
	}
	return e.Spellings()
}

// everything is Needs for an operation that may read any column that is shown.
func everything(inputs []*Node) []Columns {
	needs := make([]Columns, len(inputs))
	for i, in := range inputs {
		needs[i] = All(in.Fields)
	}
	return needs
}

// SourceNeeds follows first inputs back from n to a source, and gives the columns
// that are read of it if the wanted ones of n are.
func (n *Node) SourceNeeds(wanted Columns) Columns {
	for ; len(n.Inputs) > 0; n = n.Inputs[0] {
		wanted = n.Op.Needs(n.Inputs, wanted)[0]
	}
	return wanted
}
