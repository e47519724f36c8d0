package tables

import (
	"errors"
	"fmt"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/plan"
)

// A Chart is a drawing of some of a table's columns. It reads them each time it
// is printed or written, and keeps a live table updating. Only the console draws.
type Chart struct {
	table *Table // a failed one if the call failed
	data  build.Chart
	call  string
}

var errNilChart = errors.New("the chart is nil")

// Plot gives a line for each y, in order of x. A line breaks at a null, NaN or
// infinity, and at a gap in x. Column x holds numbers, times or durations, and y
// numbers or durations.
func (t *Table) Plot(x string, y ...string) *Chart {
	return t.chart("Plot", host.Lines, append([]string{x}, y...))
}

// Plot is Table.Plot with lines for each group, and a legend. It draws at most 20
// lines: those of the groups with the most rows.
func (g *Grouped) Plot(x string, y ...string) *Chart {
	t := g.table
	c := t.Plot(x, y...)
	if c.Err() != nil || len(g.keys) == 0 {
		return c
	}
	failed := func(err error) *Chart { return &Chart{table: t.refuse("Plot", err)} }
	by, err := t.engine().args(g.keys)
	if err != nil {
		return failed(err)
	}
	keys, computed, err := c.data.ChartKeys(by.Formulas, append([]string{x}, y...))
	if err != nil {
		return failed(err)
	}
	if len(computed) > 0 {
		update := plan.Project{KeepInput: true, Formulas: computed}
		c = t.engine().apply(update, build.Names{Formulas: by.Names}, t).Plot(x, y...)
		if c.Err() != nil {
			return c
		}
	}
	c.data, err = c.data.By(keys)
	if err != nil {
		return failed(err)
	}
	if len(keys) > 0 {
		c.call += " by " + strings.Join(keys, ", ")
	}
	return c
}

// Bars gives a bar for each row, in the table's order. The value is a column of
// numbers or durations.
func (t *Table) Bars(label, value string) *Chart {
	return t.chart("Bars", host.Bars, []string{label, value})
}

// Hist counts a column of numbers, times or durations in bins with round edges.
func (t *Table) Hist(col string) *Chart { return t.chart("Hist", host.Histogram, []string{col}) }

func (t *Table) chart(call string, kind host.ChartKind, columns []string) *Chart {
	if t == nil {
		panic(named(call, handle.ErrNilTable))
	}
	if err := t.Err(); err != nil {
		return &Chart{table: t.engine().fail(err)}
	}
	data, err := t.reader().Chart(kind, columns)
	if err != nil {
		return &Chart{table: t.engine().fail(named(call, err))}
	}
	return &Chart{table: t, data: data, call: call + " of " + strings.Join(columns, ", ")}
}

// Err gives the error of the call that was to make c, or that of its table.
func (c *Chart) Err() error {
	if c == nil || c.table == nil {
		return errNilChart
	}
	return c.table.Err()
}

// String names c's columns. It draws nothing.
func (c *Chart) String() string {
	if err := c.Err(); err != nil {
		return fmt.Sprintf("failed chart (%v)", err)
	}
	return "chart (" + c.call + ")"
}

// Watch shows c as its table changes, in the way that Table.Watch does. It fails
// in a Go program, which has no console.
func (c *Chart) Watch() error {
	if err := c.Err(); err != nil {
		return err
	}
	return named("Watch", c.data.Watch())
}

// Write draws c in a file whose name ends in .svg or .png. The file appears
// whole or not at all. It fails in a Go program, which has no console.
func (c *Chart) Write(path string) error {
	if err := c.Err(); err != nil {
		return err
	}
	return named("Write", c.table.engine().core().Observe("Write", func(op *build.Op) (int, error) {
		return c.table.Size(), op.WriteChart(c.data, path)
	}))
}

// InspectChart gives c as the console's display sees it. Like package host, it
// may change in any release.
func InspectChart(c *Chart) host.Chart {
	if err := c.Err(); err != nil {
		return build.Chart{Reader: build.Reader{Err: err}}
	}
	return c.data
}
