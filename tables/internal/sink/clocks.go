package sink

import (
	"context"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/format/infer"
)

// clocks gives, for each field, how the start of the file spells its first clock time.
// The fields are in the file's order.
func (e existing) clocks(ctx context.Context, fields []column.Field, separator string) ([]encode.Clock, error) {
	if !slices.ContainsFunc(fields, func(f column.Field) bool { return f.Type == column.Duration }) {
		return nil, nil
	}
	clocks := make([]encode.Clock, len(fields))
	add := func(cells []string) {
		for i, cell := range cells[:min(len(cells), len(fields))] {
			cell = strings.TrimSpace(cell)
			_, isClock := infer.ClockDuration(cell)
			isFirst := clocks[i] == encode.Clock{}
			if isClock && isFirst {
				clocks[i] = encode.ClockOf(cell)
			}
		}
	}
	rest, err := e.firstRecords(ctx, separator, add)
	delimited.Records(rest, separator, add)
	return clocks, err
}
