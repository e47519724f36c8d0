// Package window computes, for each row, a function of the rows around it in its group.
//
// Each function is a kernel that takes rows in order. While rows are only
// appended, a stream keeps one kernel for each call and gives it every row once.
// Otherwise a live operator keeps each group's rows in a tree, and runs fresh kernels
// over the stretches that a change can reach. Ranks have no kernel: they are
// read from the group in order of value.
//
// Start at New, and then read stream.go.
package window

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A Call is one window function of columns over the input's slots.
type Call struct {
	Func string
	Args []column.Field
	// Constants has an entry for each argument, nil unless that is constant.
	Constants []*column.Vector
	// Result names the output column.
	Result string
}

// A reach says which rows a result depends on.
type reach uint8

const (
	running reach = iota // all earlier rows, but only through the result before
	rolling              // so many rows, or so long, up to this one
	shifted              // the one row that is so many away
	timed                // all earlier rows, but only through the last that has a value, and its time
	ranked               // the rows with lower values, wherever they are
)

// A function is a window function as users know it.
type function struct {
	arguments        string // for messages
	minArgs, maxArgs int
	reach            reach
	// bind checks the types of a call that has the right number of arguments.
	bind func(*bound) error
}

func lookup(name string) (function, bool) {
	switch name {
	case "rowNumber":
		return function{"()", 0, 0, running, bindRowNumber}, true
	case "lag", "lead", "delta":
		return function{"(x) or " + name + "(x, n)", 1, 2, shifted, bindShift}, true
	case "fill", "backFill":
		return function{"(x)", 1, 1, running, bindFill}, true
	case "cumSum", "cumProd":
		return function{"(x)", 1, 1, running, bindTotal}, true
	case "cumMin", "cumMax":
		return function{"(x)", 1, 1, running, bindRecord}, true
	case "ema":
		return function{"(x, alpha) or ema(x, timeCol, halfLife)", 2, 3, running, bindEMA}, true
	case "rate":
		return function{"(counter, timeCol)", 2, 2, timed, bindRate}, true
	case "rank", "denseRank":
		return function{"(x)", 1, 1, ranked, bindRank}, true
	case "ntile":
		return function{"(x, n)", 2, 2, ranked, bindTiles}, true
	case "rollingMedian":
		return function{"(x, n) or rollingMedian(x, timeCol, '5m')", 2, 3, rolling, bindMedian}, true
	case "rollingQuantile":
		return function{"(x, p, n) or rollingQuantile(x, p, timeCol, '5m')", 3, 4, rolling, bindQuantile}, true
	case "rollingWavg":
		return function{"(x, weight, n) or rollingWavg(x, weight, timeCol, '5m')", 3, 4, rolling, bindPair}, true
	case "rollingCorr":
		return function{"(x, y, n) or rollingCorr(x, y, timeCol, '5m')", 3, 4, rolling, bindPair}, true
	case "rollingSum", "rollingAvg", "rollingMin", "rollingMax", "rollingStd", "rollingCount":
		return function{"(x, n) or " + name + "(x, timeCol, '5m')", 2, 3, rolling, bindRolling}, true
	}
	return function{}, false
}

// Is reports whether name is that of a window function.
func Is(name string) bool {
	_, ok := lookup(name)
	return ok
}

// A bound is a call that has been checked.
type bound struct {
	Call
	zone   *time.Location // in which a date starts
	reach  reach
	result column.Field
	kernel func() kernel

	values  column.Column // nil for rowNumber
	others  column.Column // nil unless the function is of pairs of values
	rows    int           // the length of the window or the shift
	ahead   bool          // the function looks at later rows, not earlier ones
	times   column.Column // nil unless the function takes a time
	timeArg int           // which argument that is
	span    int64         // of the window, or the half-life
	tiles   int           // 0 unless the function is ntile
	dense   bool          // equal values use up one rank
}

// Check gives the field that a call makes, without its Data, or refuses a call
// with the wrong number or types of arguments.
func Check(c Call) (column.Field, error) {
	b, err := bind(c, time.UTC)
	if err != nil {
		return column.Field{}, err
	}
	return b.result, nil
}

func bind(c Call, zone *time.Location) (*bound, error) {
	f, ok := lookup(c.Func)
	if !ok {
		return nil, fmt.Errorf("unknown window function %q", c.Func)
	}
	if n := len(c.Args); n < f.minArgs || n > f.maxArgs {
		problem := "too many"
		if n < f.minArgs {
			problem = "not enough"
		}
		return nil, fmt.Errorf("%s arguments to %s; write %[2]s%s", problem, c.Func, f.arguments)
	}
	b := &bound{Call: c, zone: zone, reach: f.reach, result: column.Field{Name: c.Result}}
	if len(c.Args) > 0 {
		x := c.Args[0]
		b.values = x.Data
		b.result = column.Field{Name: c.Result, Type: x.Type, GoType: x.GoType, Elem: x.Elem, ElemType: x.ElemType}
	}
	return b, f.bind(b)
}

// gives sets the type of a result that is not one of the argument's values.
func (b *bound) gives(t column.Type) { b.result = column.Field{Name: b.Result, Type: t} }

// widen reads the first argument as another type if it is of this kind, and so gives that type too.
func (b *bound) widen(kind, to column.Type) {
	if b.result.Type.Kind() == kind {
		b.values = column.Widened(b.Args[0], to, b.zone).Data
		b.gives(to)
	}
}

// A query is what to group by and what to work out.
type query struct {
	by     []column.Field
	calls  []*bound
	stores []*column.Store // for each call
	zone   *time.Location
}

// New describes the table with in's rows and order keys, whose fields are carried
// and then one for each call. Those, the keys and the arguments are columns over
// in's slots; keys and arguments must give the same value at each read. Messages
// show times in zone, and dates start there.
func New(in *graph.Table, carried, by []column.Field, calls []Call, zone *time.Location) (graph.Spec, error) {
	for _, key := range by {
		if err := keys.Check(key); err != nil {
			return graph.Spec{}, err
		}
	}
	q := &query{by: by, zone: zone}
	spec := graph.Spec{Inputs: []*graph.Table{in}, Shape: in.Shape, Identity: in.Identity}
	for _, c := range calls {
		b, err := bind(c, zone)
		if err != nil {
			return graph.Spec{}, err
		}
		q.calls = append(q.calls, b)
		seesLaterRows := b.ahead || b.reach == ranked
		if seesLaterRows && in.Shape != graph.Static {
			spec.Shape = graph.General
		}
	}
	for _, b := range q.calls {
		store := column.NewStore(b.result.Type, spec.Shape == graph.General)
		b.result.Data = store
		q.stores = append(q.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	if spec.Shape == graph.General {
		op := newLive(q)
		spec.Op = op
		spec.Fields = op.index.Gather(carried)
		spec.Recyclers = append(spec.Recyclers, &op.index)
	} else {
		op := newStreams(q)
		spec.Op = rankedStreams{op, q}
		spec.Fields = slices.Clone(carried)
		spec.SameRows = true
		spec.Holds = op.holds
	}
	for _, b := range q.calls {
		spec.Fields = append(spec.Fields, b.result)
	}
	return spec, nil
}

func (q *query) newGrouper() *keys.Grouper { return keys.GrouperOf(q.by) }

func (q *query) readKeys(s *column.Scratch, in *graph.Table, slots column.Rows) ([]column.Vector, error) {
	cells := make([]column.Vector, len(q.by))
	for k, key := range q.by {
		var err error
		cells[k], err = read(s, in, key.Data, slots)
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// read gives the cells of c, a column over in's slots, or none if c is nil.
func read(s *column.Scratch, in *graph.Table, c column.Column, slots column.Rows) (column.Vector, error) {
	if c == nil || slots.N == 0 {
		return column.Vector{}, nil
	}
	cells, err := c.Read(s, slots)
	if err != nil {
		return cells, in.Locate(err, c)
	}
	return cells, nil
}

// rankedStreams also gives a static table its ranks. It embeds streams so that their memory is still counted.
type rankedStreams struct {
	streams
	query *query
}

// Step implements graph.Operator.
func (op rankedStreams) Step(s *graph.Step) error {
	if err := op.streams.Step(s); err != nil {
		return err
	}
	return op.query.rankStatic(s)
}
