package build

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/timer"
)

// EmptyTable gives n rows and no columns.
func (o *Op) EmptyTable(n int) (*graph.Table, error) {
	o.log.Arguments = strconv.Itoa(n)
	if err := checkCount(n); err != nil {
		return nil, err
	}
	return o.static(nil, n)
}

// TimeTable gains a row at the end of each period.
func (o *Op) TimeTable(period time.Duration) (*graph.Table, error) {
	o.describe(period.String())
	if period <= 0 {
		return nil, fmt.Errorf("the period must be positive, and is %v", period)
	}
	return o.add(timer.New(period))
}

// Values are the cells of a new column: a slice of any element type.
type Values struct {
	Name  string
	Cells reflect.Value
}

// NewTable gives a table of the columns, which must be equally long.
func (o *Op) NewTable(columns []Values) (*graph.Table, error) {
	fields := make([]column.Field, len(columns))
	rows := 0
	for i, c := range columns {
		if !c.Cells.IsValid() {
			return nil, errors.New("a column must be made by Col")
		}
		var err error
		fields[i], err = column.FromSlice(c.Name, c.Cells, o.engine.Zone)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Name, err)
		}
		if i == 0 {
			rows = c.Cells.Len()
		} else if c.Cells.Len() != rows {
			return nil, fmt.Errorf("column %q has %s, but %q has %d", c.Name, plural.Count(c.Cells.Len(), "value"), columns[0].Name, rows)
		}
	}
	if err := checkDistinct(fields); err != nil {
		return nil, err
	}
	return o.static(fields, rows)
}
