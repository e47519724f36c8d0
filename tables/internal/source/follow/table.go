package follow

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// Spec describes the source's table. If no node comes of it, the caller must
// call the Stop in it.
func (s *Source) Spec(leftovers *Leftovers) graph.Spec {
	o := s.options
	g := &gate{queue: s.out.queue, blink: o.Blink, period: s.env.Period}
	t := &table{
		source:   s,
		gate:     g,
		columns:  s.preload.columns,
		drops:    !s.keepsAll(),
		blink:    o.Blink,
		keepRows: o.KeepRows,
		keepFor:  o.KeepFor,
	}
	if t.columns == nil {
		t.columns = late.NewColumns(s.out.schema.columns(), t.drops)
	}
	spec := graph.Spec{
		Op:        t,
		Fields:    t.columns.Fields(),
		Shape:     graph.AppendOnly,
		Holds:     graph.HoldsNothing,
		Recyclers: []column.Recycler{t.columns},
	}
	spec.Source = &graph.Source{
		Drain:   s.drain,
		Resume:  s.resume,
		Loading: s.loading,
		Behind:  s.out.queue.behind,
		Awaited: g.awaited,
		Stop:    leftovers.Track(s),
		Outside: true,
		Stdin:   s.stdin,
	}
	if t.drops {
		t.order = new(graph.Arrivals)
		spec.Shape = graph.General
		spec.Passing = &graph.Passing{Blink: o.Blink, Sources: []graph.PassingSource{t}}
		spec.Order = t.order
		spec.Recyclers = append(spec.Recyclers, t.order)
	}
	return spec
}

// A table is the source's operator. It adds the queued rows at its end, and with Blink or
// KeepLast drops old ones. Only its steps change it.
type table struct {
	source   *Source
	gate     *gate
	columns  *late.Columns
	reminder reminder
	alarm    int64 // the time for which a step was last asked

	// The rest is for a table that drops rows.
	drops    bool
	blink    bool
	keepRows int
	keepFor  time.Duration
	order    *graph.Arrivals
	held     []column.Rows // the rows of each step that have not left, oldest first
	arrived  uint64        // rows so far, which is the next order key
	dropped  uint64
	arrivals []arrival // of the rows held, if they expire
}

// An arrival is the rows of one step.
type arrival struct {
	expires int64
	upTo    uint64 // the value of arrived after it
}

// Consume implements graph.PassingSource.
func (t *table) Consume() { t.gate.consume() }

// Counts implements graph.PassingSource.
func (t *table) Counts() (arrived, dropped uint64) { return t.arrived, t.dropped }

// HasDropped implements graph.PassingSource.
func (t *table) HasDropped() bool { return t.dropped > 0 || t.gate.queue.hasDropped() }

// Step implements graph.Operator.
func (t *table) Step(s *graph.Step) error {
	defer t.setAlarm(s)
	out := t.source.out
	mayTakeRows := s.First || t.gate.passes(s)
	if !mayTakeRows {
		t.announce(s, t.reminder.due(out, s.Now, false))
		return nil
	}
	d := out.queue.take()
	last := d.ending != nil
	t.announce(s, append(d.notices, t.reminder.due(out, s.Now, last)...))
	if last && d.ending.failure != nil {
		return d.ending.failure
	}
	s.Report(d.progress)
	if s.First && !t.drops {
		s.Append(t.source.preload.rows)
	}
	slots, err := t.makeRoom(s, d.rows)
	if err != nil {
		return err
	}
	rowsMustLeave := t.blink && d.rows > 0
	if last && !rowsMustLeave {
		s.End()
	}
	if s.First {
		t.gate.begin(s)
		out.rejects.Watch(s.Waker()) // for as long as the source lasts
		t.source.start()
	}
	if len(d.batches) == 0 {
		return nil
	}
	notices, err := t.columns.Write(s.Run, slots, d.batches)
	for i := range notices {
		notices[i] = out.label + ": " + notices[i]
	}
	t.announce(s, notices)
	return err
}

// makeRoom adds n rows at the end, and drops those that are to leave.
func (t *table) makeRoom(s *graph.Step, n int) (column.Rows, error) {
	if t.drops {
		t.drop(s, t.leaving(s, n))
		slots := t.admit(s, n)
		t.schedule(s, n)
		return slots, nil
	}
	if err := s.CheckSize(s.Out().Len() + n); err != nil {
		return column.Rows{}, err
	}
	return s.Append(n), nil
}

// announce gives notices after the cycle, or at once in the first step.
func (t *table) announce(s *graph.Step, notices []string) {
	give := func() {
		for _, message := range notices {
			t.source.env.Notice(message)
		}
	}
	switch {
	case s.First:
		give()
	case len(notices) > 0:
		s.After(func(context.Context) error {
			give()
			return nil
		})
	}
}

// leaving gives the number of rows that go when so many come. It forgets the arrivals that have expired.
func (t *table) leaving(s *graph.Step, coming int) (n int) {
	held := s.Out().Len()
	if t.blink {
		return held
	}
	for len(t.arrivals) > 0 && t.arrivals[0].expires <= s.Now {
		later := int(t.arrived - t.arrivals[0].upTo)
		n = held - later
		t.arrivals = t.arrivals[1:]
	}
	if t.keepRows > 0 {
		n = max(n, held+coming-t.keepRows)
	}
	return max(n, 0)
}

// schedule notes when the rows that came are due to leave.
func (t *table) schedule(s *graph.Step, rows int) {
	if t.blink && rows > 0 && !s.First {
		wake := s.Waker()
		wake() // the rows leave in the next cycle
	}
	if t.keepFor > 0 && rows > 0 {
		lifetime := min(int64(t.keepFor), math.MaxInt64-s.Now)
		t.arrivals = append(t.arrivals, arrival{expires: s.Now + lifetime, upTo: t.arrived})
	}
}

// setAlarm asks for the step in which rows expire or a warning is due.
func (t *table) setAlarm(s *graph.Step) {
	var times []int64
	if len(t.arrivals) > 0 {
		times = append(times, t.arrivals[0].expires)
	}
	if t.reminder.waiting {
		times = append(times, t.reminder.next)
	}
	if len(times) == 0 && t.alarm > s.Now {
		times = append(times, s.Now) // in place of an alarm that would keep the table from ending
	}
	if len(times) > 0 {
		t.alarm = slices.Min(times)
		s.WakeAt(t.alarm)
	}
}

// drop removes the n oldest rows.
func (t *table) drop(s *graph.Step, n int) {
	t.dropped += uint64(n)
	for n > 0 && len(t.held) > 0 {
		oldest := t.held[0]
		leaving := min(n, oldest.N)
		s.Vacate(oldest.Slice(0, leaving))
		n -= leaving
		t.held[0] = oldest.Slice(leaving, oldest.N)
		if leaving == oldest.N {
			t.held[0] = column.Rows{}
			t.held = t.held[1:]
		}
	}
}

// admit adds n rows at the end.
func (t *table) admit(s *graph.Step, n int) column.Rows {
	slots := s.Occupy(n)
	if n > 0 {
		numbers := t.order.Numbers(s.Out().SlotLimit())
		for i := range n {
			numbers[slots.At(i)] = t.arrived + uint64(i)
		}
		t.held = append(t.held, slots)
		t.arrived += uint64(n)
	}
	return slots
}
