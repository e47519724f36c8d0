package column

import "time"

// KeyType gives the type in which keys of two types are matched for equality, if they can be.
// It is the coarser one, as a value that only the finer holds has no match. So no key is out
// of range. A decimal matches the float that is nearest to it.
func KeyType(a, b Type) (Type, bool) {
	common, meet := Common(a, b)
	switch {
	case a == b || !meet:
		return common, meet
	case a == Int || b == Int:
		return Int, true
	case common == Time:
		return Date, true
	case common.IsDecimal():
		return DecimalOf(min(a.Scale(), b.Scale())), true
	}
	return common, true
}

// AsKey gives f as a type that KeyType gave for its own. A value with no equal in that type is null.
func AsKey(f Field, t Type, zone *time.Location) Field {
	if f.Type == t || t == Float {
		return Widened(f, t, zone)
	}
	f.Data = narrowed{source: f.Data, to: t, zone: zone}
	f.Type = t
	return f
}

type narrowed struct {
	source Column
	to     Type
	zone   *time.Location
}

func (c narrowed) Read(s *Scratch, rows Rows) (Vector, error) {
	cells, err := c.source.Read(s, rows)
	if err != nil {
		return Vector{}, err
	}
	keys := s.Vector(c.to, rows.N)
	nulls := s.Bools(rows.N)
	for i := range nulls {
		nulls[i] = cells.IsNull(i) || !c.narrow(&keys, &cells, i)
		if nulls[i] {
			keys.Nulls = nulls
		}
	}
	return keys, nil
}

// narrow writes key i, and reports whether it equals the cell.
func (c narrowed) narrow(keys, cells *Vector, i int) (equal bool) {
	switch {
	case cells.Type == Float:
		keys.Ints[i], equal = WholeInt(cells.Floats[i])
	case cells.Type == Time:
		keys.Ints[i], equal = DayStartingAt(time.Unix(0, cells.Ints[i]).In(c.zone))
	case c.to == Int:
		whole, isWhole := cells.Decimals[i].Exact(cells.Type.Scale(), 0)
		keys.Ints[i], equal = whole.Int()
		return equal && isWhole
	default:
		keys.Decimals[i], equal = cells.Decimals[i].Exact(cells.Type.Scale(), c.to.Scale())
	}
	return equal
}

func (c narrowed) Snapshot(taken *Snapshots, rows Rows) Column {
	c.source = c.source.Snapshot(taken, rows)
	return c
}
