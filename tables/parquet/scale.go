package parquet

import (
	"errors"
	"math"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
)

// A scaler turns stored ints into the bits of their cells, in place, or gives errUnusual.
// Those of decimals stay narrow until they are read.
type scaler func(words []int64) error

// errUnusual says that a value needs the converter, which looks at each cell.
var errUnusual = errors.New("a value cannot be scaled")

// scalerFor gives the scaler for a leaf's usual values and the type of their cells, or nil.
func scalerFor(l *leaf, f form, zone *time.Location) (scaler, column.Type) {
	if l.inVariant || l.asText || f != (form{}) || l.storedType() != column.Int {
		return nil, column.Int
	}
	switch {
	case l.kind == unsigned && l.Type.V == format.Int32:
		return dropSigns, column.Int
	case l.kind == fixedPoint && l.scale <= decimal.MaxDigits:
		return func([]int64) error { return nil }, column.DecimalOf(l.scale)
	case l.kind == date:
		return checkDates, column.Date
	case l.kind == span:
		return func(words []int64) error { return multiply(words, int64(l.unit)) }, column.Duration
	case l.kind == timestamp:
		return func(words []int64) error {
			if err := multiply(words, int64(l.unit)); err != nil || !l.shifted(zone) {
				return err
			}
			return shift(words, zone)
		}, column.Time
	}
	return nil, column.Int
}

func checkDates(words []int64) error {
	for _, days := range words {
		if isNoDate(days) {
			return errUnusual
		}
	}
	return nil
}

func dropSigns(words []int64) error {
	for i := range words {
		words[i] &= math.MaxUint32
	}
	return nil
}

func multiply(words []int64, unit int64) error {
	if unit == 1 {
		return nil
	}
	least := math.MinInt64 / unit
	most := math.MaxInt64 / unit
	for i, n := range words {
		if n < least || n > most {
			return errUnusual
		}
		words[i] = n * unit
	}
	return nil
}

// shift turns wall times into instants, the earlier where there are two.
func shift(words []int64, zone *time.Location) error {
	clock := when.Reader{Zone: zone}
	for i, wall := range words {
		nanos, ok := clock.Instant(i, wall)
		if !ok {
			return errUnusual
		}
		words[i] = nanos
	}
	return nil
}
