package interval

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// MostSteps is the most steps that a window may be wide.
const MostSteps = 100_000

// Nowhere is the pane of a time whose windows would start or end outside the range of times.
const Nowhere = math.MinInt64

// A Layout is windows of one width, of which one starts at each step. It never changes.
//
// The starts and ends of the windows cut time into numbered panes, so that all the times
// of a pane are in the same windows. A step is one pane, or two if windows end within it.
type Layout struct {
	width Width
	steps *grid
	span  int64 // the number of panes in a window
	split uint  // 1 if a step is two panes, and else 0; window w starts at pane w<<split
	// rest is what a window has beyond its whole steps. It counts cells of units, which
	// are days or months, or nanoseconds if units is nil.
	rest  int64
	units *grid

	firstPane, lastPane int64 // of those whose windows are all in range
}

// New gives the windows that start where bin(t, step) does, in a zone.
func New(width, step Width, zone *time.Location) (*Layout, error) {
	if err := check(width, step); err != nil {
		return nil, err
	}
	whole := (width.Months + width.Nanos) / (step.Months + step.Nanos)
	rest := (width.Months + width.Nanos) % (step.Months + step.Nanos)
	if whole > MostSteps {
		return nil, fmt.Errorf("a window of %v is %d steps of %v, and the limit is %d; take a longer step", width, whole, step, MostSteps)
	}
	l := &Layout{width: width, steps: newGrid(step, zone), span: whole, rest: rest}
	lastWindow := l.steps.lastCell() - whole
	if rest > 0 {
		l.split = 1
		l.span = 2*whole + 1
		lastWindow--
	}
	switch {
	case rest > 0 && width.Months > 0:
		l.units = newGrid(Width{Months: 1}, zone)
	case rest > 0 && rest%day == 0 && step.Nanos%day == 0:
		l.units = newGrid(Width{Nanos: day}, zone)
		l.rest = rest / day
	}
	l.firstPane = l.steps.firstCell()<<l.split + max(l.span, 1<<l.split)
	l.lastPane = (lastWindow+1)<<l.split - 1
	return l, nil
}

func check(width, step Width) error {
	switch {
	case width.Months <= 0 && width.Nanos <= 0:
		return fmt.Errorf("the width must be positive, and is %v", width)
	case step.Months <= 0 && step.Nanos <= 0:
		return fmt.Errorf("the step must be positive, and is %v", step)
	case (width.Months > 0) != (step.Months > 0):
		return errors.New(`months differ in length, so give both the width and the step in months, or neither, as in "30d" and "1d"`)
	}
	return nil
}

// Width gives that of a window.
func (l *Layout) Width() Width { return l.width }

// Span gives the number of panes in a window.
func (l *Layout) Span() int64 { return l.span }

// Overlaps reports whether a time can be in several windows.
func (l *Layout) Overlaps() bool { return l.span > 1 }

// Start gives the first time in a window.
func (l *Layout) Start(window int64) int64 { return l.steps.start(window) }

// End gives the first time after a window.
func (l *Layout) End(window int64) int64 {
	if l.split == 0 {
		return l.steps.start(window + l.span)
	}
	return l.cut(window + l.span/2)
}

// cut gives the time at which the second pane of a step starts.
func (l *Layout) cut(cell int64) int64 {
	start := l.steps.start(cell)
	if l.units == nil {
		return start + min(l.rest, l.steps.start(cell+1)-start)
	}
	return l.units.start(l.units.cellIn(l.units.eraOf(start), start) + l.rest)
}

// Panes writes the pane of each time, or Nowhere.
func (l *Layout) Panes(times, panes []int64) {
	e := &l.steps.eras[0]
	for i, t := range times {
		if t < earliest || t >= latest {
			panes[i] = Nowhere
			continue
		}
		if t < e.from || t >= e.to {
			e = l.steps.eraOf(t)
		}
		pane := l.paneIn(e, t)
		if pane < l.firstPane || pane > l.lastPane {
			pane = Nowhere
		}
		panes[i] = pane
	}
}

func (l *Layout) paneIn(e *era, t int64) int64 {
	cell := l.steps.cellIn(e, t)
	if l.split == 0 {
		return cell
	}
	hasCut := cell > l.steps.firstCell() && cell < l.steps.lastCell()
	if hasCut && t >= l.cut(cell) {
		return 2*cell + 1
	}
	return 2 * cell
}

// Holding gives the windows that hold all the panes in [from, to). If there are none, last is below first.
func (l *Layout) Holding(from, to int64) (first, last int64) {
	return (to - l.span + int64(l.split)) >> l.split, from >> l.split
}

// Windows gives the windows that hold a pane. There are none for one that is between two.
func (l *Layout) Windows(pane int64) (first, last int64) { return l.Holding(pane, pane+1) }

// FirstOpen gives the first window that ends after t. For a time at either end of the range,
// that is the least or greatest int64.
func (l *Layout) FirstOpen(t int64) int64 {
	switch {
	case t < earliest:
		return math.MinInt64
	case t >= latest:
		return math.MaxInt64
	}
	first, _ := l.Windows(l.paneIn(l.steps.eraOf(t), t))
	return first
}

// NextEnd gives the first end of a window after t. For a time at either end of the range, it is the greatest int64.
func (l *Layout) NextEnd(t int64) int64 {
	pane := []int64{0}
	l.Panes([]int64{t}, pane)
	if pane[0] == Nowhere || pane[0] == l.lastPane {
		return math.MaxInt64
	}
	first, _ := l.Windows(pane[0])
	return l.End(first)
}
