package infer

import "fmt"

// settle gives the columns that must be parsed again, after a pass over those in parsed.
// The doubts of all the columns wait until no reading has failed, since one column's
// decimal mark bears on another's.
func settle(parsed, all []*builder, o *Options) (again []*builder, err error) {
	for _, c := range parsed {
		// Only dates have several declared readings, and no one cell rules out all of them.
		hasMixedOrders := c.declared && len(c.readings) > 0 && c.best() < 0
		if hasMixedOrders {
			return nil, fmt.Errorf("column %q has some dates with the day first and some with the month first; choose with a layout, as in %s",
				c.name, TypesCall(c.name, c.readings[0].typ.String()+" 02/01/2006"))
		}
		if err := c.checkExtent(); err != nil {
			return nil, err
		}
		if c.failed() {
			again = append(again, c)
			continue
		}
		hasChanged := c.adoptSymbol()
		if !hasChanged {
			hasChanged = c.switchToDecimals()
		}
		if hasChanged {
			again = append(again, c)
		}
	}
	if len(again) > 0 {
		return again, nil
	}
	marks := marksOf(all, o)
	for _, c := range all {
		if c.reading == nil || !c.verdict().doubtful() {
			continue
		}
		switch cell := c.firstDoubted(); {
		case c.declared:
			return nil, fmt.Errorf("column %q: %q %s", c.name, cell, c.reading.advise(c.name, cell))
		case !marks.confirmPoint(c.reading, cell):
			c.doubted = c.reading
			c.ruleOutAll()
			again = append(again, c)
		}
	}
	return again, nil
}

// marks is what a file as a whole shows of its decimal mark.
type marks struct{ pointProved, commaProved, commaLikely bool }

func marksOf(columns []*builder, o *Options) marks {
	m := marks{commaLikely: o.CommaLikely}
	for _, c := range columns {
		if c.reading == nil || c.reading.decimalMark == 0 || c.declared {
			continue
		}
		proved := c.verdict()&proof != 0
		if c.reading.decimalMark == '.' {
			m.pointProved = m.pointProved || proved
		} else {
			m.commaLikely = true
			m.commaProved = m.commaProved || proved
		}
	}
	return m
}

// confirmPoint reports whether the point in a doubted cell such as 1.234 is a
// decimal point, as r takes it to be.
func (m marks) confirmPoint(r *reading, cell string) bool {
	if r.symbol != "" {
		a, _ := splitAmount(cell)
		cell = a.number
	}
	n, _ := pointStyle().scan(cell)
	if r.decimalMark != '.' || !n.marked || m.commaProved {
		return false
	}
	isPointLikely := !m.commaLikely && r.isPointUsual()
	return m.pointProved || isPointLikely
}
