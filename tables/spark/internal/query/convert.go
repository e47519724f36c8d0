package query

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/spark/internal/native"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// widen gives the SQL of c as a type that column.Common gave for its own. It fails
// where column.Vector.Widen does.
func (b *builder) widen(c Column, to column.Type) string {
	switch {
	case c.Type == to:
	case to == column.Float && c.Type == column.Int:
		return scalar.ExactFloat(c.ID)
	case to == column.Float:
		return "CAST(" + c.ID + " AS DOUBLE)"
	case to.IsDecimal():
		why := fmt.Sprintf("column %q has a value that is too large for %s", c.Name, to.Spelled())
		return unlessLost(native.Decimal(c.ID, to), c.ID+" IS NOT NULL", why)
	case to == column.Time:
		return native.DayStart(c.Name, c.ID, b.zone)
	}
	return c.ID
}

// unlessLost gives a decimal value. It fails where that is null though expected holds, which
// is how Spark reports an overflow.
func unlessLost(value, expected, why string) string {
	return fmt.Sprintf("IF(%s IS NULL AND %s, raise_error(%s), %[1]s)", value, expected, scalar.Text(why))
}

// exactKey gives the SQL of c as it is matched with a key of another type, where one of
// the two is a decimal or a date. It is null where no value of that type is equal.
func (b *builder) exactKey(c Column, other column.Type) string {
	common, _ := column.Common(c.Type, other)
	switch {
	case c.Type == common:
		return b.canonical(c).ID
	case common == column.Float:
		float := "CAST(" + c.ID + " AS DOUBLE)"
		return fmt.Sprintf("IF(%s = %s, %s, NULL)", native.Decimal(float, c.Type), c.ID, float)
	case common == column.Time:
		const mostDays = 106_750 // of a time, either side of 1970
		return fmt.Sprintf("IF(abs(%s) > %d, NULL, %s)", c.ID, mostDays, native.DayStart(c.Name, c.ID, b.zone))
	}
	return native.Decimal(c.ID, common)
}
