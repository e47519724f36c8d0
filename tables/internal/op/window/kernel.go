package window

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/graph"
)

// A kernel gives the results of rows that follow those it has already seen. It
// keeps a state for each group. Its errors are a *fault.
type kernel interface {
	run(c *chunk) (column.Vector, error)
}

// A chunk is some rows, in order.
type chunk struct {
	scratch               *column.Scratch
	slots                 column.Rows
	groups                []int32
	limit                 int // above every group
	values, others, times column.Vector
	// warming is set if the results are not wanted. For a running function,
	// values is then the one result to go on from; for a timed one, see resume.
	warming bool
}

// load gives a chunk of the call's arguments, without its groups.
func (b *bound) load(s *column.Scratch, in *graph.Table, slots column.Rows) (c chunk, err error) {
	c = chunk{scratch: s, slots: slots}
	if b.reach == shifted {
		return c, nil
	}
	c.values, err = read(s, in, b.values, slots)
	if err != nil {
		return c, err
	}
	c.others, err = read(s, in, b.others, slots)
	if err != nil {
		return c, err
	}
	c.times, err = read(s, in, b.times, slots)
	return c, err
}

// A fault is a row of a chunk that has no result: its time is before an earlier
// row's, or else the result does not fit.
type fault struct {
	row       int
	backwards bool
	from, to  int64
}

func (f *fault) Error() string { return fmt.Sprintf("row %d of the chunk has no result", f.row) }

// explain puts the fault of a chunk, whose rows are at slots of in, in the user's terms.
func (q *query) explain(err error, in *graph.Table, b *bound, slots column.Rows) error {
	var f *fault
	if !errors.As(err, &f) {
		return err
	}
	group := q.describeGroup(slots.Slice(f.row, f.row+1))
	x := b.Args[0]
	if f.backwards {
		show := func(t int64) string { return string(when.AppendTime(nil, time.Unix(0, t).In(q.zone))) }
		way := "Sort by that time"
		if name := b.Args[b.timeArg].Name; name != "..." {
			way = fmt.Sprintf("Sort(%q)", name)
		}
		var written []string
		for _, arg := range b.Args[:b.timeArg+1] {
			written = append(written, arg.Name)
		}
		if len(written) < len(b.Args) {
			written = append(written, "...")
		}
		return fmt.Errorf("%s(%s): time runs backwards%s, from %s to %s; use %s first",
			b.Func, strings.Join(written, ", "), group, show(f.from), show(f.to), way)
	}
	reason := "the result does not fit in an int; try float"
	switch x.Type.Kind() {
	case column.Duration:
		reason = "a duration holds about 292 years; try seconds"
	case column.Time:
		reason = "a duration holds about 292 years; try unix"
	case column.Date:
		reason = "a duration holds about 292 years; try year"
	case column.Decimal:
		reason = decimal.ErrRange.Error() + "; try float"
	case column.Int, column.Float, column.Bool, column.String, column.Any:
	}
	return fmt.Errorf("row %d: %s(%s) overflows%s: %s(%[3]s)", in.Position(slots.At(f.row)), b.Func, x.Name, group, reason)
}

// describeGroup names the keys of one row, if there are any.
func (q *query) describeGroup(slot column.Rows) string {
	var parts []string
	for _, key := range q.by {
		switch cell, err := key.Data.Read(nil, slot); {
		case err != nil:
		case cell.IsNull(0):
			parts = append(parts, key.Name+" is null")
		default:
			parts = append(parts, fmt.Sprintf("%s is %q", key.Name, cell.AppendText(nil, 0, q.zone)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " where " + strings.Join(parts, " and ")
}
