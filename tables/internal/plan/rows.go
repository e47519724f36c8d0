package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Where keeps the rows for which every condition is true.
type Where struct{ Conditions []Formula }

func (op Where) Call() Call { return Call{"Where", Quote(Texts(op.Conditions)...)} }
func (Where) Flow() Flow    { return RowByRow }

func (op Where) Needs(inputs []*Node, wanted Columns) []Columns {
	return []Columns{wanted.withReads(inputs[0].Fields, op.Conditions)}
}

// End is Head and Tail.
type End struct {
	Rows int
	Last bool
}

func (op End) Call() Call {
	if op.Last {
		return Call{"Tail", strconv.Itoa(op.Rows)}
	}
	return Call{"Head", strconv.Itoa(op.Rows)}
}

func (End) Flow() Flow                                { return Summary }
func (End) Needs(_ []*Node, wanted Columns) []Columns { return []Columns{wanted} }

// Slice keeps the rows at positions [From, To). A negative one counts from the end.
type Slice struct{ From, To int }

func (op Slice) Call() Call                             { return Call{"Slice", fmt.Sprintf("%d, %d", op.From, op.To)} }
func (Slice) Flow() Flow                                { return Whole }
func (Slice) Needs(_ []*Node, wanted Columns) []Columns { return []Columns{wanted} }

// Reverse puts the last row first.
type Reverse struct{}

func (Reverse) Call() Call                                { return Call{Name: "Reverse"} }
func (Reverse) Flow() Flow                                { return Whole }
func (Reverse) Needs(_ []*Node, wanted Columns) []Columns { return []Columns{wanted} }

// Sort orders rows by columns, descending where a name has "-" before it.
type Sort struct{ Keys []string }

func (op Sort) Call() Call { return Call{"Sort", Quote(op.Keys...)} }
func (Sort) Flow() Flow    { return Whole }

func (op Sort) Needs(inputs []*Node, wanted Columns) []Columns {
	names := make([]string, len(op.Keys))
	for i, key := range op.Keys {
		names[i], _ = sortName(inputs[0].Fields, key)
	}
	return []Columns{wanted.with(names...)}
}

// SortKey reads one argument of Sort.
func SortKey(fields []column.Field, key string) (field int, descending bool, err error) {
	name, descending := sortName(fields, key)
	field, err = column.Find(fields, name)
	if meant, ok := fromSQLOrder(fields, key); err != nil && ok {
		err = fmt.Errorf("unknown column %q; for that order, write %q", key, meant)
	}
	return field, descending, err
}

// fromSQLOrder gives Sort's spelling of a key such as "size desc".
func fromSQLOrder(fields []column.Field, key string) (string, bool) {
	space := strings.LastIndexByte(key, ' ')
	if space < 0 || column.IndexOf(fields, key[:space]) < 0 {
		return "", false
	}
	switch strings.ToLower(key[space+1:]) {
	case "asc":
		return key[:space], true
	case "desc":
		return "-" + key[:space], true
	}
	return "", false
}

func sortName(fields []column.Field, key string) (name string, descending bool) {
	if column.IndexOf(fields, key) >= 0 {
		return key, false
	}
	return strings.CutPrefix(key, "-")
}

// Merge stacks its inputs.
type Merge struct{}

func (Merge) Call() Call { return Call{Name: "Merge"} }
func (Merge) Flow() Flow { return Whole }

func (Merge) Needs(inputs []*Node, wanted Columns) []Columns {
	needs := make([]Columns, len(inputs))
	for i := range needs {
		needs[i] = wanted
	}
	return needs
}
