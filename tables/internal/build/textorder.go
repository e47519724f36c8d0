package build

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/numerals"
	"github.com/weir/weir/tables/internal/formula/syntax"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// textOrder is what an operation knows of the text that it orders, for the
// notice that such text holds only numbers.
type textOrder struct {
	// watches are judged after each step of the nodes that the operation makes from now on.
	watches []*numerals.Watch
	// pending are columns over the first input of its next node.
	pending []orderedColumn
}

type orderedColumn struct {
	cells column.Column
	watch *numerals.Watch
}

// watchText gives a Watch for a column, or for an expression if name is not one's.
func (o *Op) watchText(name string, isColumn bool) *numerals.Watch {
	key := describeText(name, isColumn)
	watch := o.link.watch(key, func() *numerals.Watch { return o.newWatch(name, isColumn) })
	o.order.watches = append(o.order.watches, watch)
	return watch
}

func (o *Op) newWatch(name string, isColumn bool) *numerals.Watch {
	e := o.engine
	subject := o.log.Name + ": " + describeText(name, isColumn)
	return &numerals.Watch{Prompt: o.log.Lazy, Tell: func(widest numerals.Class) {
		hint := conversionHint(name, isColumn, widest)
		e.noticeOncePer(subject, subject+` is text that holds only numbers, and as text "9" comes after "10"; `+hint)
	}}
}

func describeText(name string, isColumn bool) string {
	if isColumn {
		return fmt.Sprintf("column %q", name)
	}
	return fmt.Sprintf("a value in %q", name)
}

func conversionHint(name string, isColumn bool, widest numerals.Class) string {
	if widest == numerals.Amount {
		return "declare it a float where it is read, with Types"
	}
	convert := "float"
	if widest == numerals.Whole {
		convert = "int"
	}
	if !isColumn {
		return "convert it with " + convert + "(...)"
	}
	if !plan.IsPlainName(name) {
		name = syntax.Quote(name)
	}
	return fmt.Sprintf("convert it first, with Update(%q)", name+" = "+convert+"("+name+")")
}

// orders says that the operation's next node orders f, which is not lazy and lies
// over that node's first input. If f is computed, formula is where it was written.
func (o *Op) orders(f column.Field, formula string) {
	if f.Type != column.String {
		return
	}
	name := f.Name
	if formula != "" {
		name = formula
	}
	o.order.pending = append(o.order.pending, orderedColumn{cells: f.Data, watch: o.watchText(name, formula == "")})
}

// ordersArgument reports whether an aggregate or window function compares the values of its argument i.
func ordersArgument(fn string, i int) bool {
	if slices.Contains([]string{"atMin", "atMax", "argMin", "argMax"}, fn) {
		return i == 1
	}
	return i == 0 && slices.Contains([]string{"min", "max", "cumMin", "cumMax", "rollingMin", "rollingMax", "rank", "denseRank", "ntile"}, fn)
}

// around gives an operator that steps op, and then looks at the text that was ordered.
// It judges that too, unless more batches of it are to come.
func (t *textOrder) around(op graph.Operator, judge bool) graph.Operator {
	if len(t.watches) == 0 {
		return op
	}
	watches := t.watches
	columns := t.pending
	t.pending = nil
	return graph.StepFunc(func(s *graph.Step) error {
		if err := op.Step(s); err != nil {
			return err
		}
		for _, c := range columns {
			if err := c.show(s); err != nil {
				return err
			}
		}
		if !judge {
			return nil
		}
		for _, watch := range watches {
			watch.Judge()
		}
		return nil
	})
}

// show gives the Watch the rows that a step added, in ever longer pieces.
func (c orderedColumn) show(s *graph.Step) error {
	if c.watch.Settled() {
		return nil
	}
	slots := s.BareChange(0).Added.Slots
	scratch := &column.Scratch{Ctx: s.Ctx, Meter: s.Meter}
	for from, size := 0, 8; from < slots.N && !c.watch.Settled(); size = min(2*size, s.ChunkRows) {
		to := min(from+size, slots.N)
		cells, err := c.cells.Read(scratch, slots.Slice(from, to))
		if err != nil {
			return s.In(0).Locate(err, c.cells)
		}
		c.watch.See(cells)
		scratch.Reset()
		from = to
	}
	return s.Ctx.Err()
}
