package infer

import (
	"fmt"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// A History is what a growing source's rows so far mean for its next ones. Its
// zero value has seen no rows. It takes one batch at a time.
type History struct {
	mu      sync.Mutex // a batch's columns finish side by side
	columns map[string]*columnHistory
}

// A columnHistory is the History of one column.
type columnHistory struct {
	order    when.Order
	versions versions
}

// of gives a column's history, which is blank if h is nil.
func (h *History) of(name string) *columnHistory {
	if h == nil {
		return new(columnHistory)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.columns == nil {
		h.columns = map[string]*columnHistory{}
	}
	if h.columns[name] == nil {
		h.columns[name] = new(columnHistory)
	}
	return h.columns[name]
}

// review does what needs the finished column's rows together, and in order.
func (c *builder) review(v *column.Vector) {
	switch {
	case v.Type == column.Time:
		c.orderTimes(v)
	case c.isRounded():
		c.remark = c.roundingNotice()
	case c.reading != nil && c.reading.mayBeVersions:
		c.suspectVersions()
	case c.reading == nil:
		c.diagnosis = c.newDiagnosis()
		if c.diagnosis != nil {
			c.diagnosis.read(v, 0)
		}
	}
}

// isRounded reports whether the column is floats that lose some cell's digits.
func (c *builder) isRounded() bool { return c.typ() == column.Float && c.verdict()&inexact != 0 }

// orderTimes uses the order of the rows to place the wall times that a zone has twice.
func (c *builder) orderTimes(v *column.Vector) {
	times := when.Column{Times: v.Ints, Nulls: v.Nulls, Zone: c.partials[0].clock.Zone}
	for i := range c.partials {
		times.Odd = append(times.Odd, c.partials[i].clock.Odd...)
	}
	if len(times.Odd) == 0 && c.options.History == nil {
		return
	}
	c.renumber(times.Odd)
	order := &c.options.History.of(c.name).order
	take := order.Settle
	if c.continues {
		take = order.Continue
	}
	c.remarkOnTimes(take(times))
}

func (c *builder) remarkOnTimes(remark string) {
	if remark != "" {
		c.remark = fmt.Sprintf("column %q %s", c.name, remark)
	}
}
