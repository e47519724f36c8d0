package asof

import (
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/collate"
)

// A Limit is the greatest distance between the stamps of rows that match. The nearest
// row is found first, and then let go if it is too far.
type Limit struct {
	left, right column.Column
	allows      nearness
}

// A nearness reports whether cells i of two vectors, which are not null or NaN, are near enough.
type nearness func(a, b *column.Vector, i int) bool

// ParseLimit reads a distance between these stamps: a number for numbers, and else a duration.
func ParseLimit(text string, left, right column.Field, zone *time.Location) (*Limit, error) {
	limit := &Limit{left: left.Data, right: right.Data}
	var err error
	switch left.Type.Kind() {
	case column.Int, column.Float, column.Decimal:
		limit.allows, err = numbersWithin(text, left.Type, right.Type)
	case column.Time, column.Date, column.Duration:
		limit.allows, err = timesWithin(text, left.Type, right.Type, zone)
	case column.String, column.Bool, column.Any:
		err = fmt.Errorf("the stamp %q has type %s, which has no distance; leave out within, or convert it first", left.Name, left.Type)
	}
	return limit, err
}

func negativeDistance(text string) error {
	return fmt.Errorf("within %s is negative; the sign between the stamps says which way to look", text)
}

func numbersWithin(text string, left, right column.Type) (nearness, error) {
	digits, scale, err := decimal.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the stamps are numbers, so within takes one of at most 38 digits, such as 10 or 0.5, and not %q", text)
	}
	if digits.Sign() < 0 {
		return nil, negativeDistance(text)
	}
	most := collate.Exact(&column.Vector{Type: column.DecimalOf(scale), N: 1, Decimals: []decimal.Value{digits}}, 0)
	switch {
	case left == column.Float || right == column.Float:
		return floatsWithin(digits.Float(scale)), nil
	case left == column.Int && right == column.Int:
		whole := new(big.Int).Quo(most.Num(), most.Denom())
		if !whole.IsUint64() {
			return intsWithin(math.MaxUint64), nil
		}
		return intsWithin(whole.Uint64()), nil
	}
	return decimalsWithin(digits, scale, most), nil
}

// decimalsWithin takes one distance in two forms. The second serves where 38 digits do not.
func decimalsWithin(digits decimal.Value, scale int, most *big.Rat) nearness {
	return func(a, b *column.Vector, i int) bool {
		if a.Type == b.Type {
			if distance, fits := decimal.Sub(a.Decimals[i], b.Decimals[i]); fits {
				if distance.Sign() < 0 {
					distance = distance.Neg()
				}
				return decimal.CompareScaled(distance, a.Type.Scale(), digits, scale) <= 0
			}
		}
		distance := collate.Exact(a, i)
		distance.Sub(distance, collate.Exact(b, i))
		return distance.Abs(distance).Cmp(most) <= 0
	}
}

func timesWithin(text string, left, right column.Type, zone *time.Location) (nearness, error) {
	const day = 24 * time.Hour
	most, err := when.ParseDuration(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("within: %w", err)
	case most < 0:
		return nil, negativeDistance(text)
	case left != right:
		return func(a, b *column.Vector, i int) bool {
			x := collate.Moment(a, i, zone)
			y := collate.Moment(b, i, zone)
			return !x.After(y.Add(most)) && !y.After(x.Add(most))
		}, nil
	case left == column.Date:
		return intsWithin(uint64(most / day)), nil
	}
	return intsWithin(uint64(most)), nil
}

func intsWithin(most uint64) nearness {
	return func(a, b *column.Vector, i int) bool {
		x := a.Ints[i]
		y := b.Ints[i]
		return uint64(max(x, y))-uint64(min(x, y)) <= most
	}
}

func floatsWithin(most float64) nearness {
	return func(a, b *column.Vector, i int) bool {
		x := floatAt(a, i)
		y := floatAt(b, i)
		return x == y || math.Abs(x-y) <= most // equal infinities have no difference
	}
}

func floatAt(v *column.Vector, i int) float64 {
	switch v.Type.Kind() {
	case column.Float:
		return v.Floats[i]
	case column.Int:
		return float64(v.Ints[i])
	case column.Decimal:
		return v.Decimals[i].Float(v.Type.Scale())
	case column.Bool, column.String, column.Time, column.Duration, column.Date, column.Any:
	}
	panic(column.Unexpected(v.Type))
}

// apply sets to column.Missing each of matches, which are right slots, that is too far
// from its left row. A nil Limit allows any distance.
func (l *Limit) apply(s *column.Scratch, lefts column.Rows, matches []int32) error {
	if l == nil {
		return nil
	}
	positions := s.Slots(len(matches))[:0]
	for i, match := range matches {
		if match != column.Missing {
			positions = append(positions, int32(i))
		}
	}
	if len(positions) == 0 {
		return nil
	}
	own, err := l.left.Read(s, lefts.Pick(s, positions))
	if err != nil {
		return err
	}
	found, err := l.right.Read(s, column.List(matches).Pick(s, positions))
	if err != nil {
		return err
	}
	for i, position := range positions {
		if !l.allows(&own, &found, i) {
			matches[position] = column.Missing
		}
	}
	return nil
}
