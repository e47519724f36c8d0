package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// A Key is one item of a join's on.
type Key struct {
	Text        string
	Left, Right int // positions in each table's fields
	// Sign is "" for a bare name, "=", or one of ">=", ">", "<=", "<" and "!=".
	Sign string
}

// Compares reports whether the item is written with an inequality.
func (k Key) Compares() bool { return k.Sign != "" && k.Sign != "=" }

// Split gives the items that match equal keys, and those that compare.
func Split(items []Key) (equal, comparing []Key) {
	for _, item := range items {
		if item.Compares() {
			comparing = append(comparing, item)
		} else {
			equal = append(equal, item)
		}
	}
	return equal, comparing
}

var (
	// onPiece is a quoted name, a sign or comma, or any other character.
	onPiece   = lazyregexp.New(`(?s)col\(\s*'(?:[^']|'')*'\s*\)|[<>=!]*[<>=]|.`)
	plainName = lazyregexp.New(`^[\pL_][\pL\pN_.]*$`)
)

// IsPlainName reports whether a formula can name a column without col('...').
func IsPlainName(name string) bool { return plainName.MatchString(name) }

// ParseOn reads "Sym, Day = Date, T >= QT". Blank text has no items.
func ParseOn(on string, left, right []column.Field) ([]Key, error) {
	whole := Key{Text: on, Left: column.IndexOf(left, on), Right: column.IndexOf(right, on)}
	if whole.Left >= 0 && whole.Right >= 0 { // an exact name means that column, whatever characters it holds
		return []Key{whole}, nil
	}
	if strings.TrimSpace(on) == "" {
		return nil, nil
	}
	var items []Key
	for _, pieces := range splitAtCommas(onPiece.FindAllString(on, -1)) {
		item, err := parseOnItem(pieces, left, right)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func splitAtCommas(pieces []string) (items [][]string) {
	start := 0
	for i, piece := range pieces {
		if piece == "," {
			items = append(items, pieces[start:i])
			start = i + 1
		}
	}
	return append(items, pieces[start:])
}

func parseOnItem(pieces []string, left, right []column.Field) (item Key, err error) {
	isSign := func(piece string) bool { return strings.Trim(piece, "<>=!") == "" && piece != "!" }
	item.Text = strings.TrimSpace(strings.Join(pieces, ""))
	before := pieces
	after := pieces
	if at := slices.IndexFunc(pieces, isSign); at >= 0 {
		before = pieces[:at]
		after = pieces[at+1:]
		item.Sign = strings.Replace(pieces[at], "==", "=", 1)
	}
	leftName := formula.ParseName(strings.Join(before, ""))
	rightName := formula.ParseName(strings.Join(after, ""))
	known := slices.Contains([]string{"", "=", ">=", ">", "<=", "<", "!="}, item.Sign)
	if item.Sign == "<>" {
		return item, fmt.Errorf("%q has <>, which is written != here", item.Text)
	}
	if !known || leftName == "" || rightName == "" || slices.ContainsFunc(after, isSign) {
		return item, fmt.Errorf(`%q is not a name or "Left = Right"; put commas between keys, as in "Sym, Day = Date"`, item.Text)
	}
	item.Left, err = findIn("left", left, leftName)
	if err != nil {
		return item, cmp.Or(notAName(item, strings.Join(before, "")), err)
	}
	item.Right, err = findIn("right", right, rightName)
	if err != nil {
		return item, cmp.Or(notAName(item, strings.Join(after, "")), err)
	}
	return item, nil
}

var betweenClause = lazyregexp.New(`(?is)\S\s+between\s.*\sand\s`)

// notAName explains a side of an item that names no column. It is nil if that may be a misspelled name.
func notAName(item Key, side string) error {
	parsed, err := syntax.Parse(side)
	switch {
	case IsPlainName(strings.TrimSpace(side)), err == nil && parsed.Kind == syntax.Column:
		return nil
	case betweenClause.MatchString(side):
		return fmt.Errorf(`%q has between; write a range as two inequalities, as in "T >= Start, T <= End"`, item.Text)
	case withinClause.MatchString(side):
		return fmt.Errorf("%q has within, which only the last item of an AsOfJoin takes", item.Text)
	case err == nil && item.Sign != "":
		return fmt.Errorf("both sides of %q must be column names, and %s is not one; make it a column with Update, or filter with Where", item.Text, strings.TrimSpace(side))
	}
	return nil
}

func findIn(side string, fields []column.Field, name string) (int, error) {
	i, err := column.Find(fields, name)
	if err != nil {
		return i, fmt.Errorf("in the %s table: %w", side, err)
	}
	return i, nil
}
