package join

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// accepts reports whether a lookup may give a left row that has so many matches.
func (j *Join) accepts(matches int32) bool { return matches == 1 || matches == 0 && j.Kind == Lookup }

// refuse gives the error of a lookup for the left row at a slot.
func (j *Join) refuse(slot int, matches int32) error {
	cells, err := readKeys(nil, j.Shown, column.Range(slot, slot+1))
	if err != nil {
		return err
	}
	values := make([]string, len(cells))
	names := make([]string, len(cells))
	for k := range cells {
		text := string(cells[k].AppendText(nil, 0, j.Zone))
		if cells[k].IsNull(0) {
			text = "null"
		} else if cells[k].Type == column.String {
			text = strconv.Quote(text)
		}
		values[k] = j.Shown[k].Name + " = " + text
		names[k] = strconv.Quote(j.RightKeys[k].Name)
	}
	key := ""
	if len(values) > 0 {
		key = " for " + strings.Join(values, ", ")
	}
	if matches == 0 {
		return fmt.Errorf("the right table has no row%s; use LookupJoin to get nulls, or Join to drop the row", key)
	}
	return fmt.Errorf("the right table has %d rows%s; keep one with LastBy(%s), or use LeftJoin to get them all", matches, key, strings.Join(names, ", "))
}
