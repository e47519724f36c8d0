package formula

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/formula/eval"
)

// MayBeTrue reports whether a condition could hold for some row, given the bounds
// of each column that it reads. In doubt it reports true.
func (p *Program) MayBeTrue(boundsOf func(column.Column) column.Bounds) bool {
	if p.test == nil {
		return true
	}
	return p.test(func(field int) column.Bounds {
		return boundsOf(p.columnOf(field))
	})
}

func (p *Program) columnOf(field int) column.Column {
	return p.columns[slices.Index(p.code.Inputs, field)]
}

// Demands gives columns, each with the string that it must hold for a condition to be true.
func (p *Program) Demands() iter.Seq2[column.Column, string] {
	return func(yield func(column.Column, string) bool) {
		for _, d := range p.demands {
			if !yield(p.columnOf(d.field), d.text) {
				return
			}
		}
	}
}

type demand struct {
	field int
	text  string
}

func demandsOf(n *check.Node) []demand {
	if n.Kind == check.Apply && n.Name == "&&" {
		return slices.Concat(demandsOf(n.Args[0]), demandsOf(n.Args[1]))
	}
	field, sign, constant := comparison(n)
	if sign != "==" || constant.Type != column.String || constant.IsNull(0) {
		return nil
	}
	return []demand{{field, constant.Str(0)}}
}

// A test is MayBeTrue for a part of a condition.
type test func(bounds func(field int) column.Bounds) bool

func newTest(n *check.Node, scope *check.Scope, call eval.Caller) test {
	if n.Kind == check.Apply && (n.Name == "&&" || n.Name == "||") {
		left := newTest(n.Args[0], scope, call)
		right := newTest(n.Args[1], scope, call)
		if n.Name == "&&" {
			return func(bounds func(int) column.Bounds) bool { return left(bounds) && right(bounds) }
		}
		return func(bounds func(int) column.Bounds) bool { return left(bounds) || right(bounds) }
	}
	code, err := eval.Compile(n, scope, call)
	fields := slices.Clone(scope.Fields)
	return func(bounds func(int) column.Bounds) bool {
		if err != nil { // it cannot be, as the whole has compiled
			return true
		}
		if holds, known := evaluateOnce(code, fields, bounds); known {
			return holds
		}
		return mayHoldInRange(n, bounds)
	}
}

// evaluateOnce gives the answer for columns that each hold one value, as those of a
// file's folders do.
func evaluateOnce(code *eval.Code, fields []column.Field, bounds func(int) column.Bounds) (holds, known bool) {
	columns := make([]column.Column, len(code.Inputs))
	for i, field := range code.Inputs {
		if field == eval.Position {
			return false, false
		}
		cell, single := onlyValue(fields[field].Type, bounds(field))
		if !single {
			return false, false
		}
		columns[i] = &cell
	}
	answer, err := code.Run(&column.Scratch{}, column.Bool, columns, column.Range(0, 1), column.Vector{})
	if err != nil {
		return false, false
	}
	return !answer.IsNull(0) && answer.Bools[0], true
}

func onlyValue(t column.Type, b column.Bounds) (cell column.Vector, single bool) {
	if b.AllNull {
		return (*column.Scratch)(nil).AllNull(t, 1), true
	}
	if b.Range.N == 0 || !b.NoNulls || !column.Same(&b.Range, 0, &b.Range, 1) {
		return cell, false
	}
	if t == column.Float && (!b.NoNaN || b.Range.Floats[0] == 0) { // zero has two signs
		return cell, false
	}
	return b.Range.Slice(0, 1), true
}

// mirrored gives the comparison that holds when its sides are swapped.
var mirrored = map[string]string{"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// mayHoldInRange knows a column compared with a constant, nil or a set of constants.
func mayHoldInRange(n *check.Node, bounds func(int) column.Bounds) bool {
	if n.Kind != check.Apply {
		return true
	}
	if len(n.Args) == 1 && n.Args[0].Kind == check.Column {
		b := bounds(n.Args[0].Field)
		if n.Set != nil && b.Range.N > 0 {
			return n.Set.MayHave(&b.Range)
		}
		asksForNull := n.Name == "=="
		return !asksForNull || !b.NoNulls
	}
	field, sign, constant := comparison(n)
	return sign == "" || mayCompare(bounds(field), sign, constant)
}

// comparison gives the parts of a column compared with a constant, or else no sign.
func comparison(n *check.Node) (field int, sign string, value *column.Vector) {
	sign = n.Name
	if _, compares := mirrored[sign]; !compares || n.Kind != check.Apply || len(n.Args) != 2 {
		return 0, "", nil
	}
	x := n.Args[0]
	constant := n.Args[1]
	if x.Kind == check.Constant {
		x, constant = constant, x
		sign = mirrored[sign]
	}
	if x.Kind != check.Column || constant.Kind != check.Constant {
		return 0, "", nil
	}
	return x.Field, sign, &constant.Value
}

// mayCompare ignores NaN and null, for which none of these comparisons is true.
func mayCompare(b column.Bounds, sign string, constant *column.Vector) bool {
	isString := constant.Type == column.String && !constant.IsNull(0)
	if isString && sign == "==" && slices.Contains(b.Lacks, constant.Str(0)) {
		return false
	}
	isNaN := constant.Type == column.Float && math.IsNaN(constant.Floats[0])
	if b.Range.N == 0 || constant.IsNull(0) || isNaN {
		return true
	}
	low, ordered := compare(&b.Range, 0, constant)
	high, _ := compare(&b.Range, 1, constant)
	if !ordered {
		return true
	}
	switch sign {
	case "<":
		return low < 0
	case "<=":
		return low <= 0
	case ">":
		return high > 0
	case ">=":
		return high >= 0
	}
	return low <= 0 && high >= 0
}

// compare orders cell i of v against a constant, if their types allow.
func compare(v *column.Vector, i int, constant *column.Vector) (order int, ok bool) {
	if v.Type == column.Int && constant.Type == column.Float {
		return new(big.Float).SetInt64(v.Ints[i]).Cmp(big.NewFloat(constant.Floats[0])), true
	}
	if v.Type == column.Float && constant.Type == column.Int {
		const largestExact = 1 << 53
		n := constant.Ints[0]
		return cmp.Compare(v.Floats[i], float64(n)), -largestExact <= n && n <= largestExact
	}
	if v.Type != constant.Type {
		return 0, false
	}
	switch v.Type.Kind() {
	case column.Int, column.Time, column.Date, column.Duration:
		return cmp.Compare(v.Ints[i], constant.Ints[0]), true
	case column.Float:
		return cmp.Compare(v.Floats[i], constant.Floats[0]), true
	case column.String:
		return cmp.Compare(v.Str(i), constant.Str(0)), true
	case column.Decimal:
		return decimal.Compare(v.Decimals[i], constant.Decimals[0]), true
	case column.Bool, column.Any:
	}
	return 0, false
}
