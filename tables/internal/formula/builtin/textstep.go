package builtin

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// TextStepName names the nodes of StepByText.
const TextStepName = "a step whose text varies by row"

// ParseStep reads a calendar step, a duration or a time of day, if it has an opposite.
func ParseStep(text string) (when.Step, bool) {
	step, ok := when.ParseStep(text)
	if !ok {
		step.Rest, ok = ParseSpan(text)
	}
	return step, ok && step.Rest != math.MinInt64
}

// StepByText gives the Op that moves a time or a date by the step that each row's text
// spells, or back by it. A result of type date needs steps of whole days.
func StepByText(result, from column.Type, back bool) *Op {
	op := made(func(site *Site, _ []column.Vector) (Kernel, error) {
		return func(b *Batch) error {
			c := clock{zone: site.Zone}
			reader := when.Reader{Zone: site.Zone}
			defer site.NoteOdd(&reader)
			texts := &b.Args[1]
			var text string
			var step when.Step
			var isStep, told bool
			for i := range b.N {
				if b.Out.IsNull(i) {
					continue
				}
				if next := b.Str(1, i); next != text {
					text = next
					step, isStep = ParseStep(text)
					if back {
						step = step.Back()
					}
				}
				if !isStep {
					b.SetNull(i)
					if row := min(i, texts.N-1); !told && !isBlank(texts, row) {
						site.Unreadable(describe(texts, row, site.Zone), "duration")
						told = true
					}
					continue
				}
				var fits bool
				if from == tDate {
					b.Out.Ints[i], fits = stepDate(&reader, i, b.Int(0, i), step, result)
				} else {
					b.Out.Ints[i], fits = stepTime(&c, &reader, i, b.Int(0, i), step)
				}
				if !fits {
					return b.Fail(i, outOfRange(result))
				}
			}
			return nil
		}, nil
	}, result, from, tString).fails()
	return &op
}

// stepDate moves a day on the wall clock, and gives a date or a time.
func stepDate(reader *when.Reader, row int, day int64, step when.Step, result column.Type) (moved int64, fits bool) {
	day = when.AddMonths(day, step.Months) + int64(step.Rest)/nanosPerDay
	if result == tDate {
		return day, isDate(day)
	}
	return instantOn(reader, row, day, int64(step.Rest)%nanosPerDay)
}

// stepTime keeps the time of day through the months, and then adds the rest.
func stepTime(c *clock, reader *when.Reader, row int, t int64, step when.Step) (moved int64, fits bool) {
	if step.Months != 0 {
		wall := c.wall(floorDiv(t, 1e9))
		day := when.AddMonths(floorDiv(wall, secondsPerDay), step.Months)
		timeOfDay := floorMod(wall, secondsPerDay)*1e9 + floorMod(t, 1e9)
		t, fits = instantOn(reader, row, day, timeOfDay)
		if !fits {
			return 0, false
		}
	}
	moved = t + int64(step.Rest)
	return moved, (moved < t) == (step.Rest < 0)
}
