package infer

import "strings"

// A probe is shown a column's values until it is over.
type probe interface {
	see(cell string, row int)
	isOver() bool
}

// An example is a cell that a notice quotes. The zero value is none.
type example struct {
	cell string
	row  int
}

// A tally counts the values that a parser takes and refuses.
type tally struct {
	parse     func(string) (int64, verdict)
	symbol    string // that the parser takes, if any
	good, bad int
	firstBad  example
}

func (t *tally) see(cell string, row int) {
	if _, v := t.parse(cell); v&misfit == 0 {
		t.good++
		return
	}
	if t.bad == 0 {
		t.firstBad = example{strings.Clone(cell), row}
	}
	t.bad++
}

// isOver is true once the column is plainly text.
func (t *tally) isOver() bool {
	const margin = 100
	return t.bad > t.good+margin
}

// hasFewBad reports whether there are bad values, but only a few.
func (t *tally) hasFewBad() bool {
	areFew := t.bad <= min(t.good, 2) || 4*t.bad <= t.good
	return t.bad > 0 && areFew
}

// A doubtProbe finds the first cell that a reading doubts, if it has advice for one.
type doubtProbe struct {
	reading *reading
	first   example
}

func (p *doubtProbe) see(cell string, row int) {
	if _, v := p.reading.parse(cell); v&doubt != 0 {
		p.first = example{strings.Clone(cell), row}
	}
}

func (p *doubtProbe) isOver() bool { return p.reading.advise == nil || p.first.cell != "" }

// An inexactProbe finds the first int that no float holds.
type inexactProbe struct {
	asInt, asFloat        func(string) (int64, verdict)
	first                 example
	sawFraction, sawOther bool
}

func (p *inexactProbe) see(cell string, row int) {
	_, intVerdict := p.asInt(cell)
	_, floatVerdict := p.asFloat(cell)
	isInt := intVerdict&misfit == 0
	isFloat := floatVerdict&(misfit|wideInt) == 0
	switch {
	case !isInt && !isFloat:
		p.sawOther = true
	case !isInt:
		p.sawFraction = true
	case !isFloat && p.first.cell == "":
		p.first = example{strings.Clone(cell), row}
	}
}

func (p *inexactProbe) isOver() bool { return p.sawOther }
