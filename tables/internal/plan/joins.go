package plan

import "github.com/weir/weir/tables/internal/op/join"

// Join matches the rows of two tables by equal keys and inequalities. It needs all of the second.
type Join struct {
	Kind join.Kind
	On   string
	Add  []string
}

func (op Join) Call() Call {
	names := [...]string{
		join.Inner: "Join", join.Outer: "LeftJoin", join.Lookup: "LookupJoin", join.Exact: "ExactJoin",
		join.In: "WhereIn", join.NotIn: "WhereNotIn", join.Full: "FullJoin",
	}
	return Call{names[op.Kind], Quote(append([]string{op.On}, op.Add...)...)}
}

func (op Join) Flow() Flow {
	if op.Kind == join.Full {
		return Whole
	}
	return RowByRow
}

func (op Join) Restart() Restart {
	if op.Kind == join.Full {
		return AllRows
	}
	return EachRow
}

// Filters reports whether the join only keeps some of the left's rows.
func (op Join) Filters() bool { return op.Kind == join.In || op.Kind == join.NotIn }

func (op Join) Needs(inputs []*Node, wanted Columns) []Columns {
	left := inputs[0].Fields
	right := inputs[1].Fields
	keys, _ := ParseOn(op.On, left, right) // the operation has been checked, or will fail
	var added []Added
	if !op.Filters() {
		equal, _ := Split(keys)
		added, _ = AddedColumns(left, right, equal, nil, op.Add)
	}
	return joinNeeds(inputs, wanted, keys, added)
}

// AsOfJoin adds to each row the nearest of the second table's.
type AsOfJoin struct {
	On  string
	Add []string
}

func (op AsOfJoin) Call() Call { return Call{"AsOfJoin", Quote(append([]string{op.On}, op.Add...)...)} }
func (AsOfJoin) Flow() Flow    { return Whole }

func (op AsOfJoin) Needs(inputs []*Node, wanted Columns) []Columns {
	left := inputs[0].Fields
	right := inputs[1].Fields
	on, err := ParseAsOf(op.On, left, right)
	if err != nil { // the operation will fail
		return joinNeeds(inputs, wanted, nil, nil)
	}
	added, _ := AddedColumns(left, right, on.Equal, &on.Stamp, op.Add)
	return joinNeeds(inputs, wanted, on.Keys(), added)
}

func joinNeeds(inputs []*Node, wanted Columns, keys []Key, added []Added) []Columns {
	left := wanted.with()
	right := Columns{}
	for _, key := range keys {
		left[inputs[0].Fields[key.Left].Name] = true
		right[inputs[1].Fields[key.Right].Name] = true
	}
	for _, a := range added {
		if wanted.Has(a.Name) {
			right[inputs[1].Fields[a.Field].Name] = true
		}
	}
	return []Columns{left, right}
}
