package follow

import (
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
)

// stallTimeout is how long records wait for an earlier one to end.
const stallTimeout = 5 * time.Second

// A hold is a text's first pending record, while it waits for lines that may never come.
type hold struct {
	bytes int   // to decode if they do not; 0 if there is no hold
	until int64 // by the engine's clock
	// whole is set if the record can stand as it is. Otherwise it has not
	// ended, as after a stray quote, and holds up those behind it.
	whole bool
}

// noteHold sets t's hold after a decode, which kept back so many bytes of whole records.
// A hold of the same kind as before keeps its deadline.
func (d *decoder) noteHold(t *text, keptBack int) {
	next := hold{bytes: keptBack, whole: true, until: d.env.Now() + int64(d.env.Period)}
	staller, canStall := t.stream.(codec.Staller)
	if canStall && keptBack == 0 && len(t.pending) > 0 {
		next = hold{bytes: staller.Stalled(t.pending), until: d.env.Now() + int64(stallTimeout)}
	}
	if t.hold.bytes > 0 && t.hold.whole == next.whole {
		next.until = t.hold.until
	}
	t.hold = next
	if next.bytes > 0 && !slices.Contains(d.holding, t) {
		d.holding = append(d.holding, t)
	}
}

// release decodes t's held record, and those behind it.
func (d *decoder) release(t *text) error {
	if err := d.decode(t, t.hold.bytes); err != nil {
		return err
	}
	return d.advance(t)
}

// releaseDue releases the holds that had run out at a time when the input had no more bytes.
func (d *decoder) releaseDue(quietAt int64) error {
	_, err := d.releaseWhere(func(h hold) bool { return h.until <= quietAt })
	return err
}

// releaseWhole is releaseDue for a Tick, which takes every record that can stand as it is.
func (d *decoder) releaseWhole() error {
	now := d.env.Now()
	isDue := func(h hold) bool { return h.whole || h.until <= now }
	for { // a record that was held up may be held in its turn
		releasedAny, err := d.releaseWhere(isDue)
		if err != nil || !releasedAny {
			return err
		}
	}
}

func (d *decoder) releaseWhere(isDue func(hold) bool) (releasedAny bool, _ error) {
	for _, t := range slices.Clone(d.holding) {
		holdsUpNothing := !t.hold.whole && t.hold.bytes == len(t.pending)
		if t.hold.bytes == 0 || holdsUpNothing || !isDue(t.hold) {
			continue
		}
		if err := d.release(t); err != nil {
			return false, err
		}
		releasedAny = true
	}
	d.holding = slices.DeleteFunc(d.holding, func(t *text) bool { return t.hold.bytes == 0 })
	return releasedAny, nil
}
