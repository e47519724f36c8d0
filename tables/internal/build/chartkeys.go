package build

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/plan"
)

// mostChartKeys bounds the memory spent on finding the few keys that can be drawn.
const mostChartKeys = 100_000

// ChartKeys gives the name of each key, and the formulas of those that are not yet columns.
func (r Reader) ChartKeys(by []plan.Formula, drawn []string) (names []string, computed []plan.Formula, err error) {
	for _, key := range by {
		def, err := plan.ParseDef(key.Text, r.Node.Table().Fields)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, def.Name)
		if def.Bare {
			continue
		}
		if slices.Contains(drawn, def.Name) {
			return nil, nil, fmt.Errorf("the key %q would replace a column that is drawn; give it another name", def.Name)
		}
		computed = append(computed, key)
	}
	return names, computed, nil
}

// By gives c with a line for each combination of the named columns' values.
func (c Chart) By(names []string) (Chart, error) {
	fields := c.Node.Table().Fields
	var by []column.Field
	for _, name := range names {
		at, err := column.Find(fields, name)
		if err != nil {
			return c, err
		}
		by = append(by, fields[at])
	}
	c.keys = column.Names(by)
	return c, checkKeys(by)
}

// A keyFinder numbers the keys of rows as it first meets them.
type keyFinder struct {
	zone    *time.Location
	numbers map[string]int32 // by each key's encoding, which sorts as the key does
	labels  [][]host.Cell    // by number
	ofRow   []int32
}

func (f *keyFinder) add(chunk []column.Vector, rows int) error {
	var encoded []byte
	for row := range rows {
		encoded = keys.AppendRow(encoded[:0], chunk, row)
		number, known := f.numbers[string(encoded)]
		if !known {
			if len(f.labels) == mostChartKeys {
				return fmt.Errorf("a chart cannot choose its lines among more than %d keys; filter the rows, or use coarser keys", mostChartKeys)
			}
			number = int32(len(f.labels))
			f.numbers[string(encoded)] = number
			f.labels = append(f.labels, cellsOf(chunk, row, f.zone))
		}
		f.ofRow = append(f.ofRow, number)
	}
	return nil
}

// sorted gives the keys in ascending order, and each row's index among them.
func (f *keyFinder) sorted() (labels [][]host.Cell, ofRow []int32) {
	rank := make([]int32, len(f.labels))
	labels = make([][]host.Cell, len(f.labels))
	for i, encoded := range slices.Sorted(maps.Keys(f.numbers)) {
		number := f.numbers[encoded]
		rank[number] = int32(i)
		labels[i] = f.labels[number]
	}
	for row, number := range f.ofRow {
		f.ofRow[row] = rank[number]
	}
	return labels, f.ofRow
}
