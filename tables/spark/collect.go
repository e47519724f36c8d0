package spark

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/arrowcols"
	"github.com/weir/weir/tables/internal/backstage"
	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/spark/internal/query"
)

// Explain gives the SQL that Collect sends.
func (t *Table) Explain() string {
	return t.query.Rows(-1, func(c query.Column) string { return c.ID })
}

// Collect runs the query, and gives its rows as a static table.
func (t *Table) Collect() *tables.Table {
	return backstage.Make(t.cluster.engine, "Collect", func(op *plan.Op) (*graph.Table, error) {
		if t.err != nil {
			return nil, t.err
		}
		return op.Load(func(run *work.Run) (codec.Table, error) {
			var builder *arrowcols.Builder
			err := t.cluster.session.Query(run.Ctx, t.Explain(), func(batch arrow.RecordBatch) (err error) {
				if builder == nil {
					if builder, err = arrowcols.NewBuilder(run, batch.Schema(), arrowcols.Options{}); err != nil {
						return err
					}
				}
				return builder.Add(batch)
			})
			if err != nil {
				return codec.Table{}, err
			}
			built, err := builder.Finish()
			fields := t.query.Fields()
			for i := range fields {
				cells := built.Fields[i].Data.(*column.Vector)
				cells.Type, fields[i].Data = fields[i].Type, cells
			}
			return codec.Table{Fields: fields, Rows: built.Rows}, err
		})
	})
}
