package window

import (
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/graph"
)

func bindRate(b *bound) error {
	if !b.result.Type.Numeric() {
		return b.needs("a number")
	}
	b.gives(column.Float)
	b.kernel = func() kernel { return new(rater) }
	return b.bindTime(1)
}

// bindDecay serves ema with a half-life.
func bindDecay(b *bound) error {
	b.reach = timed
	b.gives(column.Float)
	b.kernel = func() kernel { return &decayer{halfLife: float64(b.span)} }
	if err := b.bindTime(1); err != nil {
		return err
	}
	return b.bindSpan(2, "half-life")
}

// A timeline is the times of a group's last row, and of its last that had a value.
type timeline struct{ row, value held[int64] }

// advance takes row i of c, whose time is not null. If this row and an earlier one
// have values, it gives the nanoseconds since the last of those.
func (t *timeline) advance(c *chunk, i int) (elapsed held[float64], err error) {
	now := c.times.Ints[i]
	if t.row.set && now < t.row.value {
		return elapsed, &fault{row: i, backwards: true, from: t.row.value, to: now}
	}
	t.row = held[int64]{now, true}
	if !c.values.IsNull(i) {
		elapsed = held[float64]{float64(uint64(now - t.value.value)), t.value.set}
		t.value = t.row
	}
	return elapsed, nil
}

// A rater gives the growth of a counter for each second since its last reading.
type rater struct{ readings []reading }

type reading struct {
	timeline
	whole int64         // if the counter is an int
	exact decimal.Value // if it is a decimal
	float float64
}

// take notes row i of counters, and gives the growth. A counter that fell began again at 0.
func (r *reading) take(counters *column.Vector, i int) float64 {
	if counters.Type == column.Float {
		before := r.float
		r.float = counters.Floats[i]
		if r.float < before {
			return r.float
		}
		return r.float - before
	}
	if counters.Type.IsDecimal() {
		before := r.exact
		r.exact = counters.Decimals[i]
		return decimalGrowth(before, r.exact, counters.Type.Scale())
	}
	before := r.whole
	r.whole = counters.Ints[i]
	if r.whole < before {
		return float64(r.whole)
	}
	return float64(uint64(r.whole - before))
}

func (k *rater) run(c *chunk) (column.Vector, error) {
	readings := graph.Extend(&k.readings, c.limit)
	out := c.scratch.Vector(column.Float, len(c.groups))
	for i, g := range c.groups {
		out.SetNull(i)
		if c.times.IsNull(i) {
			continue
		}
		elapsed, err := readings[g].advance(c, i)
		if err != nil {
			return out, err
		}
		if c.values.IsNull(i) {
			continue
		}
		growth := readings[g].take(&c.values, i)
		if elapsed.set && elapsed.value > 0 {
			out.Floats[i] = growth / (elapsed.value / float64(time.Second))
			out.Nulls[i] = false
		}
	}
	return out, nil
}

// A decayer gives a mean in which the past loses half its weight with each half-life.
type decayer struct {
	halfLife float64
	means    []decayed
}

type decayed struct {
	timeline
	mean float64
}

// blend takes in a value that comes so many half-lives after the last.
func (d *decayed) blend(x, halfLives float64) {
	kept := math.Exp2(-halfLives)
	switch {
	case halfLives == 0 || x == d.mean: // rounding must not move a steady value
	case kept == 0:
		d.mean = x
	case halfLives < 1: // 1-kept would lose digits
		d.mean = kept*d.mean - math.Expm1(-halfLives*math.Ln2)*x
	default:
		d.mean = kept*d.mean + (1-kept)*x
	}
}

func (k *decayer) run(c *chunk) (column.Vector, error) {
	means := graph.Extend(&k.means, c.limit)
	out := c.scratch.Vector(column.Float, len(c.groups))
	values := c.values.AsFloats(c.scratch)
	for i, g := range c.groups {
		if c.times.IsNull(i) {
			out.SetNull(i)
			continue
		}
		d := &means[g]
		elapsed, err := d.advance(c, i)
		switch {
		case err != nil:
			return out, err
		case elapsed.set:
			d.blend(values[i], elapsed.value/k.halfLife)
		case !c.values.IsNull(i):
			d.mean = values[i]
		case !d.value.set:
			out.SetNull(i)
		}
		out.Floats[i] = d.mean
	}
	return out, nil
}

// timed goes on from the last value before each edit, in ever longer pieces,
// until a row that has a value, and was not edited, has the result that it had.
func (r *recomputation) timed(edits []edit) error {
	for len(edits) > 0 && edits[0].at < r.group.Len() {
		k, at, err := r.resume(edits[0].at)
		if err != nil {
			return err
		}
		for size, settled := 2, false; !settled; size = min(2*size, r.draft.step.ChunkRows) {
			piece := stretch{at, min(at+size, r.group.Len())}
			unchanged, err := r.run(k, piece, false)
			if err != nil {
				return err
			}
			edited := false
			for at = piece.to; len(edits) > 0 && edits[0].at < at; edits = edits[1:] {
				edited = edits[0].at == at-1
			}
			_, last, err := r.row(at - 1)
			if err != nil {
				return err
			}
			settled = at == r.group.Len() || unchanged && !edited && !last.values.IsNull(0)
		}
	}
	return nil
}

// resume gives a kernel that has seen the last value before a position, and the
// position after that value. For ema, the row's result stands for all up to it.
func (r *recomputation) resume(before int) (kernel, int, error) {
	k := r.kernel()
	for at := before - 1; at >= 0; at-- {
		key, seed, err := r.row(at)
		if err != nil {
			return nil, 0, err
		}
		if seed.values.IsNull(0) {
			continue
		}
		if r.Func == "ema" {
			seed.values = r.draft.shown(r.call, key)
		}
		seed.groups = []int32{0}
		seed.limit = 1
		seed.warming = true
		_, err = k.run(&seed)
		return k, at + 1, err
	}
	return k, 0, nil
}

// row gives the key and the arguments of one row. It resets the scratch.
func (r *recomputation) row(position int) (string, chunk, error) {
	r.scratch.Reset()
	key, m, _ := r.group.GetAt(position)
	c, err := r.load(r.scratch, r.draft.step.In(0), column.List([]int32{m.slot}))
	return key, c, err
}
