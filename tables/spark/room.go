package spark

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// checkRoom refuses a result that cannot fit, before it is asked for. An executor
// makes a whole partition of it before sending any, and so would run out of
// memory before the rows that arrive here showed it.
func (t *Table) checkRoom(run *work.Run) error {
	if run.Meter == nil {
		return nil
	}
	plan, err := t.cluster.single(run, "EXPLAIN "+t.sql(-1), column.String)
	if err != nil {
		return err
	}
	if reduces(plan.Str(0)) {
		return nil
	}
	rows, err := t.count(run)
	if err != nil {
		return err
	}
	var rowBytes int64
	for _, c := range t.query.Columns {
		rowBytes += column.NewStore(c.Type, false).CellBytes()
	}
	return cmp.Or(graph.CheckSize(rows), run.Afford(int64(rows)*rowBytes))
}

// reduces reports whether a plan aggregates or limits its rows after its last
// join or union. Such a result is seldom large, and counting it would do the job twice.
func reduces(plan string) bool {
	top, _, _ := strings.Cut(plan, ":- ") // which starts the first input of a join or union
	return regexp.MustCompile(`(?m)^[ +*()\d-]*(\w*Aggregate|CollectLimit|GlobalLimit|TakeOrdered\w*|LocalTableScan)\b`).MatchString(top)
}

func (t *Table) count(run *work.Run) (int, error) {
	count, err := t.cluster.single(run, t.query.Count(), column.Int)
	if err != nil {
		return 0, err
	}
	return int(count.Ints[0]), nil
}

// single runs a query that gives one cell.
func (c *Cluster) single(run *work.Run, sql string, of column.Type) (*column.Vector, error) {
	result, err := c.gather(run, sql, []column.Field{{Name: "value", Type: of}})
	if err != nil {
		return nil, err
	}
	if result.Rows != 1 {
		return nil, errors.New("the cluster sent no answer")
	}
	return result.Fields[0].Data.(*column.Vector), nil
}
