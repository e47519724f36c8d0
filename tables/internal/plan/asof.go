package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
)

// AsOf is the on of an AsOfJoin.
type AsOf struct {
	Equal []Key
	Stamp Key
	// Within is the greatest distance between the stamps, as written, or "".
	Within string
}

// Keys gives all the items.
func (on AsOf) Keys() []Key { return append(slices.Clone(on.Equal), on.Stamp) }

var withinClause = lazyregexp.New(`(?is)^(.*\S)\s+within\s+('[^']+'|[^\s']+)\s*$`)

// ParseAsOf reads "Sym, T >= QT within 5s". A column may have "within" in its name.
func ParseAsOf(text string, left, right []column.Field) (on AsOf, err error) {
	items, err := ParseOn(text, left, right)
	if clause := withinClause.FindStringSubmatch(text); err != nil && clause != nil {
		on.Within = strings.Trim(clause[2], "'")
		items, err = ParseOn(clause[1], left, right)
	}
	if err != nil {
		return on, err
	}
	if len(items) == 0 {
		return on, errors.New(`on must end with the stamps to compare, as in "Sym, T" or "Sym, T >= QT"`)
	}
	on.Equal = items[:len(items)-1]
	on.Stamp = items[len(items)-1]
	if at := slices.IndexFunc(on.Equal, Key.Compares); at >= 0 {
		return on, fmt.Errorf("%q compares, which only the last item of an AsOfJoin may do", items[at].Text)
	}
	if on.Stamp.Sign == "=" || on.Stamp.Sign == "!=" {
		return on, fmt.Errorf("on ends with %q, and must end with the stamps to compare: use >=, >, <= or <", on.Stamp.Text)
	}
	return on, nil
}
