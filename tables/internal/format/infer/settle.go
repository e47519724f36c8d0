package infer

import "fmt"

// settle gives the columns that must be parsed again. Doubts wait until no
// reading has failed, since one column's decimal mark bears on another's.
func (l *loader) settle(parsed []*builder) (again []*builder, err error) {
	for _, c := range parsed {
		if c.declared && len(c.readings) > 0 && c.best() < 0 {
			return nil, fmt.Errorf("column %q has some dates with the day first and some with the month first; choose with a layout, as in %s",
				c.name, typesCall(c.name, c.readings[0].typ.String()+" 02/01/2006"))
		}
		if err := c.checkExtent(); err != nil {
			return nil, err
		}
		if c.failed() || c.declareSymbol() || c.keepDigits() {
			again = append(again, c)
		}
	}
	if len(again) > 0 {
		return again, nil
	}
	marks := l.marks()
	for _, c := range l.columns {
		if c.reading == nil || !c.verdict().doubtful() {
			continue
		}
		switch cell := c.firstDoubted(); {
		case c.declared:
			return nil, fmt.Errorf("column %q: %q %s", c.name, cell, c.reading.advise(c.name, cell))
		case !marks.vouchFor(c.reading, cell):
			c.doubted, again = c.reading, append(again, c)
			c.ruledOut.Store(^uint32(0))
		}
	}
	return again, nil
}

// marks is what a file as a whole shows of its decimal mark.
type marks struct{ pointProved, commaProved, commaLikely bool }

func (l *loader) marks() marks {
	m := marks{commaLikely: l.options.CommaLikely}
	for _, c := range l.columns {
		if c.reading == nil || c.reading.decimal == 0 || c.declared {
			continue
		}
		proved := c.verdict()&proof != 0
		if c.reading.decimal == '.' {
			m.pointProved = m.pointProved || proved
		} else {
			m.commaLikely = true
			m.commaProved = m.commaProved || proved
		}
	}
	return m
}

// vouchFor reports whether the point in a doubted cell such as 1.234 is a
// decimal point, as r takes it to be.
func (m marks) vouchFor(r *reading, cell string) bool {
	if r.symbol != "" {
		a, _ := splitAmount(cell)
		cell = a.number
	}
	if n, _ := pointStyle().scan(cell); r.decimal != '.' || !n.marked || m.commaProved {
		return false
	}
	return m.pointProved || !m.commaLikely && r.pointUsual()
}
